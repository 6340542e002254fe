// One walk that keeps the term in each slot. Where paths meet, and at the head of a loop, a slot that may differ
// gets a new unknown term.
#include "analysis/terms.h"

#include <algorithm>
#include <bit>

#include "analysis/footprint.h"
#include "base/diagnostics.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using types::Binary;

constexpr uint32_t kEveryEpoch = ~uint32_t{0};

std::string constant_key(const Operand& operand) {
  return fmt::format("{} {} {} {} {} {}", static_cast<int>(operand.kind), operand.type->name, operand.integer,
                     std::bit_cast<uint64_t>(operand.real), operand.text,
                     operand.measured ? operand.measured->name : "");
}

bool is_safe_anywhere(const Instruction& instruction, ir::TypeRef result) {
  const auto is_plain = [](const Operand& each) { return each.type->is_real() || each.type->is(types::Kind::Pointer); };
  if (instruction.op == Op::IsNull || (instruction.op == Op::Binary && types::is_comparison(instruction.binary)))
    return true;
  if (!result->is_real() || !std::all_of(instruction.operands.begin(), instruction.operands.end(), is_plain))
    return false;
  switch (instruction.op) {
    case Op::Cast: return !result->is_integral() || instruction.operands[0].type->is_integral();
    case Op::Select: return true;
    case Op::Unary: return !ir::can_fail(instruction);
    case Op::Binary: break;
    default: return false;
  }
  const Operand& right = instruction.operands[1];
  const bool is_positive = right.kind == Operand::Kind::Integer && right.integer > 0;
  switch (instruction.binary) {
    case Binary::DivideC:
    case Binary::RemainderC:
    case Binary::FloorDivide:
    case Binary::Modulo: return is_positive;
    case Binary::ShiftLeft:
    case Binary::ShiftRight: return is_positive && right.integer < result->bits;
    case Binary::Power: return false;
    default: return !ir::can_fail(instruction);
  }
}

class TermFinder {
 public:
  TermFinder(const ir::Module& module, const ir::Function& function)
      : module_(module), function_(function), addressed_(footprint_of(function.body).addressed) {}

  Terms run() {
    visit(function_.body);
    return std::move(terms_);
  }

 private:
  struct State {
    std::map<ir::SlotId, TermId> slots;
    uint32_t epoch = 0;
  };

  TermId add(Term term) {
    for (const TermId input : term.inputs) term.counters |= terms_[input].counters;
    terms_.all.push_back(std::move(term));
    return static_cast<TermId>(terms_.all.size() - 1);
  }

  TermId unknown(ir::TypeRef type, LoopMask counters = 0) { return add({.type = type, .counters = counters}); }

  TermId shared(std::string key, Term term) {
    for (const TermId input : term.inputs) key += fmt::format(" {}", input);
    const auto found = known_.find(key);
    return found != known_.end() ? found->second : known_[key] = add(std::move(term));
  }

  TermId term_of(const Operand& operand) {
    if (operand.kind == Operand::Kind::Value) return terms_.values.at(operand.value);
    const auto [entry, is_new] = terms_.constants.try_emplace(constant_key(operand));
    if (is_new) entry->second = add({.kind = Term::Kind::Constant, .type = operand.type, .operand = operand});
    return entry->second;
  }

  bool is_tracked(ir::SlotId slot) const {
    return !addressed_.contains(slot) && !function_.slots[slot].type->is_volatile;
  }

  TermId in_slot(ir::SlotId slot) {
    const auto found = state_.slots.find(slot);
    if (found != state_.slots.end()) return found->second;
    const TermId term = unknown(function_.slots[slot].type);
    if (is_tracked(slot)) state_.slots[slot] = term;
    return term;
  }

  // ---- Memory

  bool may_rebind_views(const Instruction& instruction) {
    if (instruction.op == Op::Yield || instruction.op == Op::Gil) return true;
    // Releasing an object may run any code.
    if (instruction.op == Op::Store || instruction.op == Op::Clear || instruction.op == Op::Take) {
      const ir::TypeRef type = instruction.place->type();
      return type->is_object() || (type->is_managed() && !ir::is_inside_slot(*instruction.place));
    }
    if (instruction.op != Op::Call || instruction.signature->pure) return false;
    const Operand& callee = instruction.operands[0];
    if (callee.kind != Operand::Kind::Symbol) return true;
    for (const auto& function : module_.functions) {
      if (function->cname != callee.text) continue;
      const auto [entry, is_new] = rebinding_functions_.try_emplace(callee.text, true);
      if (is_new) entry->second = may_rebind_views(function->body);
      return entry->second;
    }
    return !instruction.signature->nogil || instruction.signature->with_gil ||
           std::any_of(instruction.operands.begin() + 1, instruction.operands.end(),
                       [](const Operand& argument) { return !argument.type->is_numeric(); });
  }

