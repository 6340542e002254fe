// How a function uses each of its slots.
#pragma once

#include <vector>

#include "ir/ir.h"

namespace pyxc::analysis {

struct SlotUse {
  bool is_parameter = false;
  bool is_written = false;    // as a whole or in part
  bool is_addressed = false;  // so any call or store through a pointer may change it
  // It may hold a reference when the function ends. A parameter that never changes borrows that of the caller.
  bool owns = false;
};

std::vector<SlotUse> slot_uses(const ir::Function& function);

// The slot that the instruction itself writes, or kNone.
ir::SlotId written_slot(const ir::Instruction& instruction);

// The slot that the result of the instruction points into, or kNone.
ir::SlotId addressed_slot(const ir::Instruction& instruction);

}  // namespace pyxc::analysis
