// What stops the work on a module outside the compiler proper: a file, a tool or a library that is missing or refuses.
#pragma once

#include <stdexcept>
#include <string>

#include "base/diagnostics.h"

namespace pyxc::driver {

inline constexpr const char* kOwnFaultHint =
    "this is a fault in pyxc, not in your code; please report it with the source file";

struct Failure : std::runtime_error {
  Failure(Diag code, const std::string& message, std::string hint = {}, Loc loc = {})
      : std::runtime_error(message), code(code), hint(std::move(hint)), loc(loc) {}

  Diagnostic diagnostic() const { return {Severity::Error, code, loc, what(), hint}; }

  Diag code;
  std::string hint;
  Loc loc;
};

}  // namespace pyxc::driver
