// Reads the dynamic symbols of a shared object that was linked for this machine.
#pragma once

#include <string_view>

#include "driver/text.h"

namespace pyxc::driver {

// The symbols that `image` must get from elsewhere, but for those whose version shows that a library gave them.
// Empty if the image is not ELF of this machine's class.
Words unversioned_imports(std::string_view image);

}  // namespace pyxc::driver
