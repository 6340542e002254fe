#include "passes/nests/tidy.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/walk.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;

// Backwards, so that every use of a value has been seen before its instruction is.
bool sweep_turn(ir::Region& region, const analysis::LiveSlots& live, std::vector<bool>& is_used) {
  bool has_changed = false;
  ir::Region kept;
  for (auto each = region.rbegin(); each != region.rend(); ++each) {
    for (ir::Region& nested : each->regions) has_changed |= sweep_turn(nested, live, is_used);
    const bool is_empty =
        (each->op == Op::If || each->op == Op::Block) && each->regions.front().empty() && each->regions.back().empty();
    if (is_empty || live.is_dead_store(*each) || (ir::is_pure(*each) && !is_used[each->result])) {
      has_changed = true;
      continue;
    }
    ir::for_each_operand(*each, [&](const ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Value) is_used[operand.value] = true;
    });
    kept.push_back(std::move(*each));
  }
  std::reverse(kept.begin(), kept.end());
  region = std::move(kept);
  return has_changed;
}

// What can go wrong is moved only from the part of the body that the first iteration is sure to reach.
void hoist_invariants(Instruction& loop, ir::Region& before) {
  const analysis::SlotSet written = analysis::footprint_of(loop).written;
  std::set<ir::ValueId> varying;
  bool is_reached = true;
  for (Instruction& each : std::exchange(loop.regions[0], {})) {
    const bool is_risky = reads_memory(each) || divides_integers(each) || each.op == Op::CheckIndex || gives_up(each);
    bool can_move = is_risky ? is_reached : ir::is_pure(each) && !(each.place && written.contains(each.place->slot));
    ir::for_each_operand(each, [&](const ir::Operand& operand) {
      can_move &= operand.kind != ir::Operand::Kind::Value || !varying.contains(operand.value);
    });
    if (!can_move) varying.insert(each.result);
    is_reached &= can_move || each.regions.empty();
    (can_move ? before : loop.regions[0]).push_back(std::move(each));
  }
}

}  // namespace

bool gives_up(const Instruction& instruction) {
  return instruction.op == Op::If && instruction.regions[1].empty() && instruction.regions[0].size() == 1 &&
         instruction.regions[0][0].op == Op::Fail;
}

bool reads_memory(const Instruction& instruction) {
  return instruction.op == Op::Load && instruction.place->root == ir::Place::Root::Operand;
}

bool divides_integers(const Instruction& instruction) {
  return instruction.op == Op::Binary && instruction.operands[0].type->is_integral() &&
         (instruction.binary == types::Binary::DivideC || instruction.binary == types::Binary::RemainderC);
}

void tidy(Turn& turn) {
  ir::Region& body = turn.function.body;
  const analysis::SlotSet results(turn.results.begin(), turn.results.end());
  std::vector<bool> is_used;
  for (bool has_changed = true; has_changed;) {
    const analysis::LiveSlots live(body, results);
    is_used.assign(turn.function.values.size(), false);
    has_changed = sweep_turn(body, live, is_used);
    if (!has_changed && !live.at_start().empty()) throw Declined{"a variable may keep its value from an earlier turn"};
  }
  std::erase_if(turn.inputs, [&](const Input& input) { return !is_used[input.value.value]; });
  ir::for_each_region(body, [](ir::Region& region) {
    for (Instruction& each : std::exchange(region, {})) {
      if (each.op == Op::Loop) hoist_invariants(each, region);
      region.push_back(std::move(each));
    }
  });
}

}  // namespace pyxc::passes::nests
