#include "sema/signature_text.h"

#include <algorithm>

#include "sema/resolver.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

using Written = syntax::Parameter;

// The type as the format names it; empty for an object.
std::string type_text(Context& cx, const syntax::TypeExpr* written, std::string_view format) {
  if (written == nullptr || format == "clinic") return {};
  const Enter quietly(cx);
  ++cx.muted;
  const TypeRef type = resolve_type(cx, *written);
  if (type == cx.types.object) return {};
  if (format == "c") return type->name;
  if (type->is(Kind::Bool)) return "bool";
  if (type->is_integral() && !type->is(Kind::Enum)) return "int";
  if (type->is(Kind::Float) || type->is(Kind::Complex)) return type->is(Kind::Float) ? "float" : "complex";
  return type->is(Kind::Void) ? "None" : type->is_c_string() ? "bytes" : type->name;
}

std::string parameter_text(Context& cx, const Written& parameter, std::string_view format) {
  std::string text = parameter.kind == Written::Kind::VarPositional ? "*"
                     : parameter.kind == Written::Kind::VarKeyword  ? "**"
                                                                    : "";
  const std::string type = type_text(cx, parameter.type, format);
  if (format == "c" && !type.empty()) text += type + (type.ends_with('*') ? "" : " ");
  text += parameter.name.text;
  std::string annotation = format == "python" ? type : "";
  if (parameter.annotation != nullptr && format != "clinic") annotation = syntax::unparse(*parameter.annotation);
  if (!annotation.empty()) text += ": " + annotation;
  if (parameter.default_value != nullptr)
    text += (annotation.empty() ? "=" : " = ") + syntax::unparse(*parameter.default_value);
  return text;
}

}  // namespace

std::string without_indentation(const std::string& text) {
  std::vector<std::string> lines(1);
  for (const char each : text) {
    if (each == '\n') {
      lines.emplace_back();
    } else if (each == '\t') {
      lines.back().append(8 - lines.back().size() % 8, ' ');
    } else {
      lines.back() += each;
    }
  }
  size_t margin = std::string::npos;
  for (size_t index = 1; index < lines.size(); ++index) margin = std::min(margin, lines[index].find_first_not_of(' '));
  if (margin == std::string::npos) margin = 0;
  std::string result = lines[0].substr(std::min(lines[0].size(), lines[0].find_first_not_of(' ')));
  for (size_t index = 1; index < lines.size(); ++index)
    result += "\n" + lines[index].substr(std::min(margin, lines[index].size()));
  return result;
}

std::optional<std::string> with_class_signature(Context& cx, const syntax::Block& body, const std::string& name,
                                                const Directives& directives, std::optional<std::string> doc) {
  for (const syntax::Stmt* each : body) {
    const auto* method = each->as<syntax::FunctionDef>();
    if (method == nullptr || method->name.text != "__init__" || method->signature.parameters.empty()) continue;
    syntax::FunctionDef constructor = *method;
    constructor.name.text = name;
    constructor.returns = nullptr;
    constructor.signature.parameters.erase(constructor.signature.parameters.begin());
    return with_signature(cx, constructor, name, directives, std::move(doc));
  }
  return doc;
}

std::optional<std::string> with_signature(Context& cx, const syntax::FunctionDef& source,
                                          const std::string& qualified_name, const Directives& directives,
                                          std::optional<std::string> doc) {
  if (!directives.on("embedsignature")) return doc;
  const std::string_view format = directives.text("embedsignature.format");
  if (format == "clinic" && directives.on("binding")) return doc;
  std::string list;
  const auto add = [&list](const std::string& item) { list += (list.empty() ? "" : ", ") + item; };
  Written::Kind previous = Written::Kind::Normal;
  for (const Written& each : source.signature.parameters) {
    if (previous == Written::Kind::PositionalOnly && each.kind != previous) add("/");
    if (each.kind == Written::Kind::KeywordOnly && previous != each.kind && previous != Written::Kind::VarPositional)
      add("*");
    add(parameter_text(cx, each, format));
    previous = each.kind;
  }
  if (previous == Written::Kind::PositionalOnly) add("/");
  const bool names_class = format == "c" && qualified_name.find("<locals>") == std::string::npos;
  std::string text = fmt::format("{}({})", names_class ? qualified_name : source.name.text, list);
  const std::string result = source.returns != nullptr && format != "clinic"
                                 ? syntax::unparse(*source.returns)
                                 : type_text(cx, source.signature.result, format);
  if (!result.empty()) text += " -> " + result;
  if (doc) {
    doc = without_indentation(*doc);
    doc->erase(0, doc->find_first_not_of('\n'));
    doc->erase(doc->find_last_not_of("\n ") + 1);
  }
  if (format == "clinic") return text + "\n--\n\n" + doc.value_or("");
  return doc ? text + "\n\n" + *doc : text;
}

}  // namespace pyxc::sema
