#include "syntax/unparse.h"

#include <fmt/core.h>

#include <cmath>

#include "base/limits.h"
#include "syntax/encoding.h"

namespace pyxc::syntax {
namespace {

// An expression is parenthesised where its place asks for a tighter binding than it has.
enum Binding : uint8_t {
  kNamed,
  kTuple,
  kYield,
  kTest,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kFactor,
  kPower,
  kAwait,
  kAtom,
};

int binding_of(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::Or: return kBitOr;
    case BinaryOperator::Xor: return kBitXor;
    case BinaryOperator::And: return kBitAnd;
    case BinaryOperator::LShift:
    case BinaryOperator::RShift: return kShift;
    case BinaryOperator::Add:
    case BinaryOperator::Sub: return kSum;
    case BinaryOperator::Pow: return kPower;
    default: return kProduct;
  }
}

int binding_of(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::NamedExpr: return kNamed;
    case ExprKind::Tuple: return expr.get<Tuple>().elements.empty() ? kAtom : kTuple;
    case ExprKind::Yield:
    case ExprKind::YieldFrom: return kYield;
    case ExprKind::IfExp:
    case ExprKind::Lambda: return kTest;
    case ExprKind::BoolOp: return expr.get<BoolOp>().is_and ? kAnd : kOr;
    case ExprKind::UnaryOp: return expr.get<UnaryOp>().op == UnaryOperator::Not ? kNot : kFactor;
    case ExprKind::Compare: return kComparison;
    case ExprKind::BinOp: return binding_of(expr.get<BinOp>().op);
    case ExprKind::Cast:
    case ExprKind::AddressOf: return kFactor;
    case ExprKind::Await: return kAwait;
    default: return kAtom;
  }
}

std::string bare_text(const Expr& expr);

std::string text_of(const Expr* expr, int place = kTest) {
  if (!expr) return {};
  return binding_of(*expr) < place ? "(" + bare_text(*expr) + ")" : bare_text(*expr);
}

template <typename T, typename Show>
std::string comma_separated(const std::vector<T>& items, Show show) {
  std::string text;
  for (const T& item : items) text += (&item == items.data() ? "" : ", ") + show(item);
  return text;
}

std::string comma_separated(const Exprs& items) {
  return comma_separated(items, [](const Expr* item) { return text_of(item); });
}

// Without Unicode's tables, this knows the controls, spaces, format characters, surrogates and private use areas.
bool is_printable(char32_t code) {
  constexpr std::pair<char32_t, char32_t> kHidden[] = {
      {0x00, 0x1F},     {0x7F, 0xA0},     {0xAD, 0xAD},     {0x1680, 0x1680}, {0x2000, 0x200F}, {0x2028, 0x202F},
      {0x205F, 0x206F}, {0x3000, 0x3000}, {0xD800, 0xF8FF}, {0xFEFF, 0xFEFF}, {0xFFFE, 0xFFFF}, {0xE0000, 0x10FFFF}};
  for (const auto& [first, last] : kHidden) {
    if (code >= first && code <= last) return false;
  }
  return true;
}

char quote_for(std::string_view text) {
  return text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos ? '"' : '\'';
}

std::string escaped(std::string_view text, char quote, bool is_bytes) {
  std::string result;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code = is_bytes ? static_cast<unsigned char>(text[offset++]) : next_code_point(text, offset);
    const auto number = static_cast<uint32_t>(code);
    if (code == '\\' || code == static_cast<char32_t>(quote)) {
      result += {'\\', static_cast<char>(code)};
    } else if (const size_t index = std::u32string_view(U"\n\r\t").find(code); index != std::u32string_view::npos) {
      result += {'\\', "nrt"[index]};
    } else if (is_printable(code) && (!is_bytes || code < 0x80)) {
      append_utf8(result, code);
    } else if (code < 0x100) {
      result += fmt::format("\\x{:02x}", number);
    } else {
      result += code < 0x10000 ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
    }
  }
  return result;
}

