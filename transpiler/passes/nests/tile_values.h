// The values and slots of a turn, as they are held for a whole tile: once for each row and each vector that they
// differ in, and as a vector only if a scalar cannot stand for the lanes.
#pragma once

#include "passes/nests/lanes.h"
#include "passes/nests/tile.h"

namespace pyxc::passes::nests {

// For each vector of the tile, the turns that are running. Empty if all are.
using Mask = std::vector<ir::Operand>;

// Vectors are numbered row by row.
class TileValues {
 public:
  struct Held {
    ir::Operand value;  // a scalar, the first lane, a vector or a mask
    ir::Operand step;   // beside a first lane
  };

  // `readable` is an address that a lane can load from while it waits.
  TileValues(ir::Builder& builder, Lanes& lanes, const Turn& turn, const Variances& variances, const Tile& tile,
             ir::Operand readable);

  size_t vector_count() const { return vector_count_; }
  void define(ir::ValueId value, const std::function<Held(size_t)>& make);
  ir::Operand scalar(const ir::Operand& operand, size_t vector) const { return held(operand, vector).value; }
  Mask masks(const ir::Operand& condition);
  ir::Operand numbers_in(ir::SlotId slot, size_t vector);

  // An instruction with no regions that is not a jump.
  void append(const ir::Instruction& instruction, const Mask& mask);
  void give_up_if(const ir::Operand& condition, const Mask& mask);
  void give_up();

 private:
  // The first vector that shares a copy with this one.
  size_t sharer(const Variance& variance, size_t vector) const;
  Held held(const ir::Operand& operand, size_t vector) const;
  ir::Operand in_lanes(const Held& held, const Variance& variance, ir::TypeRef type);
  ir::Operand numbers(const ir::Operand& operand, size_t vector);
  ir::Operand truths(const ir::Operand& operand, size_t vector);
  ir::SlotId slot_copy(ir::SlotId slot, size_t vector);
  Held load_slot(ir::SlotId slot, size_t vector);
  void give_up_if_any(ir::Operand failing, const ir::Operand* mask);

  void store(const ir::Instruction& each, const Mask& mask);
  ir::Operand as_scalar(const ir::Instruction& each, size_t vector);
  Held as_stepped(const ir::Instruction& each, size_t vector, const ir::Operand* mask);
  ir::Operand as_vector(const ir::Instruction& each, size_t vector, const ir::Operand* mask);
  ir::Operand binary_in_lanes(const ir::Instruction& each, size_t vector, const ir::Operand* mask);
  ir::Operand index_in_lanes(const ir::Instruction& each, size_t vector, const ir::Operand* mask, bool wraps);

  ir::Builder& builder_;
  types::Context& types_;
  Lanes& lanes_;
  const Turn& turn_;
  const Variances& variances_;
  const Tile& tile_;
  const ir::Operand readable_;
  const size_t vector_count_;
  std::unordered_map<ir::ValueId, std::vector<Held>> values_;
  std::map<std::pair<ir::SlotId, size_t>, ir::SlotId> slots_;
};

}  // namespace pyxc::passes::nests
