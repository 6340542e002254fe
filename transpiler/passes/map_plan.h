// How a CPU is to run one Map: the order of its loops, and the memory that they walk.
#pragma once

#include "analysis/array_values.h"

namespace pyxc::passes {

// One address that moves with the loops.
struct Stream {
  enum class Step : uint8_t { None, Unit, Any };  // along the innermost loop, as a vector kernel may assume
  // A value of the region that is read `displacement` steps further along the innermost loop.
  struct Reading {
    ir::ValueId value;
    int64_t displacement;
  };

  // Both are absent for a counter, whose address is itself the value, and the first for an output that is a slot.
  std::optional<ir::Operand> array;
  ir::TypeRef element = nullptr;
  std::vector<ir::Operand> indices;
  Step step = Step::None;
  std::vector<Reading> readings;
  bool may_overlap = false;  // the output
};

struct MapPlan {
  const ir::Instruction& map;
  analysis::MapBody facts;
  std::vector<size_t> axes;     // of the Map, from the outermost loop to the innermost
  std::vector<Stream> streams;  // the first is the output
  ir::Region body;              // what is left to compute from the readings, and a KeepAlive of the number to output

  bool is_reduction() const { return ir::output_of(map).op == ir::Op::Reduce; }
  bool is_reduced(size_t loop) const { return loop < axes.size() && ir::is_reduced_axis(map, axes[loop]); }
  size_t loop_count() const { return std::max<size_t>(axes.size(), 1); }
};

MapPlan plan_map(const ir::Instruction& map, const analysis::Definitions& definitions);

// The run-time numbers of a plan, all Py_ssize_t. Extents and strides are in the order of the loops.
struct MapFrame {
  std::vector<ir::Operand> extents;
  std::vector<ir::Operand> addresses;
  std::vector<std::vector<ir::Operand>> strides;
};

// Computes the frame where the Map stands. `slot_address` is that of the output, if it is no array.
MapFrame compute_frame(ir::Builder& builder, const MapPlan& plan, const ir::Operand& slot_address);
// To and from the array of sizes that pyxc/map.h describes.
std::vector<ir::Operand> frame_items(types::Context& types, const MapPlan& plan, const MapFrame& frame);
MapFrame load_frame(ir::Builder& builder, const MapPlan& plan, const ir::Operand& items);

}  // namespace pyxc::passes
