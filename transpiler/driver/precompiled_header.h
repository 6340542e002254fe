// The runtime's header, precompiled. Parsing it, with Python.h and <cmath>, would be much of a small module's build.
#pragma once

#include "driver/session.h"
#include "driver/toolchain.h"

namespace pyxc::driver {

// The flags that make `compiler` read it, once it has been made for `flags`; none if it cannot be made.
// A compiler that finds it unsuitable reads the header's text instead, or fails, so callers try again without it.
Words precompiled_header_flags(const Compiler& compiler, Language language, const Words& flags, const Session& session);

}  // namespace pyxc::driver
