// Lets the guarded direct calls between a module's `def`s pass and return numbers without boxes, and spares them the
// reference to a function object that the callee does not use. Takes and gives the structured form.
//
// It only marks where a value crosses a call, with calls that do nothing to an ordinary object. They have tagged forms,
// so unbox_numbers then decides on each side whether a box is needed. An entry still takes calls from anywhere.
//
//   %0 = call global_get(f)                %0:tagged = call global_callee(f, @def_f)
//   %2 = call call_expected(@def_f,   =>   %3:tagged = call send_number(%1)
//                           %0, %1)        %4:tagged = call call_known(@def_f, %0, %3)
//                                          %2 = call receive_number(%4)
//   in def_f: argument(0), return %5       number_argument(0), return give_number(%5, $count)
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void pass_numbers(ir::Module& module);

// Whether the function has been given parameters that may arrive as immediates.
bool takes_unboxed_numbers(const ir::Function& function);

}  // namespace pyxc::passes
