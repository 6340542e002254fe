// Maps in the code of one thread of a grid, which has no runtime to call and no room for a copy of an operand.
#pragma once

#include "passes/map_plan.h"

namespace pyxc::passes {

// Raises ValueError if the loops might read an element that they have overwritten.
void refuse_overlap(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame);

}  // namespace pyxc::passes