  // What a region does just before it raises cannot affect a later iteration, unless a handler there catches it.
  bool may_rebind_views(const Region& region, bool is_caught = false) {
    if (!is_caught && !region.empty() && region.back().op == Op::Fail && !footprint_of(region).jumps_out) return false;
    return std::any_of(region.begin(), region.end(), [&](const Instruction& each) {
      return may_rebind_views(each) || std::any_of(each.regions.begin(), each.regions.end(), [&](const Region& nested) {
               return may_rebind_views(nested, is_caught || each.op == Op::Try);
             });
    });
  }

  TermId view_at(const ir::Place& whole, size_t steps) {
    ir::Place place = whole;
    place.steps.resize(steps, {});
    const bool is_slot = place.root == ir::Place::Root::Slot;
    const bool is_operand = place.root == ir::Place::Root::Operand;
    if (steps == 0 && is_slot) return in_slot(place.slot);
    if (steps == 0 && is_operand) return term_of(place.operand);
    // The members of a structure never change, wherever it is kept.
    const bool is_member = (is_slot || is_operand) && ir::selects_member(place);
    const uint32_t epoch = is_member ? kEveryEpoch : state_.epoch;
    std::string key = fmt::format("stored {} {}", epoch, place.global);
    for (const ir::Step& step : place.steps) {
      if ((is_slot && !is_member) || !step.indices.empty()) return unknown(place.type());
      key += fmt::format(" {}.{}", step.type->cname, step.field);
    }
    Term term{.kind = Term::Kind::StoredView, .type = place.type(), .place = place, .epoch = epoch};
    if (is_slot) {
      term.inputs = {in_slot(place.slot)};
      term.place.root = ir::Place::Root::Operand;
      term.place.slot = ir::kNone;
    }
    if (is_operand) term.inputs = {term_of(place.operand)};
    return shared(key, std::move(term));
  }

  TermId loaded(const Instruction& load) {
    const ir::Place& place = *load.place;
    if (ir::is_whole_slot(place)) return in_slot(place.slot);
    if (place.type()->is_view() || (place.type()->is_managed_record() && ir::selects_member(place)))
      return view_at(place, place.steps.size());
    const auto steps = steps_to_view(place);
    if (!steps || place.steps[*steps].kind != ir::Step::Kind::Field) return unknown(function_.values[load.result]);
    Term part{.kind = Term::Kind::ViewPart,
              .type = place.type(),
              .inputs = {terms_.views.at(&load)},
              .field = place.steps[*steps].field};
    if (place.steps[*steps].type->is(types::Kind::Array)) {
      const std::vector<Operand>& indices = place.steps.back().indices;
      if (indices.size() != 1 || indices[0].kind != Operand::Kind::Integer)
        return unknown(function_.values[load.result]);
      part.axis = indices[0].integer;
    } else if (*steps + 1 != place.steps.size()) {
      return unknown(function_.values[load.result]);
    }
    const std::string key = fmt::format("{} {}", part.field, part.axis);
    return shared(key, std::move(part));
  }

  TermId computed(const Instruction& instruction) {
    const ir::TypeRef type = function_.values[instruction.result];
    if (instruction.op == Op::Load) return loaded(instruction);
    std::vector<TermId> inputs;
    LoopMask counters = 0;
    for (const Operand& operand : instruction.operands)
      counters |= terms_[inputs.emplace_back(term_of(operand))].counters;
    if (instruction.op == Op::Cast) {
      const ir::TypeRef from = instruction.operands[0].type;
      const bool is_same = types::same(from, type) && !from->is_approximate && !type->is_approximate;
      if (is_same || (from->is_managed() && type->is_managed())) return inputs[0];
    }
    if (const auto wrapping = without_overflow_check(instruction)) {
      Instruction plain = instruction;
      plain.binary = *wrapping;
      return computed(plain);
    }
    if (!is_safe_anywhere(instruction, type)) return unknown(type, counters);
    return shared(fmt::format("{} {} {} {}", static_cast<int>(instruction.op), static_cast<int>(instruction.unary),
                              static_cast<int>(instruction.binary), type->name),
                  {.kind = Term::Kind::Operation,
                   .type = type,
                   .inputs = std::move(inputs),
                   .op = instruction.op,
                   .unary = instruction.unary,
                   .binary = instruction.binary});
  }

