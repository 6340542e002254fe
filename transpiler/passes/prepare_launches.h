// Takes the structured form. Each function that is launched on a grid of threads (types::DeviceRole::Launch) gets a
// description for the runtime, a way to run one thread on the CPU, and a copy in `module.device_code`. What a device
// cannot do is reported here, whether or not one is targeted.
#pragma once

#include "passes/pipeline.h"

namespace pyxc::passes {

void prepare_launches(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace pyxc::passes
