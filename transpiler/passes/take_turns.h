// Takes the structured form of device code, with each function after those that it calls.
//
// In CUDA a thread that has ended counts as having reached every barrier. In OpenCL all threads must reach the same
// ones, so there a kernel is a loop round one barrier, in which each thread that has not ended runs on to its next.
// This puts all of a kernel's barriers in its outermost function, between the macros from which the dialect makes
// either form.
#pragma once

#include "ir/device_code.h"

namespace pyxc::passes {

void take_turns(ir::DeviceCode& code);

}  // namespace pyxc::passes
