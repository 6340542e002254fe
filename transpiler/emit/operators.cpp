#include "emit/operators.h"

#include <fmt/core.h>

#include <bit>
#include <optional>

#include "base/diagnostics.h"

namespace pyxc::emit {
namespace {

using types::Binary;
using types::Kind;

const char* infix_spelling(Binary op) {
  switch (op) {
    case Binary::Add:
    case Binary::PointerAdd: return "+";
    case Binary::Subtract:
    case Binary::PointerSubtract:
    case Binary::PointerDifference: return "-";
    case Binary::Multiply: return "*";
    case Binary::DivideC:
    case Binary::TrueDivide: return "/";
    case Binary::RemainderC: return "%";
    case Binary::ShiftRight: return ">>";
    case Binary::And: return "&";
    case Binary::Or: return "|";
    case Binary::Xor: return "^";
    case Binary::Equal: return "==";
    case Binary::NotEqual: return "!=";
    case Binary::Less: return "<";
    case Binary::LessEqual: return "<=";
    case Binary::Greater: return ">";
    case Binary::GreaterEqual: return ">=";
    default: throw InternalError("an operator has no C spelling for its type");
  }
}

// C computes in `int` what is narrower.
bool is_widened_by_c(types::TypeRef type) { return type->is(Kind::Enum) || (type->is_integral() && type->bits < 32); }

Code in_type(types::TypeRef type, const Code& code) {
  return is_widened_by_c(type) ? cast_code(type_name(type), code) : code;
}

bool must_wrap(const ir::Instruction& instruction, types::TypeRef type) {
  const bool wraps_in_c = !type->is_signed && !type->is_approximate && !is_widened_by_c(type);
  return type->is_integral() && !wraps_in_c && (instruction.flags & ir::kNoOverflow) == 0;
}

// The macro, taking the type and both operands, that stands for an operator which C lacks; null if it has it.
const char* macro_for(const ir::Instruction& instruction, types::TypeRef type) {
  const bool is_integer = type->is_integral();
  const bool wraps = must_wrap(instruction, type);
  switch (instruction.binary) {
    case Binary::Add: return wraps ? "PYXC_ADD" : nullptr;
    case Binary::Subtract: return wraps ? "PYXC_SUBTRACT" : nullptr;
    case Binary::Multiply: return wraps ? "PYXC_MULTIPLY" : nullptr;
    case Binary::ShiftLeft: return "PYXC_SHIFT_LEFT";
    case Binary::RemainderC: return is_integer ? nullptr : "PYXC_FLOAT_REMAINDER";
    case Binary::FloorDivide: return is_integer ? "PYXC_FLOOR_DIVIDE" : "PYXC_FLOAT_FLOOR_DIVIDE";
    case Binary::Modulo: return is_integer ? "PYXC_MODULO" : "PYXC_FLOAT_MODULO";
    case Binary::FloorDivideC: return "PYXC_FLOAT_FLOOR_OF_QUOTIENT";
    case Binary::Power:
      if (type->is(Kind::Complex)) return "PYXC_COMPLEX_POWER";
      return is_integer ? "PYXC_POWER" : "PYXC_FLOAT_POWER";
    case Binary::Minimum: return "PYXC_MINIMUM";
    case Binary::Maximum: return "PYXC_MAXIMUM";
    case Binary::MakeComplex: return "PYXC_COMPLEX";
    default: return nullptr;
  }
}

const char* checked_macro_for(Binary op, types::TypeRef type) {
  const bool is_integer = type->is_integral();
  switch (op) {
    case Binary::AddChecked: return "PYXC_ADD_FAILS";
    case Binary::SubtractChecked: return "PYXC_SUBTRACT_FAILS";
    case Binary::MultiplyChecked: return "PYXC_MULTIPLY_FAILS";
    case Binary::ShiftLeftChecked: return "PYXC_SHIFT_LEFT_FAILS";
    case Binary::TrueDivide: return "PYXC_TRUE_DIVIDE_FAILS";
    case Binary::FloorDivide: return is_integer ? "PYXC_FLOOR_DIVIDE_FAILS" : "PYXC_FLOAT_FLOOR_DIVIDE_FAILS";
    case Binary::Modulo: return is_integer ? "PYXC_MODULO_FAILS" : "PYXC_FLOAT_MODULO_FAILS";
    default: throw InternalError("an operator that cannot fail has an error edge");
  }
}

// `//` and `%` by a power of two are a shift and a mask, from which the C compiler also learns the result's range.
std::optional<Code> by_power_of_two(const ir::Instruction& instruction, types::TypeRef type, const Code& left) {
  const bool divides = instruction.binary == Binary::FloorDivide;
  const ir::Operand& right = instruction.operands[1];
  if ((!divides && instruction.binary != Binary::Modulo) || !type->is_integral() || type->is_approximate ||
      right.kind != ir::Operand::Kind::Integer || right.integer <= 0)
    return std::nullopt;
  const auto divisor = static_cast<uint64_t>(right.integer);
  const int shift = std::countr_zero(divisor);
  if (!std::has_single_bit(divisor) || shift >= type->bits - 1) return std::nullopt;
  const std::string value = cast_code(type_name(type), left).as_operand();
  return in_type(type, {divides ? fmt::format("{} >> {}", value, shift) : fmt::format("{} & {}", value, divisor - 1),
                        Code::Binding::Loose});
}

}  // namespace

Code unary_code(const ir::Instruction& instruction, types::TypeRef result, const Code& operand) {
  if (instruction.unary == types::Unary::Not) return {"!" + operand.as_operand(), Code::Binding::Loose};
  // On a complex number, `~` conjugates.
  if (instruction.unary != types::Unary::Negate) {
    const bool is_identity = instruction.unary == types::Unary::Conjugate && !result->is(Kind::Complex);
    return is_identity ? operand : in_type(result, {"~" + operand.as_operand(), Code::Binding::Prefix});
  }
  if (must_wrap(instruction, result)) return {fmt::format("PYXC_SUBTRACT({}, 0, {})", type_name(result), operand.text)};
  return in_type(result, {"-" + operand.as_operand(), Code::Binding::Loose});
}

Code binary_code(const ir::Instruction& instruction, types::TypeRef result, const Code& left, const Code& right) {
  if (std::optional<Code> simpler = by_power_of_two(instruction, result, left)) return std::move(*simpler);
  if (const char* macro = macro_for(instruction, result)) {
    return {fmt::format("{}({}, {}, {})", macro, type_name(result), left.text, right.text)};
  }
  const char* spelling = infix_spelling(instruction.binary);
  return in_type(result,
                 {fmt::format("{} {} {}", left.as_operand(), spelling, right.as_operand()), Code::Binding::Loose});
}

std::string checked_operation(const ir::Instruction& instruction, types::TypeRef result, const std::string& target,
                              const Code& left, const Code& right) {
  if (instruction.op == ir::Op::Unary) {
    return fmt::format("PYXC_SUBTRACT_FAILS({}, {}, 0, {})", type_name(result), target, left.text);
  }
  const char* macro = checked_macro_for(instruction.binary, result);
  return fmt::format("{}({}, {}, {}, {})", macro, type_name(result), target, left.text, right.text);
}

}  // namespace pyxc::emit
