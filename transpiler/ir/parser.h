// Reads the text that ir/printer.h writes, so that the tests of a pass can be data. `#` starts a comment.
//
// Types are scalars, builtin classes, pointers and views; any other name makes an opaque struct. The line of each
// instruction becomes its source position. Malformed text throws InternalError.
#pragma once

#include <string_view>

#include "ir/ir.h"

namespace pyxc::ir {

Module parse_module(std::string_view text, types::Context& types);

}  // namespace pyxc::ir
