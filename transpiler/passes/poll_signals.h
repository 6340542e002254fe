// Lets Ctrl-C stop a long loop that holds the GIL. Takes and gives the structured form, after the loop passes.
//
// A function counts the turns of its loops, and now and then runs Python's signal handlers. A counted loop of C
// arithmetic is cut into pieces instead, so that its body stays as it is.
//
//   loop { ... }    =>    loop { $turns += 1; if $turns >= 4096 { $turns = 0; call check_signals() }; ... }
//
// Left alone are functions that may run without the GIL or cannot raise, loops that yield, and counted loops over
// arrays, but for the outer ones of a deep nest.
#pragma once

#include <string_view>
#include <unordered_set>

#include "ir/ir.h"

namespace pyxc::passes {

// The functions that have a loop and are called in none. Their callers lose nothing by checking for an exception.
std::unordered_set<std::string_view> outermost_looping_functions(const ir::Module& module);

// With `yields_gil` other threads get their turn too, as they do in the interpreter.
void poll_signals(ir::Module& module, bool yields_gil);

}  // namespace pyxc::passes