std::string format_parts_text(const Exprs& parts, char quote) {
  std::string text;
  for (const Expr* part : parts) {
    if (const auto* literal = part->as<StringLiteral>()) {
      for (const char c : escaped(literal->text, quote, false)) text.append(c == '{' || c == '}' ? 2 : 1, c);
      continue;
    }
    const auto& field = part->get<FormattedValue>();
    const std::string value = text_of(field.value, kOr);
    text += (value.starts_with('{') ? "{ " : "{") + value;
    if (field.conversion) text += {'!', field.conversion};
    if (field.format_spec) text += ":" + format_parts_text(field.format_spec->parts, quote);
    text += '}';
  }
  return text;
}

std::string format_string_text(char prefix, const Exprs& parts) {
  std::string literal_text;
  for (const Expr* part : parts) {
    if (const auto* literal = part->as<StringLiteral>()) literal_text += literal->text;
  }
  const char quote = quote_for(literal_text);
  return fmt::format("{0}{1}{2}{1}", prefix, quote, format_parts_text(parts, quote));
}

std::string string_text(const StringLiteral& literal) {
  switch (literal.prefix) {
    case StringLiteral::Prefix::Bytes: return bytes_repr(literal.bytes.value_or(""));
    case StringLiteral::Prefix::Char: return "c" + bytes_repr(literal.bytes.value_or("")).substr(1);
    default: return text_repr(literal.text);
  }
}

std::string float_text(const FloatLiteral& literal) {
  std::string text = std::isinf(literal.value) ? "1e309" : float_repr(literal.value);
  if (!literal.imaginary) return text;
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text + "j";
}

std::string comprehension_text(const Comprehension& node) {
  std::string text = text_of(node.element);
  if (node.value) text += ": " + text_of(node.value);
  for (const Comprehension::Clause& clause : node.clauses) {
    text += (clause.is_async ? " async for " : " for ") + text_of(clause.target, kTuple);
    if (clause.counted) {
      const auto& loop = clause.counted->get<ForFrom>();
      text += fmt::format(" from {} {} {} {} {}", text_of(loop.first, kBitOr), spelling(loop.first_relation),
                          text_of(loop.target), spelling(loop.last_relation), text_of(loop.last, kBitOr));
      if (loop.step) text += " by " + text_of(loop.step, kBitOr);
    } else {
      text += " in " + text_of(clause.iterable, kOr);
    }
    for (const Expr* condition : clause.conditions) text += " if " + text_of(condition, kOr);
  }
  if (node.result == Comprehension::Result::List) return "[" + text + "]";
  return node.result == Comprehension::Result::Generator ? "(" + text + ")" : "{" + text + "}";
}

std::string call_text(const Call& node) {
  const std::string keywords = comma_separated(node.keywords, [](const Keyword& keyword) {
    return (keyword.name.empty() ? "**" : keyword.name.text + "=") + text_of(keyword.value);
  });
  const char* separator = node.arguments.empty() || keywords.empty() ? "" : ", ";
  return text_of(node.function, kAtom) + "(" + comma_separated(node.arguments) + separator + keywords + ")";
}

std::string operator_text(const Expr& expr) {
  const int own = binding_of(expr);
  if (const auto* node = expr.as<BinOp>()) {
    const bool to_right = node->op == BinaryOperator::Pow;
    return fmt::format("{} {} {}", text_of(node->left, own + to_right), spelling(node->op),
                       text_of(node->right, own + !to_right));
  }
  if (const auto* node = expr.as<UnaryOp>()) {
    return fmt::format("{}{}{}", spelling(node->op), own == kNot ? " " : "", text_of(node->operand, own));
  }
  std::string text;
  if (const auto* node = expr.as<BoolOp>()) {
    const char* separator = node->is_and ? " and " : " or ";
    for (const Expr* value : node->values) text += (text.empty() ? "" : separator) + text_of(value, own + 1);
    return text;
  }
  const auto& node = expr.get<Compare>();
  text = text_of(node.left, own + 1);
  for (size_t index = 0; index < node.ops.size(); ++index) {
    text += fmt::format(" {} {}", spelling(node.ops[index]), text_of(node.comparators[index], own + 1));
  }
  return text;
}

