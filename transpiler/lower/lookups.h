// Decides which look-ups of attributes and methods get a cache, which is a static *site* of pyxc/attributes.h. Code
// that seems to run only a few times gets none, so that a module without other code does not link the caches.
#pragma once

#include <optional>

#include "lower/context.h"

namespace pyxc::lower {

// The address of the site for `owner.name` at this point, if it is to have one.
std::optional<Operand> attribute_site(FunctionContext& cx, const checked::Expr& owner, const std::string& name);

// Lowers a Call that reads or writes an attribute through a site. Gives nothing, and adds no code, for any other.
std::optional<Operand> lower_cached_attribute(FunctionContext& cx, const checked::Expr& call);

}  // namespace pyxc::lower
