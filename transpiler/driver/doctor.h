// What pyxc finds on this machine, and how to get what it does not.
#pragma once

#include "driver/options.h"

namespace pyxc::driver {

struct Finding {
  enum class State : uint8_t { Found, Absent, Blocking };  // Blocking: nothing can be built without it
  std::string subject;
  State state = State::Found;
  std::string detail;
  std::string cure;
};

std::vector<Finding> examine_machine(const Options& options);

}  // namespace pyxc::driver
