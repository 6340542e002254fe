// Gives an innermost loop a second copy for the turns that are away from its ends, if that lets it be vectorised.
// There, its tests for the edge of an array, its clamped indices and its index checks all go. Takes and gives the
// structured form, after `version_loops`.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

// The copy for the ends is the `then` region of an If with kUnlikely.
void peel_borders(ir::Module& module, ir::Function& function, Remarks& remarks);

}  // namespace pyxc::passes
