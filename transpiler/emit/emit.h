// Prints a module in the flat form as one translation unit, valid as C11 and as C++11 unless it `uses_cpp`.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.h"

namespace pyxc::emit {

struct Options {
  bool debug = false;  // adds `#line` directives, so that a debugger shows the source
  // For those directives: the path of each FileId. Without it they use the paths that tracebacks show.
  std::vector<std::string> source_paths;
};

// Where one line of the output came from.
struct Origin {
  Loc loc;                                 // unknown for a line that no source line caused
  bool uses_python = false;                // it handles an object, or calls something that needs the GIL
  bool checks_error = false;               // it may raise
  const ir::Function* function = nullptr;  // whose definition starts on this line
};

struct Output {
  std::string text;
  std::vector<Origin> origins;  // one for each line of `text`
};

Output emit_module(const ir::Module& module, const Options& options = {});
// The kernels that the module launches. The text is to follow pyxc/device/cuda.h or opencl.h.
Output emit_device_code(const ir::DeviceCode& code);

}  // namespace pyxc::emit
