// Copies the functions that kernels reach into `module.device_code`, in the few types that every device has.
#pragma once

#include "analysis/device_calls.h"
#include "passes/pipeline.h"

namespace pyxc::passes {

struct DeviceEntry {
  std::string name;
  const ir::Function* function = nullptr;  // whose parameters are numbers and arrays
  bool has_barriers = false;
};

struct DeviceException {
  std::string kind;  // a C variable that holds the class
  std::optional<std::string> format;

  bool operator==(const DeviceException&) const = default;
};

// The functions must be in the structured form, with no obstacle. Gives the exceptions that they raise, by number.
std::vector<DeviceException> translate_for_device(ir::Module& module, const analysis::DeviceCalls& calls,
                                                  const std::vector<DeviceEntry>& entries, const Options& options);

}  // namespace pyxc::passes
