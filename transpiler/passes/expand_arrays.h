// Replaces Allocate, Slice, Broadcast and Stretch with plain operations and calls of the runtime.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void expand_arrays(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
