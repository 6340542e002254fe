// What runs ahead of one turn, as a function of plain numbers.
//
// Its instructions are loads and stores of whole slots, loads from an address (a place that is an `unsigned long`
// operand with one Deref), arithmetic that cannot fail, mathematical calls, CheckIndex, If, Block, Loop and Break.
// Fail means "give up", and so does an index out of range; neither raises. A Loop's `number` is its count, if known,
// or kMayNeverEnd.
#pragma once

#include "passes/nests/split.h"

namespace pyxc::passes::nests {

inline constexpr int32_t kMayNeverEnd = -1;

// A value that the turn uses and does not define.
struct Input {
  ir::Operand value;
  ir::Place place;                // that has it, in the function of the nest
  std::optional<ir::Place> view;  // whose data it is, unless the survey of memory has covered the accesses to that
};

// The bytes of a written view, which a load through a pointer must not touch.
struct WrittenRange {
  ir::Operand first, size;
};

struct Turn {
  ir::Function function;
  ir::Operand row, lane;  // the counters, widened to `long`
  std::vector<Input> inputs;
  std::vector<WrittenRange> ranges;  // for each written view; empty if nothing is loaded through a pointer
  bool follows_pointers = false;
  bool has_strict_callee = false;             // without `fastmath`, which its caller may not impose on it
  std::vector<ir::SlotId> results;            // at the end, the leaves of each result of the split
  std::set<analysis::TermId> surveyed_views;  // the written views that it reaches
  std::vector<ir::TypeRef> assumed_types;     // whose width and sign only the C compiler is sure of
};

Turn make_turn(types::Context& types, const Arrangement& code, const Nest& nest, const Split& split, Callees& callees);

}  // namespace pyxc::passes::nests
