// Words a C or C++ type around a declarator, and notes the declarations that it mentions.
#include <fmt/core.h>

#include <algorithm>

#include "headers/translator.h"

namespace pyxc::headers {
namespace {

struct StubType {
  std::string_view module;  // empty for a type of the language
  std::string_view names;
};

constexpr StubType kStubTypedefs[] = {
    {"", " size_t ssize_t ptrdiff_t Py_ssize_t Py_hash_t "},
    {"libc.stdint",
     " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t "},
    {"libc.stddef", " wchar_t "},
    {"libc.stdio", " FILE "},
    {"cpython.object", " PyObject PyTypeObject "},
};

struct StubTemplate {
  std::string_view name;
  std::string_view module;
  size_t arguments;
};

constexpr StubTemplate kStubTemplates[] = {
    {"vector", "libcpp.vector", 1},
    {"array", "libcpp.array", 2},
    {"function", "libcpp.functional", 1},
    {"list", "libcpp.list", 1},
    {"deque", "libcpp.deque", 1},
    {"set", "libcpp.set", 1},
    {"map", "libcpp.map", 2},
    {"unordered_set", "libcpp.unordered_set", 1},
    {"unordered_map", "libcpp.unordered_map", 2},
    {"pair", "libcpp.utility", 2},
    {"complex", "libcpp.complex", 1},
    {"optional", "libcpp.optional", 1},
    {"unique_ptr", "libcpp.memory", 1},
    {"shared_ptr", "libcpp.memory", 1},
    {"weak_ptr", "libcpp.memory", 1},
};

[[noreturn]] void refuse_type(Type type) {
  throw Inexpressible{fmt::format("a declaration file cannot say '{}'", spelling(type))};
}

std::string mention(Translator& translator, size_t index) {
  translator.current().needs.push_back(index);
  return translator.entries[index].name;
}

// `wording` gives the text of the declaration from its name.
template <typename Wording>
std::string supply(Translator& translator, const std::string& c_name, const std::string& wanted, Declaration::Form form,
                   Wording wording) {
  const auto [known, is_new] = translator.supplied.emplace(c_name, translator.entries.size());
  if (is_new) {
    const std::string name = wanted.empty() ? c_name : fresh_name(translator, wanted);
    translator.entries.push_back({.name = name,
                                  .is_supplied = true,
                                  .is_worded = true,
                                  .declaration = {.form = form, .names = {name}, .text = wording(name)}});
  }
  return mention(translator, known->second);
}

std::string from_stub(Translator& translator, std::string_view module, const std::string& name, bool is_cpp) {
  // Bare, these would hide Python's own in a module that cimports everything.
  const bool hides_builtin = name == "list" || name == "set" || name == "map" || name == "complex" || name == "bool";
  const std::string wanted = !is_cpp ? "" : hides_builtin ? "cpp_" + name : name;
  return supply(translator, name, wanted, Declaration::Form::Cimport, [&](const std::string& given) {
    return fmt::format("from {} cimport {}{}\n", module, name, given == name ? "" : " as " + given);
  });
}

std::string supply_typedef(Translator& translator, const char* type, const std::string& c_name) {
  return supply(translator, c_name, "", Declaration::Form::Type,
                [&](const std::string& name) { return fmt::format("ctypedef {} {}\n", type, name); });
}

std::string without_qualifiers(std::string text) {
  for (const std::string_view word : {"const ", "volatile ", "typename ", "struct ", "class "}) {
    if (text.starts_with(word)) text.erase(0, word.size());
  }
  return text;
}

// A class that can be passed along, and nothing more.
std::string opaque_class(Translator& translator, Type type) {
  const std::string c_name = without_qualifiers(spelling(clang().getCanonicalType(type)));
  if (!translator.is_cpp || clang().getCanonicalType(type).kind != TypeKind::Record ||
      c_name.find_first_of("(\"") != std::string::npos || c_name.find("type-parameter") != std::string::npos)
    refuse_type(type);
  return supply(translator, c_name, c_name, Declaration::Form::Type,
                [&](const std::string& name) { return as_suite("cppclass " + with_c_name(name, c_name), ""); });
}

std::vector<std::string> spelled_arguments(const std::string& instance) {
  std::vector<std::string> arguments;
  int depth = 0;
  for (const char each : instance) {
    if (each == '>' || each == ')') --depth;
    if (depth == 0 && each == '<') arguments.assign(1, "");
    if (depth == 1 && each == ',') {
      arguments.emplace_back();
    } else if (depth > 0 && each != ' ' && !arguments.empty()) {
      arguments.back() += each;
    }
    if (each == '<' || each == '(') ++depth;
  }
  return arguments;
}

std::string word_template_arguments(Translator& translator, Type instance, size_t count) {
  // libclang gives an argument that is a value only as part of the spelling.
  const std::vector<std::string> spelled = spelled_arguments(spelling(instance));
  std::string text;
  for (unsigned index = 0; index < count; ++index) {
    const Type argument = clang().Type_getTemplateArgumentAsType(instance, index);
    if (argument.kind == TypeKind::Invalid && index >= spelled.size()) break;
    if (index > 0) text += ", ";
    if (argument.kind != TypeKind::Invalid) {
      text += word_type(translator, argument, "");
    } else if (spelled[index].find_first_not_of("-0123456789") == std::string::npos ||
               translator.subject.template_parameters.contains(spelled[index])) {
      text += spelled[index];
    } else {
      refuse_type(instance);
    }
  }
  if (text.empty()) refuse_type(instance);
  return "[" + text + "]";
}

bool has_standard_defaults(Type instance, size_t first, size_t count) {
  for (size_t index = first; index < count; ++index) {
    const std::string text = spelling(clang().Type_getTemplateArgumentAsType(instance, static_cast<unsigned>(index)));
    const std::string name = " " + text.substr(0, text.find('<')) + " ";
    constexpr std::string_view kDefaults =
        " std::allocator std::less std::hash std::equal_to std::default_delete std::char_traits ";
    if (kDefaults.find(name) == std::string_view::npos || text.ends_with("<void>")) return false;
  }
  return true;
}

std::string word_instance(Translator& translator, Type instance, Cursor generic) {
  const auto count = static_cast<size_t>(clang().Type_getNumTemplateArguments(instance));
  const std::string name = spelling(generic);
  if (namespace_of(generic) == "std") {
    const bool is_narrow = spelling(clang().Type_getTemplateArgumentAsType(instance, 0)) == "char";
    if (name == "basic_string" && is_narrow && has_standard_defaults(instance, 1, count))
      return from_stub(translator, "libcpp.string", "string", true);
    if (name == "basic_string_view" && is_narrow && has_standard_defaults(instance, 1, count))
      return from_stub(translator, "libcpp.string_view", "string_view", true);
    for (const StubTemplate& stub : kStubTemplates) {
      if (stub.name != name || !has_standard_defaults(instance, stub.arguments, count)) continue;
      const std::string arguments = word_template_arguments(translator, instance, stub.arguments);
      return from_stub(translator, stub.module, name, true) + arguments;
    }
  }
  if (const auto index = entry_of(translator, generic)) {
    word_entry(translator, *index);
    try {
      if (translator.entries[*index].name.empty()) refuse_type(instance);
      const std::string arguments = word_template_arguments(translator, instance, count);
      return mention(translator, *index) + arguments;
    } catch (const Inexpressible&) {
      return opaque_class(translator, instance);
    }
  }
  return opaque_class(translator, instance);
}

bool is_open_class(const Translator& translator, Cursor declaration) {
  const std::string symbol = take_string(clang().getCursorUSR(declaration));
  return std::any_of(translator.subject.classes.begin(), translator.subject.classes.end(),
                     [&](Cursor open) { return take_string(clang().getCursorUSR(open)) == symbol; });
}

std::string word_tag(Translator& translator, Type type, const Specimen& specimen) {
  const Cursor tag = clang().getTypeDeclaration(type);
  if (type.kind == TypeKind::Enum && is_unnamed(tag))
    return word_type(translator, clang().getEnumDeclIntegerType(tag), "");
  if (clang().Type_getNumTemplateArguments(type) > 0) {
    Cursor generic = clang().getSpecializedCursorTemplate(tag);
    if (generic.kind == CursorKind::PartialSpecialisation) generic = clang().getSpecializedCursorTemplate(generic);
    return word_instance(translator, type, generic);
  }
  if (const auto index = entry_of(translator, tag)) {
    Entry& entry = translator.entries[*index];
    if (entry.name.empty()) {
      if (specimen.expression.empty()) throw Inexpressible{"its type has no name"};
      entry.c_name = "__typeof__(" + specimen.expression + ")";
      entry.name = fresh_name(translator, specimen.name);
      entry.declaration.names = {entry.name};
      entry.declaration.cpp_namespace.clear();
      entry.is_worded = false;
      word_entry(translator, *index);
    }
    return mention(translator, *index);
  }
  const Cursor parent = clang().getCursorSemanticParent(tag);
  if (!is_record(parent) || namespace_of(tag) == "std") return opaque_class(translator, type);
  if (!is_public(tag) || is_unnamed(tag) || spelling(tag).empty()) refuse_type(type);
  if (is_open_class(translator, parent)) return member_name(spelling(tag));
  const Type owner = clang().getCursorType(parent);
  if (owner.kind != TypeKind::Record || clang().Type_getNumTemplateArguments(owner) > 0)
    return opaque_class(translator, type);
  return word_tag(translator, owner, {}) + "." + member_name(spelling(tag));
}

// Nothing if the type that the typedef stands for must be worded instead.
std::optional<std::string> word_typedef(Translator& translator, Type type) {
  const Cursor declaration = clang().getTypeDeclaration(type);
  const std::string name = spelling(declaration);
  if (is_record(clang().getCursorSemanticParent(declaration))) return std::nullopt;
  const std::string scope = namespace_of(declaration);
  if (scope.empty() || scope == "std") {
    if (name == "va_list" || name == "__gnuc_va_list" || name == "__builtin_va_list")
      throw Inexpressible{"it takes a va_list"};
    for (const StubType& stub : kStubTypedefs) {
      if (stub.names.find(" " + name + " ") == std::string_view::npos) continue;
      translator.subject.mentions_python |= stub.module == "cpython.object";
      return stub.module.empty() ? name : from_stub(translator, stub.module, name, false);
    }
  }
  const auto index = entry_of(translator, declaration);
  const bool is_reserved = name.starts_with("__") && clang().getCanonicalType(type).kind != TypeKind::Record;
  if (!index || is_reserved) return std::nullopt;
  word_entry(translator, *index);
  if (translator.entries[*index].declaration.text.empty()) return std::nullopt;
  return mention(translator, *index);
}

// Inside a template.
std::string word_dependent(Translator& translator, Type type) {
  std::string text = without_qualifiers(spelling(type));
  if (translator.subject.template_parameters.contains(text)) return text;
  const Cursor declaration = clang().getTypeDeclaration(type);
  if (declaration.kind == CursorKind::ClassTemplate && clang().Type_getNumTemplateArguments(type) > 0)
    return word_instance(translator, type, declaration);
  if (!is_record(declaration) || !is_open_class(translator, declaration)) refuse_type(type);
  const bool is_outermost = !is_record(clang().getCursorSemanticParent(declaration));
  return is_outermost ? translator.entries[translator.subject.entry].name : member_name(spelling(declaration));
}

std::string word_scalar(Translator& translator, Type type) {
  switch (type.kind) {
    case TypeKind::Bool:
      return translator.is_cpp ? from_stub(translator, "libcpp", "bool", true)
                               : supply_typedef(translator, "bint", "_Bool");
    case TypeKind::WideChar: return from_stub(translator, "libc.stddef", "wchar_t", false);
    case TypeKind::Char16: return supply_typedef(translator, "unsigned short", "char16_t");
    case TypeKind::Char32: return supply_typedef(translator, "unsigned int", "char32_t");
    case TypeKind::Int128:
    case TypeKind::UnsignedInt128: refuse_type(type);
    case TypeKind::Complex: {
      const Type part = clang().getElementType(type);
      if (part.kind < TypeKind::Float) refuse_type(type);
      return word_scalar(translator, part) + " complex";
    }
    default:
      if (type.kind < TypeKind::Void || type.kind > TypeKind::LongDouble) refuse_type(type);
      return without_qualifiers(spelling(type));
  }
}

struct Qualifiers {
  bool is_const = false;
  bool is_volatile = false;

