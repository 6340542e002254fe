// Arithmetic. Declared C numbers compute as C does. Numbers that only stand for Python's stay in C where the result
// provably fits, and otherwise become objects that remember their C version for a consumer that wants a C number.
#include <algorithm>
#include <cmath>

#include "sema/cpp.h"
#include "sema/large_integers.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using Op = syntax::BinaryOperator;
using types::Binary;

constexpr int kFittingBits = 62;   // a magnitude that a `long` holds with either sign
constexpr int kMantissaBits = 53;  // and one that a `double` holds exactly

struct Operation {
  Op op;
  Expr* left;
  Expr* right;
  Loc loc;

  bool on_integers() const { return left->type->is_integral() && right->type->is_integral(); }
  bool either(Exactness exactness) const { return left->exactness == exactness || right->exactness == exactness; }
  bool is_bitwise() const { return op == Op::And || op == Op::Or || op == Op::Xor; }
  bool is_shift() const { return op == Op::LShift || op == Op::RShift; }
};

bool divides_truly(Context& cx) { return cx.scope->module().language_level >= 3 || cx.scope->has_future("division"); }

Expr* invalid_operands(Context& cx, const Operation& at) {
  return cx.fail(Diag::Operand, at.loc, "'{}' cannot take '{}' and '{}'", spelling(at.op), at.left->type->name,
                 at.right->type->name);
}

std::optional<Wide> fold_integers(Op op, Wide a, Wide b) {
  Wide result = 0;
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::FloorDiv: return b == 0 ? std::nullopt : std::optional(a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0));
    case Op::Mod: return b == 0 ? std::nullopt : std::optional((a % b + b) % b);
    case Op::LShift: return b < 0 || b > 126 ? std::nullopt : fold_integers(Op::Mul, a, Wide{1} << b);
    case Op::RShift: return b < 0 ? std::nullopt : std::optional(a >> std::min<Wide>(b, 127));
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Pow:
      if (b < 0 || b > 126) return std::nullopt;
      for (result = 1; b > 0; --b) {
        if (__builtin_mul_overflow(result, a, &result)) return std::nullopt;
      }
      return result;
    default: return std::nullopt;
  }
}

// A literal is an `int` to C, where its digits fit one.
TypeRef arithmetic_type(Context& cx, const Expr* value) {
  const bool is_small_literal =
      value->kind == ExprKind::Integer && value->exactness == Exactness::Weak && value->integer != INT32_MIN;
  return is_small_literal ? cx.types.int_ : value->type->unqualified;
}

Expr* widened(Context& cx, Expr* value, TypeRef type) {
  return value->kind == ExprKind::Integer ? coerce(cx, value, type) : cast(cx, value, type);
}

Expr* compute(Context& cx, const Operation& at, Binary op, TypeRef type) {
  Expr* right = at.is_shift() ? at.right : widened(cx, at.right, type);
  return binary(cx, op, type, widened(cx, at.left, type), right, at.loc);
}

Binary plain_operation(Op op, bool checked) {
  switch (op) {
    case Op::Add: return checked ? Binary::AddChecked : Binary::Add;
    case Op::Sub: return checked ? Binary::SubtractChecked : Binary::Subtract;
    case Op::Mul: return checked ? Binary::MultiplyChecked : Binary::Multiply;
    case Op::LShift: return checked ? Binary::ShiftLeftChecked : Binary::ShiftLeft;
    case Op::RShift: return Binary::ShiftRight;
    case Op::And: return Binary::And;
    case Op::Or: return Binary::Or;
    case Op::Xor: return Binary::Xor;
    case Op::Div: return Binary::TrueDivide;
    case Op::FloorDiv: return Binary::FloorDivide;
    case Op::Mod: return Binary::Modulo;
    default: return Binary::Power;
  }
}

Expr* on_objects(Context& cx, const Operation& at, bool in_place) {
  if (at.op == Op::Mod && at.left->kind == ExprKind::Constant && at.left->type == cx.types.str) {
    return primitive(cx, cx.scope->module().is_cython_source ? "str_interpolate" : "str_remainder", {at.left, at.right},
                     at.loc);
  }
  const std::string key = fmt::format("operator {}{}", spelling(at.op), in_place ? "=" : "");
  Expr* result = overloaded(cx, key, {at.left, at.right}, at.loc);
  return result != nullptr ? result : invalid_operands(cx, at);
}

Expr* with_c_version(Context& cx, Expr* value, Expr* c_version) {
  if (is_error(value) || c_version == nullptr || is_error(c_version)) return value;
  Expr* result = copy_of(cx, value);
  result->c_version = c_version;
  return result;
}

