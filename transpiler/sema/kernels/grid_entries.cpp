// The entries that launch kernels on grids of threads.
#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"

namespace pyxc::sema::kernels {
namespace {

constexpr size_t kLaunchWords = 9;  // of a pyxc_launch, whose last is `shared_bytes`

// No general path can stand in for such a kernel, so what pyxc lacks is an error too.
const Instance& grid_instance(Context& cx, const EntryRequest& request) {
  const Source& source = *structure_of(cx, request.kernel)->source;
  if (request.result != nullptr && request.result != none_type(cx))
    reject(source.loc, "a CUDA kernel must have a void return type; a device function needs `device=True`");
  try {
    const Instance& instance = instantiate(cx, request.kernel, request.parameters, nullptr, request.loc);
    if (instance.result == none_type(cx)) return instance;
    reject(source.loc,
           fmt::format("a CUDA kernel cannot return a value, and this one returns {}", describe(cx, instance.result)));
  } catch (TypingError& error) {
    error.is_unsupported = false;
    throw;
  }
}

}  // namespace

void emit_launch(Context& cx, Expr* how, const Instance& instance, Expr* function, const Exprs& arguments, Loc loc) {
  Expr* body = make(cx, ExprKind::Function, instance.function->type, loc);
  body->function = instance.function;
  Exprs passed{cast(cx, how, cx.types.void_pointer), body};
  const auto pass = [&](const Exprs& values, const std::vector<TypeRef>& types) {
    for (size_t index = 0; index < types.size(); ++index) {
      if (!is_static(cx, types[index])) passed.push_back(stable(cx, convert(cx, values[index], types[index])));
    }
  };
  pass(members_of(cx, function), structure_of(cx, instance.callee)->members);
  pass(arguments, instance.parameters);
  emit_evaluate(cx, call_with_any_arguments(cx, "grid_launch", std::move(passed), cx.types.int_, loc));
}

CompiledEntry compile_grid_entry(Context& cx, const EntryRequest& request) {
  const Instance& instance = grid_instance(cx, request);
  const Source& source = *structure_of(cx, instance.callee)->source;
  const Loc loc = source.loc;
  const auto launch = [&](const Exprs& parameters) {
    const auto argument = [&](size_t index, TypeRef type) {
      Expr* position = integer_literal(cx, static_cast<int64_t>(index), loc);
      return stable(cx, unbox(cx, primitive(cx, "argument", {parameters[1], position}, loc), type));
    };
    const TypeRef words = tuple_type(cx, Types(kLaunchWords, cx.types.long_));
    Expr* how = variable(cx, hidden_local(cx, words, "launch", loc), loc);
    emit_assign(cx, how, argument(0, words));
    Expr* kernel = stable(cx, unbox(cx, parameters[0], request.kernel));
    Exprs arguments;
    for (const TypeRef each : request.parameters) arguments.push_back(argument(arguments.size() + 1, each));
    find_raised_classes(cx, instance, loc);
    // The GIL is held from here until the launch has read its arguments.
    emit_assign(cx, launched_shared_bytes(cx, loc), member_of(cx, how, kLaunchWords - 1));
    emit_launch(cx, address_of(cx, how, loc), instance, kernel, arguments, loc);
    emit(cx, StmtKind::Return, loc, box(cx, none_value(cx, loc)));
  };
  const auto fill = [&](const Exprs& parameters) { as_kernel(cx, {.on_grid = true}, [&] { launch(parameters); }); };
  return {make_entry_helper(cx, "launch_" + source.qualified_name, call_entry_signature(cx), loc, fill), &instance,
          instance.result};
}

}  // namespace pyxc::sema::kernels
