// Decides, for each managed value of a function in the flat form, whether it needs a reference of its own.
//
// A value read from a slot borrows if the slot keeps it for all its life. One read from memory borrows if nothing that
// could change memory, or run Python code, happens in its life. A member of a structure borrows from whatever
// keeps the structure. A view of an array borrows from that array, unless it outlives it.
#pragma once

#include <vector>

#include "analysis/liveness.h"
#include "analysis/slot_uses.h"
#include "ir/ir.h"

namespace pyxc::analysis {

enum class Holding : uint8_t {
  Borrowed,  // or not managed at all
  Given,     // its instruction makes a new reference
  Retained,  // it must be retained as soon as it is made
};

std::vector<Holding> choose_holdings(const ir::Function& function, const std::vector<SlotUse>& slots,
                                     const Liveness& liveness);

}  // namespace pyxc::analysis
