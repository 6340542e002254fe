// `pyxc exec`: the environment in which another program's build finds pyxc where it looks for Cython.
#pragma once

#include "driver/session.h"
#include "driver/translation.h"

namespace pyxc::driver {

// Builds the runtime and the scripts that the variables refer to. Throws Failure.
Variables stand_in_environment(const Session& session);
// The part of that which puts stand_in/first-call in the place of Numba.
Variables first_call_environment(const Session& session);

// Writes the module's code for another build system to compile, and describes it as JSON. An `output` that does not
// end in the suffix of a C or C++ file gets the one that the module needs.
std::string write_translation(Translation& translation, const Options& options, Path output);

}  // namespace pyxc::driver
