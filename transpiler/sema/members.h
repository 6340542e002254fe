// Attributes that mean something else where a C pointer is wanted.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// If `expr` is `object.method` for a C method: the function in that object's vtable, which takes `self`. Else null.
Expr* c_method_pointer(Context& cx, const syntax::Expr& expr);

}  // namespace pyxc::sema
