// The `pybind11` directive: a C++ class with no other Python form converts to and from the class that a pybind11
// module binds it to.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// Each gives null unless the directive is on and the type is such a class.
Expr* bound_to_object(Context& cx, Expr* value);
Expr* bound_from_object(Context& cx, Expr* object, TypeRef type);  // also to a pointer to one

}  // namespace pyxc::sema
