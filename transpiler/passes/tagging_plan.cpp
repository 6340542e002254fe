#include "passes/tagging_plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/tagged_forms.h"

namespace pyxc::passes {
namespace {
namespace tagging {

bool may_be_number(ir::TypeRef type) {
  return type->is_object() && (type->cls->form == types::Class::Form::Any || type->is_builtin("int") ||
                               type->is_builtin("float") || type->is_builtin("bool"));
}

bool is_singleton(const ir::Operand& operand) {
  return operand.kind == ir::Operand::Kind::Symbol &&
         (operand.text == "Py_None" || operand.text == "Py_True" || operand.text == "Py_False");
}

bool is_object_value(const ir::Operand& operand) {
  return operand.kind == ir::Operand::Kind::Value && operand.type->is_object();
}

bool is_loop(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Loop || instruction.op == ir::Op::For;
}

ir::SlotId whole_slot(const ir::Instruction& instruction) {
  return instruction.place && ir::is_whole_slot(*instruction.place) ? instruction.place->slot : ir::kNone;
}

// Calls `visit` with each object value that an instruction uses, and the role that a tagged one could have there.
template <typename Visit>
void for_each_use(const ir::Function& function, const ir::Instruction& instruction, const Visit& visit) {
  const TaggedForm* form = find_tagged_form(instruction);
  const bool is_numeric = form != nullptr && may_be_numeric(function, instruction);
  const bool tests_bits = instruction.op == ir::Op::IsNull ||
                          (instruction.op == ir::Op::Binary && std::ranges::any_of(instruction.operands, is_singleton));
  ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
    if (!is_object_value(operand)) return;
    TaggedRole role = tests_bits ? TaggedRole::Reads : TaggedRole::Unchanged;
    if (form != nullptr) role = form->roles[static_cast<size_t>(&operand - instruction.operands.data() - 1)];
    visit(operand.value, role == TaggedRole::Computes && !is_numeric ? TaggedRole::Reads : role);
  });
}

// Where the values of a function come from and go, whatever the order of its instructions.
class Survey {
 public:
  struct Slot {
    bool is_eligible = false;
    bool is_loaded = false;
    bool is_wanted = false;
    int computations = 0;  // in loops
    int deepest_computation = -1;
    bool is_computed = false;
    std::vector<ir::SlotId> sources;  // that are copied into it
    std::vector<ir::SlotId> copies;
    std::vector<std::pair<const ir::Instruction*, int>> stores;  // with their depths
  };

  Survey(const ir::Function& function, TaggingPlan& plan)
      : slots(function.slots.size()), definitions(function.values.size()), function_(function), plan_(plan) {
    for (size_t slot = 0; slot < slots.size(); ++slot)
      slots[slot].is_eligible = may_be_number(function.slots[slot].type);
    survey(function.body, 0);
    spread(&Slot::is_wanted);
    spread(&Slot::is_computed);
  }

  // The slot that a value is read from, or kNone.
  ir::SlotId source_of(const ir::Operand& operand) const {
    return is_object_value(operand) ? whole_slot(*definitions[operand.value]) : ir::kNone;
  }

  std::vector<Slot> slots;
  std::vector<const ir::Instruction*> definitions;

 private:
  void survey(const ir::Region& region, int depth) {
    for (const ir::Instruction& instruction : region) {
      note_place(instruction, depth);
      for_each_use(function_, instruction, [&](ir::ValueId value, TaggedRole role) {
        note_use(value,
                 instruction.op == ir::Op::IsNull || instruction.op == ir::Op::Binary ? TaggedRole::Unchanged : role,
                 depth);
      });
      if (instruction.result != ir::kNone) {
        definitions[instruction.result] = &instruction;
        TaggingPlan::Value& value = plan_.values[instruction.result];
        value.region = &region;
        value.depth = depth;
        value.is_fresh = instruction.op == ir::Op::Take ||
                         (instruction.op == ir::Op::Call && !instruction.signature->borrowed_result);
      }
      for (const ir::Region& nested : instruction.regions) survey(nested, depth + (is_loop(instruction) ? 1 : 0));
    }
  }

