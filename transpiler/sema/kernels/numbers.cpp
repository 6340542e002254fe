// Operations on numbers of one type, with NumPy's results: none of them raises.
#include <cmath>

#include "sema/kernels/frames.h"
#include "sema/numbers.h"

namespace pyxc::sema::kernels {
namespace {

using types::Binary;

std::optional<Binary> operation_named(std::string_view name) {
  static const std::map<std::string_view, Binary> kOperations = {{"add", Binary::Add},
                                                                 {"sub", Binary::Subtract},
                                                                 {"mul", Binary::Multiply},
                                                                 {"truediv", Binary::TrueDivide},
                                                                 {"floordiv", Binary::FloorDivide},
                                                                 {"mod", Binary::Modulo},
                                                                 {"pow", Binary::Power},
                                                                 {"lshift", Binary::ShiftLeft},
                                                                 {"rshift", Binary::ShiftRight},
                                                                 {"and_", Binary::And},
                                                                 {"or_", Binary::Or},
                                                                 {"xor", Binary::Xor},
                                                                 {"and", Binary::And},
                                                                 {"or", Binary::Or},
                                                                 {"min", Binary::Minimum},
                                                                 {"max", Binary::Maximum},
                                                                 {"eq", Binary::Equal},
                                                                 {"ne", Binary::NotEqual},
                                                                 {"lt", Binary::Less},
                                                                 {"le", Binary::LessEqual},
                                                                 {"gt", Binary::Greater},
                                                                 {"ge", Binary::GreaterEqual},
                                                                 {"complex", Binary::MakeComplex},
                                                                 {"cdiv", Binary::DivideC},
                                                                 {"cmod", Binary::RemainderC}};
  const auto found = kOperations.find(name);
  return found == kOperations.end() ? std::nullopt : std::optional(found->second);
}

template <typename Number>
bool compared(Binary op, Number a, Number b) {
  switch (op) {
    case Binary::Equal: return a == b;
    case Binary::NotEqual: return a != b;
    case Binary::Less: return a < b;
    case Binary::LessEqual: return a <= b;
    case Binary::Greater: return a > b;
    default: return a >= b;
  }
}

std::optional<uint64_t> folded_integers(Binary op, Wide a, Wide b, int bits) {
  const auto left = static_cast<uint64_t>(a);
  const auto right = static_cast<uint64_t>(b);
  const Wide remainder = b == 0 ? 0 : a % b;
  const bool rounds_up = remainder != 0 && (remainder < 0) != (b < 0);
  switch (op) {
    case Binary::Add: return left + right;
    case Binary::Subtract: return left - right;
    case Binary::Multiply: return left * right;
    case Binary::FloorDivide: return b == 0 ? 0 : static_cast<uint64_t>(a / b - (rounds_up ? 1 : 0));
    case Binary::Modulo: return static_cast<uint64_t>(rounds_up ? remainder + b : remainder);
    case Binary::ShiftLeft: return right >= static_cast<uint64_t>(bits) ? 0 : left << right;
    case Binary::ShiftRight: return static_cast<uint64_t>(a >> std::min<uint64_t>(right, bits));
    case Binary::And: return left & right;
    case Binary::Or: return left | right;
    case Binary::Xor: return left ^ right;
    case Binary::Minimum: return b < a ? right : left;
    case Binary::Maximum: return b > a ? right : left;
    default: return std::nullopt;
  }
}

// Each is rounded once more for a float32, which gives the same result.
std::optional<double> folded_floats(Binary op, double a, double b) {
  switch (op) {
    case Binary::Add: return a + b;
    case Binary::Subtract: return a - b;
    case Binary::Multiply: return a * b;
    case Binary::TrueDivide: return b == 0 ? std::nullopt : std::optional(a / b);
    default: return std::nullopt;
  }
}

class NumberBuilder {
 public:
  NumberBuilder(Context& cx, TypeRef type, Loc loc) : cx_(cx), type_(type), loc_(loc) {}

  Expr* apply(Binary op, Expr* a, Expr* b) const {
    if (Expr* constant = folded(op, a, b)) return constant;
    if (op == Binary::MakeComplex) return binary(cx_, op, cx_.types.complex_of(type_), a, b, loc_);
    if (type_->is(Kind::Complex)) return of_complex(op, a, b);
    if (types::is_comparison(op)) return binary(cx_, op, cx_.types.bool8, a, b, loc_);
    if (type_->is(Kind::Bool)) return of_bools(op, a, b);
    return type_->is(Kind::Float) ? of_floats(op, a, b) : of_integers(op, a, b);
  }

