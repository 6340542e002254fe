#include "advice/vector_remarks.h"

#include <algorithm>
#include <charconv>

namespace pyxc::advice {
namespace {

bool has_text(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// "file:line:column: kind: words [-Rpass=name]"
struct PrintedRemark {
  size_t line = 0;  // 0 if it is in another file
  std::string_view kind;
  std::string_view words;
};

PrintedRemark split_remark(std::string_view text, std::string_view file_name) {
  PrintedRemark remark;
  for (const std::string_view kind : {": optimized: ", ": missed: ", ": remark: "}) {
    const size_t at = text.find(kind);
    if (at == std::string_view::npos) continue;
    remark.kind = kind.substr(2, kind.size() - 4);
    remark.words = text.substr(at + kind.size());
    remark.words = remark.words.substr(0, remark.words.rfind(" [-R"));
    remark.words.remove_prefix(std::min(remark.words.find_first_not_of(' '), remark.words.size()));
    const size_t name = text.substr(0, at).rfind(std::string(file_name) + ":");
    if (name != std::string_view::npos)
      std::from_chars(text.data() + name + file_name.size() + 1, text.data() + at, remark.line);
    break;
  }
  return remark;
}

bool is_loop_heading(const CodeLine& line) {
  return line.text.compare(std::min(line.text.find_first_not_of(' '), line.text.size()), 5, "for (") == 0;
}

// The line of the innermost loop around line `number`. A compiler may cite any statement of a loop.
const CodeLine* loop_around(const std::vector<CodeLine>& code, size_t number) {
  size_t limit = std::string::npos;
  for (; number > 0 && number <= code.size() && !code[number - 1].piece.empty(); --number) {
    const std::string& text = code[number - 1].text;
    const size_t indent = text.find_first_not_of(' ');
    if (indent >= limit || text.ends_with(":;")) continue;
    if (is_loop_heading(code[number - 1])) return &code[number - 1];
    limit = text[indent] == '}' ? indent + 1 : indent;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> vector_remark_flags(bool is_clang) {
  if (!is_clang) return {"-fopt-info-vec-loop-optimized-missed"};
  return {"-Rpass=loop-vectorize|loop-unroll|loop-idiom", "-Rpass-missed=loop-vectorize",
          "-Rpass-analysis=loop-vectorize", "-fno-caret-diagnostics", "-fno-color-diagnostics"};
}

void read_vector_remarks(std::string_view output, std::string_view file_name, const std::vector<CodeLine>& code,
                         VectorRemarks& remarks) {
  using Outcome = VectorRemark::Outcome;
  std::map<const CodeLine*, uint32_t> ordinals;
  std::map<std::pair<std::string_view, Loc>, uint32_t> counts;
  for (const CodeLine& each : code) {
    if (is_loop_heading(each)) ordinals[&each] = counts[{each.piece, each.origin}]++;
  }
  const CodeLine* awaiting_reason = nullptr;  // GCC gives it next, at the place of the obstacle
  while (!output.empty()) {
    const size_t end = std::min(output.find('\n'), output.size());
    const PrintedRemark remark = split_remark(output.substr(0, end), file_name);
    output.remove_prefix(std::min(end + 1, output.size()));
    if (remark.kind.empty()) continue;
    const std::string_view words = remark.words;
    const auto add = [&](const CodeLine* loop, Outcome outcome) {
      if (loop != nullptr)
        remarks.by_loop.emplace(std::tuple(loop->piece, loop->origin, ordinals.at(loop)),
                                VectorRemark{outcome, std::string(words), loop->target});
    };
    if (words.starts_with("couldn't vectorize loop")) {
      awaiting_reason = loop_around(code, remark.line);
      add(awaiting_reason, Outcome::Missed);
      continue;
    }
    if (remark.kind == "missed") {
      add(awaiting_reason, Outcome::Missed);
    } else if (words.starts_with("loop vectorized") || words.starts_with("vectorized loop")) {
      add(loop_around(code, remark.line), Outcome::Vectorised);
    } else if (has_text(words, "completely unrolled") || has_text(words, "Transformed loop-strided") ||
               has_text(words, "Formed a call to") || has_text(words, "split to 0 loops")) {
      add(loop_around(code, remark.line), Outcome::Replaced);
    } else if (words.starts_with("loop not vectorized") || has_text(words, "vectorization is not beneficial")) {
      add(loop_around(code, remark.line), Outcome::Missed);
    }
    awaiting_reason = nullptr;
  }
}

std::string plain_reason(std::string_view words) {
  static constexpr std::pair<std::string_view, std::string_view> kReasons[] = {
      {"control flow", "it has a branch that cannot be made a choice between values"},
      {"multiple exits", "it can end early"},
      {"number of iterations", "its number of turns is not known when it starts"},
      {"number of loop iterations", "its number of turns is not known when it starts"},
      {"clobbers memory", "it calls a function"},
      {"call instruction", "it calls a function"},
      {"function calls", "it calls a function"},
      {"library call", "it calls a function"},
      {"floating-point operations", "a floating-point result must be computed in order to keep its rounding"},
      {"unsupported use in stmt", "a turn needs a value from the turn before"},
      {"reduction", "a turn needs a value from the turn before"},
      {"latch block not empty", "its last turn ends part of the way through"},
      {"dependen", "a turn may use an element that another one writes"},
      {"alias", "its arrays may overlap"},
      {"array bounds", "its arrays may overlap"},
      {"gather", "it reads elements from scattered places"},
      {"scatter", "it writes elements to scattered places"},
      {"access pattern", "it does not take neighbouring elements"},
      {"data ref", "it does not take neighbouring elements"},

      {"not supported", "it has an operation that the CPU's vectors lack"},
      {"not beneficial", "the compiler expects no gain"},
      {"not worthwhile", "the compiler expects no gain"},
      {"not profitable", "the compiler expects no gain"},
      {"cost model", "the compiler expects no gain"},
  };
  for (const auto& [part, reason] : kReasons) {
    if (has_text(words, part)) return std::string(reason);
  }
  return {};
}

}  // namespace pyxc::advice
