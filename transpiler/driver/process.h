// Running other programs: the C compiler, the archiver and Python.
#pragma once

#include <optional>

#include "driver/files.h"
#include "driver/text.h"

namespace pyxc::driver {

struct Finished {
  bool succeeded = false;
  std::string output;  // standard output and error together, with a last line for a signal or a failure to start
};

// Runs without a shell or standard input, and in the C locale, since pyxc reads the messages.
Finished run_program(const Words& command);

// `name` itself if it has a slash, and otherwise the first match on PATH; nothing unless it can be executed.
std::optional<Path> find_program(const std::string& name);

}  // namespace pyxc::driver
