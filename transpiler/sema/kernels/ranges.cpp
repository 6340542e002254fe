// Ranges and slices as values of kernels.
#include <algorithm>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

TypeRef range_item_type(Context& cx, const Exprs& bounds) {
  const auto all = [&](bool (*test)(TypeRef)) {
    return std::all_of(bounds.begin(), bounds.end(), [&](const Expr* each) { return test(each->type); });
  };
  if (all([](TypeRef type) { return type->is_integral() && type->bits + (type->is_signed ? 0 : 1) <= 32; }))
    return cx.types.int_;
  return integer_type(cx, 64, !all([](TypeRef type) { return type->is(Kind::Integer) && !type->is_signed; }));
}

Expr* make_range(Context& cx, const Call& call, const char* mark) {
  Exprs bounds = call.arguments;
  const auto is_real = [](const Expr* each) { return each->type->is_real(); };
  if (bounds.empty() || bounds.size() > 3 || !std::all_of(bounds.begin(), bounds.end(), is_real)) return nullptr;
  const TypeRef type = range_item_type(cx, bounds);
  if (bounds.size() == 1) bounds.insert(bounds.begin(), int_value(cx, 0, call.loc));
  if (bounds.size() == 2) bounds.push_back(int_value(cx, 1, call.loc));
  for (Expr*& each : bounds) each = stable(cx, convert(cx, each, type));
  return structure_value(cx, {.family = "range", .names = {"start", "stop", "step"}, .text = mark}, bounds, call.loc);
}

Expr* range_length(Context& cx, const Call& call) {
  if (call.arguments.size() != 1 || structure_of(cx, call.arguments[0]->type, "range") == nullptr) return nullptr;
  Expr* count = counted_range(cx, call.arguments[0], call.loc).count;
  return count->kind == ExprKind::Integer ? int_value(cx, count->integer, call.loc) : cast(cx, count, cx.types.long_);
}

Expr* make_slice(Context& cx, const Call& call) {
  Exprs bounds = call.arguments;
  const auto is_bound = [&](const Expr* each) { return each->type->is_integral() || is_none_value(cx, each); };
  if (bounds.empty() || bounds.size() > 3 || !std::all_of(bounds.begin(), bounds.end(), is_bound)) return nullptr;
  if (bounds.size() == 1) bounds.insert(bounds.begin(), none_value(cx, call.loc));
  if (bounds.size() == 2) bounds.push_back(none_value(cx, call.loc));
  for (Expr*& each : bounds) {
    if (!is_none_value(cx, each)) each = stable(cx, convert(cx, each, cx.types.long_));
  }
  return structure_value(cx, {.family = "slice"}, bounds, call.loc);
}

}  // namespace

RangeOperands counted_range(Context& cx, Expr* range, Loc loc) {
  const Exprs bounds = members_of(cx, range);
  return range_operands(cx, bounds, bounds[0]->type, loc);
}

void add_range_intrinsics(Intrinsics& intrinsics) {
  auto& functions = intrinsics.functions;
  functions.emplace("builtins.range", [](Context& cx, const Call& call) { return make_range(cx, call, ""); });
  for (const char* name : {"numba.prange", "pyxc.prange"})
    functions.emplace(name, [](Context& cx, const Call& call) { return make_range(cx, call, "parallel"); });
  functions.emplace("builtins.len", range_length);
  functions.emplace("builtins.slice", make_slice);
  size_t index = 0;
  for (const char* name : {"slice.start", "slice.stop", "slice.step"}) {
    intrinsics.attributes.emplace(
        name, [at = index++](Context& cx, const Call& call) { return member_of(cx, call.arguments[0], at); });
  }
}

}  // namespace pyxc::sema::kernels