  void note_place(const ir::Instruction& instruction, int depth) {
    if (!instruction.place || instruction.place->root != ir::Place::Root::Slot) return;
    const ir::SlotId id = instruction.place->slot;
    Slot& slot = slots[id];
    if (!instruction.place->steps.empty() || instruction.op == ir::Op::Address ||
        (instruction.flags & ir::kStable) != 0)
      slot.is_eligible = false;
    slot.is_loaded = slot.is_loaded || instruction.op == ir::Op::Load || instruction.op == ir::Op::Take;
    if (instruction.op != ir::Op::Store) return;
    slot.stores.emplace_back(&instruction, depth);
    if (const ir::SlotId source = source_of(instruction.operands[0]); source != ir::kNone) {
      slot.sources.push_back(source);
      slots[source].copies.push_back(id);
    }
  }

  void note_use(ir::ValueId id, TaggedRole role, int depth) {
    TaggingPlan::Value& value = plan_.values[id];
    ++value.uses;
    if (role == TaggedRole::Unchanged) return;
    value.is_wanted = true;
    value.is_computed = value.is_computed || role == TaggedRole::Computes;
    const ir::SlotId source = whole_slot(*definitions[id]);
    if (source == ir::kNone) return;
    Slot& slot = slots[source];
    slot.is_wanted = true;
    if (role != TaggedRole::Computes) return;
    slot.is_computed = true;
    slot.computations += depth > 0 ? 1 : 0;
    slot.deepest_computation = std::max(slot.deepest_computation, depth);
  }

  // What holds of a slot holds of those that are copied into it.
  void spread(bool Slot::*trait) {
    std::vector<ir::SlotId> pending;
    for (ir::SlotId slot = 0; slot < slots.size(); ++slot) pending.push_back(slot);
    while (!pending.empty()) {
      const Slot& slot = slots[pending.back()];
      pending.pop_back();
      if (!slot.is_eligible || !(slot.*trait)) continue;
      for (const ir::SlotId source : slot.sources) {
        if (!std::exchange(slots[source].*trait, true)) pending.push_back(source);
      }
    }
  }

  const ir::Function& function_;
  TaggingPlan& plan_;
};

// A set of slots.
class Observed {
 public:
  explicit Observed(size_t slot_count = 0) : words_((slot_count + kPerWord - 1) / kPerWord) {}

  bool has(ir::SlotId slot) const { return (words_[slot / kPerWord] & bit(slot)) != 0; }
  void add(ir::SlotId slot) { words_[slot / kPerWord] |= bit(slot); }
  void remove(ir::SlotId slot) { words_[slot / kPerWord] &= ~bit(slot); }
  void clear() { words_.assign(words_.size(), 0); }
  // Says whether that added anything.
  bool merge(const Observed& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    uint64_t added = 0;
    for (size_t word = 0; word < other.words_.size(); ++word) {
      added |= other.words_[word] & ~words_[word];
      words_[word] |= other.words_[word];
    }
    return added != 0;
  }

 private:
  static constexpr unsigned kPerWord = 64;
  static uint64_t bit(ir::SlotId slot) { return uint64_t{1} << (slot % kPerWord); }

  std::vector<uint64_t> words_;
};

// Goes backwards, keeping the slots whose present values may yet be observed.
class ObserverFinder {
 public:
  ObserverFinder(const ir::Function& function, TaggingPlan& plan)
      : function_(function), plan_(plan), state_(function.slots.size()), by_cleanup_(function.slots.size()) {}

  void run() {
    while (std::exchange(is_stale_, false)) {
      plan_.unobserved_stores.clear();
      for (TaggingPlan::Value& value : plan_.values) value.is_observed = value.needs_object = false;
      state_.clear();
      scan(function_.body);
    }
    plan_.observed_at_entry.clear();
    for (ir::SlotId slot = 0; slot < function_.slots.size(); ++slot)
      plan_.observed_at_entry.push_back(state_.has(slot));
  }

