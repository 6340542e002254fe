// The `match` statement.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

void resolve_match(Context& cx, const syntax::Match& match);

}  // namespace pyxc::sema
