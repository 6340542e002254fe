// Words functions, variables, typedefs, enumerations and C records.
#include <fmt/core.h>

#include <utility>

#include "headers/translator.h"

namespace pyxc::headers {
namespace {

std::string scoped(const std::string& scope, const std::string& name) {
  return scope.empty() ? name : scope + "::" + name;
}

std::string declarator_of(const Entry& entry) {
  return with_c_name(entry.name, entry.c_name, entry.declaration.cpp_namespace);
}

bool is_noexcept(Cursor function) {
  constexpr int kThrowsNothing = 1;
  constexpr int kNoexcept = 4;
  const int kind = clang().getCursorExceptionSpecificationType(function);
  return kind == kThrowsNothing || kind == kNoexcept;
}

std::vector<std::string> word_parameters(Translator& translator, Type type, const Cursors& declared) {
  std::vector<std::string> parameters;
  std::set<std::string> names;
  for (int index = 0; index < clang().getNumArgTypes(type); ++index) {
    std::string name = declared.empty() ? "" : spelling(declared[index]);
    name.erase(0, name.find_first_not_of('_'));  // the C library reserves its parameters' names with these
    name = member_name(name);
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !names.insert(name).second)
      name = fmt::format("_{}", index + 1);
    constexpr std::string_view kTypeWords = " char const double float int long operator short signed unsigned void ";
    if (kTypeWords.find(" " + name + " ") != std::string_view::npos) name += '_';
    parameters.push_back(word_parameter(translator, clang().getArgType(type, index), name));
  }
  return parameters;
}

std::string word_record(Translator& translator, const Entry& entry) {
  const Cursor record = entry.cursor;
  if (translator.is_cpp && needs_cppclass(record))
    return word_class(translator, record, entry.name, declarator_of(entry));
  const bool is_bare = is_unnamed(record) || is_named_by_typedef(record);
  const char* keyword = record.kind == CursorKind::Union ? "union" : "struct";
  const std::string heading = fmt::format("{}{} {}", is_bare ? "ctypedef " : "", keyword, declarator_of(entry));
  if (clang().isCursorDefinition(record) == 0) return heading + "\n";
  const std::string c_type = scoped(entry.declaration.cpp_namespace, entry.c_name);
  const Specimen specimen{fmt::format("(({}{}*)0)->", is_bare ? "" : keyword + std::string(" "), c_type), entry.name};
  return as_suite(heading, word_fields(translator, clang().getCursorType(record), specimen));
}

std::string word_alias(Translator& translator, Entry& entry) {
  const Type type = clang().getCursorType(entry.cursor);
  const std::string c_name = scoped(entry.declaration.cpp_namespace, entry.c_name);
  // A type that the language or a stub has is worded as itself.
  if (word_type(translator, type, "*", {"(*(" + c_name + "*)0)", entry.name + "_target"}) == entry.name + "*")
    return {};
  entry.declaration.needs.clear();
  return "ctypedef " + word_type(translator, clang().getTypedefDeclUnderlyingType(entry.cursor), declarator_of(entry)) +
         "\n";
}

std::string word_declaration(Translator& translator, Entry& entry) {
  using enum CursorKind;
  const Cursor cursor = entry.cursor;
  switch (cursor.kind) {
    case Macro: return word_macro(translator, entry);
    case Enum: return word_enumeration(translator, cursor, declarator_of(entry), entry.declaration.cpp_namespace);
    case Typedef:
    case TypeAlias: return word_alias(translator, entry);
    case AliasTemplate: throw Inexpressible{"it is an alias template"};
    case Function:
    case FunctionTemplate: return word_function(translator, cursor, declarator_of(entry), !entry.has_c_linkage);
    case Variable:
      return word_type(translator, clang().getCursorType(cursor), declarator_of(entry),
                       {scoped(entry.declaration.cpp_namespace, entry.c_name), entry.name + "_type"}) +
             "\n";
    default: return entry.name.empty() ? "" : word_record(translator, entry);  // an unnamed one waits for a use
  }
}

}  // namespace

void word_entry(Translator& translator, size_t index) {
  Entry& entry = translator.entries[index];
  if (entry.is_worded) return;
  entry.is_worded = true;
  const Subject outer = std::exchange(translator.subject, {.entry = index});
  try {
    entry.declaration.text = word_declaration(translator, entry);
    if (entry.declaration.text.empty()) entry.declaration.names.clear();
  } catch (const Inexpressible& failure) {
    entry.declaration.needs.clear();
    entry.declaration.skipped = {entry.c_name + ": " + failure.reason};
    entry.name.clear();
  }
  translator.subject = outer;
}

