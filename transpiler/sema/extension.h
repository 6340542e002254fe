// Extension types in sema. A `definition` is a CClassDef, or a ClassDef that is `@cython.cclass` or that the
// module's .pxd declares. `cx.scope` is its module's, which is `cx.main_scope` for that .pxd too.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// Enters the type's name, before any declaration of the module is read.
void predeclare_extension(Context& cx, const syntax::Stmt& definition);
// Its bases, fields and C methods, in source order.
void declare_extension(Context& cx, const syntax::Stmt& definition);
// Emits its body into the module's, which is never a trial. Names in a Class scope are stored in `class_namespace`.
void define_extension(Context& cx, const syntax::Stmt& definition);
// Runs after the module's body is resolved, and before `cx.pending` is drained.
void finish_extensions(Context& cx);

// The field as a place, with a check for None; or null. Also a C property of an extern class.
Expr* extension_field(Context& cx, Expr* object, const std::string& name, Loc loc);
// Assignment to a C property; empty if the class has none of that name.
std::optional<Target> c_property_target(Context& cx, Expr* object, const std::string& name, bool reused, Loc loc);
// A `cdef` method bound to `object`, as a Python callable.
Expr* bound_c_method(Context& cx, Expr* object, Callable& method, Loc loc);
Callable* find_c_method(Context& cx, TypeRef type, const std::string& name);  // of the class or a base; or null
// The function to call for one instance of a method. With `object`, which may be evaluated again and is not None,
// the call is virtual; without, it is that of `type` itself.
Expr* c_method_value(Context& cx, TypeRef type, Expr* object, Callable& method, Loc loc);
// Emits the head of a `cpdef` method: unless `skip_dispatch`, returns the result of a Python override if there is one.
// `arguments` begin with `self`.
void emit_override_dispatch(Context& cx, Callable& method, const Exprs& arguments, Expr* skip_dispatch);
// A call of the type, or of `Type.__new__` with `is_new`. Never null.
Expr* construct_extension(Context& cx, TypeRef type, const syntax::Call& call, bool is_new);

}  // namespace pyxc::sema
