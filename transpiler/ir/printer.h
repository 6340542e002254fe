// Writes the IR as text, which ir/parser.h reads back.
#pragma once

#include <string>

#include "ir/ir.h"

namespace pyxc::ir {

std::string print(const Function& function);
std::string print(const Module& module);

}  // namespace pyxc::ir
