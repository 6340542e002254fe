// An update such as `a[i] += f()` reads and writes one place, and evaluates what locates it only once.
#pragma once

#include "sema/nodes.h"

namespace pyxc::sema {

// The same place, with whatever locates it evaluated now. But the storage of a growing array is looked up at each use,
// since a call in between may move it: that is a pointer in a field, or a C++ container that is indexed by position.
Expr* stabilised(Context& cx, Expr* place);

// Says that `element`, the result of a C++ `operator[]`, is of such a container.
void mark_as_positional(Expr* element);

}  // namespace pyxc::sema
