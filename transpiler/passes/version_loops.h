// Removes the index checks that can be proved needless, and takes others out of loops by making two copies of a nest.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

// The copy that keeps its checks is the `then` region of an If with kUnlikely.
void version_loops(ir::Module& module, ir::Function& function, Remarks& remarks);

}  // namespace pyxc::passes
