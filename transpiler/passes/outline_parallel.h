// Turns each team of threads into a function that returns a status, and a call of the runtime that runs it.
// Takes and gives the structured form; no Op::Parallel is left. Sets `uses_openmp`.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

void outline_parallel(ir::Module& module, Remarks& remarks);

}  // namespace pyxc::passes
