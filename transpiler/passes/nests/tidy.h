// Removes from a turn what its results and its tests do not need, and moves out of each loop what is the same
// throughout it. The cost of the turn can then be read off its instructions.
#pragma once

#include "passes/nests/turn.h"

namespace pyxc::passes::nests {

// Declines if the turn may read a slot that it has not assigned.
void tidy(Turn& turn);

// Whether the instruction tests a condition and gives up.
bool gives_up(const ir::Instruction& instruction);
bool reads_memory(const ir::Instruction& instruction);
bool divides_integers(const ir::Instruction& instruction);

}  // namespace pyxc::passes::nests
