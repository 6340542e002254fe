// Takes a module as lowering made it, and leaves it in the flat form that the emitter prints.
#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

enum class Cpu : uint8_t {
  Portable,  // hot loops are cloned for each CPU level
  Native,    // the C compiler is told the CPU, so nothing is cloned
};

struct Options {
  bool verify = false;  // after lowering and after each pass; a fault throws InternalError
  Cpu cpu = Cpu::Portable;
  bool debug = false;  // leaves out the passes that only make code faster
  // Long loops let other threads run. Code written for Cython may count on the GIL as its lock.
  bool yields_gil = false;
  // The functions and macros that device code may call, which are those that its headers name.
  std::function<std::set<std::string>()> device_names;
  // If set, called with "lower" and then with the name of each pass that has run. See ir/printer.h.
  std::function<void(std::string_view pass, const ir::Module& module)> dump;
};

void run_pipeline(ir::Module& module, const Options& options, Remarks& remarks, Diagnostics& diagnostics);

}  // namespace pyxc::passes
