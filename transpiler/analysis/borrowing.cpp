#include "analysis/borrowing.h"

#include <algorithm>
#include <map>

#include "ir/arrays.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

// What keeps a borrowed value alive.
struct Lender {
  ir::SlotId slot = ir::kNone;
  bool is_memory = false;
  ir::ValueId value = ir::kNone;  // that has a reference of its own
};

// Whether a reference that memory holds may be dropped while the instruction runs.
bool may_drop_references(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Store: return instruction.place->type()->is_managed() && (instruction.flags & ir::kInitialise) == 0;
    case ir::Op::Take:
    case ir::Op::Clear: return instruction.place->type()->is_managed();
    case ir::Op::Yield: return true;
    case ir::Op::Call: {
      const types::Signature& signature = *instruction.signature;
      // Code without the GIL cannot count references, so the language leaves it to keep its objects alive.
      const bool runs_no_python = (instruction.flags & ir::kWithoutGil) != 0 && !signature.with_gil;
      // Through a handle, though, a callee reaches references that need no GIL.
      const bool has_record = std::any_of(instruction.operands.begin(), instruction.operands.end(),
                                          [](const ir::Operand& each) { return each.type->is_managed_record(); });
      return !signature.pure && (has_record || !runs_no_python);
    }
    default: return false;
  }
}

class HoldingChooser {
 public:
  HoldingChooser(const ir::Function& function, const std::vector<SlotUse>& slots, const Liveness& liveness)
      : function_(function),
        slots_(slots),
        liveness_(liveness),
        holdings_(function.values.size(), Holding::Borrowed),
        lenders_(function.values.size()),
        members_(function.values.size()) {}

  std::vector<Holding> run() {
    ir::for_each_instruction(function_.body, [this](const ir::Instruction& each) { classify(each); });
    // The death of a value that has just become owned may in turn threaten others.
    while (changed_) {
      changed_ = false;
      ir::for_each_instruction(function_.body, [this](const ir::Instruction& each) { find_threats(each); });
    }
    return std::move(holdings_);
  }

 private:
  void classify(const ir::Instruction& instruction) {
    const bool is_owner = instruction.op == ir::Op::Load && !instruction.place->steps.empty() &&
                          instruction.place->steps.back().field == "owner";
    if (is_owner) owners_[instruction.result] = &*instruction.place;
    if (instruction.result == ir::kNone || !function_.values[instruction.result]->is_managed()) return;
    if ((instruction.flags & ir::kStable) != 0 && instruction.op != ir::Op::Call) return;
    Holding& holding = holdings_[instruction.result];
    Lender& lender = lenders_[instruction.result];
    switch (instruction.op) {
      case ir::Op::Load: lender = lender_of(*instruction.place, instruction.result); break;
      case ir::Op::Aggregate: holding = Holding::Given; break;
      case ir::Op::Call:
        if (!instruction.signature->borrowed_result) holding = Holding::Given;
        lender.is_memory = instruction.signature->borrowed_result && (instruction.flags & ir::kStable) == 0;
        if (lender.is_memory && (instruction.flags & ir::kShaped) != 0) classify_derived(instruction);
        break;
      case ir::Op::Take: {
        const ir::Place& place = *instruction.place;
        holding = ir::is_whole_slot(place) && function_.slots[place.slot].borrowed ? Holding::Retained : Holding::Given;
        break;
      }
      default: lender.is_memory = true;
    }
  }

  void classify_derived(const ir::Instruction& derivation) {
    const ir::ValueId view = derivation.result;
    const auto found = owners_.find(ir::owner_given_to(derivation).value);
    if (found == owners_.end()) return own(view);
    ir::Place source = *found->second;
    source.steps.pop_back();
    if (source.root != ir::Place::Root::Operand || !source.steps.empty() ||
        source.operand.kind != ir::Operand::Kind::Value) {
      lenders_[view] = lender_of(source, view);
    } else if (holdings_[source.operand.value] != Holding::Borrowed) {
      lenders_[view] = {.value = source.operand.value};
    } else {
      members_[source.operand.value].push_back(view);
      lenders_[view] = lenders_[source.operand.value];
    }
  }