  Expr* apply(std::string_view name, Expr* a) const {
    const bool is_complex = type_->is(Kind::Complex);
    if (name == "pos" || (!is_complex && (name == "real" || name == "conjugate"))) return a;
    if (name == "real") return make(cx_, ExprKind::Real, type_->element, loc_, {a});
    if (name == "imag") return is_complex ? make(cx_, ExprKind::Imaginary, type_->element, loc_, {a}) : number(0);
    if (name == "conjugate") return unary(cx_, types::Unary::Conjugate, type_, a, loc_);
    if (name == "invert" && type_->is_integral()) {
      if (type_->is(Kind::Bool)) return apply(Binary::Equal, a, number(0));
      return a->kind == ExprKind::Integer ? number(~a->integer) : unary(cx_, types::Unary::Invert, type_, a, loc_);
    }
    if (name != "neg" || type_->is(Kind::Bool)) return nullptr;
    if (a->kind == ExprKind::Integer) return apply(Binary::Subtract, number(0), a);
    return a->kind == ExprKind::Float ? real(cx_, type_, -a->real, loc_)
                                      : unary(cx_, types::Unary::Negate, type_, a, loc_);
  }

 private:
  Expr* number(int64_t value) const { return convert(cx_, int_value(cx_, value, loc_), type_); }
  Expr* plain(Binary op, Expr* a, Expr* b) const { return binary(cx_, op, type_, a, b, loc_); }
  Expr* either(Expr* test, Expr* a, Expr* b) const { return conditional(cx_, test, a, b, loc_); }
  Expr* both(Binary op, Expr* a, Expr* b) const { return NumberBuilder(cx_, cx_.types.bool8, loc_).apply(op, a, b); }

  Expr* folded(Binary op, const Expr* a, const Expr* b) const {
    if (a->kind == ExprKind::Float && b->kind == ExprKind::Float) {
      if (types::is_comparison(op)) return bool_value(cx_, compared(op, a->real, b->real), loc_);
      const std::optional<double> value = folded_floats(op, a->real, b->real);
      if (!value || !std::isfinite(type_->bits == 32 ? static_cast<float>(*value) : *value)) return nullptr;
      return convert(cx_, real(cx_, cx_.types.double_, *value, loc_), type_);
    }
    if (a->kind != ExprKind::Integer || b->kind != ExprKind::Integer) return nullptr;
    const Wide left = *literal_value(a);
    const Wide right = *literal_value(b);
    if (types::is_comparison(op)) return bool_value(cx_, compared(op, left, right), loc_);
    const std::optional<uint64_t> value = folded_integers(op, left, right, type_->bits);
    return value ? number(static_cast<int64_t>(*value)) : nullptr;
  }

  Expr* of_bools(Binary op, Expr* a, Expr* b) const {
    if (op == Binary::Add || op == Binary::Maximum) op = Binary::Or;
    if (op == Binary::Multiply || op == Binary::Minimum) op = Binary::And;
    return op == Binary::And || op == Binary::Or || op == Binary::Xor ? plain(op, a, b) : nullptr;
  }

  Expr* of_floats(Binary op, Expr* a, Expr* b) const {
    if (op >= Binary::ShiftLeft && op <= Binary::Xor) return nullptr;
    if (op == Binary::TrueDivide) return plain(Binary::DivideC, a, b);
    if (op == Binary::Power && b->kind == ExprKind::Float && b->real == 2) return plain(Binary::Multiply, a, a);
    if (op != Binary::FloorDivide && op != Binary::Modulo) return plain(op, a, b);
    load_library(cx_);
    const char* name = op == Binary::Modulo ? "kernel_float_modulo" : "kernel_float_floor_divide";
    Expr* result = cast(cx_, primitive(cx_, name, {a, b}, loc_), type_);
    return op == Binary::Modulo ? result
                                : either(apply(Binary::Equal, b, number(0)), plain(Binary::DivideC, a, b), result);
  }

