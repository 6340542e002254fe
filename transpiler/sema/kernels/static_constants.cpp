// The constants among static values, and the types that static values have in kernels.
#include <algorithm>
#include <bit>

#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels {
namespace {

__extension__ using WideInteger = __int128;

std::optional<WideInteger> constant_power(WideInteger base, WideInteger exponent) {
  if (exponent < 0 || exponent > 126) return std::nullopt;
  WideInteger result = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) return std::nullopt;
  }
  return result;
}

std::optional<WideInteger> constant_arithmetic(syntax::BinaryOperator op, WideInteger a, WideInteger b) {
  using Op = syntax::BinaryOperator;
  WideInteger result = 0;
  bool fails = false;
  switch (op) {
    case Op::Add: fails = __builtin_add_overflow(a, b, &result); break;
    case Op::Sub: fails = __builtin_sub_overflow(a, b, &result); break;
    case Op::Mul: fails = __builtin_mul_overflow(a, b, &result); break;
    case Op::LShift: fails = b < 0 || b > 126 || __builtin_mul_overflow(a, WideInteger{1} << b, &result); break;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Pow: return constant_power(a, b);
    case Op::FloorDiv:
    case Op::Mod:
      if (a < 0 || b <= 0) return std::nullopt;
      return op == Op::Mod ? a % b : a / b;
    default: fails = true;
  }
  return fails ? std::nullopt : std::optional(result);
}

TypeRef wide_constant(Context& cx, WideInteger number) {
  if (number < INT64_MIN || number > UINT64_MAX) return opaque_value(cx);
  return number > INT64_MAX ? integer_type(cx, 64, false) : integer_constant(cx, static_cast<int64_t>(number));
}

std::optional<WideInteger> written_integer(const syntax::Expr& expr) {
  if (const auto* number = expr.as<syntax::IntLiteral>()) return number->value;
  const auto* operation = expr.as<syntax::BinOp>();
  const std::optional<WideInteger> left = operation != nullptr ? written_integer(*operation->left) : std::nullopt;
  const std::optional<WideInteger> right = left ? written_integer(*operation->right) : std::nullopt;
  return right ? constant_arithmetic(operation->op, *left, *right) : std::nullopt;
}

}  // namespace

TypeRef StaticCall::argument(size_t index, const std::string& name) const {
  if (index < arguments.size()) return arguments[index];
  const auto found = keywords.find(name);
  return found != keywords.end() ? found->second : nullptr;
}

TypeRef opaque_value(Context& cx) { return family_value(cx, "opaque", ""); }

TypeRef family_value(Context& cx, std::string family, std::string text) {
  return structure_type(cx, {.family = std::move(family), .text = std::move(text)});
}

TypeRef integer_constant(Context& cx, int64_t value) { return literal_type(cx, int_value(cx, value, {})); }

TypeRef bool_constant(Context& cx, bool value) { return literal_type(cx, bool_value(cx, value, {})); }

TypeRef real_constant(Context& cx, double value) {
  return structure_type(cx, {.family = "real", .integer = std::bit_cast<int64_t>(value)});
}

TypeRef mapping_value(Context& cx, const std::map<std::string, TypeRef>& items) {
  Structure mapping{.family = "mapping"};
  for (const auto& [name, value] : items) {
    mapping.names.push_back(name);
    mapping.members.push_back(value);
  }
  return structure_type(cx, std::move(mapping));
}

std::map<std::string, TypeRef> mapping_items(const Structure& mapping) {
  std::map<std::string, TypeRef> items;
  for (size_t index = 0; index < std::min(mapping.names.size(), mapping.members.size()); ++index)
    items[mapping.names[index]] = mapping.members[index];
  return items;
}

const Types* sequence_items(Context& cx, TypeRef value) {
  const Structure* known = structure_of(cx, value);
  return known != nullptr && (known->family == "tuple" || known->family == "sequence") ? &known->members : nullptr;
}

std::optional<int64_t> integer_of_constant(Context& cx, TypeRef value) {
  const Structure* literal = structure_of(cx, value, "literal");
  if (literal == nullptr || literal->argument->is(Kind::Bool)) return std::nullopt;
  return literal->integer;
}

