#include "passes/check_unbound.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "analysis/macro_loops.h"
#include "analysis/slot_uses.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/parallel.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

// What each slot may be at one point. Where nothing arrives, it may be nothing at all.
class Bindings {
 public:
  static constexpr uint64_t kEmpty = 1;
  static constexpr uint64_t kBound = 2;

  explicit Bindings(size_t slot_count) : words_((slot_count + kPerWord - 1) / kPerWord) {}

  bool may_be(ir::SlotId slot, uint64_t state) const { return ((words_[slot / kPerWord] >> shift(slot)) & state) != 0; }
  void allow(ir::SlotId slot, uint64_t state) { words_[slot / kPerWord] |= state << shift(slot); }
  void set(ir::SlotId slot, uint64_t state) {
    words_[slot / kPerWord] &= ~((kEmpty | kBound) << shift(slot));
    allow(slot, state);
  }
  void merge(const Bindings& other) {
    for (size_t word = 0; word < words_.size(); ++word) words_[word] |= other.words_[word];
  }
  void intersect(const Bindings& other) {
    for (size_t word = 0; word < words_.size(); ++word) words_[word] &= other.words_[word];
  }
  void clear() { words_.assign(words_.size(), 0); }

 private:
  static constexpr unsigned kPerWord = 32;
  static unsigned shift(ir::SlotId slot) { return 2 * (slot % kPerWord); }

  std::vector<uint64_t> words_;
};

// Whether the value itself says that it is unbound. Any other needs a flag.
bool has_null(types::TypeRef type) { return type->is_managed() && !ir::is_managed_structure(type); }

class UnboundChecker {
 public:
  UnboundChecker(types::Context& types, ir::Function& function)
      : types_(types),
        function_(function),
        uses_(analysis::slot_uses(function)),
        state_(function.slots.size()),
        is_nullable_(function.values.size()) {}

  void run() {
    ir::for_each_instruction(function_.body, [this](const ir::Instruction& instruction) {
      if (instruction.result != ir::kNone) is_nullable_[instruction.result] = ir::may_give_null(instruction);
    });
    for (ir::SlotId slot = 0; slot < uses_.size(); ++slot) {
      state_.set(slot, uses_[slot].is_parameter ? Bindings::kBound : Bindings::kEmpty);
    }
    analyse(function_.body);
    ir::for_each_region(function_.body, [this](ir::Region& region) { rewrite(region); });
    ir::Region entry;
    ir::Builder builder(types_, function_, entry);
    for (const auto& [slot, flag] : flags_) {
      if (uses_[slot].is_parameter) builder.store(flag, ir::integer(types_.bint, 1));
    }
    function_.body.insert(function_.body.begin(), entry.begin(), entry.end());
    for (ir::Slot& slot : function_.slots) slot.checked = false;
  }

 private:
  // An enclosing construct that a Break may leave, or must pass through.
  struct Enclosing {
    ir::Label label;
    Bindings bindings;  // at the Breaks so far; or, with no label, what the `on_leave` of a Try can do
  };

  // ---- Analysis

  // What the instruction leaves in the slot at the root of its place; 0 if it does not change it.
  uint64_t outcome(const ir::Instruction& instruction) const {
    if (analysis::addressed_slot(instruction) != ir::kNone) {
      return has_null(instruction.place->root_type) ? 0 : Bindings::kBound;
    }
    if (analysis::written_slot(instruction) == ir::kNone) return 0;
    if (!instruction.place->steps.empty()) return has_null(instruction.place->root_type) ? 0 : Bindings::kBound;
    if (instruction.op != ir::Op::Store) return Bindings::kEmpty;
    const ir::Operand& stored = instruction.operands[0];
    if (!has_null(stored.type)) return Bindings::kBound;
    if (stored.kind == ir::Operand::Kind::Zero) return Bindings::kEmpty;
    const bool may_be_null = stored.kind == ir::Operand::Kind::Value && is_nullable_[stored.value];
    return may_be_null ? Bindings::kEmpty | Bindings::kBound : Bindings::kBound;
  }

