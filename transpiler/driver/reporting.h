// Gathers what the compiler knows of a module into its report.
#pragma once

#include "driver/translation.h"
#include "report/report.h"

namespace pyxc::driver {

// Takes a translation that reached Stage::Optimised with `annotate` set. May run the C compiler, and compiles the
// source again to try each suggestion.
report::Report describe(Translation& translation, const Session& session);

// Adds the errors that `without_objects` asks for. Gives those of its functions that the module has.
std::vector<std::string> forbid_objects_in_loops(Translation& translation, const Options& options);

}  // namespace pyxc::driver
