#include "sema/kernels/enum_members.h"

#include <algorithm>

#include "base/spelling.h"
#include "sema/kernels/static_values.h"
#include "sema/kernels/values.h"

namespace pyxc::sema::kernels {
namespace {

bool holds_int_member(Context& cx, TypeRef type, bool in_tuples) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr || known->family != "tuple") return known != nullptr && known->family == "int_member";
  return in_tuples && std::any_of(known->members.begin(), known->members.end(),
                                  [&](TypeRef each) { return holds_int_member(cx, each, true); });
}

Expr* member_as_number(Context& cx, Expr* value, bool in_tuples) {
  if (!holds_int_member(cx, value->type, in_tuples)) return value;
  Exprs members = members_of(cx, value);
  if (structure_of(cx, value->type, "tuple") == nullptr) return members[0];
  for (Expr*& each : members) each = member_as_number(cx, each, true);
  return tuple_value(cx, members, value->loc);
}

}  // namespace

Expr* enumeration_member(Context& cx, const Structure& enumeration, const std::string& name, Loc loc) {
  const auto numbers = mapping_items(*structure_of(cx, enumeration.argument));
  if (!numbers.contains(name))
    reject(loc, fmt::format("{} has no member '{}'{}", enumeration.text, name,
                            Spelling(name).consider_all(numbers).aside()));
  const TypeRef type = member_type(cx, enumeration.text, enumeration.integer != 0);
  return structure_value(cx, *structure_of(cx, type), {static_value(cx, numbers.at(name), loc)}, loc);
}

std::optional<Call> with_members_as_numbers(Context& cx, const std::string& name, const Call& call) {
  static const std::set<std::string> kNumeric{"array", "builtins", "cmath", "math", "numpy", "operator", "random"};
  static const std::set<std::string> kKeepers{"builtins.isinstance", "builtins.print", "operator.is_"};
  const auto may_hold = [&](const Expr* each) { return holds_int_member(cx, each->type, true); };
  const bool any =
      std::any_of(call.arguments.begin(), call.arguments.end(), may_hold) ||
      std::any_of(call.keywords.begin(), call.keywords.end(), [&](const auto& each) { return may_hold(each.second); });
  const std::string package = name.substr(0, name.find('.'));
  if (!any || !kNumeric.contains(package) || kKeepers.contains(name)) return std::nullopt;
  const bool is_on_array = package == "numpy" || (!call.arguments.empty() && is_array(call.arguments[0]->type));
  Call plain = call;
  for (size_t index = 0; index < plain.arguments.size(); ++index) {
    const bool is_stored = name == "operator.setitem" && index == 2 && !is_on_array;
    if (!is_stored) plain.arguments[index] = member_as_number(cx, plain.arguments[index], is_on_array);
  }
  for (auto& each : plain.keywords) each.second = member_as_number(cx, each.second, is_on_array);
  return plain.arguments != call.arguments || plain.keywords != call.keywords ? std::optional(plain) : std::nullopt;
}

}  // namespace pyxc::sema::kernels
