// Python's operators on compile-time values.
#include <algorithm>
#include <cmath>

#include "sema/compile_time_values.h"
#include "syntax/encoding.h"

namespace pyxc::sema::compile_time {
namespace {

using syntax::BinaryOperator;
using syntax::CompareOperator;

[[noreturn]] void refuse_operands(std::string_view op, const Value& left, const Value& right) {
  raise(fmt::format("unsupported operand types for {}: '{}' and '{}'", op, type_name(left), type_name(right)));
}

Integer unless_overflowed(bool overflowed, const Integer& result) {
  // The most negative value is left out, so that every value can be negated and divided.
  Integer one_less = 0;
  if (overflowed || __builtin_sub_overflow(result, 1, &one_less)) refuse("a compile-time integer of over 127 bits");
  return result;
}

Integer product(Integer left, Integer right) {
  Integer result = 0;
  return unless_overflowed(__builtin_mul_overflow(left, right, &result), result);
}

Integer integer_power(Integer base, Integer exponent) {
  Integer result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = product(result, base);
    if (exponent > 1) base = product(base, base);
  }
  return result;
}

std::optional<Integer> integer_arithmetic(BinaryOperator op, Integer left, Integer right) {
  Integer result = 0;
  switch (op) {
    case BinaryOperator::Add: return unless_overflowed(__builtin_add_overflow(left, right, &result), result);
    case BinaryOperator::Sub: return unless_overflowed(__builtin_sub_overflow(left, right, &result), result);
    case BinaryOperator::Mul: return product(left, right);
    case BinaryOperator::And: return unless_overflowed(false, left & right);
    case BinaryOperator::Or: return left | right;
    case BinaryOperator::Xor: return unless_overflowed(false, left ^ right);
    case BinaryOperator::Pow: return right < 0 ? std::nullopt : std::optional(integer_power(left, right));
    case BinaryOperator::FloorDiv:
    case BinaryOperator::Mod: {
      if (right == 0) raise("division by zero");
      const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
      if (op == BinaryOperator::FloorDiv) return left / right - (rounded_up ? 1 : 0);
      return left % right + (rounded_up ? right : 0);
    }
    case BinaryOperator::LShift:
    case BinaryOperator::RShift:
      if (right < 0) raise("negative shift count");
      if (op == BinaryOperator::RShift) return left >> std::min<Integer>(right, 127);
      return left == 0 ? 0 : product(left, integer_power(2, right));
    default: return std::nullopt;
  }
}

std::optional<double> real_arithmetic(BinaryOperator op, double left, double right) {
  const bool divides = op == BinaryOperator::Div || op == BinaryOperator::FloorDiv || op == BinaryOperator::Mod;
  if ((divides && right == 0) || (op == BinaryOperator::Pow && left == 0 && right < 0)) raise("division by zero");
  switch (op) {
    case BinaryOperator::Add: return left + right;
    case BinaryOperator::Sub: return left - right;
    case BinaryOperator::Mul: return left * right;
    case BinaryOperator::Div: return left / right;
    case BinaryOperator::Pow:
      if (left < 0 && right != std::floor(right)) refuse("a compile-time complex number");
      return std::pow(left, right);
    case BinaryOperator::FloorDiv:
    case BinaryOperator::Mod: {
      double remainder = std::fmod(left, right);
      if (remainder != 0 && (remainder < 0) != (right < 0)) remainder += right;
      return op == BinaryOperator::Mod ? std::copysign(remainder, right) : std::round((left - remainder) / right);
    }
    default: return std::nullopt;
  }
}

Value joined(Value left, const Value& right) {
  left.text += right.text;
  left.items.insert(left.items.end(), right.items.begin(), right.items.end());
  return left;
}

Value repeated(const Value& sequence, Integer times) {
  const Integer size = total_length(sequence);
  check_length(product(size, times));
  Value result{sequence.kind};
  for (; size > 0 && times > 0; --times) result = joined(std::move(result), sequence);
  return result;
}

bool are_equal(const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return left.integer == right.integer;
  if (left.is_number() && right.is_number()) return left.as_real() == right.as_real();
  return left.kind == right.kind && left.text == right.text &&
         std::equal(left.items.begin(), left.items.end(), right.items.begin(), right.items.end(), are_equal);
}

bool is_less(const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return left.integer < right.integer;
  if (left.is_number() && right.is_number()) return left.as_real() < right.as_real();
  if (left.kind != right.kind || left.kind == Value::Kind::None) refuse_operands("ordering", left, right);
  if (left.is_string()) return left.text < right.text;
  const auto [mine, theirs] =
      std::mismatch(left.items.begin(), left.items.end(), right.items.begin(), right.items.end(), are_equal);
  return theirs != right.items.end() && (mine == left.items.end() || is_less(*mine, *theirs));
}

bool contains(const Value& container, const Value& item) {
  if (container.is_string() && item.kind == container.kind) return container.text.find(item.text) != std::string::npos;
  if (container.is_string() && (container.kind == Value::Kind::Str || !item.is_integer())) {
    refuse_operands("in", item, container);
  }
  const Values items = items_of(container);
  return std::any_of(items.begin(), items.end(), [&](const Value& each) { return are_equal(each, item); });
}

}  // namespace

void raise(std::string message) { throw Failure{Diag::Constant, std::move(message)}; }

void refuse(std::string_view what) { throw Failure{Diag::Unsupported, fmt::format("{} is not supported yet", what)}; }

