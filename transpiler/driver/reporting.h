// Gathers what the compiler knows of a module into its report.
#pragma once

#include "driver/translation.h"
#include "report/report.h"

namespace pyxc::driver {

// Takes a translation that reached Stage::Emitted.
report::Report describe(const Translation& translation, const Session& session);

}  // namespace pyxc::driver
