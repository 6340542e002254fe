// The constants of declarations, such as the size of an array, stand in no function. What is written for one may still
// be any expression, so it is resolved in a function that is thrown away, and the declaration refuses what comes back.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

Expr* resolve_outside_function(Context& cx, const syntax::Expr& expr, TypeRef expected);
bool is_outside_function(Context& cx);

}  // namespace pyxc::sema