std::string text_of(const TypeOrExpr& operand) { return operand.type ? unparse(*operand.type) : text_of(operand.expr); }

std::string bare_text(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Name: return expr.get<Name>().id;
    case ExprKind::Constant: {
      constexpr const char* kSpellings[] = {"None", "True", "False", "...", "NULL"};
      return kSpellings[static_cast<size_t>(expr.get<Constant>().value)];
    }
    case ExprKind::IntLiteral: {
      const auto& node = expr.get<IntLiteral>();
      return decimal_digits(node) + (node.is_unsigned ? "U" : "") + std::string(node.longness, 'L');
    }
    case ExprKind::FloatLiteral: return float_text(expr.get<FloatLiteral>());
    case ExprKind::StringLiteral: return string_text(expr.get<StringLiteral>());
    case ExprKind::JoinedStr: return format_string_text('f', expr.get<JoinedStr>().parts);
    case ExprKind::TemplateStr: return format_string_text('t', expr.get<TemplateStr>().parts);
    case ExprKind::FormattedValue: return format_parts_text({&expr}, '\'');
    case ExprKind::Attribute: {
      const auto& node = expr.get<Attribute>();
      return text_of(node.value, kAtom) + (node.value->is<IntLiteral>() ? " ." : ".") + node.attribute.text;
    }
    case ExprKind::Subscript: {
      const auto& node = expr.get<Subscript>();
      return text_of(node.value, kAtom) + "[" + text_of(node.index, node.index->is<Tuple>() ? kTuple : kTest) + "]";
    }
    case ExprKind::Slice: {
      const auto& node = expr.get<Slice>();
      return text_of(node.lower) + ":" + text_of(node.upper) + (node.step ? ":" : "") + text_of(node.step);
    }
    case ExprKind::Call: return call_text(expr.get<Call>());
    case ExprKind::Starred: return "*" + text_of(expr.get<Starred>().value, kBitOr);
    case ExprKind::BinOp:
    case ExprKind::UnaryOp:
    case ExprKind::BoolOp:
    case ExprKind::Compare: return operator_text(expr);
    case ExprKind::IfExp: {
      const auto& node = expr.get<IfExp>();
      return text_of(node.body, kOr) + " if " + text_of(node.test, kOr) + " else " + text_of(node.orelse);
    }
    case ExprKind::Lambda: {
      const auto& node = expr.get<Lambda>();
      return (node.parameters.empty() ? "lambda" : "lambda ") + unparse(node.parameters) + ": " + text_of(node.body);
    }
    case ExprKind::NamedExpr:
      return expr.get<NamedExpr>().target->id + " := " + text_of(expr.get<NamedExpr>().value, kAtom);
    case ExprKind::Await: return "await " + text_of(expr.get<Await>().value, kAtom);
    case ExprKind::Yield: return expr.get<Yield>().value ? "yield " + text_of(expr.get<Yield>().value, kAtom) : "yield";
    case ExprKind::YieldFrom: return "yield from " + text_of(expr.get<YieldFrom>().value, kAtom);
    case ExprKind::Tuple: {
      const Exprs& elements = expr.get<Tuple>().elements;
      return elements.empty() ? "()" : comma_separated(elements) + (elements.size() == 1 ? "," : "");
    }
    case ExprKind::List: return "[" + comma_separated(expr.get<List>().elements) + "]";
    case ExprKind::Set: return "{" + comma_separated(expr.get<Set>().elements) + "}";
    case ExprKind::Dict: {
      const auto show = [](const Dict::Item& item) {
        return item.key ? text_of(item.key) + ": " + text_of(item.value) : "**" + text_of(item.value, kBitOr);
      };
      return "{" + comma_separated(expr.get<Dict>().items, show) + "}";
    }
    case ExprKind::Comprehension: return comprehension_text(expr.get<Comprehension>());
    case ExprKind::Backticks: return "`" + text_of(expr.get<Backticks>().value) + "`";
    case ExprKind::Cast: {
      const auto& node = expr.get<Cast>();
      return "<" + unparse(*node.type) + (node.checked ? "?>" : ">") + text_of(node.operand, kFactor);
    }
    case ExprKind::AddressOf: return "&" + text_of(expr.get<AddressOf>().operand, kFactor);
    case ExprKind::Sizeof: return "sizeof(" + text_of(expr.get<Sizeof>().operand) + ")";
    case ExprKind::Typeid: return "typeid(" + text_of(expr.get<Typeid>().operand) + ")";
    case ExprKind::New: return "new " + unparse(*expr.get<New>().type);
    case ExprKind::TypeOperand: return unparse(*expr.get<TypeOperand>().type);
  }
  return {};
}