Expr* declared_power(Context& cx, const Operation& at, TypeRef type, bool must_be_c) {
  Expr* in_c = compute(cx, at, Binary::Power, type);
  if (cx.directives.on("cpow") || type->is(Kind::Complex)) return in_c;
  if (type->is_integral()) {
    return non_negative(at.right) ? in_c : with_c_version(cx, compute(cx, at, Binary::Power, cx.types.double_), in_c);
  }
  const auto is_literal = [](const Expr* value) { return value->kind == ExprKind::Float; };
  const bool is_real =
      at.right->type->is_integral() || (is_literal(at.right) && std::trunc(at.right->real) == at.right->real) ||
      (at.left->type->is_integral() ? non_negative(at.left) : is_literal(at.left) && at.left->real >= 0);
  // A negative base gives a complex number, unless the result goes straight into a C float.
  return is_real || must_be_c ? in_c : with_c_version(cx, on_objects(cx, at, false), in_c);
}

Expr* declared_arithmetic(Context& cx, const Operation& at, bool must_be_c) {
  TypeRef type = cx.types.promote(arithmetic_type(cx, at.left), arithmetic_type(cx, at.right));
  const bool as_c = cx.directives.on("cdivision");
  if (at.op == Op::MatMul || ((at.is_bitwise() || at.is_shift()) && !at.on_integers()) ||
      (type->is(Kind::Complex) && (at.op == Op::FloorDiv || at.op == Op::Mod))) {
    return invalid_operands(cx, at);
  }
  if (at.is_bitwise() && at.left->type->is(Kind::Bool) && at.right->type->is(Kind::Bool)) {
    // Any value but zero is a true `bint`, and two of them may share no bit.
    const auto truth = [&](Expr* value) {
      return at.op == Op::Or || magnitude_bits(value) == 0 ? value : logical_not(cx, logical_not(cx, value));
    };
    return compute(cx, {at.op, truth(at.left), truth(at.right), at.loc}, plain_operation(at.op, false), cx.types.bint);
  }
  if (at.is_shift()) type = cx.types.promote(at.left->type, cx.types.int_);
  switch (at.op) {
    case Op::Pow: return declared_power(cx, at, cx.types.promote(at.left->type, at.right->type), must_be_c);
    case Op::Div:
      if (as_c) return compute(cx, at, Binary::DivideC, type);
      if (!type->is_integral()) return compute(cx, at, Binary::TrueDivide, type);
      return divides_truly(cx) ? compute(cx, at, Binary::TrueDivide, cx.types.double_)
                               : compute(cx, at, Binary::FloorDivide, type);
    case Op::FloorDiv:
      return compute(cx, at,
                     !as_c                 ? Binary::FloorDivide
                     : type->is_integral() ? Binary::DivideC
                                           : Binary::FloorDivideC,
                     type);
    case Op::Mod: return compute(cx, at, as_c ? Binary::RemainderC : Binary::Modulo, type);
    default:
      return compute(cx, at, plain_operation(at.op, type->is_integral() && cx.directives.on("overflowcheck")), type);
  }
}

Expr* standing_for_python(const Operation& at, Expr* result, int bits = -1, bool is_non_negative = false) {
  result->exactness = at.either(Exactness::Exact) ? Exactness::Exact : Exactness::Weak;
  result->magnitude_bits = bits;
  result->non_negative = is_non_negative;
  return result;
}

// Python's result on integers, computed in C; null unless it provably fits.
Expr* fitting_integers(Context& cx, const Operation& at) {
  const int a = magnitude_bits(at.left);
  const int b = magnitude_bits(at.right);
  const bool left_positive = non_negative(at.left);
  const bool right_positive = non_negative(at.right);
  const bool both_positive = left_positive && right_positive;
  TypeRef type = cx.types.long_;
  const bool is_signed = always_fits(at.left, type) && always_fits(at.right, type);
  if (!is_signed) {
    if (!both_positive && at.op != Op::And) return nullptr;
    type = cx.types.ulong;
  }
  const auto result = [&](int bits, bool positive) {
    return standing_for_python(at, compute(cx, at, plain_operation(at.op, false), type), bits, positive);
  };
  const auto growing = [&](int bits, bool positive) {
    return is_signed && bits <= kFittingBits ? result(bits, positive) : nullptr;
  };
  const std::optional<Wide> count = literal_value(at.right);
  const bool is_valid_count = count && *count >= 0 && *count < 64;
  if (at.is_bitwise() && at.left->type->is(Kind::Bool) && at.right->type->is(Kind::Bool)) type = cx.types.bint;
  switch (at.op) {
    case Op::Add: return growing(std::max(a, b) + 1, both_positive);
    case Op::Sub:
      return both_positive && is_signed ? result(std::max(a, b), false) : growing(std::max(a, b) + 1, false);
    case Op::Mul: return growing(a + b, both_positive);
    case Op::LShift: return is_valid_count ? growing(a + static_cast<int>(*count), left_positive) : nullptr;
    case Op::RShift: return is_valid_count ? result(a, left_positive) : nullptr;
    case Op::FloorDiv: return a <= kFittingBits || right_positive ? result(a, both_positive) : nullptr;
    case Op::Mod: return result(b, right_positive);
    case Op::And:
      if (left_positive || right_positive)
        return result(std::min(left_positive ? a : 64, right_positive ? b : 64), true);
      [[fallthrough]];
    case Op::Or:
    case Op::Xor: return result(std::max(a, b) < kFittingBits ? std::max(a, b) + 1 : -1, both_positive);
    case Op::Div:
      if (a > kMantissaBits || b > kMantissaBits) return nullptr;
      return standing_for_python(at, compute(cx, at, Binary::TrueDivide, cx.types.double_));
    default: return nullptr;
  }
}

