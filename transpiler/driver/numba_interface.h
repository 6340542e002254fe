// pyxc's interface for Numba code (runtime/numba), which it compiles itself and links into the modules that import it.
#pragma once

#include "driver/translation.h"

namespace pyxc::driver {

// The interface is in groups, all of which need the first: "numba" is the files of runtime/numba itself, and any
// other is a folder there, with the folder of runtime/src that has the same name.
Words all_groups();
Words groups_needed_by(const std::string& code);

// C files in the cache, which belong with those of runtime/src. Throws Failure.
std::vector<Path> numba_interface_sources(const Session& session, const Words& groups);

Path runtime_library_with(const Session& session, const Words& groups);

}  // namespace pyxc::driver
