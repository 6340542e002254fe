// What the pages conclude from a report: how much each line matters, and the figures of a whole module.
#pragma once

#include "report/report.h"

namespace pyxc::report {

// 0 if the line usually neither uses Python nor allocates; else 1 outside loops, 2 in a loop and 3 in a nested one.
int heat_of(const LineFacts& facts);
// The index of the instance that a page shows first: the one with most to fix, but for a kernel's general one.
size_t hottest_instance(const Function& function);
// By line number, the heat in that instance of each function.
std::vector<int> heat_by_line(const Report& report);

// Of those instances too.
struct Totals {
  size_t lines = 0;
  size_t loop_lines = 0;
  size_t python_loop_lines = 0;
  size_t judged_loops = 0;  // of which it is known whether they are vectorised
  size_t vectorised_loops = 0;
  size_t warnings = 0;
  size_t suggestions = 0;
  double time_share = 0;

  Totals& operator+=(const Totals& other);
};

Totals totals_of(const Report& report);

// Whole lines that a suggestion's edits take out, and those that they put in their place.
struct Hunk {
  uint32_t line = 0;
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

std::vector<Hunk> hunks_of(const Suggestion& suggestion, const std::vector<Line>& lines);

}  // namespace pyxc::report
