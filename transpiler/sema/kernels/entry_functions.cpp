#include "sema/kernels/entry_functions.h"

#include <utility>

#include "sema/kernels/containers.h"
#include "sema/kernels/grids.h"
#include "sema/kernels/outer_loops.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/kernels/values.h"
#include "sema/resolver.h"
#include "syntax/parser.h"

namespace pyxc::sema::kernels {
namespace {

// A stencil is applied by the library, so its instance is that of a kernel which only calls it.
const Instance& stencil_instance(Context& cx, const EntryRequest& request) {
  const Structure& function = *structure_of(cx, function_within(cx, request.kernel));
  const size_t inputs = function.source->parameters->size();
  std::string parameters;
  std::string arguments;
  for (size_t index = 0; index < request.parameters.size(); ++index) {
    parameters += fmt::format(", a{}", index);
    arguments += fmt::format("{}a{}, ", index == inputs ? "out=" : "", index);
  }
  const std::string text = fmt::format("lambda stencil{}: stencil({})", parameters, arguments);
  Source source = source_of(syntax::parse_expression(text, function.source->loc, {}, cx.tree)->get<syntax::Lambda>());
  source.module = function.source->module;
  source.qualified_name = function.source->qualified_name;
  Types types{request.kernel};
  types.insert(types.end(), request.parameters.begin(), request.parameters.end());
  return instantiate(cx, synthetic_kernel(cx, source, {}), types, nullptr, request.loc);
}

// Makes the call without the GIL if `releases` is true when it runs.
Expr* call_releasing(Context& cx, const std::function<Expr*()>& call, TypeRef type, Expr* releases, Loc loc) {
  Expr* result =
      is_static(cx, type) ? static_value(cx, type, loc) : variable(cx, hidden_local(cx, type, "result", loc), loc);
  const auto run = [&] { is_static(cx, type) ? emit_evaluate(cx, call()) : emit_assign(cx, result, call()); };
  const auto run_released = [&] {
    const Enter without(cx);
    Stmt* region = emit(cx, StmtKind::Gil, loc);
    cx.has_gil = false;
    region->body = collect(cx, run);
  };
  emit_if(cx, releases, run_released, run);
  return result;
}

}  // namespace

checked::Function* make_entry_helper(Context& cx, const std::string& name, types::Signature signature, Loc loc,
                                     const std::function<void(const Exprs&)>& fill) {
  const auto position = std::ssize(cx.module.functions);
  try {
    return make_helper(cx, name, std::move(signature), loc,
                       [&](const Exprs& parameters) { as_kernel(cx, {}, [&] { fill(parameters); }); });
  } catch (const TypingError&) {
    cx.module.functions.erase(cx.module.functions.begin() + position);
    throw;
  }
}

Expr* call_with_any_arguments(Context& cx, const std::string& primitive_name, Exprs arguments, TypeRef result,
                              Loc loc) {
  const checked::Primitive& callee = cx.module.primitives.at(primitive_name);
  types::Signature signature = *callee.type->signature;
  signature.result = result;
  return raw_call(cx, symbol(cx, cx.types.function(std::move(signature)), callee.cname, loc), std::move(arguments),
                  loc);
}

types::Signature call_entry_signature(Context& cx) {
  return {.result = cx.types.object,
          .parameters = {{"kernel", cx.types.object},
                         {"arguments", cx.types.pointer(cx.types.raw_object)},
                         {"releases", cx.types.bint}},
          .failure = types::Failure::Value};
}

CompiledEntry compile_call_entry(Context& cx, const EntryRequest& request) {
  if (structure_of(cx, request.kernel)->settings.on_grid) return compile_grid_entry(cx, request);
  const bool is_stencil = structure_of(cx, request.kernel, "stencil") != nullptr;
  const TypeRef callee = taichi::with_call_state(cx, request.kernel);
  const Instance& instance = is_stencil ? stencil_instance(cx, request)
                                        : instantiate(cx, callee, request.parameters, request.result, request.loc);
  const Source& source = *structure_of(cx, instance.callee)->source;
  const Loc loc = source.loc;
  const bool offloads = structure_of(cx, instance.callee)->settings.offloads;
  const auto run = [&](const Exprs& parameters) {
    if (offloads) emit_offload_mark(cx, instance, instance.callee, loc);
    Expr* kernel = nullptr;
    as_kernel(cx, {.offloads = taichi::is_function(cx, callee)},
              [&] { kernel = stable(cx, unbox(cx, parameters[0], callee)); });
    Exprs arguments;
    if (is_stencil) arguments.push_back(std::exchange(kernel, static_value(cx, instance.callee, loc)));
    bool needs_gil = instance.uses_objects;
    for (size_t index = 0; index < request.parameters.size(); ++index) {
      Expr* object =
          primitive(cx, "argument", {parameters[1], integer_literal(cx, static_cast<int64_t>(index), loc)}, loc);
      as_kernel(cx, {.offloads = offloads},
                [&] { arguments.push_back(stable(cx, unbox(cx, object, request.parameters[index]))); });
      needs_gil = needs_gil || holds_object(cx, request.parameters[index]);
    }
    const auto call = [&] { return call_instance(cx, instance, kernel, arguments, loc); };
    Expr* result = needs_gil ? call() : call_releasing(cx, call, instance.result, parameters[2], loc);
    result = stable(cx, result);
    // To release an argument without the GIL would be to take it again.
    for (Expr* each : arguments) {
      if (each->kind == ExprKind::Temporary && each->type->is_managed()) emit_evaluate(cx, each);
    }
    emit(cx, StmtKind::Return, loc, box(cx, result));
  };
  const auto fill = [&](const Exprs& parameters) {
    with_reflection(cx, request.parameters, loc, [&] { run(parameters); });
  };
  return {make_entry_helper(cx, "enter_" + source.qualified_name, call_entry_signature(cx), loc, fill), &instance,
          instance.result};
}

checked::Function* compile_freezer(Context& cx, const GlobalUse& global) {
  const Loc loc = global.loc;
  Variable* is_frozen = cx.module.own(
      Variable{"is_frozen", cx.unique_cname("is_frozen_", global.name), cx.types.bint, Variable::Storage::Static, loc});
  cx.module.statics.push_back(is_frozen);
  types::Signature signature{.result = cx.types.int_,
                             .parameters = {{"value", cx.types.object}},
                             .failure = types::Failure::Value,
                             .error_value = "-1"};
  return make_entry_helper(cx, "freeze_" + global.name, std::move(signature), loc, [&](const Exprs& parameters) {
    emit_if(cx, logical_not(cx, variable(cx, is_frozen, loc)), [&] {
      emit_assign(cx, variable(cx, global.storage, loc), unbox(cx, parameters[0], global.type));
      emit_assign(cx, variable(cx, is_frozen, loc), boolean(cx, true, loc));
    });
  });
}

}  // namespace pyxc::sema::kernels
