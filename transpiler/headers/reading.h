// What every reading of headers shares: libclang itself, the compiler's settings, and the ways in which it fails.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace pyxc::headers {

struct Place {
  std::string file;
  uint32_t line = 0;
};

struct Settings {
  bool is_cpp = false;
  std::vector<std::string> flags;  // -I, -D and the like
};

struct Unreadable : std::runtime_error {
  explicit Unreadable(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint(std::move(hint)) {}
  std::string hint;
};

// Loads $PYXC_LIBCLANG if that is set; otherwise the system's library, or else the first of `fallbacks` that loads.
// Gives its version and name. Throws Unreadable, with the cure.
std::string load_libclang(const std::vector<std::string>& fallbacks);

}  // namespace pyxc::headers
