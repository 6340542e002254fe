// What is done to tuples when compiling: indexing, slicing, joining and counting. The rest is in stubs/kernels.
#include <algorithm>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

constexpr int64_t kLongestTuple = 1000;

const Structure* tuple_argument(Context& cx, const Call& call, size_t index, size_t count) {
  return call.arguments.size() == count ? structure_of(cx, call.arguments[index]->type, "tuple") : nullptr;
}

Expr* tuple_slice(Context& cx, Expr* tuple, Expr* slice, Loc loc) {
  if (!is_constant_value(cx, slice)) reject(loc, "a slice of a tuple must be constant");
  const Exprs members = members_of(cx, tuple);
  const Exprs bounds = members_of(cx, slice);
  const auto size = static_cast<int64_t>(members.size());
  const int64_t step = is_none_value(cx, bounds[2]) ? 1 : std::clamp(bounds[2]->integer, -size - 1, size + 1);
  if (step == 0) reject(loc, "slice step cannot be zero");
  const int64_t lowest = step > 0 ? 0 : -1;
  const auto bound = [&](const Expr* given, bool is_start) {
    if (is_none_value(cx, given)) return is_start == (step > 0) ? lowest : lowest + size;
    return std::clamp(given->integer < 0 ? given->integer + size : given->integer, lowest, lowest + size);
  };
  Exprs chosen;
  const int64_t stop = bound(bounds[1], false);
  for (int64_t at = bound(bounds[0], true); step > 0 ? at < stop : at > stop; at += step) chosen.push_back(members[at]);
  return tuple_value(cx, chosen, loc);
}

Expr* tuple_item_at_run_time(Context& cx, const Structure& tuple, const Call& call) {
  const Loc loc = call.loc;
  TypeRef type = tuple.members[0];
  for (const TypeRef member : tuple.members) {
    const bool would_change = !in_library(cx) && member != type && member->is_numeric();
    type = would_change ? nullptr : unify(cx, type, member);
    if (type == nullptr)
      reject(loc, fmt::format("an index of {} must be constant, since its types differ",
                              describe(cx, call.arguments[0]->type)));
  }
  const auto size = static_cast<int64_t>(tuple.members.size());
  const auto with = [&](const char* name, Expr* a, int64_t b) {
    return number_operation(cx, name, {a, int_value(cx, b, loc)}, loc);
  };
  Expr* given = stable(cx, convert(cx, call.arguments[1], cx.types.long_));
  Expr* index = stable(cx, conditional(cx, with("lt", given, 0), with("add", given, size), given, loc));
  if (!in_library(cx) && settings(cx).checks_bounds) {
    emit_if(cx, number_operation(cx, "or_", {with("lt", index, 0), with("ge", index, size)}, loc),
            [&] { emit_raise(cx, "IndexError", "tuple index out of range", loc); });
  }
  Expr* result = nullptr;
  for (int64_t at = size - 1; at >= 0; --at) {
    Expr* item = block(cx, [&] { return convert(cx, member_of(cx, call.arguments[0], at), type); });
    result = result == nullptr ? item : conditional(cx, with("eq", index, at), item, result, loc);
  }
  return is_static(cx, type) ? static_value(cx, type, loc) : result;
}

Expr* tuple_item(Context& cx, const Call& call) {
  const Structure* tuple = tuple_argument(cx, call, 0, 2);
  if (tuple == nullptr) return nullptr;
  Expr* index = call.arguments[1];
  if (structure_of(cx, index->type, "slice") != nullptr) return tuple_slice(cx, call.arguments[0], index, call.loc);
  if (!index->type->is_integral()) return nullptr;
  const auto size = static_cast<int64_t>(tuple->members.size());
  if (index->kind != ExprKind::Integer && size != 0) return tuple_item_at_run_time(cx, *tuple, call);
  if (index->integer >= -size && index->integer < size) {
    return member_of(cx, call.arguments[0], index->integer < 0 ? index->integer + size : index->integer);
  }
  emit_raise(cx, "IndexError", "tuple index out of range", call.loc);
  return never_value(cx, call.loc);
}

Expr* tuples_joined(Context& cx, const Call& call) {
  if (tuple_argument(cx, call, 0, 2) == nullptr || tuple_argument(cx, call, 1, 2) == nullptr) return nullptr;
  Exprs members = members_of(cx, call.arguments[0]);
  for (Expr* each : members_of(cx, call.arguments[1])) members.push_back(each);
  return tuple_value(cx, members, call.loc);
}

Expr* tuple_repeated(Context& cx, const Call& call) {
  const size_t at = tuple_argument(cx, call, 0, 2) != nullptr ? 0 : 1;
  if (tuple_argument(cx, call, at, 2) == nullptr || call.arguments[1 - at]->kind != ExprKind::Integer) return nullptr;
  if (call.arguments[1 - at]->integer > kLongestTuple) reject_unsupported(call.loc, "this tuple is too long");
  const Exprs members = members_of(cx, call.arguments[at]);
  Exprs repeated;
  for (int64_t count = call.arguments[1 - at]->integer; count > 0; --count)
    repeated.insert(repeated.end(), members.begin(), members.end());
  return tuple_value(cx, repeated, call.loc);
}

Expr* static_range(Context& cx, const Call& call) {
  std::vector<int64_t> bounds;
  for (const Expr* each : call.arguments) {
    if (each->kind != ExprKind::Integer) reject(call.loc, "static_range() needs constants");
    bounds.push_back(each->integer);
  }
  if (bounds.size() == 1) bounds.insert(bounds.begin(), 0);
  if (bounds.size() == 2) bounds.push_back(1);
  if (bounds.size() != 3 || bounds[2] == 0) return nullptr;
  Exprs items;
  for (int64_t at = bounds[0]; bounds[2] > 0 ? at < bounds[1] : at > bounds[1]; at += bounds[2]) {
    if (static_cast<int64_t>(items.size()) == kLongestTuple)
      reject_unsupported(call.loc, "this loop is too long to unroll");
    items.push_back(int_value(cx, at, call.loc));
  }
  return tuple_value(cx, items, call.loc);
}

}  // namespace

void add_tuple_intrinsics(Intrinsics& intrinsics) {
  auto& functions = intrinsics.functions;
  functions.emplace("operator.getitem", tuple_item);
  functions.emplace("operator.add", tuples_joined);
  functions.emplace("operator.mul", tuple_repeated);
  functions.emplace("intrinsics.static_range", static_range);
  functions.emplace("builtins.len", [](Context& cx, const Call& call) -> Expr* {
    const Structure* tuple = tuple_argument(cx, call, 0, 1);
    return tuple == nullptr ? nullptr : int_value(cx, static_cast<int64_t>(tuple->members.size()), call.loc);
  });
  functions.emplace("builtins.tuple", [](Context& cx, const Call& call) -> Expr* {
    if (call.arguments.empty()) return tuple_value(cx, {}, call.loc);
    return tuple_argument(cx, call, 0, 1) == nullptr ? nullptr
                                                     : tuple_value(cx, members_of(cx, call.arguments[0]), call.loc);
  });
}

}  // namespace pyxc::sema::kernels
