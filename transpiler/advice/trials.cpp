#include "advice/trials.h"

#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

using Proof = Candidate::Proof;

constexpr int kMostTrials = 16;
constexpr double kSmallestGain = 0.2;     // of all that a function's lines cost
constexpr double kWeightOfALoop = 2;      // a turn of one that vectors or threads would speed up
constexpr double kShareOfUnproved = 0.2;  // of what its lines cost, for a suggestion that has no edit

bool is_part_of(const report::Suggestion& part, const report::Suggestion& whole) {
  return !part.edits.empty() && part.edits.size() < whole.edits.size() &&
         std::all_of(part.edits.begin(), part.edits.end(), [&](const report::Edit& each) {
           return std::find(whole.edits.begin(), whole.edits.end(), each) != whole.edits.end();
         });
}

class TrialRunner {
 public:
  TrialRunner(const Compiled& compiled, const Outline& outline, const TrialCompiler& compile)
      : outline_(outline), compile_(compile), before_(summarise(compiled)) {}

  std::vector<report::Suggestion> run(std::vector<Candidate>& candidates) {
    for (Candidate& each : candidates) {
      if (each.proof == Proof::None) {
        accept_loops(each, each.suggestion.lines);
      } else {
        waiting_.push_back(&each);
      }
    }
    // If trials run out, the least go without.
    std::stable_sort(waiting_.begin(), waiting_.end(),
                     [&](const Candidate* a, const Candidate* b) { return scope_weight(*a) > scope_weight(*b); });
    while (!waiting_.empty() && trials_ < kMostTrials) try_together(take_batch());
    return std::move(kept_);
  }

 private:
  using Batch = std::vector<Candidate*>;

  double calls_weight(uint32_t line) const { return weight_of_depth(outline_.owner_of(line).call_depth); }

  double weight_in(const Trial& trial, uint32_t line) const {
    const auto found = trial.weights.find(line);
    return found == trial.weights.end() ? 0 : found->second * calls_weight(line);
  }

  double scope_weight(const Candidate& candidate) const {
    double total = 0;
    for (const Definition* function : candidate.scope) {
      for (uint32_t line = function->line; function->source != nullptr && function->spans(line); ++line)
        total += weight_in(before_, line);
    }
    return total;
  }

  Batch take_batch() {
    Batch batch;
    std::set<const Definition*> taken;
    Edits shared;  // those outside any function, which alone can clash
    std::erase_if(waiting_, [&](Candidate* each) {
      if (chosen_.contains(each->choice)) return true;
      Edits outside = each->suggestion.edits;
      std::erase_if(outside, [&](const report::Edit& edit) { return outline_.owner_of(edit.line).source != nullptr; });
      const auto is_taken = [&](const Definition* function) { return taken.contains(function); };
      if (std::any_of(each->scope.begin(), each->scope.end(), is_taken) || !can_combine(shared, outside)) return false;
      taken.insert(each->scope.begin(), each->scope.end());
      shared.insert(shared.end(), outside.begin(), outside.end());
      batch.push_back(each);
      return true;
    });
    return batch;
  }

  void try_together(Batch batch) {
    if (batch.empty() || ++trials_ > kMostTrials) return;
    Edits edits;
    for (const Candidate* each : batch)
      edits.insert(edits.end(), each->suggestion.edits.begin(), each->suggestion.edits.end());
    const EditedText edited = apply_edits(outline_.file, std::move(edits));
    const bool needs_remarks =
        std::any_of(batch.begin(), batch.end(), [](const Candidate* each) { return each->proof == Proof::Vectorised; });
    const Trial after = on_original_lines(compile_(edited.text, needs_remarks), edited.origins);
    if (after.compiled) {
      for (Candidate* each : batch) judge(*each, after);
      return;
    }
    const auto is_at_fault = [&](const Candidate* each) {
      return std::any_of(after.errors.begin(), after.errors.end(),
                         [&](uint32_t line) { return each->scope.contains(&outline_.owner_of(line)); });
    };
    if (batch.size() == 1) return;
    if (std::erase_if(batch, is_at_fault) != 0) return try_together(std::move(batch));
    const auto middle = batch.begin() + std::ssize(batch) / 2;
    try_together({batch.begin(), middle});
    try_together({middle, batch.end()});
  }

  static Trial on_original_lines(const Trial& trial, const std::vector<uint32_t>& origins) {
    const auto origin = [&](uint32_t line) { return line < origins.size() ? origins[line] : 0; };
    Trial moved{trial.compiled};
    for (const uint32_t line : trial.errors) moved.errors.insert(origin(line));
    for (const uint32_t line : trial.vectorised) moved.vectorised.insert(origin(line));
    for (const uint32_t line : trial.parallel) moved.parallel.insert(origin(line));
    for (const auto& [line, weight] : trial.weights) moved.weights[origin(line)] += weight;
    return moved;
  }

  void judge(Candidate& candidate, const Trial& after) {
    if (candidate.proof == Proof::Cheaper) return judge_costs(candidate, after);
    std::vector<uint32_t> lines = candidate.suggestion.lines;
    const auto proved = candidate.proof == Proof::Vectorised ? &Trial::vectorised : &Trial::parallel;
    std::erase_if(lines, [&](uint32_t line) { return (after.*proved).count(line) <= (before_.*proved).count(line); });
    if (lines.empty()) return;
    candidate.suggestion.line = lines.front();
    accept_loops(candidate, lines);
  }

