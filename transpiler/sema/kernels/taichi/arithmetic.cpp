// Operators as Taichi types them: a float beats an integer, and otherwise the wider operand wins. Nothing widens.
#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

TypeRef common_number(TypeRef a, TypeRef b) {
  if (a->is(Kind::Bool) != b->is(Kind::Bool)) return a->is(Kind::Bool) ? b : a;
  if (a->is(Kind::Float) != b->is(Kind::Float)) return a->is(Kind::Float) ? a : b;
  if (a->bits != b->bits) return a->bits > b->bits ? a : b;
  return a->is_signed ? b : a;
}

TypeRef operation_type(Context& cx, const std::string& name, TypeRef a, TypeRef b) {
  TypeRef type = name == "lshift" || name == "rshift" ? a : common_number(a, b);
  if (type->is(Kind::Bool) && name != "and_" && name != "or_" && name != "xor") type = cx.types.int_;
  return name == "truediv" && type->is_integral() ? default_float(cx) : type;
}

Expr* operate_on_numbers(Context& cx, const std::string& name, Expr* first, Expr* second, Loc loc) {
  const TypeRef type = operation_type(cx, name, first->type->unqualified, second->type->unqualified);
  const auto apply = [&](const std::string& which, Expr* a, Expr* b) {
    return stable(cx, number_operation(cx, which, {a, b}, loc));
  };
  Expr* a = as_type(cx, first, type);
  if (name == "pow" && second->type->is_integral())
    return as_type(cx, call_library(cx, "operator.pow", {{a, second}, {}, loc}), type);
  Expr* b = as_type(cx, second, type);
  if (!type->is(Kind::Float) || (name != "floordiv" && name != "mod")) return apply(name, a, b);
  Expr* quotient = call_library(cx, "numpy.floor", {{apply("truediv", a, b)}, {}, loc});
  return name == "floordiv" ? quotient : apply("sub", a, apply("mul", b, quotient));
}

bool is_arithmetic(Context& cx, const Expr* value) {
  return value->type->is_real() || matrix_of(cx, value->type) != nullptr;
}

}  // namespace

TypeRef default_float(Context& cx) {
  return structure_of(cx, current_instance(cx)->callee)->integer == 64 ? cx.types.double_ : cx.types.float_;
}

Expr* small_integer(Context& cx, int64_t value, Loc loc) {
  return integer(cx, value >= INT32_MIN && value <= INT32_MAX ? cx.types.int_ : cx.types.long_, value, loc);
}

Expr* narrowed(Context& cx, Expr* value) {
  const TypeRef type = value->type;
  if (!type->is_real() || type->bits != 64) return value;
  if (type->is(Kind::Float)) return as_type(cx, value, default_float(cx));
  if (value->kind != ExprKind::Integer) return as_type(cx, value, cx.types.int_);
  return type->is_signed ? small_integer(cx, value->integer, value->loc) : value;
}

Expr* as_type(Context& cx, Expr* value, TypeRef type) {
  type = type->unqualified;
  if (value->type->unqualified == type) return value;
  const Structure* wanted = structure_of(cx, type);
  if (wanted == nullptr) return stable(cx, convert(cx, value, type));
  if (wanted->family == "half") {
    Expr* bits = call_library(cx, "taichi.encode_half", {{as_type(cx, value, cx.types.float_)}, {}, value->loc});
    return call_library(cx, "taichi.decode_half", {{bits}, {}, value->loc});
  }
  const size_t count = wanted->members.size();
  if (wanted->family == "matrix") value = as_matrix(cx, value);
  const Structure* given = structure_of(cx, value->type);
  const bool fills = wanted->family != "tuple" && value->type->is_real();
  const bool fits = given != nullptr && given->family == wanted->family && given->members.size() == count &&
                    given->integer == wanted->integer && given->names == wanted->names;
  if (count == 0 || (!fills && !fits))
    reject(value->loc, fmt::format("cannot convert {} to {}", describe(cx, value->type), describe(cx, type)));
  Exprs members = fills ? Exprs(count, value) : members_of(cx, value);
  for (size_t index = 0; index < count; ++index) members[index] = as_type(cx, members[index], wanted->members[index]);
  Structure whole = *wanted;
  whole.members = types_of(members);  // in which no number is a half
  return structure_value(cx, std::move(whole), std::move(members), value->loc);
}

TypeRef common_type(Context& cx, TypeRef a, TypeRef b) {
  const TypeRef first = number_within(cx, a->unqualified);
  const TypeRef second = number_within(cx, b->unqualified);
  if (!first->is_real() || !second->is_real()) return nullptr;
  const TypeRef number = common_number(first, second);
  const TypeRef left = with_number(cx, a, number);
  const TypeRef right = with_number(cx, b, number);
  return left == number ? right : right == number || right == left ? left : nullptr;
}

Expr* operate(Context& cx, const std::string& name, Expr* a, Expr* b, Loc loc) {
  if (matrix_of(cx, a->type) != nullptr) b = as_matrix(cx, b);
  if (matrix_of(cx, b->type) != nullptr) a = as_matrix(cx, a);
  if (!is_arithmetic(cx, a) || !is_arithmetic(cx, b)) return call_library(cx, "operator." + name, {{a, b}, {}, loc});
  if (name == "matmul") return call_library(cx, "taichi.matmul", {{a, b}, {}, loc});
  return map_entries(cx, {a, b}, loc,
                     [&](const Exprs& pair) { return operate_on_numbers(cx, name, pair[0], pair[1], loc); });
}

Expr* operate_on_one(Context& cx, const std::string& name, Expr* a, Loc loc) {
  return map_entries(cx, {a}, loc, [&](const Exprs& only) {
    if (name == "not") return stable(cx, number_operation(cx, "invert", {truth(cx, only[0])}, loc));
    const bool counts = name != "invert" && only[0]->type->is(Kind::Bool);
    return stable(cx, number_operation(cx, name, {counts ? as_type(cx, only[0], cx.types.int_) : only[0]}, loc));
  });
}

}  // namespace pyxc::sema::kernels::taichi
