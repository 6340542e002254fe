// The C spelling of whatever does not depend on a function: constants, symbols, casts and declarations.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "ir/ir.h"

namespace pyxc::emit {

// A C expression.
struct Code {
  enum class Binding : uint8_t {
    Loose,    // needs parentheses inside any other expression
    Prefix,   // a cast or a unary operator
    Postfix,  // a name, a literal, a call, or anything in parentheses
  };
  std::string text;
  Binding binding = Binding::Postfix;

  std::string as_operand() const { return binding == Binding::Loose ? "(" + text + ")" : text; }
  std::string as_postfix() const { return binding == Binding::Postfix ? text : "(" + text + ")"; }
};

// For the lines that most instructions print, where `fmt::format` would take several times as long.
inline std::string concatenate(std::initializer_list<std::string_view> parts) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string text(size, ' ');
  char* next = text.data();
  for (const std::string_view part : parts) next += part.copy(next, part.size());
  return text;
}

inline std::string numbered(std::string_view prefix, uint32_t number) {
  char digits[10];
  return concatenate({prefix, {digits, std::to_chars(digits, std::end(digits), number).ptr}});
}

std::string string_literal(std::string_view bytes);

// C text from elsewhere, of which nothing is known.
Code foreign_code(const std::string& text);

// Any operand but a Value.
Code constant_code(const ir::Operand& operand);

// The name of a type without its outer qualifiers, as a cast spells it.
std::string type_name(types::TypeRef type);
Code cast_code(const std::string& type, const Code& code);

// The declaration of a variable that generated code may assign, whatever qualifiers its type has.
std::string variable_declaration(types::TypeRef type, const std::string& name);

// The pointer type by which a C header knows objects of this type; empty if that is `PyObject*`.
std::string header_object_type(types::TypeRef type);

}  // namespace pyxc::emit
