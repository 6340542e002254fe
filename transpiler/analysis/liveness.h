// Which values of a function in the flat form may still be used, at each instruction and each label.
#pragma once

#include <unordered_map>
#include <vector>

#include "ir/ir.h"

namespace pyxc::analysis {

using ValueSet = std::vector<ir::ValueId>;  // ascending; few values are live at once

bool contains(const ValueSet& set, ir::ValueId value);
ValueSet difference(const ValueSet& set, const ValueSet& removed);

class Liveness {
 public:
  enum class Extent : uint8_t {
    LastUse,
    // What a loop needs for its next iteration stays live until control has left it, even on a path that is bound to:
    // a generator that is being iterated must not be closed before the statements that precede a `break`.
    WholeLoop,
  };

  struct Sets {
    ValueSet before;  // includes what is live at `on_error`, and in the instruction's regions
    ValueSet after;   // where control goes on to the next instruction
  };

  // Only values whose entry in `tracked` is set are considered. Instructions are known by their addresses.
  Liveness(const ir::Function& function, std::vector<bool> tracked, Extent extent);

  const Sets& of(const ir::Instruction& instruction) const { return sets_.at(&instruction); }
  // At a Target, or at the head of the Loop or For with this label.
  const ValueSet& at(ir::Label label) const { return labels_[label]; }

 private:
  // `held` is live at each terminator.
  ValueSet scan(const ir::Region& region, ValueSet live, const ValueSet& held);
  ValueSet live_before(const ir::Instruction& instruction, ValueSet live, const ValueSet& held);
  ValueSet scan_body(const ir::Instruction& loop, const ValueSet& held);
  const ValueSet& read(ir::Label label);
  void arrive(ir::Label label, const ValueSet& live);

  std::vector<bool> tracked_;
  Extent extent_;
  std::unordered_map<const ir::Instruction*, Sets> sets_;
  std::vector<ValueSet> labels_;
  std::vector<bool> was_read_;  // in this scan, so that a change to the label calls for another
  bool is_stale_ = true;
};

}  // namespace pyxc::analysis
