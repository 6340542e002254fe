// Starts with everything uniform, and walks the turn until no slot and no scope changes.
#include "passes/nests/variance.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/nests/tidy.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;
using types::Binary;

Variance in_any_lane(Variance variance) {
  variance.lanes = Variance::Lanes::Any;
  variance.step.reset();
  return variance;
}

Variance joined(const Variance& a, const Variance& b) {
  const Variance both{a.lanes, a.step, a.by_row || b.by_row, a.is_truth && b.is_truth};
  return a.lanes == b.lanes && a.step == b.step && a.step ? both : in_any_lane(both);
}

class VarianceFinder {
 public:
  VarianceFinder(const Turn& turn, const Nest& nest)
      : turn_(turn),
        live_(turn.function.body, {turn.results.begin(), turn.results.end()}),
        has_rows_(nest.rows != nullptr) {
    found_.values.resize(turn.function.values.size());
    found_.slots.resize(turn.function.slots.size());
    found_.values[turn.row.value].by_row = has_rows_;
    found_.values[turn.lane.value] = {Variance::Lanes::Stepped, nest.lanes->operands[2].integer};
  }

  Variances run() {
    while (has_changed_) {
      has_changed_ = false;
      visit(turn_.function.body);
    }
    for (const ir::SlotId slot : turn_.results) hold(turn_.function.slots[slot].type);
    return std::move(found_);
  }

 private:
  // A branch whose condition differs between turns, or a Block or Loop.
  struct Level {
    ir::Label label = ir::kNone;
    const analysis::SlotSet* needed = nullptr;  // by the turns that wait for its end
    bool is_waited_at = false;                  // so far
    bool has_lost_turns = false;
  };

  void hold(ir::TypeRef type) { found_.lane_bytes = std::max(found_.lane_bytes, type->bits / 8); }

  bool is_masked() const {
    return std::any_of(levels_.begin(), levels_.end(), [](const Level& each) { return each.has_lost_turns; });
  }

  void visit(const ir::Region& region) {
    for (const Instruction& each : region) {
      if (is_masked()) found_.masked.insert(&each);
      if (each.op == Op::If) {
        visit_if(each);
      } else if (each.op == Op::Loop || each.op == Op::Block) {
        visit_scope(each);
      } else if (each.op == Op::Break) {
        visit_break(each);
      } else if (each.op == Op::Store) {
        visit_store(each);
      } else if (each.result != ir::kNone) {
        const Variance& result = found_.values[each.result] = compute(each);
        if (!result.is_vector()) continue;
        hold(turn_.function.values[each.result]);
        for (size_t position = each.op == Op::Call ? 1 : 0; position < each.operands.size(); ++position)
          hold(each.operands[position].type);
      }
    }
  }

  void within(Level level, const ir::Region& region) {
    levels_.push_back(level);
    visit(region);
    levels_.pop_back();
  }

  void visit_if(const Instruction& branch) {
    if (found_.of(branch.operands[0]).is_uniform()) {
      visit(branch.regions[0]);
      return visit(branch.regions[1]);
    }
    if (found_.of(branch.operands[0]).lanes != Variance::Lanes::Same) hold(branch.operands[0].type);
    if (gives_up(branch)) return;
    within({ir::kNone, &live_.of(branch).again, true, true}, branch.regions[0]);
    within({ir::kNone, &live_.of(branch).after, true, true}, branch.regions[1]);
  }

  // Turns that leave a loop in one iteration are waiting at the start of the next, for it or for a scope around it.
  void visit_scope(const Instruction& scope) {
    levels_.push_back({scope.label, &live_.of(scope).after});
    ir::for_each_instruction(scope.regions[0], [&](const Instruction& each) {
      if (scope.op == Op::Loop && found_.partial_breaks.contains(&each)) leave_waiting(level_of(each));
    });
    visit(scope.regions[0]);
    levels_.pop_back();
  }

  std::vector<Level>::iterator level_of(const Instruction& jump) {
    return std::find_if(levels_.begin(), levels_.end(), [&](const Level& each) { return each.label == jump.label; });
  }

  void leave_waiting(std::vector<Level>::iterator target) {
    if (target != levels_.end()) target->is_waited_at = true;
    for (auto level = target; level != levels_.end(); ++level) {
      level->has_lost_turns = true;
      if (level->label != ir::kNone) found_.masked_scopes.insert(level->label);
    }
  }

  void visit_break(const Instruction& jump) {
    const auto target = level_of(jump);
    if (std::none_of(target + 1, levels_.end(), [](const Level& each) { return each.is_waited_at; })) return;
    has_changed_ |= found_.partial_breaks.insert(&jump).second;
    leave_waiting(target);
  }

