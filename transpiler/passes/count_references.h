// Places every Retain and Release. Takes and gives the flat form.
//
// A temporary dies at its last use, and moves into a Store, a Return or a callee that steals if that is its last use.
// Slots are released at the Return. An error edge on which temporaries die goes through a chain of landing pads, one
// for each temporary, which all edges to the same handler share.
//
//   %0 = call f() on_error ^h             %0 = call f() on_error ^h
//   %1 = call f() on_error ^h             %1 = call f() on_error ^pad
//   %2 = call g(%0, %1) on_error ^h  =>   %2 = call g(%0, %1); release %0; release %1; check %2 on_error ^h
//   return %2                             return %2
//   target ^h                             target ^pad; release %0; target ^h
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void count_references(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