  Lender lender_of(const ir::Place& place, ir::ValueId loaded) {
    const bool is_member = ir::selects_member(place);
    if (place.root == ir::Place::Root::Slot && (is_member || place.steps.empty()))
      return {place.slot, slots_[place.slot].is_addressed};
    const bool is_of_value = place.root == ir::Place::Root::Operand && place.operand.kind == ir::Operand::Kind::Value;
    if (!is_member || !is_of_value || holdings_[place.operand.value] != Holding::Borrowed) return {.is_memory = true};
    members_[place.operand.value].push_back(loaded);
    return lenders_[place.operand.value];
  }

  void find_threats(const ir::Instruction& instruction) {
    const Liveness::Sets& live = liveness_.of(instruction);
    if (const ir::SlotId slot = written_slot(instruction); slot != ir::kNone) {
      for (const ir::ValueId value : live.after) {
        if (lenders_[value].slot == slot) own(value);
      }
    }
    own_orphans(live.before);
    own_orphans(live.after);
    if (instruction.on_error != ir::kNone) own_orphans(liveness_.at(instruction.on_error));
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      if (ir::steals(instruction, position)) own_orphans(live.before, instruction.operands[position].value);
    }
    if (may_drop_references(instruction)) {
      // A store has done with its operands by the time it releases anything; a callee has not.
      const bool is_store = instruction.op != ir::Op::Call && instruction.op != ir::Op::Yield;
      own_memory(is_store ? difference(live.after, {instruction.result}) : live.before);
    }
    if (instruction.on_error != ir::kNone) own_memory(liveness_.at(instruction.on_error));
    if (instruction.op == ir::Op::Jump && releases(live.before, liveness_.at(instruction.label))) {
      own_memory(liveness_.at(instruction.label));
    }
    if (instruction.op == ir::Op::For && releases(live.before, live.after)) own_memory(live.before);
    for (const ir::Region& region : instruction.regions) {
      const ValueSet& inside = region.empty() ? live.after : liveness_.of(region.front()).before;
      if (releases(live.before, inside)) own_memory(inside);
    }
    const bool drops_result = instruction.result != ir::kNone && holdings_[instruction.result] == Holding::Given &&
                              !contains(live.after, instruction.result);
    if (instruction.regions.empty() && (drops_result || releases(live.before, live.after))) own_memory(live.after);
  }

  bool releases(const ValueSet& before, const ValueSet& after) const {
    for (const ir::ValueId value : before) {
      if (holdings_[value] != Holding::Borrowed && !contains(after, value)) return true;
    }
    return false;
  }

  // Those whose lender is not among them, or is being given away.
  void own_orphans(const ValueSet& values, ir::ValueId given_away = ir::kNone) {
    for (const ir::ValueId value : values) {
      const ir::ValueId lender = lenders_[value].value;
      if (lender != ir::kNone && (lender == given_away || !contains(values, lender))) own(value);
    }
  }

  void own_memory(const ValueSet& values) {
    for (const ir::ValueId value : values) {
      if (lenders_[value].is_memory) own(value);
    }
  }

  void own(ir::ValueId value) {
    holdings_[value] = Holding::Retained;
    lenders_[value] = {};
    changed_ = true;
    cut_off_members(value);
  }

  // What kept the structure may be gone when these are read, so now only its own reference keeps them.
  void cut_off_members(ir::ValueId structure) {
    for (const ir::ValueId member : members_[structure]) {
      if (holdings_[member] != Holding::Borrowed) continue;
      lenders_[member] = {.is_memory = true};
      cut_off_members(member);
    }
  }

  const ir::Function& function_;
  const std::vector<SlotUse>& slots_;
  const Liveness& liveness_;
  std::vector<Holding> holdings_;
  std::vector<Lender> lenders_;
  std::vector<std::vector<ir::ValueId>> members_;   // that share the lender of a borrowed structure
  std::map<ir::ValueId, const ir::Place*> owners_;  // where each owner of a view was read
  bool changed_ = true;
};

}  // namespace

std::vector<Holding> choose_holdings(const ir::Function& function, const std::vector<SlotUse>& slots,
                                     const Liveness& liveness) {
  return HoldingChooser(function, slots, liveness).run();
}

}  // namespace pyxc::analysis
