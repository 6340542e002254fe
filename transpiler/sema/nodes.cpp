#include "sema/nodes.h"

#include "sema/cpp.h"

#include <algorithm>
#include <utility>

namespace pyxc::sema {

using checked::Constant;

Expr* make(Context& cx, ExprKind kind, TypeRef type, Loc loc, Exprs operands) {
  return cx.module.own(Expr{.kind = kind, .loc = loc, .type = type, .operands = std::move(operands)});
}

Expr* copy_of(Context& cx, const Expr* expr) { return cx.module.own(*expr); }

bool any_error(const Exprs& exprs) { return std::any_of(exprs.begin(), exprs.end(), is_error); }

Expr* integer(Context& cx, TypeRef type, int64_t value, Loc loc) {
  Expr* result = make(cx, ExprKind::Integer, type, loc);
  result->integer = value;
  return result;
}

Expr* integer_literal(Context& cx, int64_t value, Loc loc) {
  Expr* result = integer(cx, cx.types.long_, value, loc);
  // Cython makes a Python int of a literal that needs more than 32 bits, so arithmetic with one never wraps.
  result->exactness = value >= INT32_MIN && value <= INT32_MAX ? Exactness::Weak : Exactness::Exact;
  return result;
}

Expr* boolean(Context& cx, bool value, Loc loc) {
  Expr* result = integer(cx, cx.types.bint, value ? 1 : 0, loc);
  result->exactness = Exactness::Weak;
  return result;
}

Expr* real(Context& cx, TypeRef type, double value, Loc loc) {
  Expr* result = make(cx, ExprKind::Float, type, loc);
  result->real = value;
  return result;
}

Expr* c_string(Context& cx, std::string text, Loc loc) {
  Expr* result = make(cx, ExprKind::CString, cx.types.c_string, loc);
  result->text = std::move(text);
  return result;
}

Expr* symbol(Context& cx, TypeRef type, std::string text, Loc loc) {
  Expr* result = make(cx, ExprKind::Symbol, type, loc);
  result->text = std::move(text);
  return result;
}

Expr* zero(Context& cx, TypeRef type, Loc loc) { return make(cx, ExprKind::Zero, type, loc); }

Expr* type_argument(Context& cx, TypeRef type, Loc loc) {
  Expr* result = make(cx, ExprKind::Type, cx.types.ctype, loc);
  result->named_type = type->unqualified;
  return result;
}

Expr* size_of(Context& cx, TypeRef type, Loc loc) {
  Expr* result = make(cx, ExprKind::SizeOf, cx.types.size, loc);
  result->named_type = type;
  return result;
}

Expr* constant(Context& cx, Constant value, Loc loc) {
  const char* name = "object";
  switch (value.kind) {
    case Constant::Kind::True:
    case Constant::Kind::False: name = "bool"; break;
    case Constant::Kind::Int: name = "int"; break;
    case Constant::Kind::Float: name = "float"; break;
    case Constant::Kind::Complex: name = "complex"; break;
    case Constant::Kind::Str: name = "str"; break;
    case Constant::Kind::Bytes: name = "bytes"; break;
    case Constant::Kind::Tuple: name = "tuple"; break;
    case Constant::Kind::Slice: name = "slice"; break;
    case Constant::Kind::FrozenSet: name = "frozenset"; break;
    case Constant::Kind::None:
    case Constant::Kind::Ellipsis: break;
  }
  Expr* result = make(cx, ExprKind::Constant, cx.types.builtin(name), loc);
  result->never_none = value.kind != Constant::Kind::None;
  result->constant = cx.module.own(std::move(value));
  return result;
}

Expr* str_constant(Context& cx, std::string text, Loc loc) {
  return constant(cx, {.kind = Constant::Kind::Str, .text = std::move(text)}, loc);
}

Expr* none(Context& cx, Loc loc) { return constant(cx, {}, loc); }

Expr* type_object(Context& cx, TypeRef cls, Loc loc) {
  Expr* result = symbol(cx, cx.types.type_object, fmt::format("((PyObject *){})", cls->cls->type_object), loc);
  result->never_none = true;
  return result;
}

bool is_none(const Expr* expr) {
  return expr->kind == ExprKind::Constant && expr->constant->kind == Constant::Kind::None;
}

Expr* variable(Context& cx, Variable* variable, Loc loc) {
  Expr* result = make(cx, ExprKind::Variable, variable->type, loc);
  result->variable = variable;
  return result;
}

Expr* temporary(Context& cx, TypeRef type, uint32_t number, Loc loc) {
  Expr* result = make(cx, ExprKind::Temporary, type, loc);
  result->number = number;
  return result;
}

Expr* field(Context& cx, Expr* record, const types::Field& field, Loc loc) {
  Expr* result = make(cx, ExprKind::Field, field.type, loc, {record});
  result->text = field.cname;
  return result;
}

Expr* deref(Context& cx, Expr* pointer, Loc loc) {
  return make(cx, ExprKind::Deref, pointer->type->element, loc, {pointer});
}

Expr* address_of(Context& cx, Expr* place, Loc loc) {
  return make(cx, ExprKind::Address, cx.types.pointer(place->type), loc, {place});
}

Expr* cast(Context& cx, Expr* value, TypeRef type) {
  if (value->type == type || is_error(value)) return value;
  if (value->kind == ExprKind::Constant && type->is_object()) {
    Expr* retyped = copy_of(cx, value);
    retyped->type = type;
    return retyped;
  }
  Expr* result = make(cx, ExprKind::Cast, type, value->loc, {value});
  result->never_none = value->never_none;
  return result;
}

Expr* unary(Context& cx, types::Unary op, TypeRef type, Expr* operand, Loc loc) {
  Expr* result = make(cx, ExprKind::Unary, type, loc, {operand});
  result->unary = op;
  return result;
}

Expr* binary(Context& cx, types::Binary op, TypeRef type, Expr* left, Expr* right, Loc loc) {
  Expr* result = make(cx, ExprKind::Binary, type, loc, {left, right});
  result->binary = op;
  if (types::is_comparison(op)) {
    result->exactness = Exactness::Weak;
    result->magnitude_bits = 0;
    result->non_negative = true;
  }
  return result;
}

Expr* conditional(Context& cx, Expr* test, Expr* if_true, Expr* if_false, Loc loc) {
  if (any_error({test, if_true, if_false})) return cx.failed(loc);
  if (test->kind == ExprKind::Integer) return test->integer != 0 ? if_true : if_false;
  if (if_true->type->is_cpp_class()) {
    // Neither object is copied, and the result can be assigned to.
    const TypeRef pointer = cx.types.pointer(if_true->type);
    return deref(
        cx, conditional(cx, test, address_of(cx, if_true, loc), cast(cx, address_of(cx, if_false, loc), pointer), loc),
        loc);
  }
  Expr* result = make(cx, ExprKind::Conditional, if_true->type, loc, {test, if_true, if_false});
  result->never_none = if_true->never_none && if_false->never_none;
  if (if_true->exactness == if_false->exactness) result->exactness = if_true->exactness;
  return result;
}

Expr* logical_not(Context& cx, Expr* test) {
  if (is_error(test)) return test;
  if (test->kind == ExprKind::Integer) return boolean(cx, test->integer == 0, test->loc);
  Expr* result = unary(cx, types::Unary::Not, cx.types.bint, test, test->loc);
  result->exactness = Exactness::Weak;
  return result;
}

Expr* logical_and(Context& cx, Expr* left, Expr* right) {
  return conditional(cx, left, right, boolean(cx, false, left->loc), left->loc);
}

Expr* logical_or(Context& cx, Expr* left, Expr* right) {
  return conditional(cx, left, boolean(cx, true, left->loc), right, left->loc);
}

Expr* is_identical(Context& cx, Expr* left, Expr* right, Loc loc) {
  return binary(cx, types::Binary::Equal, cx.types.bint, left, right, loc);
}

Expr* raw_call(Context& cx, Expr* callee, Exprs arguments, Loc loc) {
  const TypeRef function = callee->type->is(Kind::Pointer) ? callee->type->element : callee->type;
  arguments.insert(arguments.begin(), callee);
  Expr* result = make(cx, ExprKind::Call, function->signature->result->unqualified, loc, std::move(arguments));
  result->signature = function->signature;
  return result;
}

Expr* call_function(Context& cx, checked::Function* function, Exprs arguments, Loc loc) {
  Expr* callee = make(cx, ExprKind::Function, function->type, loc);
  callee->function = function;
  return raw_call(cx, callee, std::move(arguments), loc);
}

bool is_place(const Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Variable:
    case ExprKind::Deref:
    case ExprKind::Instance:
    case ExprKind::Index:
    case ExprKind::ViewElement: return true;
    case ExprKind::Field:
    case ExprKind::Real:
    case ExprKind::Imaginary: return is_place(expr->operands[0]);
    default: return false;
  }
}

