// The static library that every module links, built once for each Python, compiler and version of its source.
#pragma once

#include "driver/session.h"

namespace pyxc::driver {

// Gives the archive in the cache, after compiling whatever it lacks. Throws Failure.
Path runtime_library(const Session& session);

// Changes with anything that pyxc/pyxc.h includes.
std::string runtime_headers_key(const Session& session);

// For the runtime's headers and Python's.
Words runtime_include_flags(const Session& session);

}  // namespace pyxc::driver