 private:
  struct Destinations {
    Observed after;
    Observed head;  // of a loop
  };

  bool is_observed(ir::SlotId slot) const { return state_.has(slot) || by_cleanup_.has(slot); }

  void observe(ir::ValueId id, bool as_object) {
    TaggingPlan::Value& value = plan_.values[id];
    value.needs_object = value.needs_object || as_object || value.is_observed || depth_ > value.depth;
    value.is_observed = true;
  }

  void scan(const ir::Region& region) {
    for (auto each = region.rbegin(); each != region.rend(); ++each) {
      const ir::Instruction& instruction = *each;
      if (ir::is_terminator(instruction.op)) state_.clear();
      switch (instruction.op) {
        case ir::Op::Break: state_.merge(labels_[instruction.label].after); break;
        case ir::Op::Continue: state_.merge(labels_[instruction.label].head); break;
        case ir::Op::If: scan_if(instruction); break;
        case ir::Op::Block:
        case ir::Op::Loop:
        case ir::Op::For: scan_labelled(instruction); break;
        case ir::Op::Try: scan_try(instruction); break;
        default: break;
      }
      const ir::SlotId slot = whole_slot(instruction);
      if (slot != ir::kNone && plan_.tagged_slots[slot]) {
        scan_access(instruction, slot);
        continue;
      }
      for_each_use(function_, instruction, [this](ir::ValueId value, TaggedRole role) {
        if (role == TaggedRole::Unchanged || role == TaggedRole::Keeps) observe(value, role == TaggedRole::Unchanged);
      });
    }
  }

  void scan_access(const ir::Instruction& instruction, ir::SlotId slot) {
    if (instruction.op == ir::Op::Store) {
      if (!is_observed(slot)) {
        plan_.unobserved_stores.insert(&instruction);
      } else if (is_object_value(instruction.operands[0])) {
        observe(instruction.operands[0].value, false);
      }
    }
    if (instruction.op != ir::Op::Load) state_.remove(slot);
    if (instruction.result == ir::kNone) return;
    TaggingPlan::Value& value = plan_.values[instruction.result];
    if (!value.is_observed) return;
    value.needs_object = value.needs_object || is_observed(slot);
    state_.add(slot);
  }

  void scan_if(const ir::Instruction& instruction) {
    Observed other = state_;
    scan(instruction.regions[0]);
    std::swap(other, state_);
    scan(instruction.regions[1]);
    state_.merge(other);
  }

  void scan_labelled(const ir::Instruction& instruction) {
    Destinations& destinations = labels_[instruction.label];
    destinations.after = state_;
    enclosing_.push_back(&destinations);
    is_loop(instruction) ? scan_loop(instruction, destinations) : scan(instruction.regions[0]);
    enclosing_.pop_back();
  }

  void scan_loop(const ir::Instruction& instruction, Destinations& destinations) {
    if (instruction.op == ir::Op::For) destinations.head.merge(state_);
    state_.clear();
    state_.merge(destinations.head);
    ++depth_;
    scan(instruction.regions[0]);
    --depth_;
    is_stale_ = destinations.head.merge(state_) || is_stale_;
    state_.merge(destinations.head);
  }

  // Either cleanup may follow any instruction of the body, and `on_leave` may go on to any destination around it.
  void scan_try(const ir::Instruction& instruction) {
    const Observed after = state_;
    const Observed outer = by_cleanup_;
    Observed cleanups = outer;
    if (!instruction.regions[2].empty()) {
      for (const Destinations* destinations : enclosing_) {
        state_.merge(destinations->after);
        state_.merge(destinations->head);
      }
      scan(instruction.regions[2]);
      cleanups.merge(state_);
      state_ = after;
    }
    scan(instruction.regions[1]);
    cleanups.merge(state_);
    by_cleanup_ = cleanups;
    state_ = after;
    scan(instruction.regions[0]);
    state_.merge(cleanups);
    by_cleanup_ = outer;
  }

