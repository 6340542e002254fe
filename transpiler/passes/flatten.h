// Turns the structured form, after `add_exits`, into the flat one. A stack of cleanups resolves Try and Gil: each
// `on_leave` is copied once for each place that control leaves to. Every instruction that can fail gets its error edge,
// every instruction learns whether it has the GIL, and what cannot be reached is dropped.
//
//   try { call f() }                  call f() on_error ^handler; call leave(); jump ^after
//   on_error { call g() }       =>    target ^handler; call g()
//   on_leave { call leave() }         target ^after
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void flatten(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
