// Inlines, in the region of a Map, each call of a small function of the module that only computes a number from
// numbers. The Map is then seen to have no effects, and so can be fused and vectorised.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void inline_elements(ir::Module& module);

}  // namespace pyxc::passes
