// The `autotestdict` directive.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

// Puts into `__test__` the examples that doctest could not otherwise find in a Cython module: those of decorated
// functions, of internal classes and, with `autotestdict.cdef`, of C functions. An extension type adds those of its
// properties and slots itself.
void emit_hidden_doctests(Context& cx, const syntax::Block& body);

}  // namespace pyxc::sema