// Python's result, computed in C; null where C could differ.
Expr* fitting_arithmetic(Context& cx, const Operation& at) {
  if (at.on_integers()) return fitting_integers(cx, at);
  const TypeRef type = cx.types.promote(at.left->type, at.right->type);
  const bool is_field_operation = at.op == Op::Add || at.op == Op::Sub || at.op == Op::Mul || at.op == Op::Div;
  const bool rounds = at.op == Op::FloorDiv || at.op == Op::Mod;
  if (!type->is(Kind::Float) || !(is_field_operation || rounds)) return nullptr;
  return standing_for_python(at, compute(cx, at, plain_operation(at.op, false), type));
}

// CPython words ZeroDivisionError by operation and by version, so in Python source it is left to raise that itself.
Expr* with_python_zero_division(Context& cx, const Operation& at, Expr* in_c) {
  const bool divides = at.op == Op::Div || at.op == Op::FloorDiv || at.op == Op::Mod;
  const bool is_nonzero =
      at.right->kind == ExprKind::Float ? at.right->real != 0 : literal_value(at.right).value_or(0) != 0;
  if (!divides || is_nonzero || cx.scope->module().annotations_declare_types) return in_c;
  return block(cx, [&] {
    const Operation ready{at.op, once(cx, at.left), once(cx, at.right), at.loc};
    emit_if(cx, logical_not(cx, to_condition(cx, ready.right)), [&] {
      emit_evaluate(cx, on_objects(cx, {at.op, to_object(cx, ready.left), to_object(cx, ready.right), at.loc}, false));
    });
    return fitting_arithmetic(cx, ready);
  });
}

// Whether the result may fit although the C version of an operand overflows.
bool needs_exact_operands(const Operation& at) {
  if (!at.on_integers() || at.op == Op::Div) return overflows_by_literal(at.left) || overflows_by_literal(at.right);
  const bool shrinks = at.op == Op::Mod || at.op == Op::FloorDiv || at.op == Op::RShift || at.op == Op::And;
  return shrinks && (overflows_by_product(at.left) || overflows_by_product(at.right));
}

// The operation for a consumer that wants a C number; null if C has none that would do.
Expr* c_version_of(Context& cx, Operation at) {
  if (!at.left->type->is_numeric() || !at.right->type->is_numeric()) return nullptr;
  if (at.op == Op::And && at.on_integers()) {
    for (const auto& [value, mask] : {std::pair(&at.left, at.right), std::pair(&at.right, at.left)}) {
      if (non_negative(mask) && low_bits_of(cx, mask) == mask) *value = low_bits_of(cx, *value);
    }
  }
  if (cx.has_gil && needs_exact_operands(at)) return nullptr;
  // Literals that did not fold are too large for any C integer.
  const bool is_huge = literal_value(at.left) && literal_value(at.right) >= Wide{0} && at.op != Op::Div &&
                       !at.either(Exactness::Declared);
  if (is_huge && cx.has_gil) return nullptr;
  const Enter quietly(cx);
  ++cx.muted;
  const bool may_wrap = !at.either(Exactness::Exact) && cx.scope->module().is_cython_source;
  if (!at.on_integers() || may_wrap || at.op == Op::Div) {
    if (!at.either(Exactness::Declared)) cx.directives.set("cdivision", "False");
    Expr* result = declared_arithmetic(cx, at, true);
    return is_error(result) || at.either(Exactness::Declared) ? result : standing_for_python(at, copy_of(cx, result));
  }
  if (Expr* fitting = fitting_integers(cx, at)) return fitting;
  const bool is_signed = always_fits(at.left, cx.types.long_) && always_fits(at.right, cx.types.long_);
  const bool is_unsigned = non_negative(at.left) && non_negative(at.right) && at.op != Op::Sub;
  const bool can_check = at.op == Op::Add || at.op == Op::Sub || at.op == Op::Mul || at.op == Op::FloorDiv;
  if (!can_check || !(is_signed || is_unsigned)) return cx.has_gil ? nullptr : declared_arithmetic(cx, at, true);
  Expr* result = compute(cx, at, plain_operation(at.op, true), is_signed ? cx.types.long_ : cx.types.ulong);
  result->exactness = Exactness::Exact;
  return result;
}

