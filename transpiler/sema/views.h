// Typed memoryviews and buffers in sema. Each `view` is an expression of a view type.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

TypeRef view_type(Context& cx, TypeRef element, const std::vector<const syntax::Slice*>& axes, Loc loc);
// `base[...]` where `base` is a class, as in `ndarray[double, ndim=2]`. Null if the arguments describe no buffer.
TypeRef buffer_type(Context& cx, TypeRef base, const syntax::IndexType& type);
TypeRef buffer_view_type(Context& cx, TypeRef buffer);  // null for any other type

// `value` or `type`, or both, is a view.
Expr* convert_view(Context& cx, Expr* value, TypeRef type);
bool view_converts(TypeRef from, TypeRef to);  // between two view types
Expr* view_is_none(Context& cx, Expr* view);
Expr* cast_to_view(Context& cx, const syntax::Cast& cast);  // `<int[:n]>pointer`

Expr* view_subscript(Context& cx, Expr* view, const syntax::Subscript& subscript);
Target view_target(Context& cx, Expr* view, const syntax::Subscript& subscript, bool reused);
// Each of these gives null where the view's Python object must answer.
Expr* view_attribute(Context& cx, Expr* view, const std::string& name, Loc loc);
Expr* view_method(Context& cx, Expr* view, const std::string& name, const syntax::Call& call);
Expr* view_length(Context& cx, Expr* view, Loc loc);
void emit_view_items(Context& cx, Expr* view, const ItemBody& body);

// The same for an object that may have a buffer type; empty where it has none, or the index is not an element's.
Expr* buffer_element(Context& cx, Expr* object, const syntax::Subscript& subscript);
// With `reused`, the operands of `element` are evaluated now.
Target view_element_target(Context& cx, Expr* element, bool reused);

// A C field of a `cython.view.array`; null for any other object or name.
Expr* view_array_field(Context& cx, Expr* object, const std::string& name, Loc loc);

// `cython.view.NAME` as a value, and as a type; null if it is none.
Expr* view_magic_value(Context& cx, const std::string& name, Loc loc);
TypeRef view_magic_type(Context& cx, const std::string& name);

// Runs once every body is resolved.
void finish_views(Context& cx);

}  // namespace pyxc::sema