  // ---- Control

  void forget_changes(const Instruction& instruction, const Footprint& footprint) {
    for (const ir::SlotId slot : footprint.written) state_.slots.erase(slot);
    if (std::any_of(instruction.regions.begin(), instruction.regions.end(),
                    [&](const Region& region) { return may_rebind_views(region, instruction.op == Op::Try); })) {
      state_.epoch = ++epochs_;
    }
  }

  // Gives a term to each slot that the instruction names, so that all its regions agree on those that they keep.
  Footprint settle_slots(const Instruction& instruction) {
    Footprint footprint = footprint_of(instruction);
    for (const auto& [slot, uses] : footprint.slots) in_slot(slot);
    return footprint;
  }

  void visit_if(const Instruction& instruction) {
    settle_slots(instruction);
    const TermId condition = term_of(instruction.operands[0]);
    const State before = state_;
    State after[2];
    bool ends[2] = {};
    for (size_t side = 0; side < 2; ++side) {
      state_ = before;
      branches_.push_back({condition, side == 0});
      if (side < instruction.regions.size()) {
        visit(instruction.regions[side]);
        ends[side] = !instruction.regions[side].empty() && ir::is_terminator(instruction.regions[side].back().op);
      }
      branches_.pop_back();
      after[side] = state_;
    }
    if (ends[0] || ends[1]) {
      state_ = after[ends[0] ? 1 : 0];
      branches_.push_back({condition, !ends[0]});
      return;
    }
    if (after[0].epoch != after[1].epoch) state_.epoch = ++epochs_;
    for (auto& [slot, term] : state_.slots) {
      const auto other = after[0].slots.find(slot);
      if (other == after[0].slots.end()) {
        term = unknown(function_.slots[slot].type);
      } else if (other->second != term) {
        term = chosen(function_.slots[slot].type, {condition, other->second, term});
      }
    }
  }

  TermId chosen(ir::TypeRef type, std::vector<TermId> inputs) {
    if (!type->is_integral()) return unknown(type);
    return shared("chosen " + type->name,
                  {.kind = Term::Kind::Operation, .type = type, .inputs = std::move(inputs), .op = Op::Select});
  }

  void start_counter(const Instruction& loop) {
    const ir::TypeRef type = function_.values[loop.result];
    const Operand& step = loop.operands[2];
    const bool is_unit = step.kind == Operand::Kind::Integer && (step.integer == 1 || step.integer == -1);
    const TermId counter = add({.kind = Term::Kind::Counter,
                                .type = type,
                                .inputs = {term_of(loop.operands[0]), term_of(loop.operands[1]), term_of(step)},
                                .operand = ir::value(type, loop.result),
                                .may_wrap = !is_unit || (loop.flags & ir::kWraps) != 0});
    terms_.all[counter].counters = LoopMask{1} << std::min(depth_, 63U);
    define(loop.result, counter);
    terms_.branches[loop.result] = branches_;
  }

  void visit_compound(const Instruction& instruction) {
    const Footprint footprint = settle_slots(instruction);
    const bool is_counted = instruction.op == Op::For;
    if (is_counted) {
      LoopEntry& entry = terms_.entries[instruction.label];
      for (const auto& [slot, term] : state_.slots) entry.slots.emplace(term, slot);
      entry.values.insert(visible_.begin(), visible_.end());
      entry.epoch = state_.epoch;
      entry.branch_count = branches_.size();
    }
    const bool runs_once = instruction.op == Op::Block || instruction.op == Op::Gil;
    const bool may_end_early = !runs_once || ir::any_instruction(instruction.regions[0], [&](const Instruction& each) {
      return each.op == Op::Break && each.label == instruction.label;
    });
    if (instruction.op == Op::Gil) state_.epoch = ++epochs_;
    const State before = state_;
    const size_t visible = visible_.size();
    if (is_counted) start_counter(instruction);
    depth_ += is_counted ? 1 : 0;
    for (const Region& region : instruction.regions) {
      state_ = before;
      if (!runs_once) forget_changes(instruction, footprint);
      visit(region);
    }
    depth_ -= is_counted ? 1 : 0;
    visible_.resize(visible);
    if (may_end_early) {
      state_ = before;
      forget_changes(instruction, footprint);
    }
  }