Stmt* emit(Context& cx, StmtKind kind, Loc loc, Expr* value) {
  return cx.body->emplace_back(cx.module.own(Stmt{.kind = kind, .loc = loc, .value = value}));
}

void emit_evaluate(Context& cx, Expr* value) {
  // Reading a C++ object would copy it.
  if (value->type->is_cpp_class() && is_place(value)) value = address_of(cx, value, value->loc);
  emit(cx, StmtKind::Evaluate, value->loc, value);
}

void emit_assign(Context& cx, Expr* place, Expr* value) {
  if (place->type->is_cpp_class()) return emit_cpp_assign(cx, place, value);
  emit(cx, StmtKind::Assign, place->loc, value)->target = place;
}

void emit_if(Context& cx, Expr* test, const std::function<void()>& then, const std::function<void()>& otherwise) {
  Stmt* choice = emit(cx, StmtKind::If, test->loc, test);
  if (then) choice->body = collect(cx, then);
  if (otherwise) choice->otherwise = collect(cx, otherwise);
}

void emit_jump(Context& cx, StmtKind kind, uint32_t label, Loc loc) { emit(cx, kind, loc)->number = label; }

Body collect(Context& cx, const std::function<void()>& fill) {
  Body body;
  Body* const outer = std::exchange(cx.body, &body);
  fill();
  cx.body = outer;
  return body;
}