Expr* pointer_arithmetic(Context& cx, const Operation& at) {
  Expr* left = decay(cx, at.left);
  Expr* right = decay(cx, at.right);
  if (left->type->is(Kind::Pointer) && right->type->is(Kind::Pointer)) {
    if (at.op != Op::Sub) return invalid_operands(cx, at);
    return binary(cx, Binary::PointerDifference, cx.types.scalar("ptrdiff_t"), left, cast(cx, right, left->type),
                  at.loc);
  }
  if (left->type->is(Kind::Pointer) && (at.op == Op::Add || at.op == Op::Sub)) {
    Expr* offset = to_index(cx, right);
    if (is_error(offset)) return offset;
    return binary(cx, at.op == Op::Add ? Binary::PointerAdd : Binary::PointerSubtract, left->type->unqualified, left,
                  offset, at.loc);
  }
  if (at.op != Op::Add || !right->type->is(Kind::Pointer)) return invalid_operands(cx, at);
  return block(cx, [&] { return pointer_arithmetic(cx, {Op::Add, right, once(cx, to_index(cx, left)), at.loc}); });
}

bool is_pointer_operation(const Operation& at) {
  const auto offsets = [](const Expr* pointer, Expr* other) {
    // A C string beside a Python object is bytes.
    return pointer->type->is_pointer_like() && !(pointer->type->is_c_string() && prefer_c(other)->type->is_object());
  };
  return offsets(at.left, at.right) || offsets(at.right, at.left);
}

// `text[i] + text[j]` and `text[i] * 3` are operations on str; Cython code also uses `text[i] - 48` as a number.
bool is_text_operation(Context& cx, const Operation& at) {
  const bool left = stands_for_character(at.left);
  const bool right = stands_for_character(at.right);
  const auto is_unicode = [](const Expr* value) { return value->type->character == types::Character::Unicode; };
  if (cx.has_gil && (at.op == Op::Add ? is_unicode(at.left) && is_unicode(at.right)
                                      : at.op == Op::Mul && is_unicode(at.left) != is_unicode(at.right)))
    return true;
  if (!left && !right) return false;
  return !cx.scope->module().is_cython_source || at.op == Op::Mul || at.op == Op::Mod ||
         (left && right && at.op == Op::Add);
}

// A constant string can become a `char*`, which a computed one cannot.
Expr* fold_strings(Context& cx, const Operation& at) {
  constexpr int64_t kLongestFolded = 4096;
  const TypeRef type = at.left->type;
  if (at.left->kind != ExprKind::Constant || (type != cx.types.str && type != cx.types.bytes) || is_none(at.left))
    return nullptr;
  checked::Constant folded = *at.left->constant;
  if (at.op == Op::Add && at.right->kind == ExprKind::Constant && at.right->constant->kind == folded.kind) {
    folded.text += at.right->constant->text;
    return constant(cx, folded, at.loc);
  }
  const std::optional<Wide> count = literal_value(at.right);
  if (at.op != Op::Mul || !count || *count < 0 || *count * static_cast<Wide>(folded.text.size() + 1) > kLongestFolded)
    return nullptr;
  folded.text.clear();
  for (int copy = 0; copy < *count; ++copy) folded.text += at.left->constant->text;
  return constant(cx, folded, at.loc);
}

// `1 + 2j` is a constant, and `x + 2j` is C arithmetic if x is declared.
Expr* beside_declared(Expr* value, const Expr* other) {
  const bool is_complex_literal = value->c_version != nullptr && value->c_version->type->is(Kind::Complex);
  return is_complex_literal && other->type->is_numeric() && other->exactness == Exactness::Declared ? prefer_c(value)
                                                                                                    : value;
}

}  // namespace

