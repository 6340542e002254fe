// The intrinsics that loop over whole arrays, on which the library's arithmetic and reductions are written.
#include <algorithm>

#include "sema/kernels/intrinsics.h"
#include "sema/map_operation.h"

namespace pyxc::sema::kernels {
namespace {

using checked::MapOperation;
using types::Reducer;

bool has_axes(const Expr* value) { return is_array(value->type) && !value->type->axes.empty(); }

// The operands of a Map node, but for its target.
struct MapOperands {
  uint32_t first_number = 0;
  Exprs arrays;
  Expr* element = nullptr;
};

// The element is converted to `type`, unless that is null.
Expr* element_expression(Context& cx, Expr* function, const Exprs& arguments, TypeRef type, Loc loc) {
  return block(cx, [&] {
    Expr* value = call_value(cx, function, {arguments, {}, loc});
    if (type != nullptr) return convert(cx, value, type->unqualified);
    if (!value->type->is_numeric()) reject(loc, "an array cannot hold " + describe(cx, value->type));
    return value;
  });
}

MapOperands apply_to_elements(Context& cx, Expr* function, Exprs arguments, TypeRef type, Loc loc) {
  MapOperands operands{cx.next_number, {}, nullptr};
  for (Expr*& argument : arguments) {
    if (!is_array(argument->type)) continue;
    operands.arrays.push_back(argument);
    argument = temporary(cx, argument->type->element->unqualified, cx.next_number++, loc);
  }
  operands.element = element_expression(cx, function, arguments, type, loc);
  return operands;
}

Expr* map_node(Context& cx, MapOperation operation, TypeRef type, Expr* target, MapOperands operands, Loc loc) {
  if (target != nullptr) operands.arrays.insert(operands.arrays.begin(), target);
  operands.arrays.push_back(operands.element);
  Expr* node = make(cx, ExprKind::Map, type, loc, std::move(operands.arrays));
  operation.is_threaded = settings(cx).parallel;
  node->map = cx.module.own(operation);
  node->number = operands.first_number;
  return node;
}

Expr* map_to_new_array(Context& cx, const Call& call) {
  if (call.arguments.empty()) return nullptr;
  Exprs arguments(call.arguments.begin() + 1, call.arguments.end());
  if (std::none_of(arguments.begin(), arguments.end(), has_axes)) {
    for (Expr*& each : arguments) {
      if (is_array(each->type))
        each = stable(cx, make(cx, ExprKind::ViewElement, each->type->element->unqualified, call.loc, {each}));
    }
    return call_value(cx, call.arguments[0], {arguments, {}, call.loc});
  }
  MapOperands operands = apply_to_elements(cx, call.arguments[0], arguments, nullptr, call.loc);
  size_t rank = 0;
  Layout layout = Layout::Fortran;
  for (const Expr* array : operands.arrays) {
    rank = std::max(rank, array->type->axes.size());
    if (array->type->axes.size() > 1 && layout_of(array->type) != Layout::Fortran) layout = Layout::C;
  }
  const TypeRef type = array_type(cx, kernel_number(cx, operands.element->type), rank, rank > 1 ? layout : Layout::C);
  operands.element = cast(cx, operands.element, type->element);
  return map_node(cx, {.kind = MapOperation::Kind::New}, type, nullptr, std::move(operands), call.loc);
}

// Null if the call has no target and function.
Expr* map_target(const Call& call) {
  if (call.arguments.size() < 2 || !is_array(call.arguments[0]->type)) return nullptr;
  if (call.arguments[0]->type->element->is_const) reject(call.loc, "a read-only array cannot be assigned to");
  return call.arguments[0];
}

Expr* map_into_array(Context& cx, const Call& call) {
  Expr* target = map_target(call);
  if (target == nullptr) return nullptr;
  MapOperands operands = apply_to_elements(cx, call.arguments[1], {call.arguments.begin() + 2, call.arguments.end()},
                                           target->type->element, call.loc);
  emit_evaluate(
      cx, map_node(cx, {.kind = MapOperation::Kind::Into}, cx.types.void_, target, std::move(operands), call.loc));
  return none_value(cx, call.loc);
}

Expr* tabulate_into_array(Context& cx, const Call& call) {
  Expr* target = map_target(call);
  if (target == nullptr) return nullptr;
  MapOperands operands{cx.next_number, {}, nullptr};
  Exprs indices;
  for (size_t axis = 0; axis < target->type->axes.size(); ++axis) {
    indices.push_back(temporary(cx, integer_type(cx, 64, true), cx.next_number++, call.loc));
  }
  operands.element = element_expression(cx, call.arguments[1], indices, target->type->element, call.loc);
  emit_evaluate(
      cx, map_node(cx, {.kind = MapOperation::Kind::Tabulate}, cx.types.void_, target, std::move(operands), call.loc));
  return none_value(cx, call.loc);
}

Reducer named_reducer(const std::string& name, TypeRef number, Loc loc) {
  const std::map<std::string, Reducer> reducers = {{"add", Reducer::Add},
                                                   {"multiply", Reducer::Multiply},
                                                   {"and", Reducer::And},
                                                   {"or", Reducer::Or},
                                                   {"xor", Reducer::Xor},
                                                   {"minimum", Reducer::Minimum},
                                                   {"maximum", Reducer::Maximum},
                                                   {"fmin", Reducer::NumberMinimum},
                                                   {"fmax", Reducer::NumberMaximum},
                                                   {"argmin", Reducer::PlaceOfMinimum},
                                                   {"argmax", Reducer::PlaceOfMaximum}};
  const auto found = reducers.find(name);
  if (found == reducers.end()) reject(loc, fmt::format("there is no reduction '{}'", name));
  const Reducer reducer = found->second;
  const bool is_bitwise = reducer == Reducer::And || reducer == Reducer::Or || reducer == Reducer::Xor;
  if (is_bitwise && !number->is_integral())
    reject(loc, fmt::format("'{}' cannot reduce {}", name, number_name(number)));
  if (number->is(Kind::Complex) && reducer > Reducer::Multiply)
    reject_unsupported(loc, fmt::format("'{}' of complex numbers", name));
  if (number->is(Kind::Bool) && reducer <= Reducer::Multiply)
    return reducer == Reducer::Add ? Reducer::Or : Reducer::And;
  return reducer;
}

// reduce_axes(name, array, dtype, keepdims, *axes), where all but the array are constants.
Expr* reduce_over_axes(Context& cx, const Call& call) {
  constexpr ptrdiff_t kLeading = 4;
  const Exprs& arguments = call.arguments;
  if (std::ssize(arguments) < kLeading) return nullptr;
  const Structure* name = structure_of(cx, arguments[0]->type, "text");
  const Structure* dtype = structure_of(cx, arguments[2]->type, "dtype");
  Expr* array = arguments[1];
  const bool are_constant = std::all_of(arguments.begin() + kLeading - 1, arguments.end(),
                                        [](const Expr* each) { return each->kind == ExprKind::Integer; });
  if (name == nullptr || dtype == nullptr || !is_array(array->type) || !are_constant) return nullptr;

  MapOperation operation{MapOperation::Kind::Reduce, named_reducer(name->text, dtype->argument, call.loc)};
  size_t rank = array->type->axes.size();
  for (auto axis = arguments.begin() + kLeading; axis != arguments.end(); ++axis) {
    if (static_cast<uint64_t>((*axis)->integer) >= array->type->axes.size()) return nullptr;
    const uint32_t bit = 1U << static_cast<uint32_t>((*axis)->integer);
    if ((operation.reduced_axes & bit) == 0 && arguments[kLeading - 1]->integer == 0) --rank;
    operation.reduced_axes |= bit;
  }
  MapOperands operands{cx.next_number++, {array}, nullptr};
  operands.element = block(cx, [&] {
    return convert(cx, temporary(cx, array->type->element->unqualified, operands.first_number, call.loc),
                   dtype->argument);
  });
  const TypeRef number = types::gives_place(operation.reducer) ? integer_type(cx, 64, true) : dtype->argument;
  const TypeRef type = rank == 0 ? number : array_type(cx, number, rank, Layout::C);
  return map_node(cx, operation, type, nullptr, std::move(operands), call.loc);
}

}  // namespace

void add_map_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.emplace("intrinsics.elementwise", map_to_new_array);
  intrinsics.functions.emplace("intrinsics.elementwise_into", map_into_array);
  intrinsics.functions.emplace("intrinsics.tabulate_into", tabulate_into_array);
  intrinsics.functions.emplace("intrinsics.reduce_axes", reduce_over_axes);
}

}  // namespace pyxc::sema::kernels
