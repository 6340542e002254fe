// What inference knows of where the values of an untyped local come from.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

// Whether the local is given values of declared C integer types, and otherwise only literals. Cython makes it a C
// variable, so it converts to another C type as they would have.
bool holds_declared_integers(Context& cx, const Variable& local);

}  // namespace pyxc::sema
