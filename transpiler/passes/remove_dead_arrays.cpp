// Walks backwards with the slots that may yet be loaded. In a loop or a Try those include all that it mentions.
#include "passes/remove_dead_arrays.h"

#include <algorithm>
#include <utility>

#include "analysis/array_values.h"
#include "analysis/footprint.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Op;
using ir::Operand;

class DeadArraySweeper {
 public:
  DeadArraySweeper(types::Context& types, ir::Function& function)
      : types_(types),
        function_(function),
        definitions_(function.body),
        always_live_(analysis::footprint_of(function.body).addressed),
        is_used_(function.values.size()) {
    ir::for_each_instruction(function.body, [&](const ir::Instruction& each) { note_pointer(each); });
  }

  // Whether a load went, which may leave more stores dead.
  bool run() {
    Live live;
    sweep(function_.body, live);
    return removed_load_;
  }

 private:
  using Live = std::set<ir::SlotId>;

  void note_pointer(const ir::Instruction& each) {
    if (!each.place || each.place->root != ir::Place::Root::Operand || !each.place->root_type->is_view()) return;
    if (each.op == Op::Address || (each.op == Op::Load && each.place->type()->is(types::Kind::Pointer)))
      pointed_into_.insert(definitions_.storage_of(each.place->operand).value);
  }

  // Whether nothing can tell if a variable keeps the value alive.
  bool needs_no_holder(const Operand& value) const {
    if (!value.type->is_managed())
      return value.type->is_numeric() || (value.type->is(types::Kind::Record) && !value.type->is_cpp_class());
    if (value.type->is_ndarray) return !pointed_into_.contains(definitions_.storage_of(value).value);
    const ir::Instruction* aggregate = definitions_.of(value, Op::Aggregate);
    return aggregate != nullptr && std::all_of(aggregate->operands.begin(), aggregate->operands.end(),
                                               [&](const Operand& each) { return needs_no_holder(each); });
  }

  static bool reads_slot(const ir::Instruction& each) {
    if (!each.place || each.place->root != ir::Place::Root::Slot) return false;
    return !each.place->steps.empty() || (each.op != Op::Store && each.op != Op::Clear && each.op != Op::Reduce);
  }

  // All that the region loads, and all that is live where it may jump to.
  void add_reachable(const ir::Region& region, Live& live) const {
    ir::for_each_instruction(region, [&](const ir::Instruction& each) {
      if (reads_slot(each)) live.insert(each.place->slot);
      const auto outer =
          each.op == Op::Break || each.op == Op::Continue ? at_labels_.find(each.label) : at_labels_.end();
      if (outer != at_labels_.end()) live.insert(outer->second.begin(), outer->second.end());
    });
  }

  bool is_never_negative(const Operand& extent) const {
    if (extent.kind == Operand::Kind::Integer) return extent.integer >= 0;
    const ir::Instruction* source = definitions_.of(extent);
    if (source == nullptr) return false;
    if (source->op == Op::Binary)
      return source->binary == types::Binary::Maximum && is_never_negative(source->operands[1]);
    return source->op == Op::Broadcast ||
           (source->op == Op::Load && source->place->root_type->is_view() && source->place->steps[0].field == "shape");
  }

  // All that is left of an allocation.
  ir::Region check_extents(const ir::Instruction& allocation) {
    ir::Region checks;
    ir::Builder builder(types_, function_, checks);
    builder.loc = allocation.loc;
    for (const Operand& extent : allocation.operands) {
      if (is_never_negative(extent)) continue;
      const auto raise = [&] {
        builder.call_c("pyxc_raise_negative_extent", types_.void_, {});
        builder.fail();
      };
      builder.if_(builder.binary(types::Binary::Less, extent, ir::integer(types_.ssize, 0)), raise, {}, ir::kUnlikely);
    }
    is_used_.resize(function_.values.size());
    return checks;
  }

  void sweep_regions(ir::Instruction& each, Live& live) {
    if (each.op == Op::If) {
      Live other = live;
      sweep(each.regions[0], other);
      sweep(each.regions[1], live);
      live.merge(other);
    } else if (each.op == Op::Block || each.op == Op::Gil) {
      if (each.op == Op::Block) at_labels_[each.label] = live;
      sweep(each.regions[0], live);
    } else if (each.op == Op::Map) {
      Live inside;
      sweep(each.regions[0], inside);
      live.merge(inside);
    } else {
      for (const ir::Region& nested : each.regions) add_reachable(nested, live);
      at_labels_[each.label] = live;
      const Live outer = always_live_;
      // Any instruction of these may be the last to run.
      if (each.op == Op::Try || each.op == Op::Parallel) always_live_.insert(live.begin(), live.end());
      for (ir::Region& nested : each.regions) {
        Live inside = live;
        sweep(nested, inside);
      }
      always_live_ = outer;
    }
  }

  // Whether the instruction stays.
  bool visit(ir::Instruction& each, Live& live) {
    if (each.result != ir::kNone && !is_used_[each.result] && ir::is_pure(each)) {
      removed_load_ |= reads_slot(each);
      return false;
    }
    if (each.op == Op::Store && ir::is_whole_slot(*each.place)) {
      const ir::SlotId slot = each.place->slot;
      if (live.erase(slot) == 0 && !always_live_.contains(slot) && !each.place->type()->is_volatile &&
          needs_no_holder(each.operands[0])) {
        if (!each.place->type()->is_managed() || (each.flags & ir::kInitialise) != 0) return false;
        each = {.op = Op::Clear, .loc = each.loc, .place = each.place};
      }
    }
    if (each.op == Op::Break || each.op == Op::Continue) live = at_labels_.at(each.label);
    if (reads_slot(each)) live.insert(each.place->slot);
    if (!each.regions.empty()) sweep_regions(each, live);
    if (each.op == Op::If && each.regions[0].empty() && each.regions[1].empty()) return false;
    ir::for_each_operand(each, [&](const Operand& operand) {
      if (operand.kind == Operand::Kind::Value) is_used_[operand.value] = true;
    });
    return true;
  }

  void sweep(ir::Region& region, Live& live) {
    ir::Region kept;
    while (!region.empty()) {
      ir::Instruction each = std::move(region.back());
      region.pop_back();
      if (each.op == Op::Allocate && !is_used_[each.result]) {
        std::ranges::move(check_extents(each), std::back_inserter(region));
      } else if (visit(each, live)) {
        kept.push_back(std::move(each));
      }
    }
    std::reverse(kept.begin(), kept.end());
    region = std::move(kept);
  }

  types::Context& types_;
  ir::Function& function_;
  const analysis::Definitions definitions_;
  Live always_live_;
  std::vector<bool> is_used_;
  std::set<ir::ValueId> pointed_into_;
  std::map<ir::Label, Live> at_labels_;
  bool removed_load_ = false;
};

}  // namespace

void remove_dead_arrays(types::Context& types, ir::Function& function) {
  while (DeadArraySweeper(types, function).run()) continue;
}

}  // namespace pyxc::passes
