#include "emit/literals.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/diagnostics.h"

namespace pyxc::emit {
namespace {

using types::Kind;

Code signed_text(std::string text) {
  const bool is_negative = text.starts_with('-');
  return {std::move(text), is_negative ? Code::Binding::Loose : Code::Binding::Postfix};
}

// The suffix that gives a literal this type; null if there is none.
const char* literal_suffix(types::TypeRef type) {
  const bool is_plain = (type->is(Kind::Integer) || type->is(Kind::Bool)) && !type->is_approximate;
  if (!is_plain || type->bits < 32) return nullptr;
  if (type->bits == 32) return type->is_signed ? "" : "U";
  if (type->cname.ends_with("long long")) return type->is_signed ? "LL" : "ULL";
  return type->is_signed ? "L" : "UL";
}

Code integer_code(types::TypeRef type, int64_t bits) {
  const char* suffix = literal_suffix(type);
  if (suffix != nullptr && !type->is_signed) {
    const auto magnitude = static_cast<uint64_t>(bits);
    return {fmt::format("{}{}", type->bits == 32 ? static_cast<uint32_t>(magnitude) : magnitude, suffix)};
  }
  if (suffix != nullptr && type->bits == 32) bits = static_cast<int32_t>(bits);
  // C has no negative literals, and the magnitude of the lowest value does not fit.
  const bool is_lowest = bits == std::numeric_limits<int64_t>::min() || bits == std::numeric_limits<int32_t>::min();
  const char* shown = suffix == nullptr ? "" : suffix;
  const Code code =
      signed_text(is_lowest ? fmt::format("{}{} - 1", bits + 1, shown) : fmt::format("{}{}", bits, shown));
  return suffix == nullptr ? cast_code(type_name(type), code) : code;
}

Code float_code(types::TypeRef type, double number) {
  std::string text = fmt::format("{}", number);
  if (!std::isfinite(number)) {
    text = fmt::format("{}{}", std::signbit(number) ? "-" : "",
                       std::isnan(number) ? "__builtin_nan(\"\")" : "__builtin_inf()");
  } else if (text.find_first_of(".e") == std::string::npos) {
    text += ".0";
  }
  const Code code = signed_text(std::move(text));
  return type->cname == "double" ? code : cast_code(type_name(type), code);
}

Code zero_code(types::TypeRef type) {
  if (type->is_object() || type->is_pointer_like() || type->is(Kind::Function)) return {"NULL"};
  if (type->is_integral()) return integer_code(type, 0);
  if (type->is_numeric()) return float_code(type, 0);
  return {fmt::format("PYXC_ZERO({})", type_name(type))};
}

// A header may declare an object with a struct of its own, as it does a type.
Code symbol_code(const ir::Operand& operand) {
  const std::string& text = operand.text;
  const bool is_plain_object =
      text.starts_with("Py_") || text.starts_with("(PyObject") || (text.starts_with("pyxc_") && text.ends_with(']'));
  return operand.type->is_object() && !is_plain_object ? cast_code("PyObject *", foreign_code(text))
                                                       : foreign_code(text);
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char each : bytes) {
    const auto byte = static_cast<unsigned char>(each);
    if (each == '"' || each == '\\' || (each == '?' && text.back() == '?')) {  // two question marks start a trigraph
      text += {'\\', each};
    } else if (each == '\n') {
      text += "\\n";
    } else if (byte < ' ' || byte > '~') {
      text += '\\';
      for (const unsigned shift : {6U, 3U, 0U}) text += static_cast<char>('0' + (byte >> shift & 7U));
    } else {
      text += each;
    }
  }
  return text + "\"";
}

Code foreign_code(const std::string& text) {
  int depth = 0;
  for (size_t position = 0; position < text.size(); ++position) {
    const auto each = static_cast<unsigned char>(text[position]);
    const bool follows_cast = position != 0 && text[position - 1] == ')' && text[0] == '(';
    const bool is_name = (each | 0x20U) - 'a' < 26 || (each >= '0' && each <= ':') || each == '_' || each == '.';
    if (depth == 0 && (follows_cast || !(is_name || each == '(' || each == '['))) return {text, Code::Binding::Loose};
    if (each == '(' || each == '[') ++depth;
    if (each == ')' || each == ']') --depth;
  }
  return {text};
}

Code constant_code(const ir::Operand& operand) {
  switch (operand.kind) {
    case ir::Operand::Kind::Integer: return integer_code(operand.type, operand.integer);
    case ir::Operand::Kind::Float: return float_code(operand.type, operand.real);
    case ir::Operand::Kind::String: {
      const Code literal{string_literal(operand.text)};
      const types::TypeRef element = operand.type->element;
      const bool is_plain = !operand.type->is(Kind::Pointer) || (element->is_const && element->cname == "char");
      return is_plain ? literal : cast_code(type_name(operand.type), literal);
    }
    case ir::Operand::Kind::Symbol: return symbol_code(operand);
    case ir::Operand::Kind::Zero: return zero_code(operand.type);
    case ir::Operand::Kind::Type: return {type_name(operand.type)};
    case ir::Operand::Kind::SizeOf: {
      const Code size{fmt::format("sizeof({})", type_name(operand.measured))};
      return operand.type->cname == "size_t" ? size : cast_code(type_name(operand.type), size);
    }
    case ir::Operand::Kind::Value: break;
  }
  throw InternalError("a value stands where a constant is needed");
}

std::string type_name(types::TypeRef type) {
  std::string name = types::c_declaration(type->unqualified);
  while (name.ends_with(' ')) name.pop_back();
  return name;
}

Code cast_code(const std::string& type, const Code& code) {
  return {"(" + type + ")" + code.as_operand(), Code::Binding::Prefix};
}

std::string variable_declaration(types::TypeRef type, const std::string& name) {
  if (type->is(Kind::Function)) return types::c_declaration(type, type->cname.empty() ? "(*" + name + ")" : "*" + name);
  if (type->is(Kind::Array) && type->cname.empty()) {
    return variable_declaration(type->element, name + "[" + type->length_text + "]");
  }
  if (constexpr std::string_view kConst = "const "; type->is_numeric() && type->cname.starts_with(kConst))
    return type->cname.substr(kConst.size()) + " " + name;
  // An extern typedef may hide a qualifier, which its declaration then repeats.
  return types::c_declaration(type->is_volatile && !type->is_const ? type : type->unqualified, name);
}

std::string header_object_type(types::TypeRef type) {
  if (type->is_builtin("type")) return "PyTypeObject *";
  const bool has_struct = type->is_extension() && type->cls->layout != nullptr;
  return has_struct ? type_name(type->cls->layout) + " *" : "";
}

}  // namespace pyxc::emit
