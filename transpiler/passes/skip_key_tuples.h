// Looks an item up by the parts of a tuple that is made only to be its key, as in `table[i, j]` or `(x, y) in seen`.
// The runtime makes the tuple after all if the container needs it. Takes and gives the structured form.
//
//   %2 = call build_tuple(%0, %1)
//   %3 = call get_item(%table, %2)    =>    %3 = call get_item_by_parts(get_item, %table, %0, %1)
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void skip_key_tuples(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
