// Builds the loop nest of a Map, in one of the styles that a CPU needs.
#pragma once

#include "ir/walk.h"
#include "passes/map_plan.h"

namespace pyxc::passes {

struct LoopStyle {
  int vector_bytes = 0;   // if not 0, each stream takes the step that the plan says
  bool is_short = false;  // so few numbers that a sum needs no care
};

// `captured` gives, for the builder's function, the values that the plan's body takes from `source` around it.
void build_map_loops(ir::Builder& builder, const ir::Function& source, const MapPlan& plan, const MapFrame& frame,
                     ir::Substitution captured, LoopStyle style);

// For a Map of one loop, with at most `longest` turns, whose output may overlap what it reads.
void build_staged_short_loop(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame, int64_t longest);

}  // namespace pyxc::passes
