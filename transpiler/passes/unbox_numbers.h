// Keeps the ints and floats of untyped code out of the heap. Takes and gives the structured form.
//
// The slots and temporaries between two operations become tagged objects, which hold a number of a usual size
// themselves and point to anything else. So there is one copy of the code, nothing is assumed about types, and an
// overflow merely gives an object. A number gets its box where something could see its identity (tagging_plan.h).
//
//   %0 = load $n                           %0:tagged = load $n
//   %1 = call multiply_long(%0, 3)    =>   %1:tagged = call tagged_multiply_ints(%0, TAGGED(3))
//   store $n, %1                           store $n, %1
//                                          if is_immediate($n) { store $n, call tagged_box($n) }
//   %2 = load $n                           %2 = load $n
//   call f(%2)                             call f(%2)
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

void unbox_numbers(ir::Module& module, Remarks& remarks);

}  // namespace pyxc::passes
