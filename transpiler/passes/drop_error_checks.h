// Stops asking whether an exception is set after calling a function of this module that cannot set one. That is the
// default for a `cdef` function, and would keep each loop that calls it from being vectorised. Structured form.
//
//   function square($x) -> double except? -1 { ... nothing that fails ... }
//   call @square, %0    =>    the same call, with a signature that is `noexcept`
//
// One with a loop, which no loop calls, keeps its check so that Ctrl-C can stop it.
// A function that returns a status loses it, and gives its result as any other does, if it is only called by name.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void drop_error_checks(ir::Module& module);

}  // namespace pyxc::passes