  Bindings outcomes(const ir::Region& region) const {
    Bindings all(uses_.size());
    ir::for_each_instruction(region, [&](const ir::Instruction& instruction) {
      if (const uint64_t state = outcome(instruction); state != 0) all.allow(instruction.place->slot, state);
    });
    return all;
  }

  bool may_be(ir::SlotId slot, uint64_t state) const {
    return state_.may_be(slot, state) || (uses_[slot].is_addressed && function_.slots[slot].type->is_managed());
  }

  void analyse(ir::Region& region) {
    std::vector<ir::ValueId> proved;  // not to be null, for the rest of this region
    for (size_t position = 0; position < region.size(); ++position) {
      ir::Instruction& instruction = region[position];
      if (instruction.place && instruction.place->root == ir::Place::Root::Slot) analyse_access(instruction);
      switch (instruction.op) {
        case ir::Op::If: analyse_if(instruction); break;
        case ir::Op::Block:
        case ir::Op::Loop:
        case ir::Op::For:
        case ir::Op::Map:
        case ir::Op::Parallel: analyse_labelled(instruction); break;
        case ir::Op::Try: analyse_try(instruction); break;
        case ir::Op::Gil: analyse(instruction.regions[0]); break;
        case ir::Op::Break: analyse_break(instruction.label); break;
        default: break;
      }
      if (ir::is_terminator(instruction.op)) state_.clear();
      const ir::ValueId guarded = ir::guarded_against_null(region, position);
      if (guarded != ir::kNone && is_nullable_[guarded]) is_nullable_[proved.emplace_back(guarded)] = false;
    }
    for (const ir::ValueId value : proved) is_nullable_[value] = true;
  }

  void analyse_access(ir::Instruction& instruction) {
    const ir::Place& place = *instruction.place;
    const ir::Slot& slot = function_.slots[place.slot];
    const bool is_load = instruction.op == ir::Op::Load;
    const bool needs_value = (is_load && (instruction.flags & ir::kMaybeNull) == 0) || !ir::is_inside_slot(place) ||
                             (instruction.op == ir::Op::Clear && (instruction.flags & ir::kMustBeBound) != 0);
    if (may_be(place.slot, Bindings::kEmpty)) {
      if (needs_value && slot.checked) {
        require(instruction);
      } else if (is_load && place.steps.empty() && slot.type->is_managed()) {
        instruction.flags |= ir::kMaybeNull;
      }
    }
    const bool overwrites = instruction.op == ir::Op::Store || instruction.op == ir::Op::Clear;
    if (overwrites && place.steps.empty() && slot.type->is_managed() && !may_be(place.slot, Bindings::kBound) &&
        !may_loop_in_macros_) {
      instruction.flags |= ir::kInitialise;
    }
    if (const uint64_t state = outcome(instruction); state != 0) state_.set(place.slot, state);
  }

  void require(const ir::Instruction& instruction) {
    const ir::SlotId slot = instruction.place->slot;
    to_check_.insert(&instruction);
    state_.set(slot, Bindings::kBound);
    if (!has_null(function_.slots[slot].type)) flags_.emplace(slot, ir::kNone);
  }

  void analyse_if(ir::Instruction& instruction) {
    Bindings other = state_;
    analyse(instruction.regions[0]);
    std::swap(other, state_);
    analyse(instruction.regions[1]);
    state_.merge(other);
  }

  void analyse_labelled(ir::Instruction& instruction) {
    const bool repeats = instruction.op != ir::Op::Block;
    if (repeats) state_.merge(outcomes(instruction.regions[0]));
    const bool ends_itself = repeats && instruction.op != ir::Op::Loop;
    const bool is_team = instruction.label == ir::kNone;
    Bindings after = ends_itself ? state_ : Bindings(uses_.size());
    if (!is_team) enclosing_.push_back({instruction.label, Bindings(uses_.size())});
    analyse(instruction.regions[0]);
    if (!repeats) after = state_;
    if (!is_team) {
      after.merge(enclosing_.back().bindings);
      enclosing_.pop_back();
    }
    state_ = std::move(after);
  }

