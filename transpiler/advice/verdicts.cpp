// What became of each loop. Only the C compiler's remarks make one "vectorised"; the passes may supply the reason.
#include <algorithm>

#include "advice/causes.h"
#include "advice/instances.h"

namespace pyxc::advice {
namespace {

using report::Verdict;
using Answer = Verdict::Answer;
using Topic = Verdict::Topic;
using Copies = std::vector<const LoopCopy*>;

constexpr std::string_view kNotVectorised = "not vectorised: ";

std::string cpu_level_of(const std::string& target) {
  if (target.find("avx512") != std::string::npos) return "AVX-512";
  return target.find("avx2") != std::string::npos ? "AVX2" : "the baseline";
}

class LoopJudge {
 public:
  LoopJudge(const Compiled& compiled, const Definition& function, const InstanceFacts& instance)
      : compiled_(compiled), function_(function), instance_(instance) {
    for (const Remark& each : compiled.remarks) {
      const bool applies = each.function.empty() ? !instance.is_general : instance.pieces.contains(each.function);
      if (applies && each.loc.file == compiled.file && function.spans(each.loc.line))
        remarks_.emplace(each.loc.line, &each);
    }
  }

  std::vector<report::Loop> run() const {
    std::map<const SourceLoop*, Copies> written;
    std::map<uint32_t, Copies> implied;  // by line
    for (const LoopCopy* copy : instance_.copies) {
      if (const SourceLoop* loop = source_of(*copy)) {
        written[loop].push_back(copy);
      } else if (!copy->uses_objects) {
        implied[copy->loc.line].push_back(copy);
      }
    }
    for (const auto& [line, remark] : remarks_) {
      if (remark->pass == "fuse" && !heads_loop(line) && !instance_.copies.empty()) implied[line];
    }
    std::vector<report::Loop> loops;
    for (const SourceLoop& each : function_.loops) {
      const bool has_remark = remarks_.contains(each.loc.line);
      if (written.contains(&each) || has_remark)
        loops.push_back(judged({each.kind, each.loc.line, each.last_line, each.depth}, written[&each]));
    }
    for (const auto& [line, copies] : implied)
      loops.push_back(judged({report::Loop::Kind::ArrayExpression, line, line, function_.depth_at(line) + 1}, copies));
    std::stable_sort(loops.begin(), loops.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
    return loops;
  }

 private:
  bool heads_loop(uint32_t line) const {
    return std::any_of(function_.loops.begin(), function_.loops.end(),
                       [&](const SourceLoop& each) { return each.loc.line == line; });
  }

  const SourceLoop* source_of(const LoopCopy& copy) const {
    const SourceLoop* near = nullptr;
    for (const SourceLoop& each : function_.loops) {
      if (each.loc == copy.loc) return &each;
      const bool is_near = each.stmt == nullptr ? each.spans(copy.loc.line) && each.loc < copy.loc
                                                : each.loc.line == copy.loc.line && !has_own_copy(each);
      if (is_near) near = &each;
    }
    return near;
  }

  bool has_own_copy(const SourceLoop& loop) const {
    return std::any_of(instance_.copies.begin(), instance_.copies.end(),
                       [&](const LoopCopy* each) { return each->loc == loop.loc; });
  }

  // One that tells of success, before any that tells of failure.
  const Remark* remark_of(uint32_t line, std::string_view pass, std::string_view part = {}) const {
    const Remark* found = nullptr;
    for (auto [each, end] = remarks_.equal_range(line); each != end; ++each) {
      const Remark& remark = *each->second;
      if (remark.pass != pass || remark.message.find(part) == std::string::npos) continue;
      if (found == nullptr || (found->kind == Remark::Kind::Missed && remark.kind == Remark::Kind::Done))
        found = &remark;
    }
    return found;
  }

  // pyxc writes the vector code of some nests itself, and the C compiler has nothing to say of those.
  const Remark* lanes_around(const report::Loop& loop) const {
    for (const SourceLoop& each : function_.loops) {
      const Remark* remark = each.spans(loop.line) ? remark_of(each.loc.line, "nests") : nullptr;
      if (remark != nullptr && remark->kind == Remark::Kind::Done) return remark;
    }
    return nullptr;
  }

  report::Loop judged(report::Loop loop, const Copies& copies) const {
    const auto add = [&](Topic topic, const Remark* remark) {
      if (remark == nullptr) return false;
      loop.verdicts.push_back({topic, remark->kind == Remark::Kind::Done ? Answer::Yes : Answer::No, remark->message});
      return true;
    };
    if (const Remark* in_lanes = lanes_around(loop)) {
      loop.verdicts.push_back({Topic::Vectorised, Answer::Yes,
                               in_lanes->loc.line == loop.line
                                   ? in_lanes->message
                                   : fmt::format("it runs in the lanes of the loop on line {}", in_lanes->loc.line)});
    } else if (const std::optional<Verdict> verdict = vectorisation(loop, copies)) {
      loop.verdicts.push_back(*verdict);
    }
    if (loop.kind == report::Loop::Kind::ArrayExpression && remark_of(loop.line, "arrays", "threads") != nullptr) {
      loop.verdicts.push_back({Topic::Parallel, Answer::Yes, "threads share it if it is long"});
    } else if (!add(Topic::Parallel, remark_of(loop.line, "parallel")) && loop.depth == 1 &&
               loop.kind == report::Loop::Kind::For && !copies.empty()) {
      loop.verdicts.push_back({Topic::Parallel, Answer::No,
                               uses_objects(copies) ? "it works on Python objects, which need the GIL"
                               : instance_.is_kernel
                                   ? "that takes `prange` and `parallel=True`, or an outermost loop in Taichi"
                                   : "only a `prange` loop is shared among threads"});
    }
    add(Topic::Fused, remark_of(loop.line, "fuse"));
    add(Topic::Offloaded, remark_of(loop.line, "devices"));
    return loop;
  }

  static bool uses_objects(const Copies& copies) {
    return std::all_of(copies.begin(), copies.end(), [](const LoopCopy* each) { return each->uses_objects; });
  }

  // Nothing for a loop around others, unless the compiler vectorised it all the same.
  std::optional<Verdict> vectorisation(const report::Loop& loop, Copies copies) const {
    // Any copy may be the one that is vectorised, but the reason is that of the one that usually runs.
    std::stable_partition(copies.begin(), copies.end(), [](const LoopCopy* each) { return !each->is_fallback; });
    Verdict verdict{Topic::Vectorised, Answer::Yes};
    std::vector<std::string> levels;
    const VectorRemark* missed = nullptr;
    const VectorRemark* replaced = nullptr;
    bool is_innermost = false;
    for (const LoopCopy* copy : copies) {
      is_innermost |= copy->is_innermost;
      const bool explains = copy->is_innermost && missed == nullptr;
      for (const VectorRemark* remark : remarks_on(*copy, compiled_.vectors)) {
        const std::string level = cpu_level_of(remark->target);
        if (remark->outcome == VectorRemark::Outcome::Vectorised) {
          if (verdict.evidence.empty()) verdict.evidence = remark->words;
          if (std::count(levels.begin(), levels.end(), level) == 0) levels.push_back(level);
        } else if (remark->outcome == VectorRemark::Outcome::Replaced) {
          replaced = remark;
        } else if (explains && (missed == nullptr || plain_reason(missed->words).empty())) {
          if (missed == nullptr || remark->words.size() > missed->words.size()) missed = remark;
        }
      }
    }
    if (!levels.empty()) {
      verdict.reason =
          levels.size() == 1 && levels[0] == "the baseline" ? "in the one copy of it" : "for " + listed(levels);
      return verdict;
    }
    if (!is_innermost) return std::nullopt;
    return refusal(loop, copies, missed, replaced);
  }

  Verdict refusal(const report::Loop& loop, const Copies& copies, const VectorRemark* missed,
                  const VectorRemark* replaced) const {
    Verdict verdict{Topic::Vectorised, Answer::No, {}, missed != nullptr ? missed->words : ""};
    const Remark* estimate = remark_of(loop.line, "vectorise", kNotVectorised);
    if (estimate == nullptr) estimate = remark_of(loop.line, "arrays", kNotVectorised);
    if (uses_objects(copies)) {
      verdict.reason = "it works on Python objects";
    } else if (!compiled_.vectors.absence.empty()) {
      verdict = {Topic::Vectorised, Answer::Unknown, compiled_.vectors.absence};
    } else if (missed == nullptr && replaced != nullptr) {
      verdict.reason = "the compiler left no loop: it unrolled it whole, or called the C library";
      verdict.evidence = replaced->words;
    } else if (missed == nullptr) {
      verdict.reason = copies.front()->calls_own_code ? "it calls a function"
                                                      : "the compiler reports no vectors for it, and no reason";
    } else if (loop.kind == report::Loop::Kind::While) {
      verdict.reason = "its number of turns is not known when it starts";
    } else if (copies.front()->divides_floats) {
      verdict.reason = "each division is checked for a zero divisor, and may raise";
    } else if (estimate != nullptr) {
      verdict.reason = estimate->message.substr(kNotVectorised.size());
    } else {
      verdict.reason = plain_reason(missed->words);
      if (verdict.reason.empty()) verdict.reason = "the compiler declined";
    }
    return verdict;
  }

  const Compiled& compiled_;
  const Definition& function_;
  const InstanceFacts& instance_;
  std::multimap<uint32_t, const Remark*> remarks_;  // by line
};

}  // namespace

std::vector<const VectorRemark*> remarks_on(const LoopCopy& loop, const VectorRemarks& vectors) {
  std::vector<const VectorRemark*> found;
  for (const char* suffix : {"", "_resume"}) {
    for (auto [each, end] = vectors.by_loop.equal_range({loop.piece + suffix, loop.own_loc, loop.ordinal}); each != end;
         ++each)
      found.push_back(&each->second);
  }
  return found;
}

std::vector<report::Loop> judge_loops(const Compiled& compiled, const Definition& function,
                                      const InstanceFacts& instance) {
  return LoopJudge(compiled, function, instance).run();
}

}  // namespace pyxc::advice