Integer total_length(const Value& value) {
  // What a collection inside another costs, beside a number, once it is turned back into a literal.
  constexpr Integer kCollection = 16;
  auto length = static_cast<Integer>(value.text.size() + value.items.size());
  for (const Value& item : value.items) length += total_length(item) + (item.is_collection() ? kCollection : 0);
  return length;
}

void check_length(Integer length) {
  constexpr Integer kLongest = 1 << 22;
  if (length > kLongest) refuse("so long a compile-time sequence");
}

bool is_true(const Value& value) {
  return value.integer != 0 || value.real != 0 || !value.text.empty() || !value.items.empty();
}

Integer to_integer(const Value& value) {
  if (!value.is_integer()) raise(fmt::format("'{}' object cannot be interpreted as an integer", type_name(value)));
  return value.integer;
}

Values items_of(const Value& iterable) {
  if (iterable.is_collection()) return iterable.items;
  if (!iterable.is_string()) raise(fmt::format("'{}' object is not a sequence", type_name(iterable)));
  Values items;
  for (size_t offset = 0; offset < iterable.text.size();) {
    if (iterable.kind == Value::Kind::Bytes) {
      items.push_back(of_int(static_cast<unsigned char>(iterable.text[offset++])));
    } else {
      syntax::append_utf8(items.emplace_back(of_text("")).text, syntax::next_code_point(iterable.text, offset));
    }
  }
  return items;
}

Value apply(syntax::UnaryOperator op, const Value& operand) {
  if (op == syntax::UnaryOperator::Not) return of_bool(!is_true(operand));
  if (op == syntax::UnaryOperator::Invert) return of_int(unless_overflowed(false, ~to_integer(operand)));
  if (!operand.is_number()) raise(fmt::format("bad operand type for unary {}: '{}'", spelling(op), type_name(operand)));
  const int sign = op == syntax::UnaryOperator::Minus ? -1 : 1;
  return operand.is_integer() ? of_int(sign * operand.integer) : of_float(sign * operand.real);
}

Value apply(BinaryOperator op, const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) {
    const bool stays_bool = left.kind == Value::Kind::Bool && right.kind == Value::Kind::Bool &&
                            (op == BinaryOperator::And || op == BinaryOperator::Or || op == BinaryOperator::Xor);
    if (const std::optional<Integer> result = integer_arithmetic(op, left.integer, right.integer)) {
      return stays_bool ? of_bool(*result != 0) : of_int(*result);
    }
  }
  if (left.is_number() && right.is_number()) {
    if (const std::optional<double> result = real_arithmetic(op, left.as_real(), right.as_real()))
      return of_float(*result);
  }
  const auto is_sequence = [](const Value& value) { return value.is_string() || value.is_collection(); };
  if (op == BinaryOperator::Add && is_sequence(left) && left.kind == right.kind) return joined(left, right);
  if (op == BinaryOperator::Mul && is_sequence(left) && right.is_integer()) return repeated(left, right.integer);
  if (op == BinaryOperator::Mul && left.is_integer() && is_sequence(right)) return repeated(right, left.integer);
  if (op == BinaryOperator::Mod && left.is_string()) return percent_format(left, right);
  refuse_operands(spelling(op), left, right);
}

bool holds(CompareOperator op, const Value& left, const Value& right) {
  switch (op) {
    case CompareOperator::Eq: return are_equal(left, right);
    case CompareOperator::NotEq: return !are_equal(left, right);
    case CompareOperator::Lt: return is_less(left, right);
    case CompareOperator::LtE: return is_less(left, right) || are_equal(left, right);
    case CompareOperator::Gt: return is_less(right, left);
    case CompareOperator::GtE: return is_less(right, left) || are_equal(left, right);
    case CompareOperator::Is: return left.kind == right.kind && are_equal(left, right);
    case CompareOperator::IsNot: return left.kind != right.kind || !are_equal(left, right);
    case CompareOperator::In: return contains(right, left);
    case CompareOperator::NotIn: return !contains(right, left);
  }
  return false;
}

Value item_at(const Value& sequence, const Value& index) {
  const Values items = items_of(sequence);
  const auto size = static_cast<Integer>(items.size());
  const Integer position = to_integer(index);
  if (position < -size || position >= size) raise(fmt::format("{} index out of range", type_name(sequence)));
  return items[static_cast<size_t>(position < 0 ? position + size : position)];
}

Value slice_of(const Value& sequence, const Value& start, const Value& stop, const Value& step) {
  const Values items = items_of(sequence);
  const auto size = static_cast<Integer>(items.size());
  const Integer stride = step.kind == Value::Kind::None ? 1 : std::clamp(to_integer(step), -size - 1, size + 1);
  if (stride == 0) raise("slice step cannot be zero");
  const Integer lowest = stride > 0 ? 0 : -1;
  const auto bound = [&](const Value& value, bool at_low_end) {
    if (value.kind == Value::Kind::None) return at_low_end ? lowest : lowest + size;
    return std::clamp(to_integer(value) + (value.integer < 0 ? size : 0), lowest, lowest + size);
  };
  Value result{sequence.kind};
  const Integer end = bound(stop, stride < 0);
  for (Integer index = bound(start, stride > 0); stride > 0 ? index < end : index > end; index += stride) {
    const Value& item = items[static_cast<size_t>(index)];
    if (sequence.is_collection()) {
      result.items.push_back(item);
    } else {
      result.text += item.is_string() ? item.text : std::string(1, static_cast<char>(item.integer));
    }
  }
  return result;
}

}  // namespace pyxc::sema::compile_time
