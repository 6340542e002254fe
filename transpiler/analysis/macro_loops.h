// A header's macro may open a loop that another one closes. No pass sees that loop, so what seems to hold of a slot
// between the two may hold only in its first round.
#pragma once

#include "ir/ir.h"

namespace pyxc::analysis {

// Whether the code calls something that gives nothing and is named in capitals.
bool has_macro_statement(const ir::Region& region);

// Whether it has two different ones in the same region, which is what such a loop usually takes.
bool has_macro_pair(const ir::Region& region);

}  // namespace pyxc::analysis
