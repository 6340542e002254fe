// Lowers expressions to operands, and places to IR places. Each operand becomes a value before the next is evaluated,
// which is what makes the order left to right for C calls and C variables too.
#include <algorithm>

#include "base/diagnostics.h"
#include "lower/context.h"
#include "lower/hooks.h"
#include "lower/lookups.h"

namespace pyxc::lower {
namespace {

using checked::Expr;
using checked::ExprKind;

bool is_place(const FunctionContext& cx, const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Variable: return !is_in_cell(cx, *expr.variable);
    case ExprKind::Deref:
    case ExprKind::Field:
    case ExprKind::Instance:
    case ExprKind::Index:
    case ExprKind::Real:
    case ExprKind::Imaginary:
    case ExprKind::ViewElement: return true;
    default: return false;
  }
}

// Whether something other than the value itself holds the object that `expr` gives.
bool is_held_elsewhere(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Variable:
    case ExprKind::Constant:
    case ExprKind::Symbol:
    case ExprKind::Zero:
    case ExprKind::Argument: return true;
    case ExprKind::Field:
    case ExprKind::Instance: return is_held_elsewhere(*expr.operands[0]);
    case ExprKind::Cast: return !expr.operands[0]->type->is_managed() || is_held_elsewhere(*expr.operands[0]);
    default: return false;
  }
}

// Lowers an operand from which a pointer is about to be made. A slot holds it, because a later use would not be reached
// in a statement that ends by jumping.
Operand lower_pointed_into(FunctionContext& cx, const Expr& expr) {
  Operand operand = lower_expression(cx, expr);
  const bool is_new = operand.kind == Operand::Kind::Value && !cx.lent.contains(operand.value);
  if (expr.type->is_managed() && is_new && cx.has_gil && !is_held_elsewhere(expr)) {
    cx.store(cx.kept.emplace_back(cx.new_slot(operand.type)), operand);
  }
  return operand;
}

// Changes the static type of an object, and leaves any other operand as it is.
Operand retyped(FunctionContext& cx, Operand operand, TypeRef type) {
  if (!type->is_object() || !operand.type->is_object() || types::same(type, operand.type)) return operand;
  if (operand.kind != Operand::Kind::Value) {
    operand.type = type;
    return operand;
  }
  Operand result = cx.cast(type, operand);
  if (cx.lent.contains(operand.value)) cx.lent.insert(result.value);
  return result;
}

Place copied_to_slot(FunctionContext& cx, const Expr& expr) {
  const ir::SlotId copy = cx.new_slot(expr.type->unqualified);
  cx.store(copy, lower_expression(cx, expr));
  return cx.slot(copy);
}

Operand lower_address(FunctionContext& cx, const Expr& expr) {
  const Expr& target = *expr.operands[0];
  if (target.type->is(types::Kind::Function)) return cx.cast(expr.type, lower_expression(cx, target));
  return cx.cast(expr.type, cx.address(is_place(cx, target) ? lower_place(cx, target) : copied_to_slot(cx, target)));
}

Operand lower_cast(FunctionContext& cx, const Expr& expr) {
  const Expr& source = *expr.operands[0];
  if (expr.type->is(types::Kind::Void)) {
    lower_expression(cx, source);
    return ir::zero(expr.type);
  }
  if (expr.type->is_object() && source.type->is_object()) return retyped(cx, lower_expression(cx, source), expr.type);
  const bool borrows = source.type->is_managed() && !expr.type->is_managed();
  return cx.cast(expr.type, borrows ? lower_pointed_into(cx, source) : lower_expression(cx, source));
}

Operand lower_conditional(FunctionContext& cx, const Expr& expr) {
  const Operand condition = lower_expression(cx, *expr.operands[0]);
  const bool is_void = expr.type->is(types::Kind::Void);
  const TypeRef type =
      expr.type->is(types::Kind::Array) ? cx.types.pointer(expr.type->element) : expr.type->unqualified;
  const ir::SlotId result = is_void ? ir::kNone : cx.new_slot(type);
  const auto branch = [&](const Expr& chosen) {
    const Operand value = lower_expression(cx, chosen);
    if (!is_void && !cx.is_terminated()) cx.store(result, value, type->is_managed() ? ir::kInitialise : 0U);
  };
  cx.if_(
      condition, [&] { branch(*expr.operands[1]); }, [&] { branch(*expr.operands[2]); });
  if (is_void) return ir::zero(type);
  return type->is_managed() ? cx.take(cx.slot(result)) : cx.load(result);
}

