// What stubs/kernels/stencils.py must know of a stencil: its options, and how far its kernel reaches.
#include <algorithm>
#include <utility>

#include "sema/kernels/entry_functions.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

// The least and the greatest offset on each axis, among those met so far.
struct StencilReach {
  std::vector<int64_t> lowest, highest;
};

TypeRef stencil_option_value(Context& cx, const Expr* stencil, const std::string& name) {
  const auto options = mapping_items(*structure_of(cx, structure_of(cx, stencil->type)->argument));
  return options.contains(name) ? options.at(name) : none_type(cx);
}

TypeRef as_stencil_option(Context& cx, Expr* value) {
  if (value->kind == ExprKind::Float) return real_constant(cx, value->real);
  if (structure_of(cx, value->type, "tuple") == nullptr) return literal_type(cx, value);
  Types members;
  for (Expr* each : members_of(cx, value)) members.push_back(as_stencil_option(cx, each));
  return tuple_type(cx, std::move(members));
}

// `numba.stencil(lambda a: ...)` inside a kernel.
Expr* make_stencil(Context& cx, const Call& call) {
  const std::string family = call.arguments.size() == 1 ? family_of(cx, call.arguments[0]->type) : "";
  if (family != "closure" && family != "function") return nullptr;
  std::map<std::string, TypeRef> options;
  for (const auto& [name, value] : call.keywords) {
    if (name != "neighborhood" && name != "cval" && name != "standard_indexing") return nullptr;
    options[name] = as_stencil_option(cx, value);
  }
  const TypeRef type = stencil_type(cx, call.arguments[0]->type, options);
  if (type == nullptr) reject_unsupported(call.loc, "the options of a stencil must be constants");
  return structure_value(cx, *structure_of(cx, type), call.arguments, call.loc);
}

Expr* stencil_option(Context& cx, const Call& call) {
  return constant_expression(cx, stencil_option_value(cx, call.arguments[0], *text_of(cx, call.arguments[1])),
                             call.loc);
}

// It is inlined, so that its offsets are constants in the loop.
Expr* stencil_kernel(Context& cx, const Call& call) {
  Expr* kernel = member_of(cx, call.arguments[0], 0);
  if (structure_of(cx, kernel->type, "closure") != nullptr) return kernel;
  return with_function_type(cx, kernel, inlined_kernel(cx, kernel->type, nullptr));
}

Expr* stencil_is_relative(Context& cx, const Call& call) {
  const Structure& kernel = *structure_of(cx, function_within(cx, call.arguments[0]->type));
  const auto& parameters = *(kernel.closure != nullptr ? kernel.closure->source : *kernel.source).parameters;
  const auto index = static_cast<size_t>(call.arguments[1]->integer);
  const Types* standard = sequence_items(cx, stencil_option_value(cx, call.arguments[0], "standard_indexing"));
  const bool is_standard =
      standard != nullptr && index < parameters.size() &&
      std::count(standard->begin(), standard->end(), family_value(cx, "text", parameters[index].name.text)) != 0;
  return bool_value(cx, !is_standard, call.loc);
}

Expr* stencil_note_offsets(Context& cx, const Call& call) {
  auto& reach = cx.part<StencilReach>();
  const Exprs offsets = members_of(cx, call.arguments[0]);
  for (size_t axis = 0; axis < offsets.size(); ++axis) {
    if (offsets[axis]->kind != ExprKind::Integer)
      reject(call.loc, "this index is no constant, so the stencil needs a `neighborhood`");
    if (axis >= reach.lowest.size()) continue;
    reach.lowest[axis] = std::min(reach.lowest[axis], offsets[axis]->integer);
    reach.highest[axis] = std::max(reach.highest[axis], offsets[axis]->integer);
  }
  return none_value(cx, call.loc);
}

// Given a rank and a function of that many indices: the type of its result, and the pair of offsets that it notes on
// each axis. The function does not run.
Expr* stencil_probe(Context& cx, const Call& call) {
  const auto rank = static_cast<size_t>(call.arguments[0]->integer);
  const Loc loc = call.loc;
  StencilReach reach = std::exchange(cx.part<StencilReach>(), {std::vector<int64_t>(rank), std::vector<int64_t>(rank)});
  TypeRef result = nullptr;
  collect(cx, [&] { result = call_value(cx, call.arguments[1], {Exprs(rank, int_value(cx, 0, loc)), {}, loc})->type; });
  std::swap(reach, cx.part<StencilReach>());
  if (!result->is_numeric()) reject(loc, fmt::format("a stencil gives a number, and not {}", describe(cx, result)));
  Exprs pairs;
  for (size_t axis = 0; axis < rank; ++axis)
    pairs.push_back(
        tuple_value(cx, {int_value(cx, reach.lowest[axis], loc), int_value(cx, reach.highest[axis], loc)}, loc));
  return tuple_value(cx, {type_value(cx, result->unqualified, loc), tuple_value(cx, pairs, loc)}, loc);
}

}  // namespace

void add_stencil_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.emplace("numba.stencil", make_stencil);
  intrinsics.functions.emplace("intrinsics.stencil_option", stencil_option);
  intrinsics.functions.emplace("intrinsics.stencil_kernel", stencil_kernel);
  intrinsics.functions.emplace("intrinsics.stencil_is_relative", stencil_is_relative);
  intrinsics.functions.emplace("intrinsics.stencil_note_offsets", stencil_note_offsets);
  intrinsics.functions.emplace("intrinsics.stencil_probe", stencil_probe);
}

}  // namespace pyxc::sema::kernels
