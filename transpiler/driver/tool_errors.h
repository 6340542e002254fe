// Turns what GCC, Clang and the linkers print into errors in the user's terms, at the user's line, with the cure.
#pragma once

#include "driver/failure.h"
#include "driver/translation.h"

namespace pyxc::driver {

// `generated` is the name by which `output` knows the translation's code.
Failure explain_compile_error(const std::string& output, const Path& generated, const Translation& translation,
                              const Session& session);
Failure explain_link_error(const std::string& output, const Translation& translation);
Failure explain_undefined_symbols(const Words& symbols, const Translation& translation);

}  // namespace pyxc::driver
