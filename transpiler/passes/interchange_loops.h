// Swaps two loops that walk down the columns of arrays, so that they walk along the rows. Takes and gives the
// structured form, after `version_loops`.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"
#include "passes/vectorise_nests.h"

namespace pyxc::passes {

// The original order stays, for arrays that overlap, as the `then` region of an If with kUnlikely.
void interchange_loops(ir::Module& module, ir::Function& function, const VectorisedNests& nests, Remarks& remarks);

}  // namespace pyxc::passes