Expr* block(Context& cx, const std::function<Expr*()>& fill) {
  Expr* value = nullptr;
  Body body = collect(cx, [&] { value = fill(); });
  if (value != nullptr && (body.empty() || is_error(value))) return value;
  if (value != nullptr && value->kind == ExprKind::Deref && cx.module.uses_cpp && !value->type->is(Kind::Array)) {
    // What a C++ reference names stays a place.
    Expr* place = copy_of(cx, value);
    place->operands[0] = block(cx, [&] {
      *cx.body = std::move(body);
      return value->operands[0];
    });
    return place;
  }
  if (value != nullptr && value->type->is(Kind::Void)) {
    body.push_back(cx.module.own(Stmt{.kind = StmtKind::Evaluate, .loc = value->loc, .value = value}));
    value = nullptr;
  }
  Expr* result = make(cx, ExprKind::Block, cx.types.void_, body.empty() ? Loc{} : body.front()->loc);
  if (value != nullptr) {
    result->type = value->type;
    result->operands = {value};
    result->exactness = value->exactness;
    result->magnitude_bits = value->magnitude_bits;
    result->never_none = value->never_none;
    result->non_negative = value->non_negative;
    if (value->c_version != nullptr) {
      result->c_version = block(cx, [&] {
        *cx.body = body;
        return value->c_version;
      });
    }
  }
  result->body = std::move(body);
  return result;
}

Expr* once(Context& cx, Expr* value) {
  switch (value->kind) {
    case ExprKind::Error:
    case ExprKind::Integer:
    case ExprKind::Float:
    case ExprKind::CString:
    case ExprKind::Symbol:
    case ExprKind::Zero:
    case ExprKind::Type:
    case ExprKind::SizeOf:
    case ExprKind::Constant:
    case ExprKind::Function:
    case ExprKind::Temporary: return value;
    default: break;
  }
  if (is_error(value)) return value;
  if (value->type->is_cpp_class()) return cpp_once(cx, value);
  // An array is not a value in C: keep its address, and give the array there.
  if (value->type->is(Kind::Array) && is_place(value)) {
    return deref(cx, once(cx, address_of(cx, value, value->loc)), value->loc);
  }
  Stmt* bind = emit(cx, StmtKind::Bind, value->loc, value);
  bind->number = cx.next_number++;
  Expr* result = temporary(cx, value->type->unqualified, bind->number, value->loc);
  result->exactness = value->exactness;
  result->magnitude_bits = value->magnitude_bits;
  result->never_none = value->never_none;
  result->non_negative = value->non_negative;
  return result;
}

Variable* hidden_local(Context& cx, TypeRef type, std::string name, Loc loc) {
  checked::Function* function = cx.state->function;
  Variable* local = cx.module.own(Variable{.name = std::move(name), .type = type, .loc = loc, .owner = function});
  if (!cx.is_trial()) function->locals.push_back(local);
  return local;
}

}  // namespace pyxc::sema
