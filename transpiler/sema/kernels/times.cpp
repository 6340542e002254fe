#include "sema/kernels/times.h"

#include <algorithm>

#include "sema/kernels/values.h"

namespace pyxc::sema::kernels {
namespace {

struct TimeUnit {
  std::string_view name;
  int64_t of_next;  // how many of the next unit it has; 0 if that varies, or there is none
};

constexpr TimeUnit kTimeUnits[] = {{"Y", 12},    {"M", 0},     {"W", 7},     {"D", 24},    {"h", 60},
                                   {"m", 60},    {"s", 1000},  {"ms", 1000}, {"us", 1000}, {"ns", 1000},
                                   {"ps", 1000}, {"fs", 1000}, {"as", 0}};

const TimeUnit* find_time_unit(const std::string& name) { return std::ranges::find(kTimeUnits, name, &TimeUnit::name); }

// How many of `to` make one `from`; 0 unless that is a whole int64.
int64_t ticks_per_unit(const std::string& from, const std::string& to) {
  if (from.empty()) return 1;
  int64_t count = 1;
  for (const TimeUnit* unit = find_time_unit(from); unit != std::end(kTimeUnits); ++unit) {
    if (unit->name == to) return count;
    if (__builtin_mul_overflow(count, unit->of_next, &count)) break;
  }
  return 0;
}

Expr* intrinsic_ticks_per_unit(Context& cx, const Call& call) {
  return int_value(cx, ticks_per_unit(*text_of(cx, call.arguments.at(0)), *text_of(cx, call.arguments.at(1))),
                   call.loc);
}

Expr* with_ticks(Context& cx, Expr* ticks, TypeRef element, Loc loc) {
  ticks = stable(cx, ticks);
  if (is_array(ticks->type)) {
    const TypeRef type = time_array_type(cx, element, ticks->type);
    return structure_value(cx, *structure_of(cx, type), {ticks, type_value(cx, element, loc)}, loc);
  }
  const Structure& time = *structure_of(cx, element);
  return structure_value(cx, time,
                         {stable(cx, convert(cx, ticks, cx.types.long_)), static_value(cx, time.members[1], loc)}, loc);
}

Expr* intrinsic_with_ticks(Context& cx, const Call& call) {
  return with_ticks(cx, call.arguments.at(0), named_type(cx, call.arguments.at(1)), call.loc);
}

// Indexing is here and not in the library, whose indices are neither checked nor wrapped.
Expr* index_times(Context& cx, const Call& call) {
  const Structure* array =
      call.arguments.size() == 2 ? structure_of(cx, call.arguments[0]->type, "time_array") : nullptr;
  if (array == nullptr) return nullptr;
  Expr* ticks =
      call_library(cx, "operator.getitem", {{member_of(cx, call.arguments[0], 0), call.arguments[1]}, {}, call.loc});
  return with_ticks(cx, ticks, structure_of(cx, array->members[1])->argument, call.loc);
}

Expr* store_times(Context& cx, const Call& call) {
  if (call.arguments.size() != 3 || structure_of(cx, call.arguments[0]->type, "time_array") == nullptr) return nullptr;
  Expr* ticks =
      try_library(cx, "times.stored", {{call.arguments[2], member_of(cx, call.arguments[0], 1)}, {}, call.loc});
  if (ticks == nullptr) return nullptr;
  return call_library(cx, "operator.setitem",
                      {{member_of(cx, call.arguments[0], 0), call.arguments[1], ticks}, {}, call.loc});
}

}  // namespace

TypeRef time_type(Context& cx, const std::string& family, const std::string& unit) {
  if (!unit.empty() && find_time_unit(unit) == std::end(kTimeUnits)) return nullptr;
  return structure_type(
      cx, {.family = family, .names = {"ticks", "unit"}, .members = {cx.types.long_, text_value(cx, unit, {})->type}});
}

bool is_time(Context& cx, TypeRef type) {
  return structure_of(cx, type, "datetime") != nullptr || structure_of(cx, type, "timedelta") != nullptr;
}

TypeRef time_array_type(Context& cx, TypeRef element, TypeRef ticks) {
  return structure_type(
      cx, {.family = "time_array", .names = {"ticks", "dtype"}, .members = {ticks, type_value(cx, element, {})->type}});
}

TypeRef read_only_array(Context& cx, TypeRef type) {
  if (is_array(type)) return cx.types.ndarray(cx.types.qualified(type->element, true), type->axes);
  const Structure* array = structure_of(cx, type, "time_array");
  if (array == nullptr) return nullptr;
  return time_array_type(cx, structure_of(cx, array->members[1])->argument, read_only_array(cx, array->members[0]));
}

bool involves_time(Context& cx, TypeRef type) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr) return false;
  return is_time(cx, type) || (known->family == "type" && involves_time(cx, known->argument)) ||
         std::ranges::any_of(known->members, [&](TypeRef each) { return involves_time(cx, each); });
}

bool involves_time(Context& cx, const Call& call) {
  return std::ranges::any_of(call.arguments, [&](const Expr* each) { return involves_time(cx, each->type); }) ||
         std::ranges::any_of(call.keywords, [&](const auto& each) { return involves_time(cx, each.second->type); });
}

void add_time_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.insert({{"intrinsics.ticks_per_unit", intrinsic_ticks_per_unit},
                               {"intrinsics.with_ticks", intrinsic_with_ticks},
                               {"operator.getitem", index_times},
                               {"operator.setitem", store_times}});
}

}  // namespace pyxc::sema::kernels
