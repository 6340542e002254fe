// What another build system needs in order to compile and link the code that `pyxc translate` writes.
#pragma once

#include "driver/toolchain.h"
#include "driver/translation.h"

namespace pyxc::driver {

// All but the level of optimisation and Python's headers, which are the build's to give.
Words host_compile_flags(const Session& session);

// They follow the runtime library. A build is configured before it can know that a module has parallel loops, so
// every link is offered OpenMP's library, and keeps it only if it is used.
Words host_link_flags(const Session& session);
Words openmp_if_needed(const Session& session, const Compiler& compiler);

// Copies the runtime library, which the cache may drop, to a place that the build owns. Throws Failure.
void export_runtime_library(const Session& session, const Path& output);

// A Makefile rule that makes `target` depend on each of the user's files that the translation read.
std::string dependency_rule(const Translation& translation, const Path& target);

}  // namespace pyxc::driver
