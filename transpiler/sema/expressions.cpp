// Sends each kind of expression to its resolver, and resolves those that only steer control.
#include "sema/compile_time.h"
#include "sema/cpp.h"
#include "sema/declared_constants.h"
#include "sema/kernels/array_expressions.h"
#include "sema/members.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using Resumable = checked::Function::Resumable;

// Whether it binds names in, or suspends, the function around it. The constants of declarations are in none.
bool needs_function(const syntax::Expr& expr) {
  using K = syntax::ExprKind;
  return expr.kind == K::Lambda || expr.kind == K::Comprehension || expr.kind == K::NamedExpr ||
         expr.kind == K::Await || expr.kind == K::Yield || expr.kind == K::YieldFrom;
}

// A long flat sum leans left, so walking that side in a loop keeps the stack shallow.
Expr* resolve_operator_chain(Context& cx, const syntax::BinOp& last) {
  std::vector<const syntax::BinOp*> chain{&last};
  while (const auto* inner = chain.back()->left->as<syntax::BinOp>()) chain.push_back(inner);
  Expr* value = resolve(cx, *chain.back()->left);
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    value = apply_binary(cx, (*link)->op, value, resolve(cx, *(*link)->right), (*link)->loc);
  }
  return value;
}

// Each alternative converts to a C type that is expected on its own, with no object in between.
Expr* resolve_alternative(Context& cx, const syntax::Expr& expr, TypeRef expected) {
  const bool converts = expected != nullptr && !expected->is_object() && !expected->is(Kind::Array);
  return converts ? resolve_as(cx, expr, expected) : resolve(cx, expr, expected);
}

Expr* resolve_boolean(Context& cx, const syntax::BoolOp& operation, size_t index, TypeRef expected) {
  if (index + 1 == operation.values.size()) return resolve(cx, *operation.values[index], expected);
  return block(cx, [&] {
    Expr* first = once(cx, resolve(cx, *operation.values[index]));
    Expr* test = to_condition(cx, first);
    if (test->kind == ExprKind::Integer && (test->integer != 0) != operation.is_and) return first;
    Expr* rest = resolve_boolean(cx, operation, index + 1, expected);
    return operation.is_and ? choose(cx, test, rest, first, operation.loc)
                            : choose(cx, test, first, rest, operation.loc);
  });
}

Expr* resolve_choice(Context& cx, const syntax::IfExp& choice, TypeRef expected) {
  Expr* test = resolve_condition(cx, *choice.test);
  // The other branch of a test on a fused type need not be valid for this instance.
  if (test->kind == ExprKind::Integer) return resolve(cx, test->integer != 0 ? *choice.body : *choice.orelse, expected);
  Expr* if_true = resolve_alternative(cx, *choice.body, expected);
  Expr* if_false = resolve_alternative(cx, *choice.orelse, expected);
  if (expected != nullptr && expected->is_object() && if_true->type != if_false->type) {
    if_true = to_object(cx, if_true);
    if_false = to_object(cx, if_false);
  }
  return choose(cx, test, if_true, if_false, choice.loc);
}

Expr* resolve_walrus(Context& cx, const syntax::NamedExpr& named) {
  return block(cx, [&] {
    const Target target = resolve_target(cx, *named.target);
    Expr* value = once(cx, resolve(cx, *named.value, target.type));
    target.store(value);
    return value;
  });
}

Expr* resolve_suspension(Context& cx, ExprKind kind, const syntax::Expr* operand, Loc loc) {
  const Resumable resumable = cx.state->function->resumable;
  const bool is_async = resumable == Resumable::Coroutine || resumable == Resumable::AsyncGenerator;
  if (kind == ExprKind::Await && !is_async) return cx.fail(Diag::Scope, loc, "'await' outside an async function");
  if (kind == ExprKind::YieldFrom && is_async)
    return cx.fail(Diag::Scope, loc, "'yield from' inside an async function");
  if (resumable == Resumable::No || cx.scope->form == Scope::Form::Class) {
    return cx.fail(Diag::Scope, loc, "'yield' outside a 'def' function");
  }
  if (!require_gil(cx, loc, "suspending a function")) return cx.failed(loc);
  Expr* value = operand != nullptr ? resolve_object(cx, *operand) : none(cx, loc);
  return make(cx, kind, cx.types.object, loc, {value});
}

Expr* resolve_name(Context& cx, const syntax::Name& name, TypeRef expected) {
  if (const syntax::Expr* value = compile_time_value(cx, name.id, name.loc)) return resolve(cx, *value, expected);
  if (Expr* member = implicit_member(cx, name.id, name.loc)) return member;
  return load_name(cx, mangle(cx, name.id), name.loc);
}

// Where a pointer to a function is expected, a method gives its own, and a generic function the instance that fits.
Expr* instance_for(Context& cx, const syntax::Expr& expr, TypeRef expected) {
  if (expected == nullptr || !expected->is(Kind::Pointer) || !expected->element->is(Kind::Function)) return nullptr;
  if (Expr* method = c_method_pointer(cx, expr)) return method;
  const auto* address = expr.as<syntax::AddressOf>();
  const Entity* entity = static_entity(cx, address != nullptr ? *address->operand : expr);
  if (entity == nullptr || entity->form != Entity::Form::Callable) return nullptr;
  for (const auto& candidates : {entity->callable->instances, entity->callable->overloads}) {
    for (Callable* each : candidates) {
      if (types::same(each->type, expected->element)) return function_value(cx, *each, expr.loc);
    }
  }
  return nullptr;
}

}  // namespace

