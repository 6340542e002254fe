#include "lower/lookups.h"

#include <algorithm>

#include "base/diagnostics.h"

namespace pyxc::lower {
namespace {

const checked::Expr& without_casts(const checked::Expr& expr) {
  return expr.kind == checked::ExprKind::Cast ? without_casts(*expr.operands[0]) : expr;
}

// A function that only other modules call may still be called in a loop, and then works on what it is given. In Cython
// that is usually an array, whose attributes gain nothing.
bool is_python_parameter(const checked::Function& function, const checked::Variable* variable) {
  return std::any_of(function.python_parameters.begin(), function.python_parameters.end(),
                     [&](const checked::PythonParameter& each) { return each.variable == variable; });
}

}  // namespace

std::optional<Operand> attribute_site(FunctionContext& cx, const checked::Expr& owner, const std::string& name) {
  if (cx.source == nullptr || !cx.source->directives.on("optimize.cache_lookups")) return std::nullopt;
  const checked::Expr& source = without_casts(owner);
  const checked::Variable* variable = source.kind == checked::ExprKind::Variable ? source.variable : nullptr;
  const bool is_given =
      !cx.module.checked.is_cython_source && variable != nullptr && is_python_parameter(*cx.source, variable);
  if (!cx.may_run_often() && !is_given) return std::nullopt;

  // One variable tends to hold one class, so all its uses of a name share a site.
  size_t& count = cx.module.attribute_sites;
  const size_t index = variable == nullptr ? count : cx.sites.try_emplace({variable, name}, count).first->second;
  count = std::max(count, index + 1);
  return ir::symbol(cx.types.void_pointer, fmt::format("(&{}[{}])", kAttributeSites, index));
}

std::optional<Operand> lower_cached_attribute(FunctionContext& cx, const checked::Expr& call) {
  const checked::Expr& callee = *call.operands[0];
  if (callee.kind != checked::ExprKind::Symbol) return std::nullopt;
  const bool reads = callee.text == cx.module.primitive("object_get_attribute").cname;
  if (!reads && callee.text != cx.module.primitive("object_set_attribute").cname) return std::nullopt;
  const checked::Expr& name = without_casts(*call.operands[2]);
  if (name.kind != checked::ExprKind::Constant) return std::nullopt;
  const std::optional<Operand> site = attribute_site(cx, *call.operands[1], name.constant->text);
  if (!site) return std::nullopt;
  std::vector<Operand> arguments{lower_expression(cx, *call.operands[1])};
  if (!reads) arguments.push_back(lower_expression(cx, *call.operands[3]));
  arguments.insert(arguments.end(), {cx.module.string(name.constant->text), *site});
  return cx.primitive(reads ? "attribute_get" : "attribute_set", std::move(arguments), reads ? call.type : nullptr);
}

}  // namespace pyxc::lower
