// Appends, in place of a team, a Map or a serial loop, the launches that do its work on a device.
#pragma once

#include "passes/outline_launch.h"
#include "passes/serial_maps.h"

namespace pyxc::passes {

// One is made for each instruction. If there is an `obstacle` afterwards, what was appended must be dropped.
class GridLoops {
 public:
  // `used_elsewhere` are the slots that the function has as parameters, or names outside the instruction.
  GridLoops(ir::Builder& builder, LaunchOutliner& outliner, ir::Operand device, std::set<ir::SlotId> used_elsewhere)
      : builder_(builder), outliner_(outliner), device_(std::move(device)), live_(std::move(used_elsewhere)) {}

  // Gives the number of the nest's loops that the threads share.
  size_t append_team(ir::Instruction team);
  void append_map(ir::Instruction map, const analysis::Definitions& definitions);
  void append_on_one_thread(ir::Instruction loop);

  std::optional<analysis::Obstacle> obstacle;

 private:
  using Turn = std::function<void(const ir::Operand& row, const ir::Operand& column)>;
  // What one thread makes of the items `first`, `first + step`... of one result.
  using Part = std::function<Operands(const ir::Operand& result, const ir::Operand& first, const ir::Operand& step)>;
  struct Reduced {
    ir::Operand result_count, item_count;
    bool items_are_neighbours = true;  // in memory; otherwise the results are
    Part part;
    std::function<void(const ir::Operand& result, const Operands& state)> store;  // empty to leave the one result
  };

  ir::Operand size(int64_t value) const { return ir::integer(builder_.types.ssize, value); }
  ir::Operand size_call(const char* name, Operands arguments);
  ir::Operand shared_part_of(const ir::Operand& count);
  int loop_over_columns(const ir::Operand& end, const std::function<void(const ir::Operand&)>& body);
  void launch_grid(const ir::Operand& rows, const ir::Operand& columns, const Turn& turn);
  void launch_nest(Operands extents, const std::function<void(const Operands&)>& turn);
  ir::Operand allocate(ir::TypeRef element, const ir::Operand& count);
  ir::Operand read_first(const ir::Operand& array);
  Operands reduce(const Accumulation& accumulation, const Reduced& work);
  void append_map_reduction(const ir::Instruction& map);
  void copy_endangered_inputs(ir::Instruction& map, const analysis::Definitions& definitions);

  ir::Builder& builder_;
  LaunchOutliner& outliner_;
  ir::Operand device_;
  std::set<ir::SlotId> live_;
  std::optional<ir::Operand> is_in_order_;  // whether a team has been given just one thread
};

}  // namespace pyxc::passes
