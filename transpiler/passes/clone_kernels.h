// Moves each nest that can be vectorised to a function of its own, with one copy for each CPU level.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"
#include "passes/vectorise_nests.h"

namespace pyxc::passes {

// Runs after `version_loops`, and leaves cold regions alone.
void clone_kernels(ir::Module& module, ir::Function& function, const VectorisedNests& nests, bool portable,
                   Remarks& remarks);

}  // namespace pyxc::passes
