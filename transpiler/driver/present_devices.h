// Asks the drivers of CUDA and OpenCL, where they are installed, what devices this machine has.
#pragma once

#include "driver/text.h"

namespace pyxc::driver {

// Each as "cuda:0 (its name)", after "cpu".
Words present_devices();

}  // namespace pyxc::driver
