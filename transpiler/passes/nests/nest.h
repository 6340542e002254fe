// What the steps of `vectorise_nests` share: a choice of loops, and what is known of the code around them.
#pragma once

#include <span>
#include <unordered_map>

#include "analysis/live_slots.h"
#include "analysis/terms.h"

namespace pyxc::passes::nests {

// Thrown by a step that cannot go on with a nest. The reason is for the user.
struct Declined {
  std::string reason;
};

inline constexpr uint64_t kLongestUnrolledLoop = 4;

struct Nest {
  const ir::Instruction* rows = nullptr;  // if set, the loop around `lanes`, several of whose turns share a tile
  const ir::Instruction* lanes = nullptr;
  bool is_interchanged = false;  // `lanes` was the innermost loop, so the order of its turns is not the source's

  const ir::Instruction& outer() const { return rows != nullptr ? *rows : *lanes; }
};

// The module's functions as they were before any nest was vectorised.
class Callees {
 public:
  struct Effects {
    bool writes = false;  // memory, or anything else that is not one of its slots
    bool has_loop = false;
    bool has_unchecked_access = false;
  };

  explicit Callees(const ir::Module& module);

  const ir::Function* find(const ir::Instruction& call) const;  // null unless it is the module's
  bool is_global(const std::string& cname) const { return globals_.contains(cname); }
  bool has_unchecked_access(const ir::Function& function) const { return unchecked_.contains(function.cname); }
  // Of an instruction, what is nested in it and what it calls, unless that happens just before an exception.
  // Stores to the elements of views count only in a callee.
  Effects effects(const ir::Instruction& instruction) { return effects({&instruction, 1}); }
  Effects effects(std::span<const ir::Instruction> code);
  // Call this before changing a function.
  void preserve(const ir::Function& function);

 private:
  void add_effects(const ir::Instruction& instruction, bool is_in_callee, Effects& effects);

  std::unordered_map<std::string, const ir::Function*> functions_;
  std::unordered_map<std::string, Effects> effects_;
  std::set<std::string> unchecked_, globals_;
  std::vector<std::unique_ptr<ir::Function>> preserved_;
};

// One arrangement of a function's loops, with its analyses. Its values and slots are the function's.
struct Arrangement {
  Arrangement(const ir::Module& module, ir::Function& owner, ir::Region arranged);

  ir::Function& function;
  ir::Region body;
  analysis::Terms terms;
  analysis::LiveSlots live;
  analysis::SlotSet addressed;
};

// Whether the region ends by raising, on every path.
bool always_raises(const ir::Region& region);

// Whether the call gives a number that depends only on the numbers that it is given.
bool is_mathematics(const ir::Instruction& call);

// Whether the term can be computed without reading a field of an object, which may be None.
bool reads_no_object(const analysis::Terms& terms, analysis::TermId term, const analysis::LoopEntry& entry);

// The step that picks an element of a view, if the instruction has one.
const ir::Step* element_step(const ir::Instruction& instruction);

}  // namespace pyxc::passes::nests
