// Builtins, and the functions of the `cython` module, that need more than an overload in the stubs.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// A call of the builtin `name`, overloads included. Never null: it ends in `general_call` if nothing else fits.
// Resolve each argument once only, as nested calls would otherwise take exponential time.
Expr* call_builtin(Context& cx, const std::string& name, const syntax::Call& call);
// `object.name(...)` where `object` is a C value or a Python object, tried before the "method" overloads. Null if
// there is nothing special about it.
Expr* call_special_method(Context& cx, Expr* object, const std::string& name, const syntax::Call& call);
// The same before the object is resolved, for `chars[a:b].decode()` and `list.append(x, y)`.
Expr* call_special_attribute(Context& cx, const syntax::Attribute& attribute, const syntax::Call& call);
// `cython.name(...)`: cast, address, sizeof, typeof, cdiv, cmod, declare, operator.dereference, ...
Expr* call_magic(Context& cx, const std::string& name, const syntax::Call& call);

Expr* local_names(Context& cx, Loc loc);  // what `locals()` gives here

// `target += piece`, where `current` is what the target holds; emits nothing unless that may extend a string.
bool emit_string_append(Context& cx, const Target& target, Expr* current, Expr* piece, Loc loc);

// Each emits a faster loop than iteration over an object and returns true, or emits nothing.
// Loops that bind several targets without building a tuple: enumerate, zip, dict.items().
bool emit_unpacking_for(Context& cx, const syntax::Expr& target, const syntax::Expr& iterable, const LoopBody& body);
// By the form of the iterable: reversed(...), dict.keys(), a slice of a pointer, a display of C values.
bool emit_special_items(Context& cx, const syntax::Expr& iterable, TypeRef item_type, const ItemBody& body);
// By its type: str, bytes, dict, set, a C array or string.
bool emit_typed_items(Context& cx, Expr* iterable, TypeRef item_type, const ItemBody& body);

// `item in pointer[a:b]`; null if `container` is no slice of C memory.
Expr* search_pointer_slice(Context& cx, Expr* item, const syntax::Expr& container);

}  // namespace pyxc::sema
