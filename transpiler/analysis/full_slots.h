// Which managed slots of a function in the flat form may hold something when it returns.
//
// The slot that joins the two arms of a conditional expression never does. Releasing it regardless would keep it live
// on every error edge, and the C compiler's work and output would grow with the square of the function.
#pragma once

#include <vector>

#include "analysis/slot_uses.h"
#include "ir/ir.h"

namespace pyxc::analysis {

std::vector<bool> slots_full_at_return(const ir::Function& function, const std::vector<SlotUse>& uses);

}  // namespace pyxc::analysis
