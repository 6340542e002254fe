// Shows that an index is in range, either outright or given conditions that can be tested once before a loop.
//
// An index is written as a linear form over counters and other terms. Whatever varies in the loop is then replaced
// by its bounds, the innermost first, so that `j - i` with `j` in `range(i, n)` is still known not to be negative.
// The forms are mathematical: each operation of the program that could wrap adds the condition that it does not.
#pragma once

#include <set>

#include "analysis/terms.h"

namespace pyxc::analysis {

// The tests of a guard cannot overflow, because it also tests that each term in them is within this of zero.
inline constexpr int64_t kGuardLimit = int64_t{1} << 40U;

__extension__ using Wide = __int128;

struct Linear {
  Wide constant = 0;
  std::map<TermId, int64_t> factors;  // none is zero

  bool operator==(const Linear&) const = default;
};

struct Conditions {
  std::vector<Linear> not_negative;
  std::set<TermId> limited;  // to kGuardLimit

  bool empty() const { return not_negative.empty() && limited.empty(); }
  void add(Linear form);
  void add(const Conditions& other);
};

struct IndexProof {
  Conditions conditions;
  Linear index;
  bool has_narrow_arithmetic = false;  // which hides from the C compiler that the index moves in equal steps
};

// Shows that 0 <= index, and with an `extent` that index < extent. Without an `entry` there are no conditions;
// with one, they only have terms that are available there. May add terms.
std::optional<IndexProof> prove_in_range(const types::Context& types, Terms& terms, TermId index,
                                         std::optional<TermId> extent, const LoopEntry* entry);

// The same to show that an addition, a subtraction or a multiplication does not wrap, or a counter at its last step.
std::optional<Conditions> prove_no_overflow(const types::Context& types, Terms& terms, TermId operation,
                                            const LoopEntry* entry);

// The same to show that one integer is at most another, or if `is_strict` that it is less.
std::optional<Conditions> prove_ordered(const types::Context& types, Terms& terms, TermId low, TermId high,
                                        bool is_strict, const LoopEntry* entry);

// The form of `term` if nothing in it wraps. For estimates only.
Linear approximate_form(const types::Context& types, Terms& terms, TermId term);

}  // namespace pyxc::analysis
