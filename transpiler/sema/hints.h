// Annotations in plain Python declare nothing, but `x: float` and `n: int` are good guesses.
#pragma once

#include "sema/definitions.h"

namespace pyxc::sema {

// In a function whose parameters are bound: if it has a loop and such hints, emits a copy of its body in which those
// parameters start as C numbers, under a test that the arguments are what the hints say. Other calls go on to
// whatever is emitted next.
void emit_hinted_body(Context& cx, const syntax::FunctionDef& source, const Bindings& bindings,
                      const Decorators& decorators);

}  // namespace pyxc::sema