// C cannot initialise an array from another, so an aggregate that is or holds one is built in a slot.
Operand lower_aggregate(FunctionContext& cx, const Expr& expr) {
  const TypeRef type = expr.type->unqualified;
  const bool is_array = type->is(types::Kind::Array);
  const bool holds_array =
      is_array || (type->record != nullptr &&
                   std::any_of(type->record->fields.begin(), type->record->fields.end(),
                               [](const types::Field& field) { return field.type->is(types::Kind::Array); }));
  std::vector<Operand> parts;
  for (const Expr* part : expr.operands) parts.push_back(lower_expression(cx, *part));
  if (!holds_array) return cx.aggregate(type, std::move(parts));

  const Place whole = cx.slot(cx.new_slot(type));
  const auto count = static_cast<int64_t>(parts.size());
  if (!is_array || count != type->length) cx.store(whole, ir::zero(type));
  for (int64_t index = 0; index < count; ++index) {
    cx.store(is_array ? ir::index(whole, ir::integer(cx.types.ssize, index))
                      : ir::field(whole, type->record->fields[index].cname, type->record->fields[index].type),
             parts[index]);
  }
  return cx.load(whole);
}

Operand lower_is_null(FunctionContext& cx, const Expr& tested) {
  if (tested.kind == ExprKind::Variable && is_in_cell(cx, *tested.variable)) {
    return cx.is_null(cx.primitive("cell_peek", {cell_of(cx, *tested.variable)}));
  }
  return cx.is_null(is_place(cx, tested) ? cx.load(lower_place(cx, tested), ir::kMaybeNull)
                                         : lower_expression(cx, tested));
}

Operand lower_c_call(FunctionContext& cx, const Expr& expr) {
  if (std::optional<Operand> cached = lower_cached_attribute(cx, expr)) return *std::move(cached);
  const Operand callee = lower_expression(cx, *expr.operands[0]);
  const bool gives_pointer = expr.type->is(types::Kind::Pointer);
  std::vector<Operand> arguments;
  for (size_t index = 1; index < expr.operands.size(); ++index) {
    const Expr& argument = *expr.operands[index];
    arguments.push_back(gives_pointer ? lower_pointed_into(cx, argument) : lower_expression(cx, argument));
  }
  // A status is still needed to see a failure, though the caller ignores it.
  const TypeRef result = expr.type->is(types::Kind::Void) ? nullptr : expr.type;
  return cx.call(callee, std::move(arguments), expr.calls_extern ? ir::kExternCallee : 0U, result, expr.signature);
}

Operand lower_temporary(FunctionContext& cx, const Expr& expr) {
  const auto found = cx.temporaries.find(expr.number);
  if (found == cx.temporaries.end()) {
    throw InternalError(fmt::format("temporary {} of line {} is not bound", expr.number, expr.loc.line));
  }
  return retyped(cx, found->second, expr.type);
}

