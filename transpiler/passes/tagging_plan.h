// Decides which slots of a function hold tagged objects, and where a number needs its box.
//
// A use *observes* a value if the value's identity could matter afterwards: it stores the value, gives it to a callee
// or tests it with `is`. A number may be boxed late only for one observer, since two boxes could be told apart. With
// more, it is boxed where it is made; if it is loaded from a slot, the slot keeps that box.
#pragma once

#include <unordered_set>
#include <vector>

#include "ir/ir.h"

namespace pyxc::passes {

struct TaggingPlan {
  struct Value {
    const ir::Region* region = nullptr;  // that defines it
    int depth = 0;                       // of loops there
    int uses = 0;
    bool is_fresh = false;     // its instruction makes a new reference
    bool is_wanted = false;    // some use can take it tagged
    bool is_computed = false;  // some use is arithmetic, directly or through a slot
    bool is_observed = false;
    bool needs_object = false;
  };
  std::vector<Value> values;
  std::vector<bool> tagged_slots;
  std::vector<bool> observed_at_entry;  // for each slot: whether what it holds then may be observed
  std::unordered_set<const ir::Instruction*> unobserved_stores;  // to tagged slots
};

// Whether a call that has a tagged form may be arithmetic on numbers, going by the types of its operands.
bool may_be_numeric(const ir::Function& function, const ir::Instruction& call);

// The function is in the structured form, holds the GIL throughout, and has no casts between objects.
TaggingPlan plan_tagging(const ir::Function& function);

}  // namespace pyxc::passes
