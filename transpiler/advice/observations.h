// What the optimised code of each function costs, and where its loops went.
//
// The passes leave several copies of a loop: a checked and an unchecked one, one for each CPU level, one for the types
// that were hoped for and one for any others. Of such alternatives the cheapest counts, and the rest are fallbacks.
#pragma once

#include <set>

#include "advice/costs.h"
#include "sema/checked_module.h"

namespace pyxc::advice {

struct Spending {
  Loc loc;
  uint32_t depth = 0;  // of the loops around it, in its function
  Price price;
  uint32_t copy = 0;  // tells apart the copies of the loop around it, such as a vector one and its remainder
  bool is_fallback = false;
};

struct LoopCopy {
  Loc loc;               // in the user's code; for a loop of the library, that of its call
  std::string piece;     // the C function that holds it
  Loc own_loc;           // the origin of its generated code
  uint32_t ordinal = 0;  // among the loops of that piece and origin
  uint32_t depth = 1;
  bool is_counted = false;
  bool is_innermost = false;
  bool is_fallback = false;
  bool uses_objects = false;
  bool divides_floats = false;  // with a check for zero
  bool has_floats = false;
  bool calls_own_code = false;
};

struct OwnCall {
  Loc loc;
  uint32_t depth = 0;
  const checked::Function* callee = nullptr;
  bool is_fallback = false;
};

struct Findings {
  std::vector<Spending> spendings;
  std::vector<LoopCopy> loops;
  std::vector<OwnCall> calls;
};

struct ObservedFunction : Findings {
  const checked::Function* function = nullptr;
  bool is_general = false;       // the Python function behind a kernel, which runs for types that have no instance
  std::set<std::string> pieces;  // the C functions that its code went to
};

struct Observations {
  std::vector<ObservedFunction> functions;  // those that the user wrote
};

// Takes the structured form, once no pass will add a loop.
Observations observe(const checked::Module& checked, const ir::Module& module);

// Whether any loop is such that only the C compiler can tell if it is vectorised.
bool has_numeric_loops(const Observations& observations);

// How much more a cost matters for the loops around it.
double weight_of_depth(uint32_t depth);

}  // namespace pyxc::advice
