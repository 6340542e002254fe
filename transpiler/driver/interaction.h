// Finds where a module's code touches Python objects, for the report.
#pragma once

#include "ir/ir.h"

namespace pyxc::driver {

// Takes structured IR. Gives, for each line of `file` (index 0 is unused), the C name of each call there that takes
// or gives an object. Where several functions hold a line, as a generic function's instances do, the busiest counts.
std::vector<std::vector<std::string>> python_calls_by_line(const ir::Module& module, FileId file, size_t line_count);

}  // namespace pyxc::driver
