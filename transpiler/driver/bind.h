// `pyxc bind`: writes what a header declares as a declaration file.
#pragma once

#include "driver/commands.h"

namespace pyxc::driver {

// `header` is a path, or a name to seek as #include does. With no output, or "-", the file goes to `text`.
// What was skipped is listed at the file's end, and as notes in the outcome.
Outcomes bind(const std::string& header, const Options& options, const Observer& observer, std::string& text);

}  // namespace pyxc::driver
