#include "analysis/slot_uses.h"

#include "ir/walk.h"

namespace pyxc::analysis {

ir::SlotId written_slot(const ir::Instruction& instruction) {
  const bool writes =
      instruction.op == ir::Op::Store || instruction.op == ir::Op::Take || instruction.op == ir::Op::Clear;
  return writes && ir::is_inside_slot(*instruction.place) ? instruction.place->slot : ir::kNone;
}

ir::SlotId addressed_slot(const ir::Instruction& instruction) {
  const bool points = instruction.op == ir::Op::Address ||
                      (instruction.op == ir::Op::Load && instruction.place->type()->is(types::Kind::Array));
  return points && ir::is_inside_slot(*instruction.place) ? instruction.place->slot : ir::kNone;
}

std::vector<SlotUse> slot_uses(const ir::Function& function) {
  std::vector<SlotUse> uses(function.slots.size());
  for (const ir::SlotId slot : function.parameters) uses[slot].is_parameter = true;
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    if (const ir::SlotId slot = written_slot(instruction); slot != ir::kNone) uses[slot].is_written = true;
    // A pointer to the extents of a view cannot change which buffer it holds.
    const ir::SlotId slot = addressed_slot(instruction);
    if (slot != ir::kNone && (instruction.place->steps.empty() || !function.slots[slot].type->is_view())) {
      uses[slot].is_addressed = true;
    }
  });
  const bool outlives_caller = function.resumable != ir::Resumable::No;
  for (size_t slot = 0; slot < uses.size(); ++slot) {
    SlotUse& use = uses[slot];
    if (!function.slots[slot].type->is_managed()) continue;
    use.owns = (use.is_parameter && outlives_caller) ||
               (!function.slots[slot].borrowed && (use.is_written || use.is_addressed));
  }
  // The generator itself keeps its two names.
  for (size_t position = 0; outlives_caller && position < 2; ++position)
    uses[function.parameters[position]].owns = false;
  return uses;
}

}  // namespace pyxc::analysis