std::string signature_suffix(const Signature& signature) {
  constexpr const char* kExceptions[] = {"",          " noexcept", " except ",  " except? ",
                                         " except *", " except +", " except +*"};
  std::string text = "(" + unparse(signature.parameters);
  if (signature.has_varargs) text += signature.parameters.empty() ? "..." : ", ...";
  text += signature.is_const ? ") const" : ")";
  text += kExceptions[static_cast<size_t>(signature.exception.kind)] + text_of(signature.exception.value);
  return text + (signature.nogil ? " nogil" : "") + (signature.with_gil ? " with gil" : "");
}

// C writes a derived type around what it declares.
std::string declaration_text(const TypeExpr* type, const std::string& inner) {
  const auto before_inner = [&inner](const std::string& base) {
    return inner.empty() || inner.starts_with('[') ? base + inner : base + " " + inner;
  };
  const std::string grouped = inner.starts_with('*') || inner.starts_with('&') ? "(" + inner + ")" : inner;
  if (!type) return inner;
  switch (type->kind) {
    case TypeKind::NamedType: {
      std::string text;
      for (const std::string& part : type->get<NamedType>().path) text += (text.empty() ? "" : ".") + part;
      return before_inner(text);
    }
    case TypeKind::PointerType: return declaration_text(type->get<PointerType>().pointee, "*" + inner);
    case TypeKind::ReferenceType: {
      const auto& node = type->get<ReferenceType>();
      return declaration_text(node.referent, (node.is_rvalue ? "&&" : "&") + inner);
    }
    case TypeKind::ArrayType:
      return declaration_text(type->get<ArrayType>().element,
                              grouped + "[" + text_of(type->get<ArrayType>().size) + "]");
    case TypeKind::QualifiedType: {
      const auto& node = type->get<QualifiedType>();
      const std::string words = std::string(node.is_const ? "const " : "") + (node.is_volatile ? "volatile " : "");
      if (!node.base->is<PointerType>()) return words + declaration_text(node.base, inner);
      return declaration_text(node.base, inner.empty() ? words.substr(0, words.size() - 1) : words + inner);
    }
    case TypeKind::FunctionType: {
      const Signature& signature = type->get<FunctionType>().signature;
      return declaration_text(signature.result, grouped + signature_suffix(signature));
    }
    case TypeKind::TupleType: {
      const auto& elements = type->get<TupleType>().elements;
      const std::string items = comma_separated(elements, [](const TypeExpr* each) { return unparse(*each); });
      return before_inner("(" + items + (elements.size() == 1 ? ",)" : ")"));
    }
    case TypeKind::ViewType: {
      const auto& node = type->get<ViewType>();
      const std::string axes = comma_separated(node.axes, [](const Slice* axis) { return text_of(axis); });
      return before_inner(unparse(*node.element) + "[" + axes + "]");
    }
    case TypeKind::IndexType: {
      const auto& node = type->get<IndexType>();
      const auto show = [](const IndexType::Argument& argument) {
        return argument.keyword.text + (argument.keyword.empty() ? "" : "=") + text_of(argument.value);
      };
      return before_inner(unparse(*node.base) + "[" + comma_separated(node.arguments, show) + "]");
    }
    case TypeKind::NestedType:
      return before_inner(unparse(*type->get<NestedType>().base) + "." + type->get<NestedType>().name);
    case TypeKind::TypeofType: return before_inner("typeof(" + text_of(type->get<TypeofType>().operand) + ")");
  }
  return {};
}

