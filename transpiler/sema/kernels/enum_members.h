// Members of the user's enumerations in kernels. stubs/kernels/enumerations.py compares and converts them.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

Expr* enumeration_member(Context& cx, const Structure& enumeration, const std::string& name, Loc loc);
// `call` with numbers in the place of members of an IntEnum; empty if it has none, or `name` keeps what it is given.
std::optional<Call> with_members_as_numbers(Context& cx, const std::string& name, const Call& call);

}  // namespace pyxc::sema::kernels