  const ir::Function& function_;
  TaggingPlan& plan_;
  Observed state_;
  Observed by_cleanup_;
  std::map<ir::Label, Destinations> labels_;
  std::vector<const Destinations*> enclosing_;
  int depth_ = 0;
  bool is_stale_ = true;
};

class Planner {
 public:
  explicit Planner(const ir::Function& function)
      : function_(function),
        plan_{.values = std::vector<TaggingPlan::Value>(function.values.size())},
        survey_(function, plan_) {}

  TaggingPlan run() {
    for (const Survey::Slot& slot : survey_.slots)
      plan_.tagged_slots.push_back(slot.is_eligible && (slot.is_wanted || !slot.is_loaded));
    ObserverFinder(function_, plan_).run();
    keep_supplied_slots();
    ObserverFinder(function_, plan_).run();
    for (ir::SlotId id = 0; id < survey_.slots.size(); ++id) {
      if (!plan_.tagged_slots[id]) continue;
      for (const auto& [store, depth] : survey_.slots[id].stores) {
        if (!is_object_value(store->operands[0])) continue;
        TaggingPlan::Value& value = plan_.values[store->operands[0].value];
        value.is_wanted = true;
        value.is_computed = value.is_computed || survey_.slots[id].is_computed;
      }
    }
    return std::move(plan_);
  }

 private:
  // Unboxing is a call, which pays if it spares more than one.
  static bool pays_to_unbox(const Survey::Slot& slot, int depth) {
    return slot.deepest_computation > depth || slot.computations > 1;
  }

  bool supplies_immediate(const Survey::Slot& slot, const ir::Instruction& store, int depth) const {
    const ir::Operand& stored = store.operands[0];
    const bool may_unbox = plan_.unobserved_stores.contains(&store) && pays_to_unbox(slot, depth);
    if (!is_object_value(stored)) return may_unbox && !is_singleton(stored);
    if (!may_be_number(function_.values[stored.value])) return false;
    const ir::Instruction& definition = *survey_.definitions[stored.value];
    const TaggedForm* form = find_tagged_form(definition);
    return may_unbox || (form != nullptr && form->result == TaggedResult::Number &&
                         !plan_.values[stored.value].needs_object && may_be_numeric(function_, definition));
  }

  // A slot that would never hold an immediate stays as it is.
  void keep_supplied_slots() {
    std::vector<ir::SlotId> pending;
    for (const ir::SlotId id : function_.parameters) {
      if (!plan_.observed_at_entry[id] && pays_to_unbox(survey_.slots[id], 0)) pending.push_back(id);
    }
    for (ir::SlotId id = 0; id < survey_.slots.size(); ++id) {
      const Survey::Slot& slot = survey_.slots[id];
      const auto supplies = [&](const auto& store) { return supplies_immediate(slot, *store.first, store.second); };
      if (plan_.tagged_slots[id] && std::ranges::any_of(slot.stores, supplies)) pending.push_back(id);
    }
    std::vector<bool> is_supplied(survey_.slots.size());
    while (!pending.empty()) {
      const ir::SlotId id = pending.back();
      pending.pop_back();
      if (is_supplied[id] || !plan_.tagged_slots[id]) continue;
      is_supplied[id] = true;
      pending.insert(pending.end(), survey_.slots[id].copies.begin(), survey_.slots[id].copies.end());
    }
    plan_.tagged_slots = std::move(is_supplied);
  }

  const ir::Function& function_;
  TaggingPlan plan_;
  Survey survey_;
};

}  // namespace tagging
}  // namespace

bool may_be_numeric(const ir::Function& function, const ir::Instruction& call) {
  const TaggedForm& form = *find_tagged_form(call);
  for (size_t index = 0; index < form.roles.size(); ++index) {
    const ir::Operand& operand = call.operands[index + 1];
    if (form.roles[index] == TaggedRole::Unchanged || !operand.type->is_object()) continue;
    if (!tagging::may_be_number(tagging::is_object_value(operand) ? function.values[operand.value] : operand.type))
      return false;
  }
  return true;
}

TaggingPlan plan_tagging(const ir::Function& function) { return tagging::Planner(function).run(); }

}  // namespace pyxc::passes