std::string parameter_text(const Parameter& parameter) {
  std::string text = declaration_text(parameter.type, parameter.name.text);
  if (parameter.kind == Parameter::Kind::VarPositional) text = "*" + text;
  if (parameter.kind == Parameter::Kind::VarKeyword) text = "**" + text;
  if (parameter.none_clause == Parameter::NoneClause::NotNone) text += " not None";
  if (parameter.none_clause == Parameter::NoneClause::OrNone) text += " or None";
  if (parameter.annotation) text += ": " + text_of(parameter.annotation);
  if (parameter.default_value) text += "=" + text_of(parameter.default_value);
  return parameter.default_elsewhere ? text + "=*" : text;
}

}  // namespace

std::string unparse(const Expr& expr) { return text_of(&expr); }

std::string unparse(const TypeExpr& type) { return declaration_text(&type, ""); }

std::string unparse(const std::vector<Parameter>& parameters) {
  using Kind = Parameter::Kind;
  return comma_separated(parameters, [&parameters](const Parameter& parameter) {
    const Parameter* self = &parameter;
    const bool opens_keywords =
        self->kind == Kind::KeywordOnly && (self == &parameters.front() || self[-1].kind < Kind::VarPositional);
    const bool closes_positions =
        self->kind == Kind::PositionalOnly && (self == &parameters.back() || self[1].kind != Kind::PositionalOnly);
    return (opens_keywords ? "*, " : "") + parameter_text(parameter) + (closes_positions ? ", /" : "");
  });
}

std::string float_repr(double value) {
  // The default format has Python's digits and Python's switch to an exponent; it only lacks the ".0".
  const std::string text = fmt::format("{}", value);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string text_repr(std::string_view text) {
  const char quote = quote_for(text);
  return quote + escaped(text, quote, false) + quote;
}

std::string bytes_repr(std::string_view bytes) {
  const char quote = quote_for(bytes);
  return fmt::format("b{0}{1}{0}", quote, escaped(bytes, quote, true));
}

std::string decimal_digits(const IntLiteral& literal) {
  if (literal.base == 10) return literal.digits;
  if (literal.digits.size() > limits::kConvertedDigits) {
    throw limits::Exceeded(fmt::format("this number has over {} digits", limits::kConvertedDigits),
                           "write it in hexadecimal, and not in a signature", literal.loc);
  }
  constexpr uint64_t kLimb = 1'000'000'000;
  constexpr size_t kDigitsAtOnce = 7;
  std::vector<uint64_t> limbs{0};
  for (size_t start = 0; start < literal.digits.size(); start += kDigitsAtOnce) {
    uint64_t carry = 0;
    uint64_t scale = 1;
    for (const char digit : literal.digits.substr(start, kDigitsAtOnce)) {
      carry = carry * literal.base + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
      scale *= literal.base;
    }
    for (uint64_t& limb : limbs) {
      carry += limb * scale;
      limb = carry % kLimb;
      carry /= kLimb;
    }
    if (carry != 0) limbs.push_back(carry);
  }
  std::string text = std::to_string(limbs.back());
  for (auto limb = limbs.rbegin() + 1; limb != limbs.rend(); ++limb) text += fmt::format("{:09}", *limb);
  return text;
}

}  // namespace pyxc::syntax
