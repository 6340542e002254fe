// Gives a thread of a device several independent turns at once, so that it waits for all their loads together.
#pragma once

#include <set>

#include "ir/builder.h"

namespace pyxc::passes {

// One load for each thread reaches about three quarters of a GPU's bandwidth.
inline constexpr int kGroupedTurns = 4;

// Whether a turn is short, and loads too little to keep memory busy. `live` are the slots that outlast it.
bool is_worth_grouping(const ir::Function& function, const ir::Region& turn, const std::set<ir::SlotId>& live);

// Appends a loop over whole groups of the turns `first`, `first + step`... below `end`, and gives the first that is
// left. `turn` calls its number `counter`.
ir::Operand append_turn_groups(ir::Builder& builder, const ir::Region& turn, ir::ValueId counter,
                               const ir::Operand& first, const ir::Operand& end, const ir::Operand& step);

}  // namespace pyxc::passes