  std::string text() const { return std::string(is_const ? "const " : "") + (is_volatile ? "volatile " : ""); }
};

std::string before_declarator(const std::string& base, const std::string& declarator) {
  const size_t stars = std::min(declarator.find_first_not_of("*&"), declarator.size());
  const std::string rest = declarator.substr(stars);
  return base + declarator.substr(0, stars) + (rest.empty() || rest[0] == '[' ? "" : " ") + rest;
}

std::string bracketed(const std::string& declarator) {
  return declarator.starts_with('*') || declarator.starts_with('&') ? "(" + declarator + ")" : declarator;
}

std::string word_function_type(Translator& translator, Type type, const std::string& declarator) {
  std::string parameters;
  for (int index = 0; index < clang().getNumArgTypes(type); ++index)
    parameters += (index > 0 ? ", " : "") + word_parameter(translator, clang().getArgType(type, index), "");
  if (!parameters.empty() && clang().isFunctionTypeVariadic(type) != 0) parameters += ", ...";
  return word_type(translator, clang().getResultType(type),
                   fmt::format("{}({}) noexcept", bracketed(declarator), parameters));
}

std::string word_qualified(Translator& translator, Type type, Qualifiers qualifiers, const std::string& declarator,
                           const Specimen& specimen) {
  using enum TypeKind;
  qualifiers.is_const |= clang().isConstQualifiedType(type) != 0;
  qualifiers.is_volatile |= clang().isVolatileQualifiedType(type) != 0;
  const auto named = [&](const std::string& name) { return before_declarator(qualifiers.text() + name, declarator); };
  const auto instead = [&](Type other) { return word_qualified(translator, other, qualifiers, declarator, specimen); };
  const Specimen element{specimen.expression.empty() ? "" : "(" + specimen.expression + ")[0]", specimen.name};
  if (is_function(type)) return word_function_type(translator, type, declarator);
  if (is_array(type)) {
    const std::string length = type.kind == Array ? std::to_string(clang().getArraySize(type)) : "";
    return word_qualified(translator, clang().getElementType(type), qualifiers,
                          bracketed(declarator) + "[" + length + "]", element);
  }
  switch (type.kind) {
    case Pointer: {
      const std::string star = qualifiers.is_const && !declarator.empty() ? "*const " : "*";
      return word_type(translator, clang().getPointeeType(type), star + declarator, element);
    }
    case Reference: return word_type(translator, clang().getPointeeType(type), "&" + declarator);
    case RvalueReference: return word_type(translator, clang().getPointeeType(type), "&&" + declarator);
    case Elaborated: return instead(clang().Type_getNamedType(type));
    case Record:
    case Enum: return named(word_tag(translator, type, specimen));
    case Typedef: {
      if (const auto name = word_typedef(translator, type)) return named(*name);
      return instead(clang().getTypedefDeclUnderlyingType(clang().getTypeDeclaration(type)));
    }
    default: {
      const Type canonical = clang().getCanonicalType(type);
      if (canonical.kind != type.kind) return instead(canonical);
      return named(type.kind == Unexposed ? word_dependent(translator, type) : word_scalar(translator, type));
    }
  }
}

}  // namespace

std::string word_type(Translator& translator, Type type, const std::string& declarator, const Specimen& specimen) {
  return word_qualified(translator, type, {}, declarator, specimen);
}

std::string word_parameter(Translator& translator, Type type, const std::string& name) {
  if (is_function(clang().getCanonicalType(type))) return word_type(translator, type, "*" + name);
  if (!is_array(type)) return word_type(translator, type, name);
  const Qualifiers qualifiers{.is_const = clang().isConstQualifiedType(type) != 0};
  return word_qualified(translator, clang().getElementType(type), qualifiers, "*" + name, {});
}

}  // namespace pyxc::headers
