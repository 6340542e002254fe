#include "passes/remove_dead_values.h"

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

void bypass_static_casts(ir::Function& function) {
  std::unordered_map<ir::ValueId, ir::Operand> originals;
  ir::for_each_instruction(function.body, [&](ir::Instruction& instruction) {
    ir::for_each_operand(instruction, [&](ir::Operand& operand) {
      if (operand.kind != ir::Operand::Kind::Value) return;
      const auto found = originals.find(operand.value);
      if (found == originals.end()) return;
      // The use keeps its static type, which says how a C function wants it or how a view is laid out.
      const types::TypeRef type = operand.type;
      operand = found->second;
      operand.type = type;
    });
    if (instruction.op == ir::Op::Cast && instruction.operands[0].type->is_managed() &&
        function.values[instruction.result]->is_managed()) {
      originals.emplace(instruction.result, instruction.operands[0]);
    }
  });
}

// Backwards, so that every use of a value has been seen before its instruction is.
void sweep(ir::Region& region, std::vector<bool>& is_used) {
  const auto is_dead = [&](const ir::Instruction& instruction) {
    return instruction.result != ir::kNone && !is_used[instruction.result] && ir::is_pure(instruction);
  };
  for (size_t position = region.size(); position-- > 0;) {
    ir::Instruction& instruction = region[position];
    if (is_dead(instruction)) continue;
    for (ir::Region& nested : instruction.regions) sweep(nested, is_used);
    ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Value) is_used[operand.value] = true;
    });
  }
  std::erase_if(region, is_dead);
}

}  // namespace

void remove_dead_values(types::Context& /*types*/, ir::Function& function) {
  bypass_static_casts(function);
  std::vector<bool> is_used(function.values.size());
  sweep(function.body, is_used);
}

}  // namespace pyxc::passes
