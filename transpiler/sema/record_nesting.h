// Guards the many walks over the fields of records, at any depth, against one that would not end or take too long.
#pragma once

#include "types/type.h"

namespace pyxc::sema {

// Whether a value of `type` is or holds a `record`, which may be null. Throws limits::Exceeded if it has too many
// fields, counting those of its fields.
bool check_nesting(types::TypeRef type, const types::Record* record);

}  // namespace pyxc::sema
