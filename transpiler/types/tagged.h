// The type of an object that may be a number itself, in place of a pointer to one; pyxc/tagged.h has the encoding. Only
// a pass makes these, and no source can name the type.
#pragma once

#include "types/type.h"

namespace pyxc::types {

inline constexpr const char* kTaggedName = "tagged object";

inline bool is_tagged(TypeRef type) { return type->is_object() && type->cls->name == kTaggedName; }

}  // namespace pyxc::types