  void visit_store(const Instruction& store) {
    const ir::SlotId slot = store.place->slot;
    Variance stored = found_.of(store.operands[0]);
    if (std::any_of(levels_.begin(), levels_.end(),
                    [&](const Level& each) { return each.is_waited_at && each.needed->contains(slot); })) {
      found_.masked_stores.insert(&store);
      stored = in_any_lane(stored);
      stored.by_row = has_rows_;
    }
    std::optional<Variance>& known = found_.slots[slot];
    stored = joined(known.value_or(stored), stored);
    has_changed_ |= known != stored;
    known = stored;
    if (stored.is_vector()) hold(store.place->type());
  }

  // Of a sum, a difference or a product.
  static Variance with_step(const Instruction& each, const Variance& left, const Variance& right, Variance result) {
    std::optional<uint64_t> step;
    if (each.binary != Binary::Multiply) {
      if (left.step && right.step) {
        const auto other = static_cast<uint64_t>(*right.step);
        step = static_cast<uint64_t>(*left.step) + (each.binary == Binary::Add ? other : -other);
      }
    } else if (left.lanes == right.lanes) {
      return result;
    } else {
      const bool left_moves = left.lanes == Variance::Lanes::Stepped;
      const ir::Operand& factor = each.operands[left_moves ? 1 : 0];
      const std::optional<int64_t> moving = left_moves ? left.step : right.step;
      if (moving && factor.kind == ir::Operand::Kind::Integer)
        step = static_cast<uint64_t>(*moving) * static_cast<uint64_t>(factor.integer);
    }
    result.lanes = Variance::Lanes::Stepped;
    // A step that wraps in 32 bits is left to be computed.
    if (step && static_cast<int32_t>(*step) == static_cast<int64_t>(*step)) result.step = static_cast<int64_t>(*step);
    return result;
  }

  bool gives_truth(const Instruction& each) const {
    const auto are_truths = [&](size_t first) {
      return std::all_of(each.operands.begin() + static_cast<ptrdiff_t>(first), each.operands.end(),
                         [&](const ir::Operand& operand) { return found_.of(operand).is_truth; });
    };
    if (each.op == Op::Cast) return turn_.function.values[each.result]->is_integral() && are_truths(0);
    if (each.op != Op::Binary) return each.op == Op::Select && are_truths(1);
    return types::is_comparison(each.binary) ||
           (each.binary >= Binary::And && each.binary <= Binary::Xor && are_truths(0));
  }

  Variance compute(const Instruction& each) {
    if (each.op == Op::Load && !reads_memory(each)) return found_.slots[each.place->slot].value_or(Variance{});
    Variance result{.is_truth = gives_truth(each)};
    Variance::Lanes most = Variance::Lanes::Same;
    ir::for_each_operand(each, [&](const ir::Operand& operand) {
      result.by_row |= found_.of(operand).by_row;
      most = std::max(most, found_.of(operand).lanes);
    });
    if (most == Variance::Lanes::Same) return result;
    result = in_any_lane(result);
    const ir::TypeRef type = turn_.function.values[each.result];
    if (most == Variance::Lanes::Any || each.op == Op::Load || !type->is_integral() || type->bits < 32) return result;
    const Variance left = found_.of(each.operands[0]);
    if (each.op == Op::Binary && each.binary <= Binary::Multiply)
      return with_step(each, left, found_.of(each.operands[1]), result);
    const bool is_checked = each.op == Op::CheckIndex && found_.of(each.operands[1]).lanes == Variance::Lanes::Same;
    if (is_checked && (is_masked() || !left.step)) hold(type);
    if (is_checked || each.op == Op::Cast) return {left.lanes, left.step, result.by_row};
    return result;
  }

  const Turn& turn_;
  const analysis::LiveSlots live_;
  const bool has_rows_;
  Variances found_;
  std::vector<Level> levels_;
  bool has_changed_ = true;
};

}  // namespace

Variance Variances::of(const ir::Operand& operand) const {
  if (operand.kind == ir::Operand::Kind::Value) return values[operand.value];
  return {.is_truth = operand.kind == ir::Operand::Kind::Integer && (operand.integer == 0 || operand.integer == 1)};
}

Variances find_variances(const Turn& turn, const Nest& nest) { return VarianceFinder(turn, nest).run(); }

bool needs_a_turn(const Instruction& instruction) {
  return instruction.op == Op::Loop || instruction.op == Op::Fail || instruction.op == Op::CheckIndex ||
         reads_memory(instruction) || divides_integers(instruction);
}

}  // namespace pyxc::passes::nests
