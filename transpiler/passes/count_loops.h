// Turns a `while` loop that only counts into a counted one, which the other loop passes can then work on.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void count_loops(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
