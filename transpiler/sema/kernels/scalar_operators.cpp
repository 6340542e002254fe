// Python's operators on single numbers, typed as Numba types them: integers widen to 64 bits, and division checks its
// divisor. Powers with integer exponents are in stubs/kernels/operators.py.
#include <algorithm>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

using types::Binary;

bool takes_numbers(const Call& call, size_t count) {
  return call.keywords.empty() && call.arguments.size() == count &&
         std::all_of(call.arguments.begin(), call.arguments.end(),
                     [](const Expr* each) { return each->type->is_numeric(); });
}

bool is_unsigned_integer(TypeRef type) { return type->is(Kind::Integer) && !type->is_signed; }

// Null if the operator does not take such numbers.
TypeRef arithmetic_type(Context& cx, const std::string& name, TypeRef a, TypeRef b) {
  const bool is_bitwise = name == "and_" || name == "or_" || name == "xor";
  const bool is_shift = name == "lshift" || name == "rshift";
  if (name == "pow" && b->is_integral()) return nullptr;
  if (!a->is_integral() || !b->is_integral()) {
    const TypeRef type = promoted(cx, a, b);
    return is_bitwise || is_shift || (type->is(Kind::Complex) && (name == "floordiv" || name == "mod")) ? nullptr
                                                                                                        : type;
  }
  if (name == "truediv") return cx.types.double_;
  if (is_bitwise && a->is(Kind::Bool) && b->is(Kind::Bool)) return a;
  return integer_type(cx, 64, !is_unsigned_integer(a) || (!is_shift && !is_unsigned_integer(b)));
}

Expr* checked_division(Context& cx, const std::string& name, Expr* a, Expr* b, Loc loc) {
  const bool cannot_fail =
      b->kind == ExprKind::Integer ? b->integer != 0 && b->integer != -1 : b->kind == ExprKind::Float && b->real != 0;
  if (cannot_fail || in_library(cx) || !settings(cx).checks_division) return nullptr;
  const TypeRef type = a->type->unqualified;
  if (type->is_integral()) return binary(cx, name == "mod" ? Binary::Modulo : Binary::FloorDivide, type, a, b, loc);
  Expr* is_zero = number_operation(cx, "eq", {b, convert(cx, int_value(cx, 0, loc), type)}, loc);
  emit_if(cx, is_zero,
          [&] { emit_raise(cx, "ZeroDivisionError", name == "mod" ? "modulo by zero" : "division by zero", loc); });
  return nullptr;
}

Expr* scalar_arithmetic(Context& cx, const std::string& name, const Call& call) {
  if (!takes_numbers(call, 2)) return nullptr;
  const TypeRef type =
      arithmetic_type(cx, name, call.arguments[0]->type->unqualified, call.arguments[1]->type->unqualified);
  if (type == nullptr) return nullptr;
  Expr* a = stable(cx, convert(cx, call.arguments[0], type));
  Expr* b = stable(cx, convert(cx, call.arguments[1], type));
  if (name == "truediv" || name == "floordiv" || name == "mod") {
    if (Expr* result = checked_division(cx, name, a, b, call.loc)) return result;
  }
  return number_operation(cx, name, {a, b}, call.loc);
}

// No type holds both an int64 and a uint64, so the sign is looked at first.
Expr* compare_mixed_signs(Context& cx, const std::string& name, const Call& call) {
  const Loc loc = call.loc;
  const bool is_first_signed = call.arguments[0]->type->is_signed;
  Expr* signed_one = stable(cx, convert(cx, call.arguments[is_first_signed ? 0 : 1], cx.types.long_));
  Expr* if_negative = number_operation(
      cx, name, {int_value(cx, is_first_signed ? 0 : 1, loc), int_value(cx, is_first_signed ? 1 : 0, loc)}, loc);
  Expr* otherwise = number_operation(
      cx, name, {convert(cx, call.arguments[0], cx.types.ulong), convert(cx, call.arguments[1], cx.types.ulong)}, loc);
  return conditional(cx, number_operation(cx, "lt", {signed_one, int_value(cx, 0, loc)}, loc), if_negative, otherwise,
                     loc);
}

Expr* scalar_comparison(Context& cx, const std::string& name, const Call& call) {
  if (!takes_numbers(call, 2)) return nullptr;
  const TypeRef first = call.arguments[0]->type->unqualified;
  const TypeRef second = call.arguments[1]->type->unqualified;
  const TypeRef type = promoted(cx, first, second);
  if (first->is_integral() && second->is_integral() && !type->is_integral()) return compare_mixed_signs(cx, name, call);
  if (type->is(Kind::Complex) && name != "eq" && name != "ne" && !in_library(cx)) return nullptr;
  return number_operation(cx, name, {convert(cx, call.arguments[0], type), convert(cx, call.arguments[1], type)},
                          call.loc);
}

Expr* scalar_unary(Context& cx, const std::string& name, const Call& call) {
  if (!takes_numbers(call, 1)) return nullptr;
  Expr* operand = call.arguments[0];
  const TypeRef type = operand->type->unqualified;
  if (name == "invert" && !type->is_integral()) return nullptr;
  if (type->is(Kind::Bool) && name != "invert") operand = convert(cx, operand, cx.types.long_);
  // A small integer wraps first, and widens afterwards.
  Expr* result = number_operation(cx, name, {operand}, call.loc);
  return type->is(Kind::Integer) ? convert(cx, result, integer_type(cx, 64, type->is_signed)) : result;
}

}  // namespace

void add_scalar_intrinsics(Intrinsics& intrinsics) {
  using Operator = Expr* (*)(Context&, const std::string&, const Call&);
  const auto add = [&](const std::string& spelling, const std::string& name, Operator apply) {
    intrinsics.functions.emplace("operator." + spelling,
                                 [=](Context& cx, const Call& call) { return apply(cx, name, call); });
  };
  for (const std::string name :
       {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and_", "or_", "xor"}) {
    add(name, name, scalar_arithmetic);
    add("i" + name.substr(0, name.find('_')), name, scalar_arithmetic);
  }
  for (const char* name : {"eq", "ne", "lt", "le", "gt", "ge"}) add(name, name, scalar_comparison);
  for (const char* name : {"neg", "pos", "invert"}) add(name, name, scalar_unary);
}

}  // namespace pyxc::sema::kernels
