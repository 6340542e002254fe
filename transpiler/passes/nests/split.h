// Divides the body of a loop into what can be computed ahead of its turn, and what must stay in order.
//
// An instruction at the top of the body can run ahead if nothing that it reads comes from an earlier turn or from an
// instruction that cannot, and if it writes only slots and the turn's own elements.
#pragma once

#include "passes/nests/memory.h"

namespace pyxc::passes::nests {

// What an instruction that ran ahead hands to the rest of its turn.
struct Result {
  enum class Kind : uint8_t {
    Value,
    Slot,
    Element,           // always stored; running ahead gives up if it is not
    ElementIfWritten,  // follows the result that says whether it was
    Written,
  };
  const ir::Instruction* producer;
  Kind kind;
  uint32_t id;  // a value, a slot or a position in `Memory::elements`
  ir::TypeRef type;
};

struct Split {
  Memory memory;
  analysis::SlotSet written_slots;
  std::vector<const ir::Instruction*> ahead;  // in order, those of the row first
  std::set<const ir::Instruction*> kept;      // of the turn; it may be ahead too, if that is cheaper than a result
  std::vector<Result> results;
  bool may_stop_early = false;  // what is kept may raise, so some turns that ran ahead would never have run
};

// Declines if nothing is left to compute ahead.
Split split_turn(const Arrangement& code, const Nest& nest, Callees& callees);

}  // namespace pyxc::passes::nests
