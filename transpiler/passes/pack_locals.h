// Moves the object slots of a large function into one struct, which one call releases. Takes and gives the flat form,
// with references counted.
//
// Left apart, each slot is a register variable that every error edge must carry to the exit. With 80 slots and 400
// statements, GCC made 590 KB of code from that, and 64 KB from the struct.
//
//   store $a, %0 ... release $a; release $b    =>    store ($locals field a), %0 ... call pyxc_release_all(&$locals, 2)
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void pack_locals(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
