// Says where in the user's source a translation was when pyxc itself failed.
#pragma once

#include <functional>

#include "base/diagnostics.h"

namespace pyxc::driver {

// Runs `work`, and reports a limit that it exceeds, a lack of memory or an internal error, each at its line. A Failure
// passes through.
void with_faults_located(const SourceManager& sources, Diagnostics& diagnostics, const std::function<void()>& work);

// From now on a crash of this process says that it is pyxc's fault, and at what line.
void announce_crashes();

}  // namespace pyxc::driver
