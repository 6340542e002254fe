#include "sema/kernels/declaration_file.h"

#include <filesystem>
#include <utility>

#include "sema/kernels/globals.h"
#include "sema/kernels/type_text.h"
#include "syntax/parser.h"

namespace pyxc::sema::kernels {
namespace {

constexpr std::string_view kDeclarationVersion = "1";

struct DeclaredFacts {
  bool is_searched = false;
  std::optional<FileId> file;
  std::map<std::string, TypeRef> globals;    // by dotted name
  std::map<std::string, TypeRef> overloads;  // by the text of the call
};

struct DeclarationLine {
  std::string keyword;
  std::string rest;
  Loc loc;
  bool is_optional = false;
};

std::string without_margins(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\f");
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t\f") + 1 - first));
}

// Removes the first word of `text`, and gives it.
std::string take_word(std::string& text) {
  const size_t end = std::min(text.find_first_of(" \t\f"), text.size());
  std::string word = text.substr(0, end);
  text = without_margins(std::string_view(text).substr(end));
  return word;
}

// The position of the first `wanted` that is in no string and no brackets.
size_t find_outermost(std::string_view text, char wanted) {
  int depth = 0;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char each = text[at];
    if (quote != 0) {
      if (each == '\\') ++at;
      if (each == quote) quote = 0;
    } else if (each == wanted && depth == 0) {
      return at;
    } else if (each == '"' || each == '\'') {
      quote = each;
    } else {
      depth += static_cast<int>(each == '(' || each == '[' || each == '{');
      depth -= static_cast<int>(each == ')' || each == ']' || each == '}');
    }
  }
  return std::string_view::npos;
}

std::vector<DeclarationLine> declaration_lines(const SourceFile& source, FileId file) {
  std::vector<DeclarationLine> lines;
  for (uint32_t number = 1; number <= source.line_starts.size(); ++number) {
    const std::string_view text = source.line(number);
    DeclarationLine line{.rest = without_margins(text.substr(0, find_outermost(text, '#'))), .loc = {file, number, 1}};
    line.keyword = take_word(line.rest);
    line.is_optional = line.keyword == "also";
    if (line.is_optional) line.keyword = take_word(line.rest);
    if (line.is_optional || !line.keyword.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

std::string overload_call_text(Context& cx, TypeRef overloaded, const Types& arguments,
                               const std::map<std::string, TypeRef>& keywords) {
  std::string text = types_text(cx, arguments);
  for (const auto& [name, type] : keywords)
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, type_text(cx, type));
  return type_text(cx, overloaded) + "(" + text + ")";
}

class DeclarationReader {
 public:
  DeclarationReader(Context& cx, const DeclarationLine& line) : cx_(cx), line_(line), home_(cx.module.name) {}

  void read_source() {
    std::string rest = line_.rest;
    const std::string module = take_word(rest);
    const auto* path = parse(rest).as<syntax::StringLiteral>();
    if (path == nullptr) reject(line_.loc, "this line must be: source MODULE \"PATH\"");
    const std::optional<FileId> file = cx_.loader.find_include(path->text, line_.loc.file);
    if (!file || find_user_module(cx_, module, file) == nullptr)
      reject(line_.loc, fmt::format("the source '{}' cannot be read", path->text));
  }

  void read_global() {
    const auto [name, type] = split(':', "global NAME: TYPE");
    const std::string dotted = name.find('.') == std::string::npos ? home_ + "." + name : name;
    cx_.part<DeclaredFacts>().globals[dotted] = read_type(cx_, parse(type), home_);
  }

  void read_overload() {
    const auto [left, right] = split('=', "overload FUNCTION(TYPES) = FUNCTION");
    const syntax::Call& call = parse_call(left);
    std::map<std::string, TypeRef> keywords;
    for (const syntax::Keyword& each : call.keywords) keywords[each.name.text] = read_type(cx_, *each.value, home_);
    const TypeRef chosen = read_type(cx_, parse(right), home_);
    if (chosen != none_type(cx_) && structure_of(cx_, chosen, "function") == nullptr &&
        structure_of(cx_, chosen, "text") == nullptr)
      reject(line_.loc, "an overload is a function, the text of a refusal, or none");
    const std::string text =
        overload_call_text(cx_, read_type(cx_, *call.function, home_), arguments_of(call), keywords);
    cx_.part<DeclaredFacts>().overloads[text] = chosen;
  }

  EntryRequest read_request() {
    const syntax::Call& call = parse_call(line_.rest);
    if (!call.keywords.empty()) reject(line_.loc, "the types of parameters are given in order, without names");
    EntryRequest request{kernel_of(*call.function), arguments_of(call), nullptr, line_.loc};
    if (line_.is_optional) request.need = EntryRequest::Need::Optional;
    const UserFunction& function = *user_function(cx_, structure_of(cx_, function_within(cx_, request.kernel))->source);
    const std::string& name = function.source.qualified_name;
    if (const char* kind = entry_kind_name(entry_kind(cx_, request.kernel)); line_.keyword != kind)
      reject(line_.loc, fmt::format("a line for '{}' begins with '{}'", name, kind));
    const size_t given = request.parameters.size();
    fill_defaults(function, request.parameters);
    const size_t count = function.source.parameters->size();
    const bool has_output = structure_of(cx_, request.kernel, "stencil") != nullptr && given == count + 1;
    if (request.parameters.size() != count && !has_output)
      reject(line_.loc,
             fmt::format("'{}' has {} parameter{}, and this line gives {}", name, count, count == 1 ? "" : "s", given));
    return request;
  }

 private:
  const syntax::Expr& parse(const std::string& text) {
    const syntax::ParseOptions options{.cython = false, .ask_unicode = [this](auto query, const std::string& name) {
                                         return cx_.loader.ask_unicode(query, name);
                                       }};
    const syntax::Expr* expr = syntax::parse_expression(text, line_.loc, options, cx_.tree);
    if (expr == nullptr) reject(line_.loc, "this line is damaged");
    return *expr;
  }

  const syntax::Call& parse_call(const std::string& text) {
    const auto* call = parse(text).as<syntax::Call>();
    if (call == nullptr) reject(line_.loc, "a function and its types are expected, as in f(float64[:], int64)");
    return *call;
  }

  std::pair<std::string, std::string> split(char separator, const char* form) const {
    const std::string_view text = line_.rest;
    const size_t at = find_outermost(text, separator);
    if (at == std::string_view::npos) reject(line_.loc, fmt::format("this line must be: {}", form));
    return {without_margins(text.substr(0, at)), without_margins(text.substr(at + 1))};
  }

  Types arguments_of(const syntax::Call& call) {
    Types types;
    for (const syntax::Expr* each : call.arguments) types.push_back(read_type(cx_, *each, home_));
    return types;
  }

  TypeRef kernel_of(const syntax::Expr& callee) {
    const auto* name = callee.as<syntax::Name>();
    TypeRef kernel = name == nullptr ? read_type(cx_, callee, home_) : nullptr;
    try {
      if (name != nullptr) kernel = global_type(cx_, home_, name->id, line_.loc);
    } catch (const TypingError&) {
      // Its decorator may be one that pyxc cannot follow, or have a signature that it cannot compile.
      if (static_global(cx_, *find_user_module(cx_, home_), name->id).value == opaque_value(cx_)) throw;
    }
    if (kernel != nullptr && function_within(cx_, kernel) != nullptr) return kernel;
    reject(line_.loc,
           name != nullptr ? fmt::format("'{}' has no kernel '{}'", home_, name->id) : "this is not a kernel");
  }

  void fill_defaults(const UserFunction& function, Types& types) {
    const std::vector<syntax::Parameter>& parameters = *function.source.parameters;
    while (types.size() < parameters.size() && parameters[types.size()].default_value != nullptr) {
      const TypeRef type =
          held_type(cx_, static_expression(cx_, *function.module, *parameters[types.size()].default_value));
      if (type == nullptr) return;
      const Structure* literal = structure_of(cx_, type, "literal");
      types.push_back(literal != nullptr ? literal->argument : type);
    }
  }

  Context& cx_;
  const DeclarationLine& line_;
  const std::string& home_;
};

bool has_known_version(Context& cx, const std::vector<DeclarationLine>& lines) {
  const DeclarationLine& first = lines.front();
  if (first.keyword != "version") {
    cx.error(Diag::DeclarationFile, first.loc, "a declaration file begins with 'version {}'", kDeclarationVersion);
  } else if (first.rest != kDeclarationVersion) {
    cx.error(Diag::DeclarationFile, first.loc, "this file has version {}, and this pyxc reads version {}", first.rest,
             kDeclarationVersion)
        .with_hint("delete it and run `pyxc trace` again");
  }
  return first.keyword == "version" && first.rest == kDeclarationVersion;
}

// What one line declares, others may use wherever they stand.
int reading_stage(const DeclarationLine& line) {
  if (line.keyword == "source") return 0;
  return line.keyword == "global" || line.keyword == "overload" ? 1 : 2;
}

void read_declaration(Context& cx, const DeclarationLine& line, std::vector<EntryRequest>& requests) {
  DeclarationReader reader(cx, line);
  if (line.keyword == "source") return reader.read_source();
  if (line.keyword == "global") return reader.read_global();
  if (line.keyword == "overload") return reader.read_overload();
  if (line.keyword != "call" && line.keyword != "elementwise" && line.keyword != "generalized")
    reject(line.loc, "a line begins with call, elementwise, generalized, also, global, overload or source");
  requests.push_back(reader.read_request());
}

}  // namespace

const char* entry_kind_name(EntryKind kind) {
  return kind == EntryKind::Call ? "call" : kind == EntryKind::Elementwise ? "elementwise" : "generalized";
}

EntryKind entry_kind(Context& cx, TypeRef kernel) {
  const Structure* ufunc = structure_of(cx, kernel, "vectorized");
  if (ufunc == nullptr) return EntryKind::Call;
  return ufunc->text.empty() ? EntryKind::Elementwise : EntryKind::Generalized;
}

std::optional<FileId> find_declaration_file(Context& cx) {
  auto& facts = cx.part<DeclaredFacts>();
  if (!std::exchange(facts.is_searched, true)) {
    const std::filesystem::path path =
        std::filesystem::path(cx.sources.file(cx.module.file).path).replace_extension(".kernels");
    std::error_code problem;
    if (std::filesystem::is_regular_file(path, problem))
      facts.file = cx.loader.find_include(path.filename().string(), cx.module.file);
  }
  return facts.file;
}

bool has_declaration_file(Context& cx) { return find_declaration_file(cx).has_value(); }

std::vector<EntryRequest> read_declaration_file(Context& cx) {
  const std::optional<FileId> file = find_declaration_file(cx);
  if (!file) return {};
  const std::vector<DeclarationLine> lines = declaration_lines(cx.sources.file(*file), *file);
  std::vector<EntryRequest> requests;
  if (lines.empty() || !has_known_version(cx, lines)) return requests;
  for (int stage = 0; stage < 3; ++stage) {
    for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
      if (reading_stage(*line) != stage) continue;
      try {
        read_declaration(cx, *line, requests);
      } catch (const TypingError& error) {
        if (error.is_unsupported) {
          report_typing_error(cx, {line->loc, error.message, true});
        } else {
          cx.error(Diag::DeclarationFile, line->loc, "{}", error.message)
              .with_hint("correct or delete the line; `pyxc trace` records what is called today");
        }
      }
    }
  }
  return requests;
}

TypeRef declared_global(Context& cx, const std::string& module, const std::string& name) {
  const auto& globals = cx.part<DeclaredFacts>().globals;
  const auto found = globals.find(module + "." + name);
  return found != globals.end() ? found->second : nullptr;
}

TypeRef declared_overload(Context& cx, TypeRef overloaded, const Call& call) {
  const auto type_of = [&](const Expr* value) {
    return value->type->is(Kind::Bool) ? literal_type(cx, value) : value->type;
  };
  Types arguments;
  std::map<std::string, TypeRef> keywords;
  for (const Expr* each : call.arguments) arguments.push_back(type_of(each));
  for (const auto& [name, value] : call.keywords) keywords[name] = type_of(value);
  const std::string text = overload_call_text(cx, overloaded, arguments, keywords);
  const auto& overloads = cx.part<DeclaredFacts>().overloads;
  if (const auto found = overloads.find(text); found != overloads.end()) return found->second;
  // `pyxc trace` reads this, and answers with a line.
  cx.diagnostics.warning(Diag::DeclarationFile, call.loc, "no overload is recorded for {}", text);
  reject_unsupported(call.loc, "only `pyxc trace` can tell what this overload does with these types");
}

}  // namespace pyxc::sema::kernels