  void define(ir::ValueId value, TermId term) {
    terms_.values[value] = term;
    visible_.emplace_back(term, ir::value(function_.values[value], value));
  }

  void visit_simple(const Instruction& instruction) {
    if (instruction.result != ir::kNone) {
      define(instruction.result, computed(instruction));
      if (ir::can_fail(instruction) || instruction.op == Op::CheckIndex)
        terms_.branches[instruction.result] = branches_;
    }
    const bool changes = instruction.op == Op::Store || instruction.op == Op::Clear || instruction.op == Op::Take;
    if (!changes || !ir::is_inside_slot(*instruction.place)) return;
    const ir::SlotId slot = instruction.place->slot;
    state_.slots.erase(slot);
    if (instruction.op != Op::Store || !instruction.place->steps.empty() || !is_tracked(slot)) return;
    const Operand& stored = instruction.operands[0];
    const ir::TypeRef type = function_.slots[slot].type;
    const bool is_exact = stored.type->unqualified == type->unqualified ||
                          (types::same(stored.type, type) && !type->is_approximate && !stored.type->is_approximate);
    if (is_exact || type->is_managed()) state_.slots[slot] = term_of(stored);
  }

  void visit(const Region& region) {
    const size_t visible = visible_.size();
    const size_t branches = branches_.size();
    for (const Instruction& instruction : region) {
      ir::for_each_operand(instruction, [&](const Operand& operand) { term_of(operand); });
      if (const auto steps = instruction.place ? steps_to_view(*instruction.place) : std::nullopt) {
        terms_.views[&instruction] = view_at(*instruction.place, *steps);
      }
      if (instruction.op == Op::If) {
        visit_if(instruction);
      } else if (!instruction.regions.empty()) {
        visit_compound(instruction);
      } else {
        visit_simple(instruction);
      }
      if (may_rebind_views(instruction)) state_.epoch = ++epochs_;
    }
    visible_.resize(visible);
    branches_.resize(branches);
  }

  const ir::Module& module_;
  const ir::Function& function_;
  const std::set<ir::SlotId> addressed_;
  Terms terms_;
  State state_;
  std::map<std::string, TermId> known_;
  std::map<std::string, bool> rebinding_functions_;
  std::vector<std::pair<TermId, Operand>> visible_;
  std::vector<Branch> branches_;
  uint32_t epochs_ = 0;
  unsigned depth_ = 0;
};

// A term may be a large graph with much sharing, and one that deep is not worth computing again.
bool is_available_within(const Terms& terms, TermId id, const LoopEntry& entry, int& budget) {
  const Term& term = terms[id];
  if (term.kind == Term::Kind::Constant || entry.slots.contains(id) || entry.values.contains(id)) return true;
  if (term.kind == Term::Kind::Unknown || term.kind == Term::Kind::Counter || --budget < 0) return false;
  if (term.kind == Term::Kind::StoredView && term.epoch != entry.epoch && term.epoch != kEveryEpoch) return false;
  return std::all_of(term.inputs.begin(), term.inputs.end(),
                     [&](TermId input) { return is_available_within(terms, input, entry, budget); });
}

}  // namespace

TermId Terms::of(const Operand& operand) const {
  return operand.kind == Operand::Kind::Value ? values.at(operand.value) : constants.at(constant_key(operand));
}

bool Terms::is_available(TermId id, const LoopEntry& entry) const {
  int budget = 64;
  return is_available_within(*this, id, entry, budget);
}

std::optional<Binary> without_overflow_check(const Instruction& instruction) {
  if (instruction.op != Op::Binary) return std::nullopt;
  switch (instruction.binary) {
    case Binary::AddChecked: return Binary::Add;
    case Binary::SubtractChecked: return Binary::Subtract;
    case Binary::MultiplyChecked: return Binary::Multiply;
    default: return std::nullopt;
  }
}

std::optional<size_t> steps_to_view(const ir::Place& place) {
  ir::TypeRef type = place.root_type;
  for (size_t steps = 0; steps < place.steps.size(); type = place.steps[steps++].type) {
    if (type->is_view()) return steps;
  }
  return std::nullopt;
}

Terms find_terms(const ir::Module& module, const ir::Function& function) { return TermFinder(module, function).run(); }

}  // namespace pyxc::analysis
