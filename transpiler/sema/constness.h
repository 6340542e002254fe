// Cython compares types without regard to `const`, so working code has declarations that differ from their
// definitions, and callbacks that differ from their pointers, in nothing else.
#pragma once

#include "types/type.h"

namespace pyxc::sema {

// Whether the two are the same type once every `const` in them is left out.
bool same_but_for_const(types::TypeRef a, types::TypeRef b);
// Whether `promising` is that, and has each `const` that the other has.
bool adds_only_const(types::TypeRef plain, types::TypeRef promising);

}  // namespace pyxc::sema