  void analyse_break(ir::Label label) {
    for (auto each = enclosing_.rbegin(); each != enclosing_.rend(); ++each) {
      if (each->label == ir::kNone) state_.merge(each->bindings);
      if (each->label == label) return each->bindings.merge(state_);
    }
  }

  void analyse_try(ir::Instruction& instruction) {
    Bindings anywhere = state_;
    anywhere.merge(outcomes(instruction.regions[0]));
    enclosing_.push_back({ir::kNone, outcomes(instruction.regions[2])});
    analyse(instruction.regions[0]);
    Bindings after = state_;
    after.merge(enclosing_.back().bindings);
    enclosing_.pop_back();
    state_ = anywhere;
    analyse(instruction.regions[2]);
    after.intersect(state_);
    state_ = anywhere;
    analyse(instruction.regions[1]);
    state_.merge(after);
  }

  // ---- Rewriting

  ir::SlotId flag_of(ir::Builder& builder, ir::SlotId slot) {
    const auto found = flags_.find(slot);
    if (found == flags_.end()) return ir::kNone;
    if (found->second == ir::kNone)
      found->second = builder.new_slot(types_.bint, function_.slots[slot].name + "_is_bound");
    return found->second;
  }

  // A flag is private to a thread wherever its slot is.
  void add_flags(ir::Builder& builder, std::vector<ir::SlotId>& slots) {
    for (size_t position = slots.size(); position-- > 0;) {
      if (const ir::SlotId flag = flag_of(builder, slots[position]); flag != ir::kNone) slots.push_back(flag);
    }
  }

  void emit_check(ir::Builder& builder, ir::SlotId slot) {
    const ir::SlotId flag = flag_of(builder, slot);
    const ir::Operand is_empty = flag == ir::kNone ? builder.is_null(builder.load(slot, ir::kMaybeNull))
                                                   : builder.unary(types::Unary::Not, builder.load(flag));
    const auto raise = [&] {
      builder.call_c("pyxc_raise_unbound", types_.void_, {ir::string(types_.c_string, function_.slots[slot].name)});
      builder.fail();
    };
    builder.if_(is_empty, raise, {}, ir::kUnlikely);
  }

  void rewrite(ir::Region& region) {
    ir::Region result;
    result.reserve(region.size());
    ir::Builder builder(types_, function_, result);
    for (ir::Instruction& instruction : region) {
      builder.loc = instruction.loc;
      if (to_check_.erase(&instruction) != 0) emit_check(builder, instruction.place->slot);
      if (instruction.parallel) {
        add_flags(builder, instruction.parallel->privates);
        add_flags(builder, instruction.parallel->results);
      }
      if (const uint64_t state = outcome(instruction); state != 0) {
        const ir::SlotId flag = flag_of(builder, instruction.place->slot);
        if (flag != ir::kNone) builder.store(flag, ir::integer(types_.bint, state == Bindings::kBound ? 1 : 0));
      }
      if (instruction.op == ir::Op::Clear) {
        instruction.flags &= ~uint32_t{ir::kMustBeBound};
        if (!instruction.place->type()->is_managed() || (instruction.flags & ir::kInitialise) != 0) continue;
      }
      result.push_back(std::move(instruction));
    }
    region = std::move(result);
  }

  types::Context& types_;
  ir::Function& function_;
  // What looks like the first store to a slot may then not be.
  const bool may_loop_in_macros_ = analysis::has_macro_statement(function_.body);
  std::vector<analysis::SlotUse> uses_;
  Bindings state_;
  std::vector<bool> is_nullable_;
  std::vector<Enclosing> enclosing_;
  std::unordered_set<const ir::Instruction*> to_check_;
  std::map<ir::SlotId, ir::SlotId> flags_;
};

}  // namespace

void check_unbound(types::Context& types, ir::Function& function) { UnboundChecker(types, function).run(); }

}  // namespace pyxc::passes
