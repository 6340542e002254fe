// Which slots of a function in the structured form may be read again before they are next assigned.
// A slot whose address is taken may also be read through that, which this does not see.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "ir/ir.h"

namespace pyxc::analysis {

using SlotSet = std::set<ir::SlotId>;

// Instructions are known by their addresses.
class LiveSlots {
 public:
  // Around an instruction that has regions.
  struct Sets {
    SlotSet before;
    SlotSet after;
    SlotSet again;       // at the end of a loop's body; at the start of the `else` of an If
    SlotSet on_failure;  // in the handlers that enclose it
  };

  LiveSlots(const ir::Region& body, const SlotSet& at_end);

  const Sets& of(const ir::Instruction& instruction) const { return sets_.at(&instruction); }
  const SlotSet& at_start() const { return at_start_; }
  bool is_dead_store(const ir::Instruction& instruction) const { return dead_stores_.contains(&instruction); }

 private:
  SlotSet scan(const ir::Region& region, SlotSet live, const SlotSet& held);
  SlotSet scan_compound(const ir::Instruction& instruction, SlotSet live, const SlotSet& held);

  std::unordered_map<const ir::Instruction*, Sets> sets_;
  std::unordered_map<ir::Label, const Sets*> labels_;
  std::unordered_set<const ir::Instruction*> dead_stores_;
  SlotSet at_start_;
  bool is_stale_ = true;
};

// Whether the instruction gives the whole of the slot at its place a new value.
bool replaces_slot(const ir::Instruction& instruction);

}  // namespace pyxc::analysis
