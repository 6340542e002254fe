// Removes the pure instructions whose results nothing uses, and the casts that only change the static type of a
// managed value, so that each reference has one name. Takes and gives the structured form.
//
//   %0 = load $x; %1: list = cast %0; %2 = load $y; call f(%1)    =>    %0 = load $x; call f(%0)
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void remove_dead_values(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
