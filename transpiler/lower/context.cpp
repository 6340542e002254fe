// The services of the module's and the function's context: new functions, constants, and calls to the runtime.
#include "lower/context.h"

#include "base/diagnostics.h"

namespace pyxc::lower {

ir::Function& ModuleContext::add_function(std::string cname, TypeRef type, Loc loc) {
  ir::Function& function = *ir.functions.emplace_back(std::make_unique<ir::Function>());
  function.cname = std::move(cname);
  function.loc = loc;
  function.signature = type->signature;
  ir::Builder builder(types, function);
  for (const types::Parameter& parameter : types::c_parameters(*type->signature, types.int_)) {
    builder.new_parameter(parameter.type, parameter.name);
  }
  return function;
}

TypeRef ModuleContext::function_type(TypeRef result, std::vector<types::Parameter> parameters) {
  types::Signature signature{.result = result, .parameters = std::move(parameters)};
  if (result->is_object() || result->is_integral()) {
    signature.failure = types::Failure::Value;
    signature.error_value = result->is_object() ? "NULL" : "-1";
  }
  return types.function(std::move(signature));
}

Operand ModuleContext::constant(const checked::Constant& value) {
  using Kind = checked::Constant::Kind;
  switch (value.kind) {
    case Kind::None: return none();
    case Kind::True: return ir::symbol(types.object, "Py_True");
    case Kind::False: return ir::symbol(types.object, "Py_False");
    case Kind::Ellipsis: return ir::symbol(types.object, "Py_Ellipsis");
    default: return ir::symbol(types.object, fmt::format("{}[{}]", kConstantTable, constants.add(value)));
  }
}

Operand ModuleContext::none() const { return ir::symbol(types.object, "Py_None"); }

Operand ModuleContext::globals() const { return ir::symbol(types.dict, "pyxc_globals"); }

Operand ModuleContext::global_cache(const std::string& name) {
  const size_t index = global_caches.try_emplace(name, global_caches.size()).first->second;
  return ir::symbol(types.void_pointer, fmt::format("(&{}[{}])", kGlobalCaches, index));
}

const checked::Primitive& ModuleContext::primitive(std::string_view name) const {
  const auto found = checked.primitives.find(name);
  if (found == checked.primitives.end()) throw InternalError(fmt::format("no stub declares '{}'", name));
  return found->second;
}

FunctionContext::FunctionContext(ModuleContext& module, ir::Function& target, const checked::Function* source)
    : ir::Builder(module.types, target),
      module(module),
      source(source),
      has_gil(!target.signature->nogil || target.signature->with_gil) {}

bool FunctionContext::may_run_often() const {
  return loop_depth > 0 || (!function.runs_once && !module.outermost.contains(source));
}

Operand FunctionContext::primitive(std::string_view name, std::vector<Operand> arguments, TypeRef result) {
  const checked::Primitive& callee = module.primitive(name);
  return call(ir::symbol(callee.type, callee.cname), std::move(arguments), 0, result);
}

}  // namespace pyxc::lower
