// Makes the function that runs a turn for a whole block of turns, tile by tile, and puts the results in a table.
//
// Its parameters are the table's address, the bytes from one result's column to the next, the first row and the number
// of rows (if the nest has rows), the first lane and the number of lanes, the turn's inputs, and the first byte and
// the size of each of its ranges. A column has the turns in their order. It gives 1, or 0 if it has given up.
#pragma once

#include "passes/nests/tile.h"

namespace pyxc::passes::nests {

// `kernel` is empty but for its name, location and `fastmath`. Gives its type.
ir::TypeRef widen(types::Context& types, const Turn& turn, const Variances& variances, const Nest& nest,
                  const Tile& tile, ir::Function& kernel);

}  // namespace pyxc::passes::nests
