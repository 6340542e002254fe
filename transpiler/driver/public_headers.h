// The C headers for a module's `public` and `api` declarations: NAME.h for code that links with the module, and
// NAME_api.h for code that imports it.
#pragma once

#include "driver/translation.h"

namespace pyxc::driver {

struct PublicHeader {
  std::string suffix;  // of its name, after the source's stem
  std::string kind;    // "public" or "api"
  std::string text;
};

std::vector<PublicHeader> public_headers(const Translation& translation);

// Whether the texts are versions of one header: of the same module and kind.
bool is_same_public_header(std::string_view one, std::string_view other);

// `stem` is the output's path without its suffix. A file that pyxc did not write is left alone, with a warning.
// False if the module has no such declarations.
bool write_public_headers(Translation& translation, const Path& stem);

}  // namespace pyxc::driver
