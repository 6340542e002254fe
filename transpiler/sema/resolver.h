// The resolver: from syntax to checked trees. A function here that reports an error gives an expression of the
// Error type, and one that is given such an expression reports nothing more.
#pragma once

#include "sema/nodes.h"

namespace pyxc::sema {

// ---- expressions.cpp
// `expected` only guides displays and literals, as in `cdef Point p = [1, 2]`; the result may be of another type.
Expr* resolve(Context& cx, const syntax::Expr& expr, TypeRef expected = nullptr);
Expr* resolve_as(Context& cx, const syntax::Expr& expr, TypeRef type);
Expr* resolve_object(Context& cx, const syntax::Expr& expr);
Expr* resolve_condition(Context& cx, const syntax::Expr& expr);  // a `bint`; an Integer node if it is constant

// ---- conversions.cpp
Expr* coerce(Context& cx, Expr* value, TypeRef type);  // as an assignment converts
Expr* to_object(Context& cx, Expr* value);             // of the most precise class known
Expr* to_condition(Context& cx, Expr* value);
// A C integer: `value` if it is one, else converted to Py_ssize_t.
Expr* to_index(Context& cx, Expr* value);
// The same value as a C number if it has a `c_version`, else `value`.
Expr* prefer_c(Expr* value);
Expr* checked_not_none(Context& cx, Expr* object, const std::string& attribute);  // honours `nonecheck`
bool require_gil(Context& cx, Loc loc, std::string_view what);                    // reports if it is not held

// ---- primitives.cpp
// Calls a stub by name, coercing each argument. A `@status` stub gives its C result.
Expr* primitive(Context& cx, std::string_view name, Exprs arguments, Loc loc, TypeRef result = nullptr);
// The best overload of "operator +", "builtin len" or "method append"; null if none matches. A `@status` stub gives
// None.
Expr* overloaded(Context& cx, const std::string& key, const Exprs& arguments, Loc loc);

// ---- operators.cpp, comparisons.cpp
Expr* apply_binary(Context& cx, syntax::BinaryOperator op, Expr* left, Expr* right, Loc loc, bool in_place = false);
Expr* apply_comparison(Context& cx, syntax::CompareOperator op, Expr* left, Expr* right, Loc loc, bool as_condition);
int magnitude_bits(const Expr* integer);  // its absolute value is at most 2 to this power
bool always_fits(const Expr* integer, TypeRef type);
// The type that can hold either value, as the result of `a if c else b`; `object` if there is no closer one.
TypeRef common_type(Context& cx, const Expr* a, const Expr* b);

// ---- names.cpp
// `name` must already be mangled. Null if no scope declares it, which leaves builtins and unknown globals.
Entity* lookup(Context& cx, const std::string& name);
std::string mangle(Context& cx, const std::string& name);  // `__x` inside a class
// What a name, or a chain of attributes of modules and types, means at compile time; null if it is anything else.
Entity* static_entity(Context& cx, const syntax::Expr& expr);
std::optional<std::string> magic_name(Context& cx, const syntax::Expr& expr);  // "parallel.prange"
std::string builtin_name(Context& cx, const syntax::Expr& expr);  // "len", if `expr` names that builtin; else empty
Expr* load_name(Context& cx, const std::string& name, Loc loc);
Expr* load_entity(Context& cx, Entity& entity, Loc loc);
Entity* declare(Context& cx, Scope& scope, Entity entity);  // reports a redeclaration

// ---- members.cpp, subscripts.cpp
Expr* load_attribute(Context& cx, Expr* object, const std::string& name, Loc loc);
Expr* load_item(Context& cx, Expr* container, Expr* index, Loc loc);

// ---- calls.cpp
Expr* call_object(Context& cx, Expr* callee, const Exprs& arguments, Loc loc);
Expr* call_method(Context& cx, Expr* object, const std::string& name, const Exprs& arguments, Loc loc);
Expr* general_call(Context& cx, Expr* callee, const syntax::Call& call);  // of an object, with no shortcut
bool is_plain(const syntax::Call& call);                                  // no keywords and no `*`
// Calls one instance directly, never through a table; `arguments` begin with `self`, and may lack optional ones.
Expr* call_callable(Context& cx, Callable& callable, const Exprs& arguments, Loc loc, bool skip_dispatch);

// ---- assignments.cpp
struct Target {
  TypeRef type = nullptr;  // null where it takes any value, as a local being inferred does
  std::function<Expr*()> load;
  std::function<void(Expr*)> store;  // converts; evaluates the value before the target's operands
  std::function<void()> remove;
};
// With `reused`, the operands of the target are evaluated now, so that it can be loaded and then stored.
Target resolve_target(Context& cx, const syntax::Expr& target, bool reused = false);
Target place_target(Context& cx, Expr* place, bool reused);
void assign(Context& cx, const syntax::Expr& target, Expr* value);  // unpacks too
void assign_name(Context& cx, const std::string& name, Expr* value, Loc loc);

// ---- statements.cpp, loops.cpp, ranges.cpp
void resolve_block(Context& cx, const syntax::Block& block);
// The body of a loop. It is called once, with the label that `continue` names, where the item is ready.
using LoopBody = std::function<void(uint32_t label)>;
// Emits a loop that assigns each item of `iterable` to `target`, and runs `body`.
void emit_for(Context& cx, const syntax::Expr& target, const syntax::Expr& iterable, bool is_async,
              const LoopBody& body);
// The same, giving each item to `body`. `item_type` is that of the target, if it has one.
using ItemBody = std::function<void(Expr* item, uint32_t label)>;
void emit_items(Context& cx, const syntax::Expr& iterable, TypeRef item_type, const ItemBody& body);
void emit_items(Context& cx, Expr* iterable, const ItemBody& body);
// The operands of a Range or Parallel statement, with an exact trip count whatever the signs. Emits their evaluation.
struct RangeOperands {
  Expr* start = nullptr;
  Expr* count = nullptr;
  Expr* step = nullptr;
  bool may_wrap = false;  // the bounds may lie outside the type of the items
};
// `arguments` are the one to three of `range`; objects among them are converted.
RangeOperands range_operands(Context& cx, Exprs arguments, TypeRef item_type, Loc loc);
void emit_range(Context& cx, const RangeOperands& range, Loc loc, const ItemBody& body);

// ---- comprehensions.cpp
// Emits the loops of `node` in the current function, in a scope of their own, with `element` innermost.
void emit_comprehension(Context& cx, const syntax::Comprehension& node, const std::function<void()>& element);

// ---- type_names.cpp
TypeRef resolve_type(Context& cx, const syntax::TypeExpr& type);  // with the current instance's substitutions
// The type that an expression spells (`cython.int[:]`, `double`, `Point`), or null. Reports nothing.
TypeRef as_type(Context& cx, const syntax::Expr& expr);
struct Annotated {
  TypeRef type = nullptr;  // null if the annotation declares none
  bool allows_none = false;
};
Annotated annotation_type(Context& cx, const syntax::Expr& annotation);

// ---- declarations.cpp, decorators.cpp
// Declares what a statement of a module, a function or an extern block declares, in `cx.scope`.
void declare_statement(Context& cx, const syntax::Stmt& stmt);
std::string member_cname(Context& cx, const std::string& name);  // safe from C's keywords and macros
Decorators sort_decorators(Context& cx, const syntax::Exprs& decorators);
// Evaluates the Python decorators, then `value`, and applies them.
Expr* decorated(Context& cx, const syntax::Exprs& decorators, const std::function<Expr*()>& value);
// Parses Cython source that sema wrote, placing every diagnostic at `loc`.
syntax::Block synthesise(Context& cx, const std::string& source, Loc loc);

// ---- c_functions.cpp
struct MethodOf {
  TypeRef self_type = nullptr;
  checked::ExtensionType* extension = nullptr;
};
// Whether this is `cdef`, `cpdef`, `@cython.cfunc` or `@cython.ccall`.
bool is_c_function(const syntax::FunctionDef& source, const Decorators& decorators);
// Makes the Callable, with its instances, and enters it in `cx.callables` but in no scope. If `earlier` declared
// the function, as a .pxd does, checks that the two agree and completes that one.
Callable* declare_callable(Context& cx, const syntax::FunctionDef& source, MethodOf method, Callable* earlier);
// The function itself; its body is resolved later, if it was not needed before. For an instance, not a generic.
Expr* function_value(Context& cx, Callable& callable, Loc loc);
// A C function whose body `fill` emits, given its parameters. It sees the module's scope and has the GIL.
checked::Function* make_helper(Context& cx, const std::string& name, types::Signature signature, Loc loc,
                               const std::function<void(const Exprs& parameters)>& fill);

// ---- python_functions.cpp
// The function object of a `def`, undecorated: a MakeFunction or MakeFused. With `self_type`, an untyped first
// parameter has that type and is never None.
Expr* python_function(Context& cx, const syntax::FunctionDef& source, const Decorators& decorators,
                      MethodOf method = {});
Expr* python_wrapper(Context& cx, Callable& callable);  // the same for the Python half of a `cpdef`

}  // namespace pyxc::sema