Expr* resolve(Context& cx, const syntax::Expr& expr, TypeRef expected) {
  using K = syntax::ExprKind;
  if (expected != nullptr && expected->is(Kind::Reference)) expected = expected->element;
  if (cx.state == nullptr) return resolve_outside_function(cx, expr, expected);
  if (needs_function(expr) && (is_outside_function(cx) || cx.scope->form == Scope::Form::Members))
    return cx.fail(Diag::Constant, expr.loc, "a declaration needs a constant here");
  if (Expr* instance = instance_for(cx, expr, expected)) return instance;
  if (Expr* array = kernels::resolve_array_expression(cx, expr)) return array;
  switch (expr.kind) {
    case K::Name: return resolve_name(cx, expr.get<syntax::Name>(), expected);
    case K::Constant:
    case K::IntLiteral:
    case K::FloatLiteral:
    case K::StringLiteral: return resolve_literal(cx, expr, expected);
    case K::JoinedStr: return resolve_joined_string(cx, expr.get<syntax::JoinedStr>());
    case K::TemplateStr: return resolve_template_string(cx, expr.get<syntax::TemplateStr>());
    case K::Attribute: return resolve_attribute(cx, expr.get<syntax::Attribute>());
    case K::Subscript: return resolve_subscript(cx, expr.get<syntax::Subscript>(), expected);
    case K::Slice: return resolve_slice(cx, expr.get<syntax::Slice>());
    case K::Call: return resolve_call(cx, expr.get<syntax::Call>());
    case K::BinOp: return resolve_operator_chain(cx, expr.get<syntax::BinOp>());
    case K::UnaryOp: {
      const auto& operation = expr.get<syntax::UnaryOp>();
      if (operation.op == syntax::UnaryOperator::Not) {
        Expr* result = overridden_operator(cx, "!", {operation.operand}, expr.loc);
        return result != nullptr ? result : resolve_condition(cx, expr);
      }
      return apply_unary(cx, operation.op, resolve(cx, *operation.operand), expr.loc);
    }
    case K::BoolOp:
      if (expected != nullptr && expected->is(Kind::Bool)) return resolve_condition(cx, expr);
      return resolve_boolean(cx, expr.get<syntax::BoolOp>(), 0, expected);
    case K::Compare:
      return resolve_comparison(cx, expr.get<syntax::Compare>(), expected != nullptr && expected->is(Kind::Bool));
    case K::IfExp: return resolve_choice(cx, expr.get<syntax::IfExp>(), expected);
    case K::Lambda: return resolve_lambda(cx, expr.get<syntax::Lambda>());
    case K::NamedExpr: return resolve_walrus(cx, expr.get<syntax::NamedExpr>());
    case K::Await: return resolve_suspension(cx, ExprKind::Await, expr.get<syntax::Await>().value, expr.loc);
    case K::Yield: return resolve_suspension(cx, ExprKind::Yield, expr.get<syntax::Yield>().value, expr.loc);
    case K::YieldFrom:
      return resolve_suspension(cx, ExprKind::YieldFrom, expr.get<syntax::YieldFrom>().value, expr.loc);
    case K::Tuple:
    case K::List:
    case K::Set: return resolve_sequence(cx, expr, expected);
    case K::Dict: return resolve_dict(cx, expr.get<syntax::Dict>(), expected);
    case K::Comprehension: return resolve_comprehension(cx, expr.get<syntax::Comprehension>());
    case K::Backticks:
      return primitive(
          cx, "format_object",
          {resolve(cx, *expr.get<syntax::Backticks>().value), integer_literal(cx, 'r', expr.loc), none(cx, expr.loc)},
          expr.loc);
    case K::Cast: return resolve_cast(cx, expr.get<syntax::Cast>());
    case K::AddressOf: return resolve_address(cx, *expr.get<syntax::AddressOf>().operand, expr.loc);
    case K::Sizeof: return resolve_sizeof(cx, expr.get<syntax::Sizeof>().operand, expr.loc);
    case K::Typeid: return resolve_typeid(cx, expr.get<syntax::Typeid>().operand, expr.loc);
    case K::New:
    case K::TypeOperand: return cx.fail(Diag::Operand, expr.loc, "a C type is not a value");
    case K::Starred:
    case K::FormattedValue: break;
  }
  return cx.fail(Diag::Syntax, expr.loc, "a starred expression cannot stand here");
}

Expr* resolve_as(Context& cx, const syntax::Expr& expr, TypeRef type) {
  return coerce(cx, resolve(cx, expr, type), type);
}

Expr* resolve_object(Context& cx, const syntax::Expr& expr) {
  return to_object(cx, resolve(cx, expr, cx.types.object));
}

Expr* resolve_condition(Context& cx, const syntax::Expr& expr) {
  if (const auto* compare = expr.as<syntax::Compare>()) return to_condition(cx, resolve_comparison(cx, *compare, true));
  if (const auto* negation = expr.as<syntax::UnaryOp>();
      negation != nullptr && negation->op == syntax::UnaryOperator::Not) {
    return logical_not(cx, resolve_condition(cx, *negation->operand));
  }
  const auto* operation = expr.as<syntax::BoolOp>();
  if (operation == nullptr) return to_condition(cx, resolve(cx, expr));
  Expr* result = resolve_condition(cx, *operation->values[0]);
  for (size_t index = 1; index < operation->values.size(); ++index) {
    if (result->kind == ExprKind::Integer && (result->integer != 0) != operation->is_and) break;
    Expr* next = resolve_condition(cx, *operation->values[index]);
    result = operation->is_and ? logical_and(cx, result, next) : logical_or(cx, result, next);
  }
  return result;
}

}  // namespace pyxc::sema
