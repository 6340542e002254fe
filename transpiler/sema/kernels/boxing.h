// What boxing.cpp has besides `box` and `unbox`.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// A structure of exactly this type. `member` is asked for each member that is not static, given its index and type.
Expr* assembled(Context& cx, TypeRef type, Loc loc, const std::function<Expr*(size_t, TypeRef)>& member);

}  // namespace pyxc::sema::kernels
