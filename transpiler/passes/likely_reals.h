// Guesses which of a function's objects are floats and not ints, to choose the path that an operation has in line. A
// wrong guess costs only a call.
//
// A C float, or a true division, is a sign of floats, which spreads through arithmetic and slots in both directions. It
// stops at what is known to be an int: a counter, an index, an operand of `//` or of a bit operation.
#pragma once

#include <vector>

#include "ir/ir.h"

namespace pyxc::passes {

// For each value.
std::vector<bool> find_likely_reals(const ir::Function& function);

}  // namespace pyxc::passes
