// How each value of a turn differs between the turns of a tile, and where those turns may take different paths.
//
// Turns that have left a loop, or that skip a branch, wait while the others go on under a mask. A store needs that
// mask only if a waiting turn may still read the slot.
#pragma once

#include <unordered_set>

#include "passes/nests/turn.h"

namespace pyxc::passes::nests {

struct Variance {
  enum class Lanes : uint8_t {
    Same,
    Stepped,  // an integer that grows by one amount from lane to lane, so the first lane stands for all
    Any,
  };
  Lanes lanes = Lanes::Same;
  std::optional<int64_t> step = 0;  // if it is known here
  bool by_row = false;
  bool is_truth = false;  // 0 or 1; in lanes it is then held as a mask

  bool operator==(const Variance&) const = default;
  bool is_vector() const { return lanes == Lanes::Any; }
  bool is_uniform() const { return lanes == Lanes::Same && !by_row; }
};

struct Variances {
  std::vector<Variance> values;
  std::vector<std::optional<Variance>> slots;
  std::unordered_set<const ir::Instruction*> masked;          // some turns may be waiting when it runs
  std::unordered_set<const ir::Instruction*> masked_stores;   // of those
  std::unordered_set<const ir::Instruction*> partial_breaks;  // which only some turns take
  std::set<ir::Label> masked_scopes;                          // that such a break leaves
  int lane_bytes = 4;                                         // of the widest number that is held in a vector

  Variance of(const ir::Operand& operand) const;
};

Variances find_variances(const Turn& turn, const Nest& nest);

// Whether the instruction, its regions aside, may go wrong or never end if no turn at all is meant to reach it.
bool needs_a_turn(const ir::Instruction& instruction);

}  // namespace pyxc::passes::nests
