// What a piece of structured code takes from the function around it: slots, values and labels.
#pragma once

#include <map>
#include <set>
#include <span>

#include "ir/ir.h"

namespace pyxc::analysis {

struct Footprint {
  std::map<ir::SlotId, size_t> slots;         // with the number of instructions that name each
  std::set<ir::SlotId> written;               // wholly or in part
  std::set<ir::SlotId> addressed;             // a pointer into the slot is made
  std::map<ir::ValueId, ir::TypeRef> values;  // used here and defined outside
  std::set<ir::Label> labels;                 // defined here
  bool jumps_out = false;                     // by Break, Continue or Return
  size_t size = 0;                            // in instructions
};

Footprint footprint_of(std::span<const ir::Instruction> code);
inline Footprint footprint_of(const ir::Instruction& instruction) { return footprint_of({&instruction, 1}); }

// The slots whose value may be read after passing into or out of a loop that writes them. Any other slot that a loop
// writes is only its scratch space.
std::set<ir::SlotId> slots_carried_by_loops(const ir::Region& body);

}  // namespace pyxc::analysis