std::optional<double> real_of_constant(Context& cx, TypeRef value) {
  const Structure* known = structure_of(cx, value, "real");
  return known != nullptr ? std::optional(std::bit_cast<double>(known->integer)) : std::nullopt;
}

std::optional<bool> truth_of_constant(Context& cx, TypeRef value) {
  if (value == none_type(cx)) return false;
  const Structure* literal = structure_of(cx, value, "literal");
  return literal != nullptr ? std::optional(literal->integer != 0) : std::nullopt;
}

const std::string* text_of_constant(Context& cx, TypeRef value) {
  const Structure* known = value != nullptr ? structure_of(cx, value, "text") : nullptr;
  return known != nullptr ? &known->text : nullptr;
}

TypeRef static_operation(Context& cx, syntax::BinaryOperator op, TypeRef left, TypeRef right) {
  const std::optional<int64_t> a = integer_of_constant(cx, left);
  const std::optional<int64_t> b = integer_of_constant(cx, right);
  if (a && b) {
    const std::optional<WideInteger> result = constant_arithmetic(op, *a, *b);
    return result ? wide_constant(cx, *result) : opaque_value(cx);
  }
  const Structure* first = structure_of(cx, left);
  const Structure* second = structure_of(cx, right);
  if (first == nullptr || second == nullptr) return opaque_value(cx);
  const bool is_sequence = sequence_items(cx, left) != nullptr;
  Structure joined{.family = first->family};
  const auto append = [&](const Structure& part) {
    joined.members.insert(joined.members.end(), part.members.begin(), part.members.end());
    if (!is_sequence) joined.text += part.text;
  };
  constexpr int64_t kMostRepeats = 256;
  if (!is_sequence && first->family != "text") return opaque_value(cx);
  if (op == syntax::BinaryOperator::Add && first->family == second->family) {
    append(*first);
    append(*second);
  } else if (op == syntax::BinaryOperator::Mul && b && *b <= kMostRepeats) {
    for (int64_t count = 0; count < *b; ++count) append(*first);
  } else {
    return opaque_value(cx);
  }
  return structure_type(cx, std::move(joined));
}

TypeRef written_integer_value(Context& cx, const syntax::Expr& expr) {
  const std::optional<WideInteger> number = written_integer(expr);
  return number ? wide_constant(cx, *number) : nullptr;
}

TypeRef held_type(Context& cx, TypeRef value) {
  const Structure* known = structure_of(cx, value);
  if (known == nullptr) return value;
  const std::string& family = known->family;
  if (family == "real") return cx.types.double_;
  if (family == "class") return family_value(cx, "name", known->text);
  if (family == "opaque" || family == "sequence" || family == "mapping" || family == "signature" ||
      family == "partial" || family == "plain") {
    return nullptr;
  }
  if (family != "tuple") return value;
  Structure tuple = *known;
  for (TypeRef& member : tuple.members) {
    member = held_type(cx, member);
    if (member == nullptr) return nullptr;
    if (const Structure* literal = structure_of(cx, member, "literal")) member = literal->argument;
  }
  return structure_type(cx, std::move(tuple));
}

TypeRef widened(Context& cx, TypeRef type) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr) return type;
  if (integer_of_constant(cx, type)) return known->argument;
  if (known->family != "tuple" && function_within(cx, type) == nullptr) return type;
  Structure wider = *known;
  for (TypeRef& member : wider.members) member = widened(cx, member);
  return structure_type(cx, std::move(wider));
}

Expr* constant_expression(Context& cx, TypeRef value, Loc loc) {
  if (const std::optional<double> number = real_of_constant(cx, value)) return real(cx, cx.types.double_, *number, loc);
  if (const Structure* tuple = structure_of(cx, value, "tuple")) {
    Exprs members;
    for (const TypeRef each : tuple->members) {
      if (members.emplace_back(constant_expression(cx, each, loc)) == nullptr) return nullptr;
    }
    return structure_value(cx, {.family = "tuple", .names = tuple->names, .text = tuple->text}, members, loc);
  }
  const TypeRef held = held_type(cx, value);
  return held != nullptr && is_static(cx, held) ? static_value(cx, held, loc) : nullptr;
}

}  // namespace pyxc::sema::kernels
