// Lowers calls of Python objects: by vectorcall where the arguments can be counted, and else with a tuple and a dict.
#include <algorithm>

#include "lower/context.h"
#include "lower/lookups.h"
#include "lower/survey.h"

namespace pyxc::lower {
namespace {

struct CallArgument {
  const checked::Expr* value;
  std::string name;
};

// Python evaluates every positional argument before any keyword, even one that stands to its left.
struct CallArguments {
  std::vector<CallArgument> positional;
  std::vector<CallArgument> keywords;
  bool is_unpacked = false;
};

CallArguments sort_arguments(const checked::Expr& call) {
  CallArguments sorted;
  for (size_t index = 1; index < call.operands.size(); ++index) {
    const std::string name = index <= call.names.size() ? call.names[index - 1] : "";
    (name.empty() || name == "*" ? sorted.positional : sorted.keywords).push_back({call.operands[index], name});
    sorted.is_unpacked = sorted.is_unpacked || name == "*" || name == "**";
  }
  return sorted;
}

// Appends the tuple of keywords or a null pointer, then `self` if there is one, then each argument.
std::vector<Operand> vector_arguments(FunctionContext& cx, std::vector<Operand> leading, const Operand* self,
                                      const CallArguments& arguments) {
  std::vector<checked::Constant> names;
  for (const CallArgument& keyword : arguments.keywords) names.push_back(string_constant(keyword.name));
  leading.push_back(names.empty() ? ir::zero(cx.types.object) : cx.module.constant(tuple_constant(std::move(names))));
  if (self != nullptr) leading.push_back(*self);
  for (const CallArgument& argument : arguments.positional) leading.push_back(lower_expression(cx, *argument.value));
  for (const CallArgument& argument : arguments.keywords) leading.push_back(lower_expression(cx, *argument.value));
  return leading;
}

// The runtime has a function for each small number of positional arguments, which then travel in registers.
Operand call_with_few(FunctionContext& cx, const std::string& family, std::vector<Operand> leading,
                      const CallArguments& arguments) {
  for (const CallArgument& argument : arguments.positional) leading.push_back(lower_expression(cx, *argument.value));
  return cx.primitive(family + std::to_string(arguments.positional.size()), std::move(leading));
}

Operand gather_positional(FunctionContext& cx, const std::vector<CallArgument>& arguments) {
  if (arguments.empty()) return cx.module.constant(tuple_constant({}));
  if (arguments.size() == 1 && arguments[0].name == "*") return lower_expression(cx, *arguments[0].value);
  std::vector<Operand> leading;
  auto next = arguments.begin();
  for (; next != arguments.end() && next->name.empty(); ++next) leading.push_back(lower_expression(cx, *next->value));
  if (next == arguments.end()) return cx.primitive("build_tuple", std::move(leading));
  Operand list = cx.primitive("build_list", std::move(leading));
  for (; next != arguments.end(); ++next) {
    cx.primitive(next->name.empty() ? "display_append" : "display_extend", {list, lower_expression(cx, *next->value)});
  }
  return list;
}

Operand gather_keywords(FunctionContext& cx, const Operand& callable, const std::vector<CallArgument>& arguments) {
  if (arguments.empty()) return ir::zero(cx.types.object);
  auto next = arguments.begin();
  const auto named_run = [&] {
    std::vector<Operand> items;
    for (; next != arguments.end() && next->name != "**"; ++next) {
      items.push_back(cx.module.string(next->name));
      items.push_back(lower_expression(cx, *next->value));
    }
    return cx.primitive("build_dict", std::move(items));
  };
  Operand keywords = named_run();
  while (next != arguments.end()) {
    const Operand more = next->name == "**" ? lower_expression(cx, *(next++)->value) : named_run();
    cx.primitive("call_merge_keywords", {callable, keywords, more});
  }
  return keywords;
}

Operand call_object(FunctionContext& cx, const Operand& callable, const CallArguments& arguments) {
  if (arguments.is_unpacked) {
    const Operand positional = gather_positional(cx, arguments.positional);
    return cx.primitive("call_unpacked", {callable, positional, gather_keywords(cx, callable, arguments.keywords)});
  }
  if (arguments.keywords.empty() && arguments.positional.size() <= 2) {
    return call_with_few(cx, "call", {callable}, arguments);
  }
  return cx.primitive("call_vector", vector_arguments(cx, {callable}, nullptr, arguments));
}

// Whether the arguments, after `skipped` others, are the function's parameters in their order.
bool are_in_order(const checked::Function& function, size_t skipped, const CallArguments& arguments) {
  using Kind = checked::PythonParameter::Kind;
  const std::vector<checked::PythonParameter>& parameters = function.python_parameters;
  const size_t positional = skipped + arguments.positional.size();
  if (arguments.is_unpacked || parameters.size() != positional + arguments.keywords.size()) return false;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const checked::PythonParameter& parameter = parameters[index];
    if (parameter.kind > Kind::Positional) return false;
    if (index < positional) continue;
    if (parameter.kind != Kind::Positional || parameter.name != arguments.keywords[index - positional].name)
      return false;
  }
  return true;
}

// The entry of the `def` that the call probably reaches, if that would find its arguments as they are.
std::optional<Operand> expected_entry(FunctionContext& cx, const checked::Expr& call, const CallArguments& arguments) {
  if (cx.source == nullptr || !cx.source->directives.on("optimize.direct_calls") || !cx.may_run_often()) return {};
  const bool is_method = call.kind == checked::ExprKind::MethodCall;
  const checked::Expr& callee = *call.operands[0];
  const bool is_variable = !is_method && callee.kind == checked::ExprKind::Variable;
  if (!is_method && !is_variable && callee.kind != checked::ExprKind::Global) return {};
  const auto& index = is_method ? cx.module.likely_methods : cx.module.likely_functions;
  const auto found = index.find(is_method ? call.text : is_variable ? callee.variable->name : callee.text);
  if (found == index.end() || found->second == nullptr || !are_in_order(*found->second, is_method ? 1 : 0, arguments)) {
    return {};
  }
  return cx.cast(cx.types.void_pointer, entry_function(cx.module, *found->second));
}

Operand call_method_of(FunctionContext& cx, const checked::Expr& expr, const Operand& self,
                       const CallArguments& arguments) {
  const Operand name = cx.module.string(expr.text);
  const std::optional<Operand> site = attribute_site(cx, *expr.operands[0], expr.text);
  const std::string prefix = site ? "cached_" : "";
  const auto after_site = [&](std::vector<Operand> operands) {
    if (site) operands.insert(operands.begin(), *site);
    return operands;
  };
  if (arguments.is_unpacked) {
    const Operand bound =
        site ? cx.primitive("attribute_get", {self, name, *site}) : cx.primitive("method_bind", {self, name});
    return call_object(cx, bound, arguments);
  }
  const std::optional<Operand> entry = expected_entry(cx, expr, arguments);
  // Nothing can tell if such arguments are evaluated before the method is looked up.
  if (!entry && std::all_of(expr.operands.begin() + 1, expr.operands.end(), is_inert)) {
    if (arguments.keywords.empty() && arguments.positional.size() <= 1) {
      return call_with_few(cx, prefix + "call_method", after_site({self, name}), arguments);
    }
    return cx.primitive(prefix + "call_method", vector_arguments(cx, after_site({name}), &self, arguments));
  }
  const ir::SlotId needs_self = cx.new_slot(cx.types.int_, "needs_self");
  const Operand method =
      cx.primitive(prefix + "method_find", after_site({self, name, cx.address(cx.slot(needs_self))}));
  std::vector<Operand> leading{method, cx.load(needs_self)};
  if (entry) leading.insert(leading.begin(), *entry);
  return cx.primitive(entry ? "method_call_expected" : "method_call", vector_arguments(cx, leading, &self, arguments));
}

// `super().name(...)`, with neither the proxy nor a bound method. Sema has spelled out the two arguments of `super`.
std::optional<Operand> call_super_method(FunctionContext& cx, const checked::Expr& expr,
                                         const CallArguments& arguments) {
  const checked::Expr& proxy = *expr.operands[0];
  const bool is_super = expr.kind == checked::ExprKind::MethodCall && proxy.kind == checked::ExprKind::ObjectCall &&
                        proxy.operands[0]->kind == checked::ExprKind::Global && proxy.operands[0]->text == "super" &&
                        proxy.names == std::vector<std::string>(2);
  if (!is_super || arguments.is_unpacked || expr.text == "__class__") return std::nullopt;
  const std::optional<Operand> site = attribute_site(cx, proxy, expr.text);
  if (!site) return std::nullopt;
  std::vector<Operand> operands{*site};
  for (const checked::Expr* each : proxy.operands) operands.push_back(lower_expression(cx, *each));
  const Operand self = operands.back();
  const ir::SlotId needs_self = cx.new_slot(cx.types.int_, "needs_self");
  operands.insert(operands.end(), {cx.module.string(expr.text), cx.address(cx.slot(needs_self))});
  const Operand method = cx.primitive("super_method_find", std::move(operands));
  return cx.primitive("method_call", vector_arguments(cx, {method, cx.load(needs_self)}, &self, arguments));
}

}  // namespace

Operand lower_object_call(FunctionContext& cx, const checked::Expr& expr) {
  const CallArguments arguments = sort_arguments(expr);
  if (std::optional<Operand> result = call_super_method(cx, expr, arguments)) return *std::move(result);
  const Operand first = lower_expression(cx, *expr.operands[0]);
  if (expr.kind == checked::ExprKind::MethodCall) return call_method_of(cx, expr, first, arguments);
  if (const std::optional<Operand> entry = expected_entry(cx, expr, arguments)) {
    return cx.primitive("call_expected", vector_arguments(cx, {*entry, first}, nullptr, arguments));
  }
  return call_object(cx, first, arguments);
}

}  // namespace pyxc::lower
