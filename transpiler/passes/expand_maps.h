// Makes each Map the loops that a CPU runs. Takes simplified arrays (simplify_arrays.h), and leaves no Map, Position
// or Reduce.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

void expand_maps(ir::Module& module, bool vectorises, Remarks& remarks);

}  // namespace pyxc::passes
