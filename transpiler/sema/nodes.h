// Constructors of checked nodes. They check nothing and convert nothing.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

using Exprs = std::vector<Expr*>;

Expr* make(Context& cx, ExprKind kind, TypeRef type, Loc loc, Exprs operands = {});
Expr* copy_of(Context& cx, const Expr* expr);
inline bool is_error(const Expr* expr) { return expr->type->is(Kind::Error); }
bool any_error(const Exprs& exprs);

Expr* integer(Context& cx, TypeRef type, int64_t value, Loc loc);
Expr* integer_literal(Context& cx, int64_t value, Loc loc);  // a weak `long`
Expr* boolean(Context& cx, bool value, Loc loc);
Expr* real(Context& cx, TypeRef type, double value, Loc loc);
Expr* c_string(Context& cx, std::string text, Loc loc);
Expr* symbol(Context& cx, TypeRef type, std::string text, Loc loc);
Expr* zero(Context& cx, TypeRef type, Loc loc);
Expr* type_argument(Context& cx, TypeRef type, Loc loc);
Expr* size_of(Context& cx, TypeRef type, Loc loc);
Expr* constant(Context& cx, checked::Constant value, Loc loc);
Expr* str_constant(Context& cx, std::string text, Loc loc);
Expr* none(Context& cx, Loc loc);
Expr* type_object(Context& cx, TypeRef cls, Loc loc);  // of a builtin or extension class
bool is_none(const Expr* expr);

Expr* variable(Context& cx, Variable* variable, Loc loc);
Expr* temporary(Context& cx, TypeRef type, uint32_t number, Loc loc);
Expr* field(Context& cx, Expr* record, const types::Field& field, Loc loc);
Expr* deref(Context& cx, Expr* pointer, Loc loc);
Expr* address_of(Context& cx, Expr* place, Loc loc);
Expr* cast(Context& cx, Expr* value, TypeRef type);  // the value itself if it has that type
Expr* unary(Context& cx, types::Unary op, TypeRef type, Expr* operand, Loc loc);
Expr* binary(Context& cx, types::Binary op, TypeRef type, Expr* left, Expr* right, Loc loc);
Expr* conditional(Context& cx, Expr* test, Expr* if_true, Expr* if_false, Loc loc);
Expr* logical_not(Context& cx, Expr* test);
Expr* logical_and(Context& cx, Expr* left, Expr* right);  // of two `bint`s
Expr* logical_or(Context& cx, Expr* left, Expr* right);
Expr* is_identical(Context& cx, Expr* left, Expr* right, Loc loc);  // of two objects
Expr* raw_call(Context& cx, Expr* callee, Exprs arguments, Loc loc);
Expr* call_function(Context& cx, checked::Function* function, Exprs arguments, Loc loc);
bool is_place(const Expr* expr);  // in C memory, so that it can be assigned and has an address

// ---- Statements. Each is appended to `cx.body`.
Stmt* emit(Context& cx, StmtKind kind, Loc loc, Expr* value = nullptr);
void emit_evaluate(Context& cx, Expr* value);
void emit_assign(Context& cx, Expr* place, Expr* value);
void emit_if(Context& cx, Expr* test, const std::function<void()>& then, const std::function<void()>& otherwise = {});
void emit_jump(Context& cx, StmtKind kind, uint32_t label, Loc loc);
// The statements that `fill` emits.
Body collect(Context& cx, const std::function<void()>& fill);
// The statements that `fill` emits, then the value that it returns. Inside an expression, emit only through this.
Expr* block(Context& cx, const std::function<Expr*()>& fill);
// Evaluates `value` now, and gives an expression that may be used any number of times afterwards.
Expr* once(Context& cx, Expr* value);
// A new local of the current function that the source cannot name.
Variable* hidden_local(Context& cx, TypeRef type, std::string name, Loc loc);

}  // namespace pyxc::sema
