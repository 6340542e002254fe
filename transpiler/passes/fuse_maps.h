// Computes the elements of a temporary array in the Maps that read them, so that it is never made. Leaves each function
// that has a Map simplified (simplify_arrays.h), which is all that it does unless `fuses`.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

void fuse_maps(ir::Module& module, bool fuses, Remarks& remarks);

}  // namespace pyxc::passes
