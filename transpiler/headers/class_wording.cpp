// Words C++ classes and templates: their public members, as far as a declaration file can say them.
#include <fmt/core.h>

#include <algorithm>

#include "headers/translator.h"

namespace pyxc::headers {
namespace {

// Empty for a member that is of no use to a caller.
std::string word_class_member(Translator& translator, Cursor member, const std::string& class_name,
                              const std::string& c_scope) {
  using enum CursorKind;
  const std::string c_name = spelling(member);
  const std::string name = member_name(c_name);
  switch (member.kind) {
    case Constructor: return word_function(translator, member, class_name, true);
    case Conversion:
      if (c_name != "operator bool") throw Inexpressible{"it is a conversion"};
      return word_function(translator, member, c_name, true);
    case FunctionTemplate:
      if (clang().getTemplateCursorKind(member) != Method)
        throw Inexpressible{"it is a template that constructs or converts"};
      [[fallthrough]];
    case Method: return word_function(translator, member, with_c_name(name, c_name), true);
    case Field:
    case Variable:
      if (c_name.empty()) return {};
      return word_type(translator, clang().getCursorType(member), with_c_name(name, c_name)) + "\n";
    case Typedef:
    case TypeAlias:
      return "ctypedef " +
             word_type(translator, clang().getTypedefDeclUnderlyingType(member), with_c_name(name, c_name, c_scope)) +
             "\n";
    case Enum:
      if (is_named_by_typedef(member)) throw Inexpressible{"only a typedef names it"};
      return word_enumeration(translator, member, with_c_name(name, c_name, c_scope), c_scope);
    case Struct:
    case Union:
    case Class: {
      if (!is_record(clang().getCursorSemanticParent(member))) return {};
      if (is_unnamed(member) || is_named_by_typedef(member)) throw Inexpressible{"it has no name"};
      const Cursor definition = clang().getCursorDefinition(member);
      if (clang().equalCursors(clang().getCanonicalCursor(member), member) == 0) return {};
      return word_class(translator, is_record(definition) ? definition : member, name,
                        with_c_name(name, c_name, c_scope));
    }
    case ClassTemplate:
    case AliasTemplate: throw Inexpressible{"it is a template inside a class"};
    default: return {};
  }
}

}  // namespace

bool needs_cppclass(Cursor record) {
  using enum CursorKind;
  if (record.kind == Class || record.kind == ClassTemplate) return true;
  if (clang().isCursorDefinition(record) == 0) return false;
  const Cursors members = children(record);
  return clang().isPODType(clang().getCursorType(record)) == 0 ||
         std::any_of(members.begin(), members.end(), [](Cursor each) {
           const bool is_named_tag = (is_record(each) || each.kind == Enum) &&
                                     is_record(clang().getCursorSemanticParent(each)) &&
                                     (each.kind == Enum || !is_unnamed(each));
           return is_named_tag || each.kind == Base || each.kind == Variable ||
                  (each.kind >= Typedef && each.kind <= TypeAlias);
         });
}

std::string word_class(Translator& translator, Cursor record, const std::string& name, const std::string& heading) {
  const std::string generic = word_template_parameters(translator, record);
  translator.subject.classes.push_back(record);
  std::string c_scope = namespace_of(record);
  for (const Cursor open : translator.subject.classes) c_scope += (c_scope.empty() ? "" : "::") + spelling(open);
  std::string bases;
  std::string body;
  for (const Cursor member : children(record)) {
    if (!is_public(member)) continue;
    const std::string label = name + "." + spelling(member);
    if (member.kind == CursorKind::Base) {
      bases += word_member(translator, label, [&] {
        return (bases.empty() ? "" : ", ") + word_type(translator, clang().getCursorType(member), "");
      });
    } else {
      body += word_member(translator, label, [&] { return word_class_member(translator, member, name, c_scope); });
    }
  }
  return as_suite(fmt::format("cppclass {}{}{}", heading, generic, bases.empty() ? "" : "(" + bases + ")"), body);
}

std::string word_template_parameters(Translator& translator, Cursor generic) {
  using enum CursorKind;
  if (generic.kind != ClassTemplate && generic.kind != FunctionTemplate) return {};
  // Defaults stand on the first declaration, and names that the members use on the definition.
  const Cursors first = children(clang().getCanonicalCursor(generic));
  const Cursors all = children(generic);
  std::string text;
  bool is_optional = false;
  for (size_t index = 0; index < all.size(); ++index) {
    const Cursor each = all[index];
    if (each.kind < TypeParameter || each.kind > TemplateParameter) continue;
    const std::vector<std::string> tokens = translator.unit.tokens(each);
    if (each.kind == TemplateParameter) throw Inexpressible{"it takes a template as a parameter"};
    if (std::count(tokens.begin(), tokens.end(), "...") > 0) throw Inexpressible{"it is a variadic template"};
    is_optional |= has_default(translator, each) || (index < first.size() && has_default(translator, first[index]));
    std::string name = spelling(each);
    if (is_optional && generic.kind == FunctionTemplate && name.empty()) break;
    if (name.empty() || name != member_name(name)) name = fmt::format("T{}", index + 1);
    translator.subject.template_parameters.insert(name);
    text += (text.empty() ? "" : ", ") + name + (is_optional ? "=*" : "");
  }
  return text.empty() ? "" : "[" + text + "]";
}

bool has_default(const Translator& translator, Cursor parameter) {
  const std::vector<std::string> tokens = translator.unit.tokens(parameter);
  return std::count(tokens.begin(), tokens.end(), "=") > 0;
}

bool is_operator(const std::string& name) {
  constexpr std::string_view kKeyword = "operator";
  return name.starts_with(kKeyword) && name.size() > kKeyword.size() && name[kKeyword.size()] != '_' &&
         std::isalnum(static_cast<unsigned char>(name[kKeyword.size()])) == 0;
}

void require_declarable_operator(const std::string& name) {
  constexpr std::string_view kDeclarable =
      " + - * / % ++ -- == != < > <= >= [] () ! ~ & | ^ << >> = += -= *= /= %= &= |= ^= <<= >>=  bool ";
  if (kDeclarable.find(" " + name.substr(std::string_view("operator").size()) + " ") == std::string_view::npos)
    throw Inexpressible{"the language has no such operator"};
}

}  // namespace pyxc::headers
