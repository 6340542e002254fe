// Variables. One that holds a matrix, a struct or a tuple is only a name for a C variable for each of its numbers, so
// that the loop passes can follow those, and a change to one entry copies no other.
#include <algorithm>
#include <span>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

struct VariableParts {
  std::map<const Variable*, std::vector<Variable*>> members;
};

const std::vector<Variable*>& parts_of(Context& cx, const Variable* whole) {
  return cx.part<VariableParts>().members.at(whole);
}

Expr* load_whole(Context& cx, Variable* held, Loc loc) {
  const Structure* known = structure_of(cx, held->type);
  if (known == nullptr) return stable(cx, variable(cx, held, loc));
  Exprs members;
  for (Variable* each : parts_of(cx, held)) members.push_back(load_whole(cx, each, loc));
  return structure_value(cx, *known, std::move(members), loc);
}

void store_whole(Context& cx, Variable* held, Expr* value, Loc loc) {
  if (structure_of(cx, held->type) == nullptr) return emit_assign(cx, variable(cx, held, loc), value);
  const Exprs members = members_of(cx, value);
  for (size_t index = 0; index < members.size(); ++index)
    store_whole(cx, parts_of(cx, held)[index], members[index], loc);
}

// Null unless the key is a constant that chooses one member.
Variable* member_variable(Context& cx, const Variable* held, Expr* key, Loc loc) {
  const Structure* known = structure_of(cx, held->type);
  if (known == nullptr || !is_constant_value(cx, key)) return nullptr;
  int64_t position = key->kind == ExprKind::Integer ? key->integer : -1;
  if (known->family == "matrix") {
    const auto selection = selected(cx, held->type, key, loc);
    position = selection && selection->type->is_real() ? selection->positions[0]->integer : -1;
  } else if (known->family == "record") {
    const std::string* name = text_of(cx, key);
    position = name != nullptr ? std::ranges::find(known->names, *name) - known->names.begin() : -1;
  }
  return position >= 0 && position < std::ssize(known->members) ? parts_of(cx, held)[static_cast<size_t>(position)]
                                                                : nullptr;
}

// The least variable that holds the place, and the keys that are left.
std::pair<Variable*, std::span<Expr* const>> narrowest(Context& cx, const Place& place, Loc loc) {
  Variable* held = place.variable;
  std::span<Expr* const> keys = place.keys;
  for (; !keys.empty(); keys = keys.subspan(1)) {
    Variable* member = member_variable(cx, held, keys[0], loc);
    if (member == nullptr) break;
    held = member;
  }
  return {held, keys};
}

Expr* with_path(Context& cx, Expr* whole, std::span<Expr* const> keys, Expr* value, Loc loc) {
  if (keys.size() > 1) value = with_path(cx, part_of(cx, whole, keys[0], loc), keys.subspan(1), value, loc);
  return with_part(cx, whole, keys[0], value, loc);
}

}  // namespace

Variable* new_variable(Context& cx, TypeRef type, const std::string& name, Loc loc) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr) return hidden_local(cx, type, name, loc);
  Variable* whole = cx.module.own(Variable{.name = name, .type = type, .loc = loc});
  std::vector<Variable*> members;
  for (size_t index = 0; index < known->members.size(); ++index) {
    const std::string part = known->names.empty() ? std::to_string(index) : known->names[index];
    members.push_back(new_variable(cx, known->members[index], fmt::format("{}_{}", name, part), loc));
  }
  cx.part<VariableParts>().members[whole] = std::move(members);
  return whole;
}

Expr* read_variable(Context& cx, const Place& place, Loc loc) {
  const auto [held, keys] = narrowest(cx, place, loc);
  Expr* value = load_whole(cx, held, loc);
  for (Expr* key : keys) value = part_of(cx, value, key, loc);
  return value;
}

void write_variable(Context& cx, const Place& place, Expr* value, Loc loc) {
  const auto [held, keys] = narrowest(cx, place, loc);
  store_whole(
      cx, held,
      keys.empty() ? as_type(cx, value, held->type) : with_path(cx, load_whole(cx, held, loc), keys, value, loc), loc);
}

}  // namespace pyxc::sema::kernels::taichi
