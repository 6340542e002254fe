// Value numbering over a structured function. Values with the same term are equal, through slots and across
// branches, and a term says how its value comes from loop counters and from things that a loop does not change.
#pragma once

#include <map>

#include "ir/ir.h"

namespace pyxc::analysis {

using TermId = uint32_t;

// A set of enclosing loops, as one bit for each depth.
using LoopMask = uint64_t;

// The inputs of a term have lower numbers than it.
struct Term {
  enum class Kind : uint8_t {
    Unknown,
    Constant,    // `operand`
    Counter,     // of a For; inputs: start, count, step
    Operation,   // `op` on the inputs; safe to compute anywhere
    ViewPart,    // `field` of the view inputs[0], at `axis` if that is an array
    StoredView,  // what `place` holds in `epoch`; inputs[0], if any, is the root of the place
  };
  Kind kind = Kind::Unknown;
  ir::TypeRef type = nullptr;
  std::vector<TermId> inputs;
  LoopMask counters = 0;  // that it is computed from, other than through memory

  ir::Operand operand;  // of a Counter too
  bool may_wrap = false;
  ir::Op op{};
  types::Unary unary{};
  types::Binary binary{};
  std::string field;
  int64_t axis = 0;
  ir::Place place;
  uint32_t epoch = 0;  // changes whenever a view in memory may be rebound
};

// What is at hand just before a For.
struct LoopEntry {
  std::map<TermId, ir::SlotId> slots;
  std::map<TermId, ir::Operand> values;
  uint32_t epoch = 0;
  size_t branch_count = 0;  // of those taken to reach it
};

// A branch that was taken to reach an instruction.
struct Branch {
  TermId condition = 0;
  bool holds = true;
};

struct Terms {
  std::vector<Term> all;
  std::map<ir::ValueId, TermId> values;
  std::map<std::string, TermId> constants;
  std::map<ir::Label, LoopEntry> entries;
  std::map<ir::ValueId, std::vector<Branch>> branches;  // for each For and each check, by its result
  // For each instruction whose place passes through a view. These are lost if the instruction moves.
  std::map<const ir::Instruction*, TermId> views;

  const Term& operator[](TermId id) const { return all[id]; }
  TermId of(const ir::Operand& operand) const;
  // Whether the term can be had, or computed, just before the loop.
  bool is_available(TermId id, const LoopEntry& entry) const;
};

// For checked arithmetic, the wrapping operator that gives the same whenever the check passes. Its term has that one.
std::optional<types::Binary> without_overflow_check(const ir::Instruction& instruction);

// How many steps of `place` lead to a view that further steps enter; empty if there is none.
std::optional<size_t> steps_to_view(const ir::Place& place);

Terms find_terms(const ir::Module& module, const ir::Function& function);

}  // namespace pyxc::analysis
