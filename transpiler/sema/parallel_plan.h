// How the threads of a `prange` loop or a `parallel()` block treat the function's variables: the payload of
// StmtKind::Parallel. A `prange` on its own is a team whose body is one shared loop.
#pragma once

#include <vector>

#include "sema/checked.h"
#include "types/schedule.h"

namespace pyxc::checked {

struct Reduction {
  Variable* variable = nullptr;
  types::Binary combine{};  // Add, Multiply, And, Or, Xor, Minimum or Maximum
};

struct ParallelPlan {
  // ---- Of a team, which is a statement without operands
  Expr* thread_count = nullptr;  // an int; 0 leaves the choice to OpenMP
  std::vector<Variable*> privates;
  std::vector<Reduction> reductions;
  size_t depth = 1;  // how many loops, from the shared one in, have independent turns

  // ---- Of a shared loop
  types::Schedule schedule = types::Schedule::Static;
  Expr* chunk_size = nullptr;      // a Py_ssize_t; 0 for the schedule's own
  std::vector<Variable*> results;  // the privates that keep the value from the last iteration
};

}  // namespace pyxc::checked
