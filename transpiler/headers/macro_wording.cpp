// Words macros. The compiler itself says whether one is an expression, and of what type; one with parameters is a
// function if it only passes them on to one.
#include <fmt/core.h>

#include <algorithm>

#include "headers/translator.h"

namespace pyxc::headers {
namespace {

using Tokens = std::vector<std::string>;

constexpr std::string_view kTypeProbe = "pyxc_type_of_";
constexpr std::string_view kConstantProbe = "pyxc_is_constant_";

// After any other, the parser might not find its way back to the next probe.
bool is_balanced(const Tokens& tokens) {
  int depth = 0;
  for (const std::string& each : tokens) {
    if (each == "(" || each == "[") ++depth;
    if (each == ")" || each == "]") --depth;
    if (depth < 0 || each == "{" || each == "}" || each == ";" || each == "_Pragma") return false;
  }
  return depth == 0;
}

// The pieces between the commas of the bracket that opens at `open`; `open` ends up after the closing one.
std::vector<Tokens> bracketed_list(const Tokens& tokens, size_t& open) {
  std::vector<Tokens> pieces(1);
  int depth = 1;
  while (++open < tokens.size()) {
    const std::string& each = tokens[open];
    depth += static_cast<int>(each == "(") - static_cast<int>(each == ")");
    if (depth == 0) break;
    if (depth == 1 && each == ",") {
      pieces.emplace_back();
    } else {
      pieces.back().push_back(each);
    }
  }
  ++open;
  if (pieces.size() == 1 && pieces[0].empty()) pieces.clear();
  return pieces;
}

Tokens without_brackets(Tokens tokens) {
  while (tokens.size() > 2 && tokens[0] == "(") {
    size_t end = 0;
    const std::vector<Tokens> pieces = bracketed_list(tokens, end);
    if (end != tokens.size() || pieces.size() != 1) break;
    tokens = pieces[0];
  }
  return tokens;
}

std::string word_forwarding_macro(Translator& translator, const Entry& macro, const Tokens& tokens) {
  const auto refuse = [] { return Inexpressible{"it is a macro whose parameters have no known types"}; };
  size_t at = 1;
  const std::vector<Tokens> parameters = bracketed_list(tokens, at);
  if (at >= tokens.size()) throw refuse();
  const Tokens call = without_brackets(Tokens(tokens.begin() + static_cast<long>(at), tokens.end()));
  const auto callee = translator.functions.find(call[0]);
  if (callee == translator.functions.end() || call.size() < 3 || call[1] != "(") throw refuse();
  at = 1;
  std::vector<Tokens> arguments = bracketed_list(call, at);
  if (at != call.size()) throw refuse();
  for (Tokens& each : arguments) each = without_brackets(each);
  const Type type = clang().getCursorType(translator.entries[callee->second].cursor);
  std::string list;
  for (const Tokens& parameter : parameters) {
    const auto position = std::find(arguments.begin(), arguments.end(), parameter) - arguments.begin();
    if (position >= clang().getNumArgTypes(type) || position == std::ssize(arguments) || parameter.size() != 1)
      throw refuse();
    list += (list.empty() ? "" : ", ") + word_parameter(translator,
                                                        clang().getArgType(type, static_cast<unsigned>(position)),
                                                        member_name(parameter[0]));
  }
  const std::string text = word_type(translator, clang().getResultType(type),
                                     fmt::format("{}({})", with_c_name(macro.name, macro.c_name), list));
  return text + (translator.subject.mentions_python ? "\n" : " nogil\n");
}

}  // namespace

std::string macro_probes(const Unit& unit) {
  std::map<std::string, Tokens> macros;
  std::set<std::string> unbalanced;
  std::multimap<std::string, std::string> users;
  for (const Cursor each : children(unit.root())) {
    if (each.kind != CursorKind::Macro || place_of(each).file.empty()) continue;
    const Tokens tokens = unit.tokens(each);
    if (tokens.size() < 2) continue;
    if (!is_balanced(tokens)) unbalanced.insert(tokens[0]);
    for (const std::string& token : tokens) users.emplace(token, tokens[0]);
    if (clang().Cursor_isMacroFunctionLike(each) == 0 && !tokens[0].starts_with("__")) macros[tokens[0]] = tokens;
  }
  for (Tokens pending(unbalanced.begin(), unbalanced.end()); !pending.empty();) {
    const auto [first, last] = users.equal_range(pending.back());
    pending.pop_back();
    for (auto user = first; user != last; ++user) {
      if (unbalanced.insert(user->second).second) pending.push_back(user->second);
    }
  }
  std::string text;
  for (const auto& [name, tokens] : macros) {
    if (unbalanced.contains(name)) continue;
    text += fmt::format("extern __typeof__(({0})) {1}{0}; enum {{ {2}{0} = __builtin_constant_p(({0})) }};\n", name,
                        kTypeProbe, kConstantProbe);
  }
  return text;
}

void read_macro_probes(Translator& translator) {
  std::set<uint32_t> failed;
  for (const Unit::Error& each : translator.unit.errors()) {
    if (each.place.file == Unit::kMainFile) failed.insert(each.place.line);
  }
  for (const Cursor each : children(translator.unit.root())) {
    if (each.kind != CursorKind::Variable && each.kind != CursorKind::Function && each.kind != CursorKind::Enum)
      continue;
    const Place place = place_of(each);
    if (place.file != Unit::kMainFile || failed.contains(place.line)) continue;
    if (const std::string name = spelling(each); name.starts_with(kTypeProbe))
      translator.probes[name.substr(kTypeProbe.size())].type = clang().getCursorType(each);
    for (const Cursor item : each.kind == CursorKind::Enum ? children(each) : Cursors()) {
      if (const std::string name = spelling(item); name.starts_with(kConstantProbe))
        translator.probes[name.substr(kConstantProbe.size())].is_constant = clang().getEnumConstantDeclValue(item) != 0;
    }
  }
}

std::string word_macro(Translator& translator, const Entry& macro) {
  const Tokens tokens = translator.unit.tokens(macro.cursor);
  if (tokens.size() < 2) return {};
  if (clang().Cursor_isMacroFunctionLike(macro.cursor) != 0) return word_forwarding_macro(translator, macro, tokens);
  const auto probe = translator.probes.find(macro.c_name);
  if (probe == translator.probes.end()) throw Inexpressible{"it is a macro that is not an expression"};
  const Type type = clang().getCanonicalType(probe->second.type);
  const std::string name = with_c_name(macro.name, macro.c_name);
  if (is_function(type)) {
    const auto function = translator.functions.find(tokens[1]);
    if (function == translator.functions.end())
      throw Inexpressible{"it is a macro for a function that is not declared"};
    const Entry& entry = translator.entries[function->second];
    return word_function(translator, entry.cursor, name, !entry.has_c_linkage);
  }
  if (type.kind == TypeKind::Void) throw Inexpressible{"it is a macro that has no value"};
  const bool is_constant = probe->second.is_constant;
  if (is_constant && type.kind == TypeKind::Int) return as_suite("enum", name + "\n");
  if (is_array(type)) {
    const std::string pointer = word_parameter(translator, type, name);
    return (pointer.starts_with("char") && is_constant ? "const " : "") + pointer + "\n";
  }
  const std::string text = word_type(translator, type, name) + "\n";
  return is_constant && type.kind != TypeKind::Pointer && !text.starts_with("const ") ? "const " + text : text;
}

}  // namespace pyxc::headers
