// Emits, just before a loop, the terms that the loop does not change and the tests that make up its guard.
#pragma once

#include "analysis/index_ranges.h"
#include "ir/builder.h"

namespace pyxc::passes {

// Every term that it is given must be available at the entry. It remembers values, so one serves only one region.
class TermEmitter {
 public:
  TermEmitter(ir::Builder& builder, const analysis::Terms& terms, const analysis::LoopEntry& entry)
      : builder_(builder), terms_(terms), entry_(entry) {}

  ir::Operand value(analysis::TermId id);
  ir::Place view(analysis::TermId id);
  // In wrapping arithmetic. It may have the counters of loops that are open where the builder stands.
  ir::Operand sum(const analysis::Linear& form, ir::TypeRef type);
  ir::Operand truth(analysis::TermId id, bool holds);
  ir::Operand all_of(const std::vector<ir::Operand>& tests);
  ir::Operand test(const analysis::Conditions& conditions);

  // Gives a term the value that was computed for it in a region further out.
  void adopt(analysis::TermId id, ir::Operand operand) { values_[id] = std::move(operand); }

 private:
  ir::Operand compute(const analysis::Term& term);

  ir::Builder& builder_;
  const analysis::Terms& terms_;
  const analysis::LoopEntry& entry_;
  std::map<analysis::TermId, ir::Operand> values_;
};

// Adds the objects whose fields are read to compute `id`. The loop may not have reached its own test for None.
void find_read_objects(const analysis::Terms& terms, analysis::TermId id, const analysis::LoopEntry& entry,
                       std::set<analysis::TermId>& objects);

}  // namespace pyxc::passes