std::string word_function(Translator& translator, Cursor function, const std::string& name, bool may_throw) {
  constexpr int kDeleted = 2;
  constexpr int kOnRvalues = 2;
  Type type = clang().getCursorType(function);
  if (!is_function(type)) type = clang().getCanonicalType(type);
  if (clang().getCursorAvailability(function) == kDeleted || clang().Type_getCXXRefQualifier(type) == kOnRvalues)
    return {};
  if (is_operator(name)) require_declarable_operator(name);
  const std::string generic = word_template_parameters(translator, function);
  Cursors declared = children(function);
  std::erase_if(declared, [](Cursor each) { return each.kind != CursorKind::Parameter; });
  // The parameters of a function pointer that it returns come first.
  const auto count = static_cast<size_t>(std::max(clang().getNumArgTypes(type), 0));
  declared.erase(declared.begin(),
                 declared.size() < count ? declared.end() : declared.end() - static_cast<long>(count));
  const std::vector<std::string> parameters = word_parameters(translator, type, declared);
  size_t required = count;
  while (translator.is_cpp && !declared.empty() && required > 0 && has_default(translator, declared[required - 1]))
    --required;

  const bool has_result = function.kind != CursorKind::Constructor;
  const Type result = clang().getResultType(type);
  const bool returns_declarator = has_result && word_type(translator, result, "x").find('(') != std::string::npos;
  std::string effects = may_throw && !is_noexcept(function) ? " except +" : "";
  if (!translator.subject.mentions_python) effects += " nogil";
  if (clang().CXXMethod_isConst(function) != 0) effects += " const";
  std::string text;
  for (size_t given = required; given <= count; ++given) {
    std::string list;
    for (size_t index = 0; index < given; ++index) list += (index > 0 ? ", " : "") + parameters[index];
    if (given == count && type.kind == TypeKind::Function && clang().isFunctionTypeVariadic(type) != 0)
      list += list.empty() ? "..." : ", ...";
    const std::string declarator = fmt::format("{}{}({})", name, generic, list);
    if (clang().CXXMethod_isStatic(function) != 0) text += "@staticmethod\n";
    if (returns_declarator) {
      text += word_type(translator, result, declarator + effects) + "\n";
    } else {
      text += (has_result ? word_type(translator, result, declarator) : declarator) + effects + "\n";
    }
  }
  return text;
}

std::string word_enumeration(Translator& translator, Cursor enumeration, const std::string& name,
                             const std::string& scope) {
  const bool is_scoped = clang().EnumDecl_isScoped(enumeration) != 0;
  const bool is_member = is_scoped || !translator.subject.classes.empty();
  std::string body;
  for (const Cursor each : children(enumeration)) {
    if (each.kind != CursorKind::Enumerator) continue;
    const std::string c_name = spelling(each);
    const std::string given = is_member ? member_name(c_name) : fresh_name(translator, c_name);
    if (!is_member) translator.current().names.push_back(given);
    body += with_c_name(given, c_name, is_scoped ? "" : scope) + "\n";
  }
  if (is_unnamed(enumeration)) return body.empty() ? "" : as_suite("enum", body);
  if (is_scoped) return as_suite("enum class " + name, body);
  return as_suite((is_named_by_typedef(enumeration) ? "ctypedef enum " : "enum ") + name, body);
}

std::string word_fields(Translator& translator, Type record, const Specimen& specimen) {
  std::string body;
  for (const Cursor field : fields(record)) {
    const std::string name = spelling(field);
    if (!is_public(field)) continue;
    body += word_member(translator, specimen.name + "." + name, [&] {
      return word_type(translator, clang().getCursorType(field), with_c_name(member_name(name), name),
                       {specimen.expression + name, specimen.name + "_" + name}) +
             "\n";
    });
  }
  return body;
}

std::string as_suite(const std::string& heading, const std::string& body) {
  std::string text = heading + ":\n";
  for (const char each : body.empty() ? "pass\n" : body) {
    if (text.back() == '\n') text += "    ";
    text += each;
  }
  return text;
}

}  // namespace pyxc::headers
