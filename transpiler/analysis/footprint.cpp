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

}  // namespace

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
