// Removes stores to slots that nothing loads, pure instructions, and arrays that nothing uses, so that the uses of an
// array that are left are real ones. A variable still holds an array into which a pointer is taken.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void remove_dead_arrays(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