Operand lower_by_kind(FunctionContext& cx, const Expr& expr) {
  const auto operand = [&](size_t index) { return lower_expression(cx, *expr.operands[index]); };
  switch (expr.kind) {
    case ExprKind::Error: break;
    case ExprKind::Integer: return ir::integer(expr.type, expr.integer);
    case ExprKind::Float: return ir::real(expr.type, expr.real);
    case ExprKind::CString: return ir::string(expr.type, expr.text);
    case ExprKind::Symbol: return ir::symbol(expr.type, expr.text);
    case ExprKind::Zero: return ir::zero(expr.type);
    case ExprKind::Type: return ir::type_operand(expr.named_type);
    case ExprKind::SizeOf: return ir::size_of(expr.type, expr.named_type);
    case ExprKind::Constant: return retyped(cx, cx.module.constant(*expr.constant), expr.type);
    case ExprKind::Function: return ir::symbol(expr.function->type, expr.function->cname);

    case ExprKind::Variable: return retyped(cx, load_variable(cx, *expr.variable), expr.type);
    case ExprKind::Deref: return expr.type->is(types::Kind::Function) ? operand(0) : cx.load(lower_place(cx, expr));
    case ExprKind::Field:
    case ExprKind::Instance:
    case ExprKind::Index:
    case ExprKind::Real:
    case ExprKind::Imaginary:
    case ExprKind::ViewElement: return cx.load(lower_place(cx, expr));
    case ExprKind::Global:
    case ExprKind::NamespaceName: return load_name(cx, expr);

    case ExprKind::Temporary: return lower_temporary(cx, expr);
    case ExprKind::Address: return lower_address(cx, expr);
    case ExprKind::Unary: return cx.unary(expr.unary, operand(0));
    case ExprKind::Binary: {
      const Operand left = operand(0);
      return cx.binary(expr.binary, left, operand(1), expr.type);
    }
    case ExprKind::Cast: return lower_cast(cx, expr);
    case ExprKind::Conditional: return lower_conditional(cx, expr);
    case ExprKind::Aggregate: return lower_aggregate(cx, expr);
    case ExprKind::IsNull: return lower_is_null(cx, *expr.operands[0]);
    case ExprKind::Block:
      for (const checked::Stmt* stmt : expr.body) lower_statement(cx, *stmt);
      return expr.operands.empty() ? ir::zero(expr.type) : operand(0);
    case ExprKind::Call: return lower_c_call(cx, expr);

    case ExprKind::Argument: return retyped(cx, cx.argument(expr.number), expr.type);
    case ExprKind::ObjectCall:
    case ExprKind::MethodCall: return retyped(cx, lower_object_call(cx, expr), expr.type);
    case ExprKind::Globals: return cx.module.globals();
    case ExprKind::Cell: return cell_of(cx, *expr.variable);
    case ExprKind::MakeFunction: return lower_make_function(cx, expr);
    case ExprKind::MakeFused: return lower_make_fused(cx, expr);
    case ExprKind::MakeGenerator: return lower_make_generator(cx, expr);
    case ExprKind::Yield: return cx.yield(expr.operands.empty() ? cx.module.none() : operand(0));
    case ExprKind::YieldFrom:
      cx.primitive("generator_yield_from", {cx.current_generator(), operand(0)});
      return cx.yield(cx.module.none());
    case ExprKind::Await: return await_object(cx, operand(0), Awaited::Expression);

    case ExprKind::View: return lower_view(cx, expr);
    case ExprKind::Map: return lower_map(cx, expr);
  }
  throw InternalError(fmt::format("an erroneous expression of line {} reached lowering", expr.loc.line));
}

}  // namespace

Operand lower_expression(FunctionContext& cx, const Expr& expr) {
  const Loc outer = cx.loc;
  if (expr.loc.known()) cx.loc = expr.loc;
  Operand result = lower_by_kind(cx, expr);
  cx.loc = outer;
  return result;
}

Place lower_place(FunctionContext& cx, const Expr& expr) {
  if (!is_place(cx, expr)) return ir::operand_place(lower_expression(cx, expr));
  if (expr.kind == ExprKind::Variable) return variable_place(cx, *expr.variable);
  if (expr.kind == ExprKind::ViewElement) return lower_view_element(cx, expr);

  const Expr& base = *expr.operands[0];
  // In `self.items[self.add()]`, the call may move the items.
  if (expr.kind == ExprKind::Index && base.kind == ExprKind::Field && base.type->is(types::Kind::Pointer)) {
    Place pointer = lower_place(cx, base);
    Operand position = lower_expression(cx, *expr.operands[1]);
    return ir::index(ir::operand_place(cx.load(std::move(pointer))), std::move(position));
  }
  // Any other pointer or object is read now, since evaluating an index may change the variable that holds it.
  const bool is_indirect =
      base.type->is(types::Kind::Pointer) || base.type->is_object() || expr.kind == ExprKind::Deref;
  Place place = is_indirect ? ir::operand_place(lower_expression(cx, base)) : lower_place(cx, base);
  switch (expr.kind) {
    case ExprKind::Deref: return ir::deref(std::move(place));
    case ExprKind::Field: return ir::field(std::move(place), expr.text, expr.type);
    case ExprKind::Instance: return ir::instance(std::move(place), expr.type);
    case ExprKind::Index: return ir::index(std::move(place), lower_expression(cx, *expr.operands[1]));
    case ExprKind::Real: return ir::real_part(std::move(place));
    default: return ir::imaginary_part(std::move(place));
  }
}

}  // namespace pyxc::lower
