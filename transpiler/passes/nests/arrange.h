// Other arrangements of a function's loops, from which nests are chosen. The function itself keeps its own.
#pragma once

#include "passes/nests/nest.h"

namespace pyxc::passes::nests {

// Wraps the rest of a loop's body, from its first `continue`, in a block that this leaves.
void enclose_continues(ir::Function& function, ir::Region& body);

// Writes out each innermost loop of a few turns that stores to an array, so that each store has an element of its own.
void unroll_short_stores(ir::Function& function, ir::Region& body);

struct Interchanged {
  ir::Region body;
  std::set<ir::Label> loops;  // that were moved outwards
};

// Before:  for i: for k: x = a[i, k]; for j: c[i, j] += x * b[k, j]
// After:   for i: for j: for k: x = a[i, k]; c[i, j] += x * b[k, j]
// An innermost loop moves out of those that its stores do not depend on, so that each element can stay in a register.
// Only slots are looked at here. The result has the source's meaning only for a nest that can all run ahead.
Interchanged move_stores_outwards(types::Context& types, const Arrangement& code);

}  // namespace pyxc::passes::nests
