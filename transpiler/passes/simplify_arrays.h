// Brings a function that has a Map into the form in which arrays can be reasoned about.
//
// A value that is stored in a slot is used in place of later loads, and equal extents become one value. The region of
// a Map takes values, not slots, from around it; it reaches elements in the arrays that slices were taken from, and
// has a Select for each simple If. Takes checked slots made explicit (check_unbound.h), and leaves dead code.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void simplify_arrays(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
