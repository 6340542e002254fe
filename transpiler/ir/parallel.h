// The payload of Op::Parallel, which has two forms.
//
// A team has one operand, the number of threads (an int; 0 for the default), and each thread runs its body.
// A shared loop stands in the body of a team, which divides its iterations. It has the operands, result and label of
// a For, and a fourth operand, the chunk size (a Py_ssize_t; 0 for the default).
// A failure or a jump out of the team stops the other threads at their next iteration, and the first one counts.
#pragma once

#include <vector>

#include "ir/ir.h"
#include "types/schedule.h"

namespace pyxc::ir {

struct Reduction {
  SlotId slot = kNone;
  types::Binary combine{};
};

struct ParallelInfo {
  bool is_loop = false;

  // ---- Of a team
  std::vector<SlotId> privates;  // each thread has a copy, which starts with the value from outside
  std::vector<Reduction> reductions;
  size_t depth = 1;  // how many loops, from the shared one in, have independent turns

  // ---- Of a shared loop
  types::Schedule schedule = types::Schedule::Static;
  std::vector<SlotId> results;  // the privates whose value in the last iteration is seen after the team ends
};

}  // namespace pyxc::ir
