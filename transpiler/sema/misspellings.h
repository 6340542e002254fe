// What a name that was not found may have been meant to be, by where it stands.
#pragma once

#include "base/spelling.h"
#include "sema/context.h"

namespace pyxc::sema {

// Among the names that the current scope sees, and the builtins.
Spelling spelling_of_value(Context& cx, std::string_view name);
// Among the types that it sees.
Spelling spelling_of_type(Context& cx, const syntax::NamedType& named);
// Among those of a cimported module; `members` may be null.
Spelling spelling_of_member(const Scope* members, std::string_view name);
// Among the fields of a struct, a union or a C++ class, and the methods of the last.
Spelling spelling_of_field(Context& cx, TypeRef type, std::string_view name);
// Defined beside the table of directives.
Spelling spelling_of_directive(std::string_view name);

}  // namespace pyxc::sema
