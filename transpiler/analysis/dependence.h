// In which turns of some loops two accesses to one view can meet at an element.
//
// Indices are compared as linear forms modulo 2 to the 32nd, which holds however their arithmetic wraps. So the answer
// is for turns that are at most kFarthestTurns apart, and for a view in which different indices are different memory.
#pragma once

#include <span>

#include "analysis/terms.h"

namespace pyxc::analysis {

inline constexpr int64_t kFarthestTurns = int64_t{1} << 20U;

struct Dependence {
  bool is_possible = true;
  // For each loop, by how many turns the second access follows the first; empty if that may be any number.
  std::vector<std::optional<int64_t>> distances;
};

// `first` and `second` are the terms of the indices, or empty for an access that may be anywhere. The loops are given
// by their counters, which have literal steps, and `entry` is that of the outermost.
Dependence find_dependence(const Terms& terms, const LoopEntry& entry, std::span<const TermId> counters,
                           std::span<const TermId> first, std::span<const TermId> second);

}  // namespace pyxc::analysis
