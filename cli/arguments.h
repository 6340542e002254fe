// Reads the command line. Its source is the only one that includes CLI11, which is slow to compile.
#pragma once

#include <optional>

#include "driver/options.h"

namespace pyxc::cli {

enum ExitCode : uint8_t { kDone = 0, kInputErrors = 1, kWrongUsage = 2, kInternalError = 3 };

struct Arguments {
  std::string command;
  std::vector<std::string> sources;
  driver::Options options;
  std::vector<std::string> directives;  // as -X gave them
  std::string format;
  std::string depfile;
  std::string printed;  // what `runtime --print` asks for
  std::string stage = "code";
  bool exact = false;
  bool quiet = false;
  bool verbose = false;
};

// If there is nothing to run, this has printed the help or the mistake, and gives the exit code.
std::optional<ExitCode> parse_arguments(int count, char** words, const char* version, Arguments& arguments);

}  // namespace pyxc::cli
