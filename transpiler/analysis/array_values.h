// Where arrays come from, and what the region of a Map does with them.
#pragma once

#include <unordered_map>

#include "ir/arrays.h"

namespace pyxc::analysis {

// The instruction that gives each value, without its regions.
class Definitions {
 public:
  Definitions() = default;
  explicit Definitions(const ir::Region& region);

  void note(const ir::Instruction& instruction);  // in program order
  const ir::Instruction* of(const ir::Operand& operand) const;
  const ir::Instruction* of(const ir::Operand& operand, ir::Op op) const;
  const ir::Instruction* of(const ir::Operand& operand, types::Binary op) const;

  // The array of which this is a slice or a retyped copy, at any remove.
  ir::Operand storage_of(ir::Operand array) const;
  // Whether two arrays share no memory, because the later of them is new.
  bool are_distinct(const ir::Operand& a, const ir::Operand& b) const;

 private:
  struct Entry {
    ir::Instruction instruction;
    size_t order;
  };
  std::unordered_map<ir::ValueId, Entry> entries_;
};

// Whether it is a signed integer as wide as an index.
bool is_size_type(ir::TypeRef type);

// Whether the instruction itself may write memory other than a slot's, or let other code do so.
bool has_effects(const ir::Instruction& instruction);

// How an index changes with each step along one axis of a Map.
enum class Motion : uint8_t {
  None,
  Unit,
  UnitOrNone,  // as its array turns out to be broadcast or not
  Other,
};

class MapBody {
 public:
  explicit MapBody(const ir::Instruction& map);

  // An instruction of the region itself that reads an element at affine indices.
  bool is_stream(const ir::Instruction& instruction) const;
  // These three take affine indices.
  Motion motion(const ir::Operand& index, size_t axis) const;
  Motion motion(const std::vector<ir::Operand>& indices, size_t axis) const;
  bool moves(const ir::Operand& index) const;

  bool is_ordered() const { return writes || can_fail || reads_elsewhere; }

  Definitions inside;
  std::vector<ir::Operand> streamed;  // the array of each stream
  std::vector<ir::Operand> gathered;  // that of each other read of an element
  bool writes = false;                // more than its output
  bool can_fail = false;
  bool reads_elsewhere = false;  // than in arrays and its own slots
  bool has_loop = false;
  int cost = 0;  // of one run, in about the time of an addition

 private:
  bool is_affine(const ir::Operand& index) const;

  size_t rank_;
};

}  // namespace pyxc::analysis
