// Makes the code that stands before a vectorised nest, and does as many of its turns as it can in blocks.
#pragma once

#include "ir/builder.h"
#include "passes/nests/tile.h"

namespace pyxc::passes::nests {

// A nest that is to be vectorised.
struct Plan {
  const Arrangement* code = nullptr;
  Nest nest;
  Split split;
  Turn turn;
  Variances variances;
  std::vector<Tile> tiles;
  double saving = 0;  // for each run of the nest
};

// Appends that code, then makes `loop`, which is the nest as the source has it, begin with the first turn that is left.
// `kernels` has a function for each tile. The labels of the new counted loops are added to `readers`.
void append_blocks(ir::Builder& builder, const Plan& plan, const std::vector<ir::Operand>& kernels, bool portable,
                   ir::Instruction& loop, std::set<ir::Label>& readers);

}  // namespace pyxc::passes::nests
