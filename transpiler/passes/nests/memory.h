// What a nest writes, and so which of its reads give the same if they are made before all of those writes.
//
// Only accesses to one view are compared here. That different views do not overlap is tested at run time.
#pragma once

#include "passes/nests/nest.h"

namespace pyxc::passes::nests {

// An element that one turn writes and no earlier turn does, so that the turn can keep it in a variable.
struct OwnElement {
  analysis::TermId view;
  std::vector<analysis::TermId> indices;
  ir::TypeRef type;
};

struct Memory {
  // What is at hand throughout a turn: whatever the nest does not change, and its counters.
  analysis::LoopEntry turn_entry;
  std::set<analysis::TermId> written_views;
  std::vector<OwnElement> elements;
  std::map<const ir::Instruction*, size_t> element_of;  // for each access to one of `elements`
  std::set<const ir::Instruction*> independent_reads;   // of `written_views`, apart from those
  std::set<const ir::Instruction*> dependent_reads;     // with whatever else may reach into `written_views`
};

// Declines if the nest may write anything but slots and the elements of views that it does not rebind.
Memory survey_memory(const Arrangement& code, const Nest& nest, const analysis::SlotSet& written_slots);

}  // namespace pyxc::passes::nests
