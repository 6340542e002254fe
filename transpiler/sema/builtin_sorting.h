// `sorted(x)` and `x.sort()`, with `key` and `reverse`, go to the runtime's sort, which compares unboxed keys.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// Both give null for any other call, and if the directive is off.
Expr* expand_sorted(Context& cx, const syntax::Call& call);
Expr* expand_sort_method(Context& cx, Expr* object, const syntax::Call& call);

}  // namespace pyxc::sema
