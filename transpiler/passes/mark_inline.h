// Asks the C compiler to inline each function that a loop calls with arrays. An array is passed in memory, which for a
// short row costs more than the work on it; left to itself, that compiler inlines only the very smallest functions.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void mark_inline(ir::Module& module);

}  // namespace pyxc::passes
