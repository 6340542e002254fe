// The static library that every module links, built once for each Python, compiler and version of its source.
#pragma once

#include "driver/session.h"

namespace pyxc::driver {

// Its C files. A folder of runtime/src that has a namesake in runtime/numba is left out, unless it is among `groups`.
std::vector<Path> runtime_sources(const Session& session, const Words& groups);

// Gives the archive in the cache, after compiling whatever it lacks. Throws Failure.
// `generated` are more sources for it, which may include those of runtime/src, and are optimised for size.
Path runtime_library(const Session& session, const Words& groups = {}, const std::vector<Path>& generated = {});

// What its sources are compiled with, beyond `code_flags`, here and in a generated project.
Words runtime_own_flags(const Options& options);

// Changes with anything that pyxc/pyxc.h includes.
std::string runtime_headers_key(const Session& session);

// For the runtime's headers and Python's.
Words runtime_include_flags(const Session& session);

}  // namespace pyxc::driver
