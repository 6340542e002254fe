// From the paths on the command line to the modules that they name.
#pragma once

#include "driver/files.h"

namespace pyxc::driver {

struct Input {
  Path source;         // as the user would spell it
  std::string module;  // dotted, from the packages that hold the file
  Path root;           // the folder that holds the outermost of those packages, or else the file
  Path destination;    // of the module beneath an output folder, without a suffix
  bool is_package = false;
};

// A file gives one module, and a folder every module in it and below it. Throws Failure.
std::vector<Input> find_inputs(const Path& path);

// Throws Failure unless `name` is a dotted name.
void rename_module(Input& input, const std::string& name);

bool is_package_folder(const Path& folder);

}  // namespace pyxc::driver
