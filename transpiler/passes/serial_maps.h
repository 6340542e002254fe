// The parts of a Map as plain code, which any one thread of any device can run.
#pragma once

#include "analysis/array_values.h"
#include "passes/reducers.h"

namespace pyxc::passes {

using Operands = std::vector<ir::Operand>;

// Combines values in any order. A state is one number, or for the place of an extreme, two.
struct Accumulation {
  Operands start;
  std::function<Operands(ir::Builder&, const Operands&, const Operands&)> combine;
};

// Holds a state in new slots, and takes in others.
class Accumulator {
 public:
  Accumulator(ir::Builder& builder, const Accumulation& accumulation);

  void add(const Operands& state);
  Operands state();

 private:
  ir::Builder& builder_;
  const Accumulation& accumulation_;
  std::vector<ir::SlotId> slots_;
};

// Appends the region of a Map for one position, without its output, which it gives.
ir::Instruction append_map_element(ir::Builder& builder, const ir::Instruction& map, const Operands& positions);

// Of a Map whose output is a Reduce. Its kept axes, and its reduced ones, are each counted as one axis in C order.
class MapReduction {
 public:
  MapReduction(ir::Builder& builder, const ir::Instruction& map);

  ir::Operand result_count, item_count;
  Accumulation accumulation;

  bool gives_array() const { return !ir::is_inside_slot(*ir::output_of(map_).place); }
  Operands state_of_item(const ir::Operand& result, const ir::Operand& item);
  void store_result(const ir::Operand& result, const Operands& state);

 private:
  Operands positions_of(const ir::Operand& result, const ir::Operand& item);

  ir::Builder& builder_;
  const ir::Instruction& map_;
  Operands kept_, reduced_;
};

ir::Operand product_of_sizes(ir::Builder& builder, const Operands& sizes);
// The indices of an item, from its place in C order.
Operands unravel(ir::Builder& builder, ir::Operand place, const Operands& extents);
// Runs `body` with `first`, `first + step` and so on, while that is below `end`.
void loop_by_steps(ir::Builder& builder, const ir::Operand& first, const ir::Operand& end, const ir::Operand& step,
                   const std::function<void(const ir::Operand&)>& body);

// The arrays that a Map reads, and that its output may spoil if they turn out to overlap.
Operands endangered_inputs(const ir::Instruction& map, const analysis::Definitions& definitions);
ir::Operand arrays_overlap(ir::Builder& builder, const ir::Operand& a, const ir::Operand& b);

// Appends loops that do what the Map does, provided that no endangered input overlaps its output.
void append_map_loops(ir::Builder& builder, const ir::Instruction& map);

}  // namespace pyxc::passes
