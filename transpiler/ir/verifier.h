// Checks the invariants that ir/ir.h states, in either form.
#pragma once

#include <string>

#include "ir/ir.h"

namespace pyxc::ir {

// The first fault found, with its function and source line; empty if there is none.
std::string find_fault(const Module& module);

}  // namespace pyxc::ir