Expr* apply_binary(Context& cx, Op op, Expr* left, Expr* right, Loc loc, bool in_place) {
  if (any_error({left, right})) return cx.failed(loc);
  if (Expr* result = cpp_operator(cx, spelling(op), {left, right}, loc)) return result;
  Operation at{op, beside_declared(left, right), beside_declared(right, left), loc};
  if (op == Op::Mod && left->type->is_c_string()) return on_objects(cx, at, in_place);
  if (Expr* folded = fold_strings(cx, at)) return folded;
  if (is_pointer_operation(at) || (in_place && left->type->is(Kind::Pointer))) return pointer_arithmetic(cx, at);
  if (is_text_operation(cx, at)) return on_objects(cx, {op, to_object(cx, left), to_object(cx, right), loc}, in_place);
  if (at.left->type->is_numeric() && at.right->type->is_numeric()) {
    if (at.either(Exactness::Declared) && !(at.on_integers() && at.either(Exactness::Exact))) {
      return declared_arithmetic(cx, at, !cx.has_gil);
    }
    if (op == Op::Div && at.on_integers() && !divides_truly(cx) && cx.scope->module().is_cython_source)
      at.op = Op::FloorDiv;
    const auto a = literal_value(left);
    const auto b = literal_value(right);
    if (const auto folded = a && b && !at.either(Exactness::Declared) ? fold_integers(at.op, *a, *b) : std::nullopt) {
      const bool stays_bool = at.is_bitwise() && left->type->is(Kind::Bool) && right->type->is(Kind::Bool);
      return stays_bool ? boolean(cx, *folded != 0, loc) : wide_literal(cx, *folded, loc);
    }
    if (Expr* fitting = fitting_arithmetic(cx, at)) return with_python_zero_division(cx, at, fitting);
  }
  Expr* in_c = c_version_of(cx, {at.op, prefer_c(left), prefer_c(right), loc});
  if (!cx.has_gil && in_c != nullptr && !is_error(in_c)) return in_c;
  return with_c_version(cx, on_objects(cx, at, in_place), in_c);
}

Expr* apply_unary(Context& cx, syntax::UnaryOperator op, Expr* operand, Loc loc) {
  using Unary = syntax::UnaryOperator;
  if (is_error(operand)) return operand;
  if (op == Unary::Not) return logical_not(cx, to_condition(cx, operand));
  if (Expr* result = cpp_operator(cx, spelling(op), {operand}, loc)) return result;
  const bool is_declared = operand->exactness == Exactness::Declared;
  if (const auto value = literal_value(operand); value && !is_declared) {
    return wide_literal(cx, op == Unary::Minus ? -*value : op == Unary::Invert ? ~*value : *value, loc);
  }
  if (operand->kind == ExprKind::Float && op != Unary::Invert) {
    Expr* result = copy_of(cx, operand);
    if (op == Unary::Minus) result->real = -result->real;
    return result;
  }
  const auto in_c = [&](Expr* value, TypeRef type, bool checked) {
    if (op == Unary::Plus) return copy_of(cx, cast(cx, value, type));
    const auto negation = checked && type->is_integral() ? types::Unary::NegateChecked : types::Unary::Negate;
    return unary(cx, op == Unary::Invert ? types::Unary::Invert : negation, type, cast(cx, value, type), loc);
  };
  const TypeRef type = operand->type;
  const bool is_number =
      type->is_numeric() && !stands_for_character(operand) && (type->is_integral() || op != Unary::Invert);

  if (is_number && is_declared) return in_c(operand, cx.types.promote(type, type), cx.directives.on("overflowcheck"));
  if (is_number && (!type->is_integral() || magnitude_bits(operand) < kFittingBits || !cx.has_gil)) {
    Expr* result = in_c(operand, type->is_integral() ? cx.types.long_ : type->unqualified, false);
    result->exactness = operand->exactness;
    if (type->is_integral()) result->magnitude_bits = magnitude_bits(operand) + 1;
    return result;
  }
  if (type->is_pointer_like() || (is_declared && type->is_numeric())) {
    return cx.fail(Diag::Operand, loc, "'{}' cannot take '{}'", spelling(op), type->name);
  }
  const char* key = op == Unary::Minus ? "operator neg" : op == Unary::Plus ? "operator pos" : "operator invert";
  Expr* result = overloaded(cx, key, {to_object(cx, operand)}, loc);
  Expr* number = prefer_c(operand);
  const bool has_c_version =
      number->type->is_integral() ? number->type->is_signed : number->type->is_numeric() && op != Unary::Invert;
  if (!has_c_version) return result;
  Expr* c_version = in_c(number, cx.types.promote(number->type, number->type), number->exactness == Exactness::Exact);
  c_version->exactness = number->exactness;
  return with_c_version(cx, result, c_version);
}

}  // namespace pyxc::sema
