// Numbers, strings and f-strings.
#include "sema/numbers.h"
#include "sema/parts.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

using checked::Constant;
using Prefix = syntax::StringLiteral::Prefix;

Expr* integer_from_source(Context& cx, const syntax::IntLiteral& literal) {
  if (!literal.value) {
    const std::string text = literal.base == 16 ? "0x" + literal.digits : syntax::decimal_digits(literal);
    return constant(cx, {.kind = Constant::Kind::Int, .text = text}, literal.loc);
  }
  const Wide value = *literal.value;
  if (!literal.is_unsigned && (literal.longness == 0 || value > INT64_MAX)) return wide_literal(cx, value, literal.loc);
  TypeRef type = literal.longness == 2                         ? cx.types.longlong
                 : literal.longness == 1 || value > UINT32_MAX ? cx.types.long_
                                                               : cx.types.int_;
  if (literal.is_unsigned) type = cx.types.unsigned_of(type);
  return integer(cx, type, static_cast<int64_t>(value), literal.loc);
}

Expr* float_from_source(Context& cx, const syntax::FloatLiteral& literal) {
  Expr* number = real(cx, cx.types.double_, literal.value, literal.loc);
  number->exactness = Exactness::Weak;
  if (!literal.imaginary) return number;
  Expr* in_c = binary(cx, types::Binary::MakeComplex, cx.types.double_complex,
                      real(cx, cx.types.double_, 0, literal.loc), number, literal.loc);
  in_c->exactness = Exactness::Weak;
  if (!cx.has_gil) return in_c;
  Expr* result = constant(cx, {.kind = Constant::Kind::Complex, .imaginary = literal.value}, literal.loc);
  result->c_version = in_c;
  return result;
}

Expr* string_from_source(Context& cx, const syntax::StringLiteral& literal, TypeRef expected) {
  if (literal.prefix == Prefix::Char)
    return integer(cx, cx.types.char_, static_cast<signed char>(literal.bytes->at(0)), literal.loc);
  const bool wants_bytes =
      expected != nullptr && (expected->is_c_string() || expected == cx.types.bytes || expected->is_cpp_class() ||
                              expected->character == types::Character::Byte);
  if (literal.prefix == Prefix::Bytes || (wants_bytes && literal.bytes)) {
    return constant(cx, {.kind = Constant::Kind::Bytes, .text = *literal.bytes}, literal.loc);
  }
  return str_constant(cx, literal.text, literal.loc);
}

Expr* keyword_from_source(Context& cx, const syntax::Constant& literal) {
  using Value = syntax::Constant::Value;
  switch (literal.value) {
    case Value::True: return boolean(cx, true, literal.loc);
    case Value::False: return boolean(cx, false, literal.loc);
    case Value::Ellipsis: return constant(cx, {.kind = Constant::Kind::Ellipsis}, literal.loc);
    case Value::Null: return zero(cx, cx.types.null, literal.loc);
    default: return none(cx, literal.loc);
  }
}

Expr* formatted_field(Context& cx, const syntax::FormattedValue& part) {
  Expr* value = resolve(cx, *part.value);
  Expr* specification = part.format_spec != nullptr ? resolve_joined_string(cx, *part.format_spec) : none(cx, part.loc);
  const TypeRef type = value->type;
  if (part.conversion == 0 && type->is(Kind::Float))
    return primitive(cx, "format_double", {value, specification}, part.loc);
  if (part.conversion == 0 && type->is(Kind::Integer) && type->character != types::Character::Unicode &&
      !type->is_approximate) {
    return primitive(cx, type->is_signed ? "format_signed" : "format_unsigned", {value, specification}, part.loc);
  }
  return primitive(cx, "format_object", {value, integer_literal(cx, part.conversion, part.loc), specification},
                   part.loc);
}

}  // namespace

Expr* resolve_literal(Context& cx, const syntax::Expr& literal, TypeRef expected) {
  if (const auto* number = literal.as<syntax::IntLiteral>()) return integer_from_source(cx, *number);
  if (const auto* number = literal.as<syntax::FloatLiteral>()) return float_from_source(cx, *number);
  if (const auto* text = literal.as<syntax::StringLiteral>()) return string_from_source(cx, *text, expected);
  return keyword_from_source(cx, literal.get<syntax::Constant>());
}

Expr* resolve_joined_string(Context& cx, const syntax::JoinedStr& joined) {
  Exprs parts;
  for (const syntax::Expr* part : joined.parts) {
    const auto* formatted = part->as<syntax::FormattedValue>();
    parts.push_back(formatted != nullptr ? formatted_field(cx, *formatted) : resolve(cx, *part));
  }
  if (parts.empty()) return str_constant(cx, "", joined.loc);
  if (parts.size() == 1 && parts[0]->type == cx.types.str) return parts[0];
  return primitive(cx, "join_strings", parts, joined.loc);
}

Expr* resolve_template_string(Context& cx, const syntax::TemplateStr& joined) {
  Exprs parts;
  for (const syntax::Expr* part : joined.parts) {
    const auto* formatted = part->as<syntax::FormattedValue>();
    if (formatted == nullptr) {
      parts.push_back(resolve(cx, *part));
      continue;
    }
    const Loc loc = part->loc;
    Expr* value = resolve(cx, *formatted->value);
    Expr* specification = formatted->format_spec != nullptr ? resolve_joined_string(cx, *formatted->format_spec)
                                                            : str_constant(cx, "", loc);
    parts.push_back(primitive(cx, "build_interpolation",
                              {value, str_constant(cx, formatted->source_text, loc),
                               integer_literal(cx, formatted->conversion, loc), specification},
                              loc));
  }
  return primitive(cx, "build_template", parts, joined.loc);
}

}  // namespace pyxc::sema
