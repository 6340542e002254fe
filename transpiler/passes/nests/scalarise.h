// Translates ordinary structured code into the form of a Turn: inlines its calls, takes views, records and complex
// numbers apart, computes addresses, turns counted loops into plain ones, and forwards stores to loads.
#pragma once

#include "passes/nests/turn.h"

namespace pyxc::passes::nests {

struct ScalarSource {
  const ir::Function& function;  // whose body is the code
  const Nest& nest;
  analysis::SlotSet changing;  // the slots that are not inputs
  std::vector<ir::SlotId> results;
  size_t written_view_count = 0;
};

// Every leaf of every other slot and free value is an input, until `tidy` has run.
Turn scalarise(types::Context& types, const ScalarSource& source, Callees& callees);

}  // namespace pyxc::passes::nests
