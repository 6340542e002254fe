// A large display of nothing but literals, nested in any way, is data. It becomes one constant that describes it and
// one call that builds it, where code for each item would cost the C compiler minutes.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// Null unless `display` is such a tuple, list, set or dict.
Expr* resolve_data_display(Context& cx, const syntax::Expr& display);

}  // namespace pyxc::sema
