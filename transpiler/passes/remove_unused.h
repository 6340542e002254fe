// Removes the functions and globals that nothing exported refers to, nor the user's verbatim C. Works on either form.
//
//   export function a { call b() }; function b { }; function c { }    =>    a and b
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void remove_unused(ir::Module& module);

}  // namespace pyxc::passes
