// `abs`, `min`, `max`, `divmod`, `int` and `float` of C numbers, as C operations.
#include <algorithm>

#include "sema/builtin_forms.h"
#include "sema/numbers.h"

namespace pyxc::sema {
namespace {

using types::Binary;

bool has_declared_type(const Expr* number) { return number->exactness == Exactness::Declared; }

// Truth values and characters that stand for Python objects are not interchangeable with ints.
bool is_ordinary_real(const Expr* value) {
  if (!value->type->is_real()) return false;
  return has_declared_type(value) ||
         (!value->type->is(Kind::Bool) && value->type->character != types::Character::Unicode);
}

Expr* with_exactness(Context& cx, Expr* value, const Exprs& sources) {
  Expr* result = copy_of(cx, value);
  result->exactness = Exactness::Weak;
  int bits = 0;
  for (const Expr* source : sources) {
    if (source->exactness == Exactness::Exact) result->exactness = Exactness::Exact;
    if (source->type->is_integral()) bits = std::max(bits, magnitude_bits(source));
  }
  if (std::any_of(sources.begin(), sources.end(), has_declared_type)) {
    result->exactness = Exactness::Declared;
  } else if (result->type->is_integral()) {
    result->magnitude_bits = bits;
  }
  return result;
}

Expr* absolute_value(Context& cx, Expr* value, Loc loc) {
  TypeRef type = value->type->unqualified;
  if (type->is(Kind::Complex)) {
    return cast(cx, primitive(cx, "complex_magnitude", {value}, loc), type->element);
  }
  if (!is_ordinary_real(value)) return nullptr;
  if (type->is(Kind::Float)) {
    const char* name = type->bits > 64 ? "long_double_magnitude" : "double_magnitude";
    if (type->bits == 32 && !type->is_approximate) name = "float_magnitude";
    return with_exactness(cx, cast(cx, primitive(cx, name, {value}, loc), type), {value});
  }
  if (!has_declared_type(value) && magnitude_bits(value) >= 63) return nullptr;
  if (!type->is_signed) return value;
  type = cx.types.promote(type, has_declared_type(value) ? cx.types.int_ : cx.types.long_);
  auto negate = cx.directives.on("overflowcheck") ? types::Unary::NegateChecked : types::Unary::Negate;
  Expr* result = block(cx, [&] {
    Expr* number = once(cx, cast(cx, value, type));
    Expr* is_negative = binary(cx, Binary::Less, cx.types.bint, number, integer(cx, type, 0, loc), loc);
    return conditional(cx, is_negative, unary(cx, negate, type, number, loc), number, loc);
  });
  result = with_exactness(cx, result, {value});
  result->non_negative = !has_declared_type(value);
  return result;
}

Expr* extreme_in(Context& cx, Binary op, TypeRef type, Expr* left, Expr* right, Loc loc) {
  return binary(cx, op, type, cast(cx, left, type), cast(cx, right, type), loc);
}

// One operand may be negative and the other may be too large for any signed type. The maximum is then never
// negative, and the minimum is never too large.
Expr* extreme_of_mixed_signs(Context& cx, Binary op, TypeRef unsigned_type, Expr* left, Expr* right, Loc loc) {
  return block(cx, [&] {
    Expr* first = once(cx, left);
    Expr* second = once(cx, right);
    Expr* signed_value = left->type->is_signed ? first : second;
    Expr* unsigned_value = left->type->is_signed ? second : first;
    TypeRef signed_type = cx.types.promote(signed_value->type, cx.types.long_);
    Expr* is_negative = binary(cx, Binary::Less, cx.types.bint, cast(cx, signed_value, signed_type),
                               integer(cx, signed_type, 0, loc), loc);
    TypeRef type = op == Binary::Maximum ? unsigned_type : signed_type;
    Expr* if_negative = cast(cx, op == Binary::Maximum ? unsigned_value : signed_value, type);
    return conditional(cx, is_negative, if_negative,
                       cast(cx, extreme_in(cx, op, unsigned_type, first, second, loc), type), loc);
  });
}

Expr* extreme_of_two(Context& cx, Binary op, Expr* left, Expr* right, Loc loc) {
  TypeRef type =
      types::same(left->type, right->type) ? left->type->unqualified : cx.types.widest(left->type, right->type);
  if (!type->is_integral()) return extreme_in(cx, op, type, left, right, loc);
  auto holds_both = [&](TypeRef candidate) { return always_fits(left, candidate) && always_fits(right, candidate); };
  // A literal widens the result, but the comparison need not be wide, and vectorises better if it is not.
  for (Expr* narrow : {left, right}) {
    if (narrow->type->is(Kind::Integer) && holds_both(narrow->type) && holds_both(type)) {
      return cast(cx, extreme_in(cx, op, narrow->type->unqualified, left, right, loc), type);
    }
  }
  if (holds_both(type) || left->type->is_signed == right->type->is_signed)
    return extreme_in(cx, op, type, left, right, loc);
  if (holds_both(cx.types.long_)) return extreme_in(cx, op, cx.types.long_, left, right, loc);
  return extreme_of_mixed_signs(cx, op, cx.types.unsigned_of(type), left, right, loc);
}

Expr* extreme_of_c_numbers(Context& cx, Binary op, const Exprs& values, Loc loc) {
  auto is_character = [](const Expr* value) { return value->type->character == types::Character::Unicode; };
  auto is_float = [](const Expr* value) { return value->type->is(Kind::Float); };
  if (!std::all_of(values.begin(), values.end(), is_ordinary_real) &&
      !std::all_of(values.begin(), values.end(), is_character)) {
    return nullptr;
  }
  // Python gives back one of the operands, with its own type: `max(0, 0.5 - x)` may be an int.
  if (std::none_of(values.begin(), values.end(), has_declared_type) &&
      std::any_of(values.begin(), values.end(), is_float) && !std::all_of(values.begin(), values.end(), is_float)) {
    return nullptr;
  }
  Expr* result = values.front();
  for (size_t index = 1; index < values.size(); ++index) {
    Expr* left = result;
    Expr* right = values[index];
    result = with_exactness(cx, extreme_of_two(cx, op, left, right, loc), {left, right});
    if (!result->type->is_integral() || has_declared_type(result)) continue;
    result->non_negative =
        op == Binary::Maximum ? non_negative(left) || non_negative(right) : non_negative(left) && non_negative(right);
  }
  return result;
}

Expr* extreme(Context& cx, const std::string& name, const Exprs& values, Loc loc) {
  Binary op = name == "min" ? Binary::Minimum : Binary::Maximum;
  if (Expr* result = extreme_of_c_numbers(cx, op, values, loc)) return result;
  Exprs c_values;
  for (Expr* value : values) c_values.push_back(prefer_c(value));
  Expr* c_version = extreme_of_c_numbers(cx, op, c_values, loc);
  if (c_version != nullptr && !cx.has_gil) return c_version;

  Expr* result = block(cx, [&] {
    Exprs objects;
    for (Expr* value : values) objects.push_back(once(cx, to_object(cx, value)));
    Expr* best = objects.front();
    for (size_t index = 1; index < objects.size(); ++index)
      best = primitive(cx, "builtin_" + name, {best, objects[index]}, loc);
    return best;
  });
  result->c_version = c_version;
  return result;
}

Expr* quotient_and_remainder(Context& cx, Expr* left, Expr* right, Loc loc) {
  if (!is_ordinary_real(left) || !is_ordinary_real(right)) return nullptr;
  if (!has_declared_type(left) && !has_declared_type(right)) return nullptr;
  TypeRef type = cx.types.promote(left->type, right->type);
  if (type->is_integral() && !(always_fits(left, type) && always_fits(right, type))) return nullptr;
  return block(cx, [&] {
    Expr* dividend = once(cx, cast(cx, left, type));
    Expr* divisor = once(cx, cast(cx, right, type));
    return make(cx, ExprKind::Aggregate, cx.types.tuple({type, type}), loc,
                {binary(cx, Binary::FloorDivide, type, dividend, divisor, loc),
                 binary(cx, Binary::Modulo, type, dividend, divisor, loc)});
  });
}

// The result is a Python int, which cannot wrap; a C consumer gets a plain cast.
Expr* integer_part(Context& cx, Expr* value, Loc loc) {
  if (!is_ordinary_real(value) || value->type->character == types::Character::Unicode) return nullptr;
  if (!has_declared_type(value)) return value->type->is_integral() ? value : nullptr;
  Expr* c_version = value->type->is(Kind::Integer) ? value : cast(cx, value, cx.types.longlong);
  if (value->type->is(Kind::Bool)) c_version = cast(cx, logical_not(cx, logical_not(cx, value)), cx.types.int_);
  if (!cx.has_gil) return c_version;
  Expr* result =
      copy_of(cx, value->type->is(Kind::Float) ? primitive(cx, "double_int", {value}, loc) : to_object(cx, c_version));
  result->c_version = c_version;
  return result;
}

}  // namespace

Expr* apply_number_builtin(Context& cx, const std::string& name, const Exprs& arguments, Loc loc) {
  if ((name == "min" || name == "max") && arguments.size() >= 2) return extreme(cx, name, arguments, loc);
  if (name == "divmod" && arguments.size() == 2) return quotient_and_remainder(cx, arguments[0], arguments[1], loc);
  if (arguments.size() != 1) return nullptr;
  Expr* value = cx.has_gil ? arguments[0] : prefer_c(arguments[0]);
  if (name == "abs") return absolute_value(cx, value, loc);
  if (name == "int") return integer_part(cx, value, loc);
  if (name == "float" && is_ordinary_real(value) && value->type->character != types::Character::Unicode) {
    return as_weak(cx, cast(cx, value, cx.types.double_));
  }
  return nullptr;
}

}  // namespace pyxc::sema
