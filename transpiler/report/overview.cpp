#include "report/overview.h"

#include <algorithm>
#include <array>

namespace pyxc::report {
namespace {

bool usually_pays(const LineFacts& facts, std::initializer_list<Cost::Kind> kinds) {
  return std::any_of(facts.costs.begin(), facts.costs.end(), [&](const Cost& cost) {
    return !cost.is_fallback && std::find(kinds.begin(), kinds.end(), cost.kind) != kinds.end();
  });
}

void count_instance(const Instance& instance, Totals& totals) {
  for (const LineFacts& facts : instance.lines) {
    if (facts.depth == 0) continue;
    ++totals.loop_lines;
    totals.python_loop_lines += size_t{usually_pays(facts, {Cost::Kind::Python, Cost::Kind::Boxing, Cost::Kind::Gil})};
  }
  for (const Loop& loop : instance.loops) {
    for (const Verdict& verdict : loop.verdicts) {
      if (verdict.topic != Verdict::Topic::Vectorised) continue;
      totals.judged_loops += size_t{verdict.answer != Verdict::Answer::Unknown};
      totals.vectorised_loops += size_t{verdict.answer == Verdict::Answer::Yes};
    }
  }
}

size_t offset_of_column(std::string_view text, uint32_t column) {
  for (size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80 && --column == 0) return at;
  }
  return text.size();
}

// Of edits that touch one run of lines. An edit may stand on the line after the last, which is empty.
Hunk hunk_of(const std::vector<Edit>& edits, const std::vector<Line>& lines) {
  const auto source = [&](uint32_t number) {
    return number >= 1 && number <= lines.size() ? std::string_view(lines[number - 1].source) : std::string_view();
  };
  Hunk hunk{edits.front().line};
  for (uint32_t number = hunk.line; number <= edits.back().end_line; ++number)
    hunk.removed.emplace_back(source(number));
  std::string text;
  size_t kept_from = 0;
  for (const Edit& edit : edits) {
    const std::string_view before = source(edit.line).substr(0, offset_of_column(source(edit.line), edit.column));
    text.append(before.substr(std::min(kept_from, before.size()))).append(edit.text);
    kept_from = offset_of_column(source(edit.end_line), edit.end_column);
  }
  text.append(source(edits.back().end_line).substr(kept_from));
  for (size_t start = 0; start <= text.size(); start += hunk.added.back().size() + 1)
    hunk.added.push_back(text.substr(start, text.find('\n', start) - start));
  return hunk;
}

// Leaves out each line that the hunk would only put back.
void add_changed_parts(const Hunk& hunk, std::vector<Hunk>& hunks) {
  Hunk part{hunk.line};
  const auto end_part = [&](uint32_t next_line) {
    if (!part.removed.empty() || !part.added.empty()) hunks.push_back(part);
    part = {next_line};
  };
  auto next = hunk.added.begin();
  for (uint32_t index = 0; index < hunk.removed.size(); ++index) {
    const auto kept = std::find(next, hunk.added.end(), hunk.removed[index]);
    if (kept == hunk.added.end()) {
      part.removed.push_back(hunk.removed[index]);
      continue;
    }
    part.added.assign(next, kept);
    next = kept + 1;
    end_part(hunk.line + index + 1);
  }
  part.added.assign(next, hunk.added.end());
  end_part(0);
}

}  // namespace

int heat_of(const LineFacts& facts) {
  using enum Cost::Kind;
  return usually_pays(facts, {Python, Boxing, Allocation, Gil}) ? 1 + static_cast<int>(std::min(facts.depth, 2U)) : 0;
}

size_t hottest_instance(const Function& function) {
  std::vector<std::array<size_t, 4>> counts;  // 1 unless it is general, then of its lines, the hottest first
  for (const Instance& instance : function.instances) {
    counts.push_back({size_t{!instance.is_general}});
    for (const LineFacts& facts : instance.lines) {
      if (const int heat = heat_of(facts); heat > 0) ++counts.back()[4 - heat];
    }
  }
  return std::max_element(counts.begin(), counts.end()) - counts.begin();
}

std::vector<int> heat_by_line(const Report& report) {
  std::vector<int> heats(report.lines.size() + 1);
  for (const Function& function : report.functions) {
    if (function.instances.empty()) continue;
    for (const LineFacts& facts : function.instances[hottest_instance(function)].lines) {
      if (facts.line < heats.size()) heats[facts.line] = heat_of(facts);
    }
  }
  return heats;
}

Totals& Totals::operator+=(const Totals& other) {
  lines += other.lines;
  loop_lines += other.loop_lines;
  python_loop_lines += other.python_loop_lines;
  judged_loops += other.judged_loops;
  vectorised_loops += other.vectorised_loops;
  warnings += other.warnings;
  suggestions += other.suggestions;
  time_share += other.time_share;
  return *this;
}

Totals totals_of(const Report& report) {
  Totals totals{.lines = report.lines.size(), .suggestions = report.suggestions.size()};
  for (const Line& line : report.lines) {
    totals.time_share += line.time_share;
    for (const Note& note : line.notes) totals.warnings += size_t{note.kind == "warning"};
  }
  for (const Function& function : report.functions) {
    if (!function.instances.empty()) count_instance(function.instances[hottest_instance(function)], totals);
  }
  return totals;
}

std::vector<Hunk> hunks_of(const Suggestion& suggestion, const std::vector<Line>& lines) {
  std::vector<std::vector<Edit>> runs;
  for (const Edit& edit : suggestion.edits) {
    if (runs.empty() || edit.line != runs.back().back().end_line) runs.emplace_back();
    runs.back().push_back(edit);
  }
  std::vector<Hunk> hunks;
  for (const std::vector<Edit>& run : runs) add_changed_parts(hunk_of(run, lines), hunks);
  return hunks;
}

}  // namespace pyxc::report
