// One walk in program order, in which every definition comes before its uses.
#include "analysis/footprint.h"

#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

void note_slot_use(Footprint& footprint, const ir::Instruction& instruction) {
  const ir::Place& place = *instruction.place;
  ++footprint.slots[place.slot];
  if (!ir::is_inside_slot(place)) return;
  if (instruction.op == ir::Op::Address || (instruction.op == ir::Op::Load && place.type()->is(types::Kind::Array))) {
    footprint.addressed.insert(place.slot);
  } else if (instruction.op != ir::Op::Load) {
    footprint.written.insert(place.slot);
  }
}

// `fresh` has the slots that every path has stored since it last entered or left a loop that writes them.
void find_carried(const ir::Region& region, std::set<ir::SlotId>& fresh, std::set<ir::SlotId>& carried) {
  for (const ir::Instruction& instruction : region) {
    if (instruction.place && instruction.place->root == ir::Place::Root::Slot) {
      const ir::SlotId slot = instruction.place->slot;
      if (instruction.op == ir::Op::Store && instruction.place->steps.empty()) fresh.insert(slot);
      if (!fresh.contains(slot)) carried.insert(slot);
    }
    if (instruction.op == ir::Op::If) {
      std::set<ir::SlotId> other = fresh;
      find_carried(instruction.regions[0], other, carried);
      find_carried(instruction.regions[1], fresh, carried);
      std::erase_if(fresh, [&](ir::SlotId slot) { return !other.contains(slot); });
    } else if (!instruction.regions.empty()) {
      for (const ir::SlotId slot : footprint_of(instruction).written) fresh.erase(slot);
      for (const ir::Region& nested : instruction.regions) {
        std::set<ir::SlotId> inside = fresh;
        find_carried(nested, inside, carried);
      }
    }
  }
}

}  // namespace

std::set<ir::SlotId> slots_carried_by_loops(const ir::Region& body) {
  std::set<ir::SlotId> fresh, carried;
  find_carried(body, fresh, carried);
  return carried;
}

Footprint footprint_of(std::span<const ir::Instruction> code) {
  Footprint footprint;
  std::set<ir::ValueId> defined;
  ir::for_each_instruction(code, [&](const ir::Instruction& instruction) {
    ++footprint.size;
    ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Value && !defined.contains(operand.value)) {
        footprint.values.emplace(operand.value, operand.type);
      }
    });
    if (instruction.result != ir::kNone) defined.insert(instruction.result);
    if (instruction.place && instruction.place->root == ir::Place::Root::Slot) note_slot_use(footprint, instruction);
    if (instruction.op == ir::Op::Break || instruction.op == ir::Op::Continue) {
      footprint.jumps_out |= !footprint.labels.contains(instruction.label);
    } else if (instruction.op == ir::Op::Return) {
      footprint.jumps_out = true;
    } else if (instruction.label != ir::kNone) {
      footprint.labels.insert(instruction.label);
    }
  });
  return footprint;
}

}  // namespace pyxc::analysis
