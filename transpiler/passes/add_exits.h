// Gives a function its one cold exit for failures, and one Return if anything must be cleaned up on the way out.
// Takes and gives the structured form. Afterwards no failure leaves the body, no Return stands in a Try with an
// `on_leave` or in a Gil, and each handler that shows the exception to Python code starts with a Traceback.
// With Failure::Status, each Return gains the status as its last operand.
//
//   %0 = call f()          block ^done {
//   store $x, %0             try { %0 = call f(); store $x, %0; store $result, 1; break ^done }
//   return 1         =>      on_error { traceback; store $result, -1; break ^done }
//                          }
//                          %1 = load $result; return %1
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void add_exits(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
