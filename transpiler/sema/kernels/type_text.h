// Types as text: Numba's spellings, and a few more for what Numba cannot spell. They are Python expressions, and the
// one language of signatures, of the declaration file and of the table of entries. docs/kernels.md lists them.
#pragma once

#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels {

// ---- type_spellings.cpp
// The static value of a dotted name in a library: a dtype or a type if it is one of Numba's types, else a name.
TypeRef dotted_value(Context& cx, std::string name);
bool is_numba_export(Context& cx, const std::string& name);  // `from numba import *` gives it
const std::vector<std::string>& numba_type_names();
const std::vector<std::string>& numba_type_constructors();
TypeRef type_as_value(Context& cx, TypeRef type);  // a dtype or a type
TypeRef denoted_type(Context& cx, TypeRef value);  // the reverse; null if `value` is neither
// `element[index]`. Null unless each item of the index is `:` or `::1`.
TypeRef array_of_slices(Context& cx, TypeRef element, const syntax::Expr& index);
// `steps` says of each axis whether it is `::1`.
TypeRef array_of_steps(Context& cx, TypeRef element, const std::vector<bool>& steps);
// The type that a call such as `numba.types.UniTuple(float64, 3)` makes; null if it makes none. With `home`, the module
// that the text belongs to, the spellings that are pyxc's own are read too.
TypeRef construct_type(Context& cx, const std::string& name, const StaticCall& call, const std::string* home);
TypeRef signature_value(Context& cx, TypeRef result, const StaticCall& call);  // opaque unless all are types
TypeRef as_signature(Context& cx, TypeRef value, Loc loc);  // of a text, a tuple or a signature. Throws TypingError.
TypeRef read_type(Context& cx, const syntax::Expr& expr, const std::string& home);  // throws TypingError

// ---- type_text.cpp
std::string type_text(Context& cx, TypeRef type);
std::string types_text(Context& cx, const Types& types);  // with commas between
std::string signature_text(Context& cx, TypeRef signature);

}  // namespace pyxc::sema::kernels
