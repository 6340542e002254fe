// Removes index checks from loops, by proof or under a guard, and clones the nests that can be vectorised for each
// CPU level. Takes and gives the structured form, after `outline_parallel`.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

// With `portable` unset the module is built for one CPU, so a nest needs no clones.
void tune_loops(ir::Module& module, bool portable, Remarks& remarks);

}  // namespace pyxc::passes
