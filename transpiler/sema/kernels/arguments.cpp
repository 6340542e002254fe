// Which parameter each argument of a call goes to, and whether it meets the annotation that the library gives it.
#include <algorithm>
#include <cctype>
#include <utility>

#include "base/spelling.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

using ParameterKind = syntax::Parameter::Kind;

// "nd_index" for "NdIndex".
std::string family_spelled(const std::string& annotation) {
  std::string family;
  for (const unsigned char each : annotation) {
    if (std::isupper(each) != 0 && !family.empty()) family += '_';
    family += static_cast<char>(std::tolower(each));
  }
  return family;
}

bool annotation_holds(Context& cx, const std::string& annotation, const Expr* value) {
  const TypeRef type = value->type;
  if (annotation == "Any") return true;
  if (annotation == "Integer" || annotation == "int") return type->is_integral();
  if (annotation == "Boolean" || annotation == "bool") return type->is(Kind::Bool);
  if (annotation == "Floating") return type->is(Kind::Float);
  if (annotation == "Real" || annotation == "float") return type->is_real();
  if (annotation == "Complex") return type->is(Kind::Complex);
  if (annotation == "Constant") return is_constant_value(cx, value);
  const std::string family = family_of(cx, type);
  if (annotation == "str") return family == "text";
  if (annotation != "Function") return family == family_spelled(annotation);
  return family == "function" || family == "closure" || family == "method" || family == "name" ||
         find_function(cx, family + ".__call__") != nullptr;
}

}  // namespace

std::optional<Exprs> bind_arguments(Context& cx, const Source& source, const Call& call, std::string& problem) {
  const std::vector<syntax::Parameter>& parameters = *source.parameters;
  const auto fail = [&](std::string text) {
    problem = std::move(text);
    return std::nullopt;
  };
  Exprs values(parameters.size());
  auto next = call.arguments.begin();
  auto keywords = call.keywords;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const syntax::Parameter& parameter = parameters[index];
    if (parameter.kind == ParameterKind::VarPositional) {
      values[index] = tuple_value(cx, Exprs(std::exchange(next, call.arguments.end()), call.arguments.end()), call.loc);
      continue;
    }
    if (parameter.kind == ParameterKind::VarKeyword) {
      Structure rest{.family = "keywords"};
      Exprs members;
      for (const auto& [name, value] : std::exchange(keywords, {})) {
        rest.names.push_back(name);
        members.push_back(value);
      }
      values[index] = structure_value(cx, std::move(rest), std::move(members), call.loc);
      continue;
    }
    if (parameter.kind != ParameterKind::KeywordOnly && next != call.arguments.end()) values[index] = *next++;
    const auto named = std::find_if(keywords.begin(), keywords.end(),
                                    [&](const auto& each) { return each.first == parameter.name.text; });
    if (named != keywords.end() && parameter.kind != ParameterKind::PositionalOnly) {
      if (values[index] != nullptr) return fail(fmt::format("got two values for '{}'", named->first));
      values[index] = named->second;
      keywords.erase(named);
    }
    if (values[index] == nullptr && parameter.default_value == nullptr) {
      return fail(fmt::format("needs the argument '{}'", parameter.name.text));
    }
  }
  if (next != call.arguments.end()) return fail(fmt::format("cannot take {} arguments", call.arguments.size()));
  if (keywords.empty()) return values;
  Spelling spelling(keywords[0].first);
  for (const syntax::Parameter& each : parameters) spelling.consider(each.name.text);
  return fail(fmt::format("has no parameter '{}'{}", keywords[0].first, spelling.aside()));
}

Expr* constrained(Context& cx, const std::string& annotation, Expr* value) {
  if (annotation != "DType") return annotation_holds(cx, annotation, value) ? value : nullptr;
  const TypeRef type = named_type(cx, value);
  return type != nullptr && type->is_numeric() ? type_value(cx, type, value->loc) : nullptr;
}

Expr* constrained(Context& cx, const std::string& module, const syntax::Expr& annotation, Expr* value) {
  if (const auto* name = annotation.as<syntax::Name>()) {
    const syntax::Expr* alias = library_definition(cx, module, name->id);
    return alias != nullptr ? constrained(cx, module, *alias, value) : constrained(cx, name->id, value);
  }
  if (const auto* either = annotation.as<syntax::BinOp>()) {
    Expr* first = constrained(cx, module, *either->left, value);
    return first != nullptr ? first : constrained(cx, module, *either->right, value);
  }
  if (const auto* generic = annotation.as<syntax::Subscript>()) return constrained(cx, module, *generic->value, value);
  return !annotation.is<syntax::Constant>() || is_none_value(cx, value) ? value : nullptr;
}

bool asks_for_constant(const syntax::Expr* annotation) {
  Names names;
  if (annotation != nullptr) add_mentions(*annotation, names);
  return names.contains("Constant");
}

}  // namespace pyxc::sema::kernels
