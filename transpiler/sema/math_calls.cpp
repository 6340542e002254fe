#include "sema/math_calls.h"

#include <algorithm>

#include "sema/builtin_forms.h"

namespace pyxc::sema {
namespace {

// As PYXC_MATH_FUNCTIONS lists them.
constexpr std::string_view kMathFunctions[] = {"sqrt", "sin", "cos", "exp", "log", "fabs", "floor", "ceil"};

// Scopes are not told apart, since a wrong guess changes nothing.
struct MathImports {
  std::map<std::string, std::string> dotted_names;
};

std::string imported_math_name(Context& cx, const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>())
    return imported_math_name(cx, *attribute->value) + "." + attribute->attribute.text;
  const auto& names = cx.part<MathImports>().dotted_names;
  const auto found = expr.is<syntax::Name>() ? names.find(expr.get<syntax::Name>().id) : names.end();
  return found != names.end() ? found->second : "";
}

}  // namespace

void note_math_import(Context& cx, const std::string& name, const std::string& dotted) {
  if (dotted == "math" || dotted.starts_with("math.")) cx.part<MathImports>().dotted_names[name] = dotted;
}

Expr* call_likely_math(Context& cx, const syntax::Call& call) {
  constexpr std::string_view kModule = "math.";
  if (call.arguments.size() != 1 || !is_plain(call) || !cx.has_gil) return nullptr;
  const std::string dotted = imported_math_name(cx, *call.function);
  if (!dotted.starts_with(kModule) || !cx.directives.on("optimize.guess_builtins")) return nullptr;
  const std::string name = dotted.substr(kModule.size());
  if (std::ranges::find(kMathFunctions, name) == std::end(kMathFunctions)) return nullptr;
  // The name may be declared as something else here, such as a C function.
  const auto* attribute = call.function->as<syntax::Attribute>();
  const syntax::Expr& root = attribute != nullptr ? *attribute->value : *call.function;
  const Entity* entity = static_entity(cx, root);
  const bool is_global = entity != nullptr && entity->form == Entity::Form::Global;
  if (!is_global && peek_type(cx, root) != cx.types.object) return nullptr;
  Expr* callee = resolve_object(cx, *call.function);
  Expr* argument = resolve_object(cx, *call.arguments[0]);
  const char* form = name == "floor" || name == "ceil" ? "call_rounding" : "call_math";
  return primitive(cx, form, {callee, argument, symbol(cx, cx.types.int_, "PYXC_MATH_" + name, call.loc)}, call.loc);
}

}  // namespace pyxc::sema
