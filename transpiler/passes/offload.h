// Takes the structured form, with Maps fused. Each call that is marked (types::kOffloadMark) goes to a second copy of
// its function if its arrays are on a device. That copy runs on the host: it launches its teams, Maps and loops there,
// makes its arrays there, and reaches single elements by copying them. A team that a device cannot run is an error.
#pragma once

#include "passes/pipeline.h"

namespace pyxc::passes {

void offload(ir::Module& module, const Options& options, Remarks& remarks, Diagnostics& diagnostics);

}  // namespace pyxc::passes
