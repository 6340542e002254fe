// pyxc's interface for Numba code (runtime/numba), which it compiles itself and links into the modules that import it.
#pragma once

#include "driver/translation.h"

namespace pyxc::driver {

bool imports_numba(const std::string& code);

// C files in the cache, which belong with those of runtime/src/numba. Throws Failure.
std::vector<Path> numba_interface_sources(const Session& session);

// The runtime library, with the interface in it.
Path runtime_library_with_numba(const Session& session);

}  // namespace pyxc::driver
