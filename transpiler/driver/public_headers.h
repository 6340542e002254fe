// The C headers for a module's `public` and `api` declarations: NAME.h for code that links with the module, and
// NAME_api.h for code that imports it.
#pragma once

#include "driver/translation.h"

namespace pyxc::driver {

// `stem` is the output's path without its suffix. A file that pyxc did not write is left alone, with a warning.
// False if the module has no such declarations.
bool write_public_headers(Translation& translation, const Path& stem);

}  // namespace pyxc::driver
