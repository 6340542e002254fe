#include "passes/nests/arrange.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;

bool stores_element(const Instruction& each) { return each.op == Op::Store && element_step(each) != nullptr; }

class LoopInterchanger {
 public:
  LoopInterchanger(types::Context& types, const Arrangement& code) : types_(types), code_(code), terms_(code.terms) {}

  Interchanged run() {
    ir::for_each_instruction(code_.body, [&](const Instruction& rows) {
      if (rows.op != Op::For) return;
      for (const Instruction& each : rows.regions[0]) {
        if (const Instruction* inner = each.op == Op::For ? movable_loop(rows, each) : nullptr)
          moves_[each.label] = inner;
      }
    });
    Interchanged result;
    if (moves_.empty()) return result;
    result.body = code_.body;
    ir::for_each_region(result.body, [&](ir::Region& region) {
      const auto moves = [&](const Instruction& each) { return each.op == Op::For && moves_.contains(each.label); };
      if (std::none_of(region.begin(), region.end(), moves)) return;
      ir::Region original = std::exchange(region, {});
      ir::Builder builder(types_, code_.function, region);
      for (Instruction& each : original) {
        moves(each) ? append_interchanged(builder, std::move(each)) : region.push_back(std::move(each));
      }
    });
    for (const auto& [label, inner] : moves_) result.loops.insert(inner->label);
    return result;
  }

 private:
  analysis::LoopMask bit_of(const Instruction& loop) const { return terms_[terms_.values.at(loop.result)].counters; }

  // The one loop in `middle` that stores anything, if each store picks its element by that loop and by `rows` alone.
  const Instruction* movable_loop(const Instruction& rows, const Instruction& middle) const {
    const Instruction* inner = nullptr;
    size_t stores = 0;
    analysis::LoopMask between = bit_of(middle);
    ir::for_each_instruction(middle.regions[0], [&](const Instruction& each) {
      stores += stores_element(each) ? 1 : 0;
      if (each.op != Op::For || !ir::any_instruction(each.regions[0], stores_element)) return;
      if (inner != nullptr) between |= bit_of(*inner);
      inner = &each;
    });
    if (inner == nullptr) return nullptr;
    bool is_movable = true;
    ir::for_each_instruction(inner->regions[0], [&](const Instruction& each) {
      is_movable &= each.label != inner->label;
      if (!stores_element(each)) return;
      --stores;
      analysis::LoopMask counters = 0;
      for (const ir::Operand& index : element_step(each)->indices) counters |= terms_[terms_.of(index)].counters;
      is_movable &= (counters & between) == 0 && (counters & bit_of(rows)) != 0;
    });
    const analysis::Footprint footprint = analysis::footprint_of(*inner);
    const analysis::SlotSet& carried = code_.live.of(*inner).again;
    const analysis::LoopEntry& entry = terms_.entries.at(rows.label);
    const auto is_fixed = [&](const ir::Operand& operand) {
      return terms_.is_available(terms_.of(operand), entry) &&
             terms_.is_available(terms_.of(operand), terms_.entries.at(middle.label)) &&
             reads_no_object(terms_, terms_.of(operand), terms_.entries.at(middle.label));
    };
    return is_movable && stores == 0 && !footprint.jumps_out && !analysis::footprint_of(middle).jumps_out &&
                   std::all_of(inner->operands.begin(), inner->operands.end(), is_fixed) &&
                   std::none_of(footprint.written.begin(), footprint.written.end(),
                                [&](ir::SlotId slot) { return carried.contains(slot); })
               ? inner
               : nullptr;
  }

  void append_interchanged(ir::Builder& builder, Instruction middle) {
    const Instruction& inner = *moves_.at(middle.label);
    Instruction outer{
        .op = Op::For, .loc = inner.loc, .result = inner.result, .label = inner.label, .flags = inner.flags};
    builder.loc = inner.loc;
    TermEmitter emitter(builder, terms_, terms_.entries.at(middle.label));
    for (const ir::Operand& operand : inner.operands) outer.operands.push_back(emitter.value(terms_.of(operand)));
    ir::for_each_region(middle.regions[0], [&](ir::Region& region) {
      const auto found = std::find_if(region.begin(), region.end(), [&](const Instruction& each) {
        return each.op == Op::For && each.label == inner.label;
      });
      if (found == region.end()) return;
      const ir::Region body = std::move(found->regions[0]);
      region.insert(region.erase(found), body.begin(), body.end());
    });
    outer.regions.emplace_back().push_back(std::move(middle));
    builder.append(std::move(outer));
  }

  types::Context& types_;
  const Arrangement& code_;
  const analysis::Terms& terms_;
  std::map<ir::Label, const Instruction*> moves_;  // for each middle loop, the one that moves out of it
};

}  // namespace

void enclose_continues(ir::Function& function, ir::Region& body) {
  ir::for_each_instruction(body, [&](Instruction& loop) {
    if (loop.op != Op::For) return;
    ir::Region& turn = loop.regions[0];
    const auto continues = [&](const Instruction& each) { return each.op == Op::Continue && each.label == loop.label; };
    const auto first = std::find_if(turn.begin(), turn.end(), [&](const Instruction& top) {
      return std::any_of(top.regions.begin(), top.regions.end(),
                         [&](const ir::Region& nested) { return ir::any_instruction(nested, continues); });
    });
    if (first == turn.end()) return;
    Instruction block{
        .op = Op::Block, .loc = first->loc, .regions = {{first, turn.end()}}, .label = function.label_count++};
    ir::for_each_instruction(block.regions[0], [&](Instruction& each) {
      if (continues(each)) each = {.op = Op::Break, .loc = each.loc, .label = block.label};
    });
    turn.erase(first, turn.end());
    turn.push_back(std::move(block));
  });
}

void unroll_short_stores(ir::Function& function, ir::Region& body) {
  const auto is_short = [](const Instruction& loop) {
    if (loop.op != Op::For || !std::all_of(loop.operands.begin(), loop.operands.end(), [](const ir::Operand& each) {
          return each.kind == ir::Operand::Kind::Integer;
        }))
      return false;
    const auto is_obstacle = [&](const Instruction& each) {
      return each.op == Op::For || each.op == Op::Loop || each.label == loop.label;
    };
    const auto stores = [](const Instruction& each) { return each.op == Op::Store && !each.place->steps.empty(); };
    return static_cast<uint64_t>(loop.operands[1].integer) <= kLongestUnrolledLoop &&
           ir::is_integer(loop.operands[2], 1) && (loop.flags & ir::kWraps) == 0 &&
           !ir::any_instruction(loop.regions[0], is_obstacle) && ir::any_instruction(loop.regions[0], stores);
  };
  ir::for_each_instruction(body, [&](Instruction& holder) {
    for (ir::Region& region : holder.regions) {
      if (std::none_of(region.begin(), region.end(), is_short)) continue;
      ir::Region original = std::exchange(region, {});
      for (Instruction& each : original) {
        if (!is_short(each)) {
          region.push_back(std::move(each));
          continue;
        }
        for (int64_t turn = 0; turn < each.operands[1].integer; ++turn) {
          ir::Substitution renaming;
          renaming.values[each.result] = ir::integer(function.values[each.result], each.operands[0].integer + turn);
          for (Instruction& copy : ir::clone_region(each.regions[0], function, function, renaming))
            region.push_back(std::move(copy));
        }
      }
    }
  });
}

Interchanged move_stores_outwards(types::Context& types, const Arrangement& code) {
  return LoopInterchanger(types, code).run();
}

}  // namespace pyxc::passes::nests
