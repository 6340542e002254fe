// Takes the structured form. A device cannot see the variables of the module, so those that launched functions read
// become further parameters of those functions, and further arguments of each call and launch.
#pragma once

#include "analysis/device_calls.h"

namespace pyxc::passes {

void pass_globals(ir::Module& module, const analysis::DeviceCalls& calls);

}  // namespace pyxc::passes
