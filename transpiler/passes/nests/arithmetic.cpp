// Each operation gives the bits that its macro in pyxc/arithmetic.h does.
#include "passes/nests/arithmetic.h"

#include "ir/arrays.h"
#include "passes/nests/nest.h"

namespace pyxc::passes::nests {
namespace {

constexpr int64_t kLargestSpelledPower = 8;

bool is_float(const ir::Operand& operand) { return operand.type->is(types::Kind::Float); }
bool is_literal(const ir::Operand& operand) { return operand.kind == ir::Operand::Kind::Integer; }

}  // namespace

using ir::Operand;
using ir::TypeRef;
using types::Binary;

Operand Arithmetic::number(TypeRef type, int64_t value) const {
  if (type->is(types::Kind::Float)) return ir::real(type, static_cast<double>(value));
  const auto spare = static_cast<unsigned>(64 - type->bits);
  const uint64_t raised = static_cast<uint64_t>(value) << spare;
  return ir::integer(type,
                     type->is_signed ? static_cast<int64_t>(raised) >> spare : static_cast<int64_t>(raised >> spare));
}

Operand Arithmetic::convert(TypeRef type, const Operand& operand) {
  if (operand.type == type) return operand;
  const bool to_float = type->is(types::Kind::Float);
  if (is_literal(operand) && (!to_float || static_cast<uint64_t>(operand.integer) <= INT16_MAX))
    return number(type, operand.integer);
  if (operand.kind == Operand::Kind::Float && to_float) return ir::real(type, static_cast<float>(operand.real));
  if (const auto wide = wide_counters_.find(operand.value);
      wide != wide_counters_.end() && !to_float && type->bits == 64)
    return convert(type, wide->second);
  if (!is_float(operand) || to_float || (type->is_signed && type->bits >= 32)) return builder_.cast(type, operand);
  // As scalar code does, which decides what a float out of range gives.
  const Operand whole = builder_.cast(type->bits < 32 ? types_.int_ : types_.long_, operand);
  if (type->bits == 64) give_up_if(is_negative(whole));
  return builder_.cast(type, whole);
}

Operand Arithmetic::narrow_counter(TypeRef type, const Operand& wide) {
  Operand narrow = convert(type, wide);
  if (type->bits < 64 && narrow.kind == Operand::Kind::Value) wide_counters_[narrow.value] = wide;
  return narrow;
}

void Arithmetic::give_up_if(const Operand& condition) {
  if (!ir::is_integer(condition, 0)) builder_.if_(condition, [&] { builder_.fail(); });
}

Operand Arithmetic::call(const std::string& name, TypeRef result, std::vector<Operand> arguments,
                         const std::string& vector_form) {
  types::Signature signature{.result = result, .nogil = true, .pure = true, .vector_form = vector_form};
  for (const Operand& each : arguments) signature.parameters.push_back({{}, each.type});
  return builder_.call(ir::symbol(types_.function(std::move(signature)), name), std::move(arguments));
}

Operand Arithmetic::plain(Binary op, const Operand& left, const Operand& right) {
  if (op <= Binary::Multiply && !is_float(left)) {
    const std::optional<Operand> folded = ir::fold_sizes(op, left, right);
    if (folded) return is_literal(*folded) ? number(left.type, folded->integer) : *folded;
  }
  if ((op == Binary::Equal || op == Binary::NotEqual) && is_literal(left) && is_literal(right))
    return number(types_.int_, (left.integer == right.integer) == (op == Binary::Equal) ? 1 : 0);
  return builder_.binary(op, left, right, types::is_comparison(op) ? types_.int_ : left.type);
}

Operand Arithmetic::is_negative(const Operand& operand) {
  return plain(Binary::Less, operand, number(operand.type, 0));
}

Operand Arithmetic::unary(types::Unary op, const Operand& operand) {
  const Operand zero = number(operand.type, 0);
  if (op == types::Unary::Not) return plain(Binary::Equal, operand, zero);
  if (op == types::Unary::Conjugate) return operand;
  if (op == types::Unary::Invert) return plain(Binary::Xor, operand, number(operand.type, -1));
  if (is_float(operand)) return builder_.unary(types::Unary::Negate, operand);
  return op == types::Unary::Negate ? plain(Binary::Subtract, zero, operand) : checked(Binary::Subtract, zero, operand);
}

Operand Arithmetic::checked(Binary op, const Operand& left, const Operand& right) {
  const TypeRef type = left.type;
  Operand result = plain(op, left, right);
  if (type->bits < 64) {
    const Operand exact = plain(op, convert(types_.long_, left), convert(types_.long_, right));
    give_up_if(plain(Binary::NotEqual, exact, convert(types_.long_, result)));
  } else if (op == Binary::Multiply) {
    // This also gives up on some products that fit, which are rare.
    const Operand rough = plain(op, convert(types_.double_, left), convert(types_.double_, right));
    give_up_if(
        plain(Binary::Greater, call("__builtin_fabs", types_.double_, {rough}, {}), ir::real(types_.double_, 9e18)));
  } else if (!type->is_signed) {
    give_up_if(op == Binary::Add ? plain(Binary::Less, result, left) : plain(Binary::Less, left, right));
  } else {
    const Operand other = plain(Binary::Xor, right, op == Binary::Add ? result : left);
    give_up_if(is_negative(plain(Binary::And, plain(Binary::Xor, left, result), other)));
  }
  return result;
}

// Even C's division is tested, since it would trap in a turn that the source never reaches.
Operand Arithmetic::divide_integers(Binary op, const Operand& left, const Operand& right) {
  const TypeRef type = left.type;
  const Operand zero = number(type, 0);
  give_up_if(plain(Binary::Equal, right, zero));
  if (type->is_signed) give_up_if(plain(Binary::Equal, right, number(type, -1)));
  if (ir::is_integer(right, 0)) return zero;
  const bool is_quotient = op == Binary::DivideC || op == Binary::FloorDivide;
  const bool truncates = op == Binary::DivideC || op == Binary::RemainderC || !type->is_signed;
  if ((!truncates || !type->is_signed) && is_literal(right) && right.integer > 0 &&
      (right.integer & (right.integer - 1)) == 0) {
    return is_quotient ? plain(Binary::ShiftRight, left, number(type, __builtin_ctzll(right.integer)))
                       : plain(Binary::And, left, number(type, right.integer - 1));
  }
  // Vectors cannot divide integers, but a `double` has room enough for the quotient of small ones to be exact.
  const Operand quotient =
      is_literal(right) || type->bits > 32
          ? plain(Binary::DivideC, left, right)
          : convert(type, plain(Binary::DivideC, convert(types_.double_, left), convert(types_.double_, right)));
  const Operand remainder = plain(Binary::Subtract, left, plain(Binary::Multiply, quotient, right));
  if (truncates) return is_quotient ? quotient : remainder;
  const Operand is_rounded_up =
      plain(Binary::And, plain(Binary::NotEqual, remainder, zero), is_negative(plain(Binary::Xor, remainder, right)));
  return is_quotient ? plain(Binary::Subtract, quotient, convert(type, is_rounded_up))
                     : plain(Binary::Add, remainder, builder_.select(is_rounded_up, right, zero));
}

Operand Arithmetic::divide_floats(Binary op, const Operand& left, const Operand& right) {
  const TypeRef type = left.type;
  const std::string suffix = type->bits == 32 ? "f" : "";
  const bool is_checked = op == Binary::TrueDivide || op == Binary::FloorDivide || op == Binary::Modulo;
  if (is_checked && (right.kind != Operand::Kind::Float || static_cast<float>(right.real) == 0))
    give_up_if(plain(Binary::Equal, right, number(type, 0)));
  if (op == Binary::DivideC || op == Binary::TrueDivide) return plain(Binary::DivideC, left, right);
  if (op == Binary::FloorDivideC)
    return call("__builtin_floor" + suffix, type, {plain(Binary::DivideC, left, right)}, {});
  if (op == Binary::RemainderC) return call("__builtin_fmod" + suffix, type, {left, right}, "__builtin_fmod" + suffix);
  const std::string name = op == Binary::Modulo ? "pyxc_double_modulo" : "pyxc_double_floor_divide";
  return convert(type,
                 call(name, types_.double_, {convert(types_.double_, left), convert(types_.double_, right)}, name));
}

Operand Arithmetic::power(const Operand& base, const Operand& exponent) {
  if (is_float(base)) {
    if (exponent.kind == Operand::Kind::Float && exponent.real == 2) return plain(Binary::Multiply, base, base);
    const std::string name = base.type->bits == 32 ? "__builtin_powf" : "__builtin_pow";
    return call(name, base.type, {base, exponent}, name);
  }
  if (!is_literal(exponent) || exponent.integer < 0 || exponent.integer > kLargestSpelledPower)
    throw Declined{"it raises an integer to a power"};
  Operand product = number(base.type, 1);
  for (int64_t factor = 0; factor < exponent.integer; ++factor) product = plain(Binary::Multiply, product, base);
  return product;
}

Operand Arithmetic::binary(Binary op, TypeRef type, const Operand& left, const Operand& right) {
  const Operand a = convert(type, left);
  const Operand b = convert(type, right);
  switch (op) {
    case Binary::AddChecked: return checked(Binary::Add, a, b);
    case Binary::SubtractChecked: return checked(Binary::Subtract, a, b);
    case Binary::MultiplyChecked: return checked(Binary::Multiply, a, b);
    case Binary::DivideC:
    case Binary::RemainderC:
    case Binary::TrueDivide:
    case Binary::FloorDivide:
    case Binary::Modulo:
    case Binary::FloorDivideC: return is_float(a) ? divide_floats(op, a, b) : divide_integers(op, a, b);
    case Binary::Power: return power(a, b);
    case Binary::ShiftLeft:
    case Binary::ShiftRight: {
      // Scalar shifts ignore the high bits of their count, and those of vectors do not.
      const int64_t most = std::max(type->bits, 32) - 1;
      return plain(op, a, is_literal(b) ? number(type, b.integer & most) : plain(Binary::And, b, number(type, most)));
    }
    case Binary::ShiftLeftChecked: {
      give_up_if(plain(Binary::GreaterEqual, convert(types_.ulong, right), number(types_.ulong, type->bits)));
      Operand shifted = binary(Binary::ShiftLeft, type, a, b);
      give_up_if(plain(Binary::NotEqual, binary(Binary::ShiftRight, type, shifted, b), a));
      return shifted;
    }
    case Binary::Minimum: return builder_.select(plain(Binary::Less, b, a), b, a);
    case Binary::Maximum: return builder_.select(plain(Binary::Greater, b, a), b, a);
    default: return plain(op, a, b);
  }
}

std::vector<Operand> Arithmetic::complex(Binary op, const std::vector<Operand>& left,
                                         const std::vector<Operand>& right) {
  if (op == Binary::Add || op == Binary::Subtract) return {plain(op, left[0], right[0]), plain(op, left[1], right[1])};
  if (op == Binary::Equal || op == Binary::NotEqual) {
    const Operand real = plain(op, left[0], right[0]);
    return {plain(op == Binary::Equal ? Binary::And : Binary::Or, real, plain(op, left[1], right[1]))};
  }
  if (op != Binary::Multiply) throw Declined{"it divides complex numbers, or takes a power of one"};
  std::vector<Operand> products;
  for (const Operand& first : left) {
    for (const Operand& second : right) products.push_back(plain(op, first, second));
  }
  const Operand real = plain(Binary::Subtract, products[0], products[3]);
  // C then makes a second try, for infinities.
  give_up_if(plain(Binary::NotEqual, real, real));
  return {real, plain(Binary::Add, products[1], products[2])};
}

}  // namespace pyxc::passes::nests