  Expr* of_integers(Binary op, Expr* a, Expr* b) const {
    const auto is = [](const Expr* value, int64_t constant) {
      return value->kind == ExprKind::Integer && value->integer == constant;
    };
    if (((op == Binary::Add || op == Binary::Subtract) && is(b, 0)) || (op == Binary::Multiply && is(b, 1))) return a;
    if ((op == Binary::Add && is(a, 0)) || (op == Binary::Multiply && is(a, 1))) return b;
    if (op == Binary::TrueDivide) return nullptr;
    if (op == Binary::ShiftLeft || op == Binary::ShiftRight) return shifted(op, a, b);
    const bool is_safe = b->kind == ExprKind::Integer && b->integer != 0 && b->integer != -1;
    return (op == Binary::FloorDivide || op == Binary::Modulo) && !is_safe ? divided(op, a, b) : plain(op, a, b);
  }

  // A count past the width, or below zero, shifts every bit out.
  Expr* shifted(Binary op, Expr* a, Expr* b) const {
    const TypeRef count = integer_type(cx_, type_->bits, false);
    Expr* fits = NumberBuilder(cx_, count, loc_)
                     .apply(Binary::Less, convert(cx_, b, count), integer(cx_, count, type_->bits, loc_));
    const bool keeps_sign = op == Binary::ShiftRight && type_->is_signed;
    return either(fits, plain(op, a, b), keeps_sign ? plain(op, a, number(type_->bits - 1)) : number(0));
  }

  // A divisor of zero gives 0, and the lowest value over -1 wraps.
  Expr* divided(Binary op, Expr* a, Expr* b) const {
    Expr* is_zero = apply(Binary::Equal, b, number(0));
    if (!type_->is_signed)
      return either(is_zero, number(0), plain(op == Binary::Modulo ? Binary::RemainderC : Binary::DivideC, a, b));
    Expr* floored = block(cx_, [&] {
      Expr* remainder = once(cx_, plain(Binary::RemainderC, a, b));
      Expr* rounds_up = both(Binary::And, apply(Binary::NotEqual, remainder, number(0)),
                             apply(Binary::Less, plain(Binary::Xor, remainder, b), number(0)));
      if (op == Binary::Modulo) return plain(Binary::Add, remainder, either(rounds_up, b, number(0)));
      return plain(Binary::Subtract, plain(Binary::DivideC, a, b), cast(cx_, rounds_up, type_));
    });
    Expr* is_special = both(Binary::Or, is_zero, apply(Binary::Equal, b, number(-1)));
    return either(is_special, op == Binary::Modulo ? number(0) : plain(Binary::Multiply, a, b), floored);
  }

  Expr* of_complex(Binary op, Expr* a, Expr* b) const {
    if (op == Binary::Equal || op == Binary::NotEqual) return binary(cx_, op, cx_.types.bool8, a, b, loc_);
    if (op == Binary::Add || op == Binary::Subtract || op == Binary::Power) return plain(op, a, b);
    if (op == Binary::TrueDivide) return plain(Binary::DivideC, a, b);
    const NumberBuilder part(cx_, type_->element, loc_);
    Expr* const parts[] = {apply("real", a), apply("imag", a), apply("real", b), apply("imag", b)};
    const auto of = [&](Binary each, int left, int right) { return part.apply(each, parts[left], parts[right]); };
    // C's own product calls a function to look for infinities, which Python and NumPy do not.
    if (op == Binary::Multiply) {
      return part.apply(Binary::MakeComplex, part.apply(Binary::Subtract, of(op, 0, 2), of(op, 1, 3)),
                        part.apply(Binary::Add, of(op, 0, 3), of(op, 1, 2)));
    }
    return types::is_comparison(op) ? either(of(Binary::Equal, 0, 2), of(op, 1, 3), of(op, 0, 2)) : nullptr;
  }

  Context& cx_;
  TypeRef type_;
  Loc loc_;
};

}  // namespace

Expr* number_operation(Context& cx, std::string_view name, const Exprs& operands, Loc loc) {
  Exprs values;
  for (Expr* each : operands) values.push_back(stable(cx, each));
  const std::vector<TypeRef> types = types_of(values);
  const std::optional<Binary> op = operation_named(name);
  Expr* result = nullptr;
  if (!types.empty() && types[0]->is_numeric() && types.back() == types[0]) {
    const NumberBuilder builder(cx, types[0], loc);
    if (types.size() == 1) result = builder.apply(name, values[0]);
    if (types.size() == 2 && op) result = builder.apply(*op, values[0], values[1]);
  }
  if (result == nullptr)
    reject(loc, fmt::format("there is no operation '{}' on ({})", name, describe_types(cx, types)));
  return result;
}

}  // namespace pyxc::sema::kernels
