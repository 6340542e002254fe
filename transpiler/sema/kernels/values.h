// More that kernels' values can be asked, beside kernel_types.h.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// The value of a call that always raises. Whatever uses it gives it again, and it unifies with every type.
Expr* never_value(Context& cx, Loc loc);
bool is_never(Context& cx, TypeRef type);

bool is_constant_value(Context& cx, const Expr* value);  // known in full when compiling
bool are_same_value(const Expr* a, const Expr* b);       // of two stable values; false if that is not evident
bool holds_object(Context& cx, TypeRef type);
std::vector<TypeRef> types_of(const Exprs& values);
std::string describe_types(Context& cx, const std::vector<TypeRef>& types);  // with commas between
const std::string* text_of(Context& cx, const Expr* value);                  // null unless it is a constant str

Expr* member_of(Context& cx, Expr* structure, size_t index);  // stable
// An unspecified value, which holds no reference.
Expr* blank_value(Context& cx, TypeRef type, Loc loc);
// What an optional holds, raising TypeError if that is None. Any other value is given back.
Expr* present_value(Context& cx, Expr* value);
// The type that a dtype or a type stands for; also `float`, "float64" and the like. Null for any other value.
TypeRef named_type(Context& cx, const Expr* value);

// ---- conversions.cpp
TypeRef promoted(Context& cx, TypeRef a, TypeRef b);  // two numbers, as NumPy promotes their arrays
// 0 for the same type, and more the more a conversion changes; empty if a signature cannot take `from` as `to`.
std::optional<int> conversion_rank(Context& cx, TypeRef from, TypeRef to);

}  // namespace pyxc::sema::kernels
