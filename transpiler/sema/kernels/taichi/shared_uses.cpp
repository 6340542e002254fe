// Decides how the turns of an outermost loop update what they share: plainly, atomically, or through a total.
//
// Applying the totals after the loop, in the order of their updates, is one of the orders in which the turns could have
// run, unless a turn uses a place after it has updated it. Any two fields of one type may be one field.
#include <algorithm>
#include <limits>
#include <utility>

#include "sema/kernels/outer_loops.h"
#include "sema/kernels/taichi/dialect.h"
#include "sema/parallel_plan.h"

namespace pyxc::sema::kernels::taichi {
namespace {

constexpr int64_t kChunksOfUnevenLoop = 64;
constexpr const char* kChangesVariable = "it changes a variable from outside it, and that is no reduction";

types::Binary reducing_operation(const std::string& name) {
  using types::Binary;
  static const std::map<std::string, Binary> kOperations = {
      {"add", Binary::Add}, {"mul", Binary::Multiply}, {"and_", Binary::And},   {"or_", Binary::Or},
      {"xor", Binary::Xor}, {"min", Binary::Minimum},  {"max", Binary::Maximum}};
  return kOperations.at(name);
}

// The number that changes no other.
Expr* neutral_number(Context& cx, const std::string& name, TypeRef type, Loc loc) {
  if (name != "min" && name != "max")
    return as_type(cx, small_integer(cx, name == "mul" ? 1 : name == "and_" ? -1 : 0, loc), type);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (type->is(Kind::Float)) return real(cx, type, name == "min" ? kInfinity : -kInfinity, loc);
  const uint64_t highest = UINT64_MAX >> static_cast<unsigned>(64 - type->bits + (type->is_signed ? 1 : 0));
  return integer(cx, type, static_cast<int64_t>(name == "min" ? highest : type->is_signed ? ~highest : 0), loc);
}

bool are_same_field(Context& cx, Expr* a, Expr* b) { return are_same_value(member_of(cx, a, 0), member_of(cx, b, 0)); }

bool have_same_root(Context& cx, const Place& a, const Place& b) {
  return a.variable == b.variable && (a.field == nullptr || are_same_field(cx, a.field, b.field));
}

// Whether the turns would show that the two are not applied in their own order.
bool do_totals_clash(Context& cx, const Total& a, const Total& b) {
  const auto is_one_entry = [](const Place& each) {
    return each.keys.size() == 1 && each.keys[0]->type->is_integral();
  };
  const bool are_apart =
      is_one_entry(a.place) && is_one_entry(b.place) && a.place.keys[0]->integer != b.place.keys[0]->integer;
  if (a.operation == b.operation || are_apart || a.place.variable != b.place.variable) return false;
  return have_same_root(cx, a.place, b.place) ||
         (a.place.field->type == b.place.field->type && (a.is_in_inner_loop || b.is_in_inner_loop));
}

void forbid_totals(SharedUses& uses, const Place& place) {
  if (place.variable != nullptr) {
    uses.obstacle = kChangesVariable;
  } else {
    uses.without_totals.insert(place.field->type);
  }
}

// Of a place that is the same in every turn, can be read without a check, and holds numbers; otherwise null.
TypeRef type_of_total(Context& cx, const Place& place, Loc loc) {
  const auto is_constant = [&](const Expr* each) { return is_constant_value(cx, each); };
  if (!place.indices.empty() || !std::ranges::all_of(place.keys, is_constant)) return nullptr;
  SharedUses* uses = std::exchange(kernel_state(cx).loop, nullptr);
  TypeRef type = nullptr;
  const Body reading = collect(cx, [&] { type = read_place(cx, place, loc)->type->unqualified; });
  kernel_state(cx).loop = uses;
  const TypeRef number = number_within(cx, type);
  const bool is_plain = std::ranges::all_of(reading, [](const Stmt* each) { return each->kind == StmtKind::Bind; });
  return is_plain && number->is_real() ? type : nullptr;
}

Total& total_for(Context& cx, SharedUses& uses, Total wanted, Loc loc) {
  for (const Total& each : uses.totals) {
    if (do_totals_clash(cx, each, wanted)) forbid_totals(uses, wanted.place);
  }
  for (Total& each : uses.totals) {
    if (each.operation == wanted.operation && have_same_root(cx, each.place, wanted.place) &&
        std::ranges::equal(each.place.keys, wanted.place.keys, are_same_value)) {
      each.is_in_inner_loop |= wanted.is_in_inner_loop;
      return each;
    }
  }
  const Structure* matrix = matrix_of(cx, wanted.type);
  const std::string name = wanted.place.variable != nullptr ? wanted.place.variable->name : "total";
  while (wanted.entries.size() < (matrix != nullptr ? matrix->members.size() : 1))
    wanted.entries.push_back(hidden_local(cx, number_within(cx, wanted.type), name, loc));
  return uses.totals.emplace_back(std::move(wanted));
}

// Threads take the turns as they become free.
void deal_out(Context& cx, Stmt& shared, Expr* chunk_size) {
  shared.parallel = cx.module.own(
      checked::ParallelPlan{.schedule = types::Schedule::Dynamic, .chunk_size = cast(cx, chunk_size, cx.types.ssize)});
}

}  // namespace

void note_use(Context& cx, const Place& place, bool writes) {
  SharedUses* uses = kernel_state(cx).loop;
  if (uses == nullptr || !place.indices.empty() || uses->own.contains(place.variable)) return;
  const auto may_be_it = [&](const Total& each) {
    return each.place.variable == place.variable &&
           (place.field == nullptr || each.place.field->type == place.field->type);
  };
  if (std::ranges::any_of(uses->totals, may_be_it) || (writes && place.variable != nullptr))
    forbid_totals(*uses, place);
  if (place.variable != nullptr) {
    uses->read.insert(place.variable);
  } else {
    uses->scalars.emplace_back(place.field, writes);
  }
}

bool add_to_total(Context& cx, const Place& place, const std::string& name, Expr* operand, Loc loc) {
  SharedUses* uses = kernel_state(cx).loop;
  if (uses == nullptr || uses->own.contains(place.variable) || uses->read.contains(place.variable)) return false;
  const TypeRef type = type_of_total(cx, place, loc);
  if (type == nullptr) return false;
  const bool is_logical = name == "and_" || name == "or_" || name == "xor";
  if (number_within(cx, type)->is(Kind::Bool) && !is_logical) return false;
  if (place.field != nullptr) {
    if (uses->without_totals.contains(place.field->type)) return false;
    for (const auto& [other, is_written] : uses->scalars) {
      if (other->type == place.field->type &&
          (is_written || uses->inner_depth != 0 || are_same_field(cx, other, place.field)))
        forbid_totals(*uses, place);
    }
  }
  const Total& total =
      total_for(cx, *uses, {place, name == "sub" ? "add" : name, type, {}, uses->inner_depth != 0}, loc);
  const Exprs numbers = flattened(cx, as_type(cx, operand, type));
  for (size_t index = 0; index < numbers.size(); ++index) {
    Variable* entry = total.entries[index];
    emit_assign(cx, variable(cx, entry, loc),
                operate(cx, name, stable(cx, variable(cx, entry, loc)), numbers[index], loc));
  }
  return true;
}

bool may_collide(Context& cx, const Place& place) {
  SharedUses* uses = kernel_state(cx).loop;
  if (uses == nullptr) return false;
  const TypeRef field = place.field->type;
  const bool is_own = std::ranges::equal(uses->indices, place.indices, are_same_value);
  (is_own ? uses->updated_in_place : uses->updated_elsewhere).insert(field);
  if (is_own && (uses->trusts_indices || !uses->updated_elsewhere.contains(field))) return false;
  if (member_of(cx, place.field, 0)->type->element->bits >= 32) return true;
  uses->obstacle = "numbers of fewer than 32 bits cannot be updated atomically";
  return false;
}

void emit_shared(Context& cx, const SharedUses& uses, Stmt& nest, size_t depth) {
  const Loc loc = nest.loc;
  State head;
  Reductions reductions;
  for (const Total& total : uses.totals) {
    for (Variable* entry : total.entries) {
      emit_assign(cx, variable(cx, entry, loc), neutral_number(cx, total.operation, entry->type, loc));
      const std::string key = std::to_string(reductions.size());
      head.names[key] = {.type = entry->type, .variable = entry};
      reductions[key] = reducing_operation(total.operation);
    }
  }
  Expr* count = stable(cx, cast(cx, nest.operands[1], cx.types.long_));
  Expr* chunk_size =
      uses.has_uneven_turns ? operate(cx, "floordiv", count, int_value(cx, kChunksOfUnevenLoop, loc), loc) : nullptr;
  (cx.has_gil ? emit(cx, StmtKind::Gil, loc)->body : *cx.body).push_back(&nest);
  share_loop(cx, head, reductions, nest);
  set_parallel_nest(cx, nest, {depth});
  if (chunk_size != nullptr) deal_out(cx, *nest.body[0], chunk_size);
  for (const Total& total : uses.totals) {
    Exprs numbers;
    for (Variable* entry : total.entries) numbers.push_back(stable(cx, variable(cx, entry, loc)));
    const Structure* matrix = matrix_of(cx, total.type);
    Expr* value = matrix != nullptr ? structure_value(cx, *matrix, std::move(numbers), loc) : numbers[0];
    update_place(cx, total.place, total.operation, value, true, loc);
  }
}

}  // namespace pyxc::sema::kernels::taichi
