// Finds where each slot is surely bound and where it is surely empty, and makes the remaining checks explicit.
// Takes and gives the structured form. No slot is `checked` afterwards; one of a C type has gained a flag if need be.
//
//   if %0 { store $x, %1 }          if %0 { store.initialise $x, %1 }
//   %2 = load $x              =>    %3 = load.maybe_null $x; %4 = is_null %3
//                                   if.unlikely %4 { call pyxc_raise_unbound("x"); fail }
//                                   %2 = load $x
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void check_unbound(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
