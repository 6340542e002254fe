// The `profile` directive: calls to the runtime's pyxc/profile.h round the body of a function.
#pragma once

#include "lower/context.h"

namespace pyxc::lower {

// Runs `body`, which lowers all of `cx.source` up to its last Return. If the function is profiled, that is between an
// `enter` and a `leave` however it ends, and it also leaves before each Yield and enters again afterwards.
void lower_profiled(FunctionContext& cx, const std::function<void()>& body);

}  // namespace pyxc::lower
