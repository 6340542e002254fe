// What is declared as an extern function may be a macro that assigns to its argument, as Py_CLEAR does.
#pragma once

#include "sema/nodes.h"

namespace pyxc::sema {

// The call of an extern function without a result, with each argument that is a place passed as that place and not as a
// copy of it. Null if there is no such argument. The arguments are converted already.
Expr* call_with_places(Context& cx, const Expr* callee, Exprs arguments, Loc loc);

}  // namespace pyxc::sema