  void judge_costs(Candidate& candidate, const Trial& after) {
    report::Suggestion& suggestion = candidate.suggestion;
    std::set<uint32_t> lines;
    double largest = 0;
    bool is_notable = false;
    for (const Definition* function : candidate.scope) {
      double was = 0;
      double gained = 0;
      for (uint32_t line = function->line; function->spans(line); ++line) {
        if (&outline_.owner_of(line) != function) continue;
        const double gain = weight_in(before_, line) - weight_in(after, line);
        was += weight_in(before_, line);
        gained += gain;
        if (gain <= 0 || before_.depths.at(line) + function->call_depth == 0) continue;
        lines.insert(line);
        suggestion.depth = std::max(suggestion.depth, before_.depths.at(line) + function->call_depth);
        if (gain > largest) suggestion.function = function->name;
        largest = std::max(largest, gain);
      }
      is_notable |= gained > kSmallestGain * was;
      suggestion.weight += gained;
    }
    suggestion.lines.assign(lines.begin(), lines.end());
    if (is_notable && suggestion.weight > 0 && !lines.empty()) keep(candidate);
  }

  // For a suggestion on the lines `heads`. Where one heads a loop, all of that gains.
  void accept_loops(Candidate& candidate, const std::vector<uint32_t>& heads) {
    report::Suggestion& suggestion = candidate.suggestion;
    const Definition& function = **candidate.scope.begin();
    std::set<uint32_t> lines(heads.begin(), heads.end());
    for (const SourceLoop& loop : function.loops) {
      if (std::count(heads.begin(), heads.end(), loop.loc.line) == 0) continue;
      for (uint32_t line = loop.loc.line; loop.spans(line); ++line) lines.insert(line);
    }
    double costs = 0;
    for (const uint32_t line : lines) {
      suggestion.depth = std::max(suggestion.depth, function.depth_at(line) + function.call_depth);
      costs += weight_in(before_, line);
    }
    suggestion.weight = kWeightOfALoop * weight_of_depth(suggestion.depth);
    if (candidate.proof == Proof::None) suggestion.weight = kShareOfUnproved * std::max(costs, suggestion.weight);
    suggestion.function = function.name;
    suggestion.lines.assign(lines.begin(), lines.end());
    keep(candidate);
  }

  void keep(const Candidate& candidate) {
    if (!candidate.choice.empty()) chosen_.insert(candidate.choice);
    kept_.push_back(candidate.suggestion);
  }

  const Outline& outline_;
  const TrialCompiler& compile_;
  const Trial before_;
  Batch waiting_;
  std::set<std::string> chosen_;
  int trials_ = 0;
  std::vector<report::Suggestion> kept_;
};

}  // namespace

Trial summarise(const Compiled& compiled) {
  Trial trial{true};
  for (const ObservedFunction& function : compiled.observations.functions) {
    if (function.is_general) continue;
    std::map<uint32_t, double> weights;
    for (const Spending& each : function.spendings) {
      // The cost of a heading is that of a call from Python, or of making the function's object.
      const bool is_of_entry = each.depth == 0 && (each.loc.line == function.function->loc.line ||
                                                   function.function->role == checked::Function::Role::Module);
      if (each.is_fallback || each.loc.file != compiled.file || is_of_entry) continue;
      weights[each.loc.line] += each.price.weight * weight_of_depth(each.depth);
      trial.depths[each.loc.line] = std::max(trial.depths[each.loc.line], each.depth);
    }
    for (const auto& [line, weight] : weights) trial.weights[line] = std::max(trial.weights[line], weight);
    std::set<uint32_t> vectorised;
    for (const LoopCopy& loop : function.loops) {
      for (const VectorRemark* remark : remarks_on(loop, compiled.vectors)) {
        if (loop.loc.file == compiled.file && remark->outcome == VectorRemark::Outcome::Vectorised)
          vectorised.insert(loop.loc.line);
      }
    }
    trial.vectorised.insert(vectorised.begin(), vectorised.end());
  }
  for (const Remark& each : compiled.remarks) {
    if (each.kind != Remark::Kind::Done || each.loc.file != compiled.file) continue;
    if (each.pass == "parallel") trial.parallel.insert(each.loc.line);
    if (each.pass == "nests") trial.vectorised.insert(each.loc.line);
  }
  return trial;
}

std::vector<report::Suggestion> try_candidates(std::vector<Candidate> candidates, const Compiled& compiled,
                                               const Outline& outline, const TrialCompiler& compile) {
  std::vector<report::Suggestion> kept = TrialRunner(compiled, outline, compile).run(candidates);
  const std::vector<report::Suggestion> all = kept;
  std::erase_if(kept, [&](const report::Suggestion& part) {
    return std::any_of(all.begin(), all.end(),
                       [&](const report::Suggestion& whole) { return is_part_of(part, whole); });
  });
  for (report::Suggestion& each : kept)
    each.edits = for_the_report(compiled.sources, compiled.file, std::move(each.edits));
  return kept;
}

}  // namespace pyxc::advice
