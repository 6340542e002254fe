// What the parts of sema that expand builtins share. Each `expand_` function gives null, having resolved nothing, where
// the call has a form that it does not know.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// ---- builtin_calls.cpp
// The type of a name or a chain of attributes, which can be resolved again at little cost; null for anything else.
TypeRef peek_type(Context& cx, const syntax::Expr& expr);
// `expr` if it is a plain call of the builtin `name`, else null.
const syntax::Call* as_builtin_call(Context& cx, const syntax::Expr& expr, std::string_view name);
// The elements of a tuple or list display that has no `*`, else null.
const syntax::Exprs* plain_elements(const syntax::Expr& expr);
// `value` standing for a Python number or string, as a literal does.
Expr* as_weak(Context& cx, Expr* value);
// The same for an integer from 0 to 2 to the power `bits`.
Expr* as_weak_count(Context& cx, Expr* value, int bits);

// ---- builtin_loops.cpp
// A loop over `range(*bounds)`, where some bound is an object. It counts in C unless one turns out to be huge.
void emit_object_range(Context& cx, const Exprs& bounds, Loc loc, const ItemBody& body);

// ---- builtin_numbers.cpp
// `abs`, `min`, `max`, `divmod`, `int` and `float`; null if the arguments leave it to the overloads.
Expr* apply_number_builtin(Context& cx, const std::string& name, const Exprs& arguments, Loc loc);

// ---- builtin_scopes.cpp
// `locals`, `globals`, `vars`, `dir`, `eval`, `exec` and `super`, which look at the calling scope.
Expr* expand_scope_builtin(Context& cx, const std::string& name, const syntax::Call& call);

// ---- builtin_generators.cpp
// `any`, `sum`, `max`, `next`, `list`, `dict` and the like of a generator expression, as a loop in place.
Expr* expand_generator_consumer(Context& cx, const std::string& name, const syntax::Call& call);
// The list of all that the generator expression `expr` would give.
Expr* expand_generator_list(Context& cx, const syntax::Expr& expr);

}  // namespace pyxc::sema
