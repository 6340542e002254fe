#include "report/report.h"

#include <algorithm>
#include <tuple>

namespace pyxc::report {

uint32_t character_column(const SourceManager& sources, Loc loc) {
  const std::string_view before = sources.file(loc.file).line(loc.line).substr(0, std::max(loc.column, 1U) - 1);
  return 1 + std::count_if(before.begin(), before.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

void rank_suggestions(Report& report) {
  for (Suggestion& each : report.suggestions) {
    each.time_share = 0;
    for (const uint32_t line : each.lines) each.time_share += report.lines.at(line - 1).time_share;
  }
  const auto merit = [](const Suggestion& each) { return std::tuple(each.time_share, each.depth, each.weight); };
  std::stable_sort(report.suggestions.begin(), report.suggestions.end(),
                   [&](const Suggestion& a, const Suggestion& b) { return merit(a) > merit(b); });
}

std::string_view word_for(Cost::Kind kind) {
  static constexpr std::string_view kWords[] = {"python", "boxing", "allocation", "gil", "check"};
  return kWords[static_cast<size_t>(kind)];
}

std::string_view word_for(Verdict::Topic topic) {
  static constexpr std::string_view kWords[] = {"vectorised", "parallel", "fused", "offloaded"};
  return kWords[static_cast<size_t>(topic)];
}

std::string_view word_for(Verdict::Answer answer) {
  static constexpr std::string_view kWords[] = {"yes", "no", "unknown"};
  return kWords[static_cast<size_t>(answer)];
}

std::string_view word_for(Loop::Kind kind) {
  static constexpr std::string_view kWords[] = {"for", "while", "comprehension", "array-expression"};
  return kWords[static_cast<size_t>(kind)];
}

}  // namespace pyxc::report
