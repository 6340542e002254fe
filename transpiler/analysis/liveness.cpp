#include "analysis/liveness.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "base/limits.h"
#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

ValueSet united(const ValueSet& a, const ValueSet& b) {
  ValueSet both;
  both.reserve(a.size() + b.size());
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace

bool contains(const ValueSet& set, ir::ValueId value) { return std::binary_search(set.begin(), set.end(), value); }

ValueSet difference(const ValueSet& set, const ValueSet& removed) {
  ValueSet rest;
  std::set_difference(set.begin(), set.end(), removed.begin(), removed.end(), std::back_inserter(rest));
  return rest;
}

// Jumps go forwards, so one backward scan settles a function without loops, and each level of loops costs one more.
Liveness::Liveness(const ir::Function& function, std::vector<bool> tracked, Extent extent)
    : tracked_(std::move(tracked)), extent_(extent), labels_(function.label_count) {
  sets_.reserve(2 * function.values.size());
  while (is_stale_) {
    is_stale_ = false;
    was_read_.assign(labels_.size(), false);
    scan(function.body, {}, {});
  }
}

const ValueSet& Liveness::read(ir::Label label) {
  was_read_[label] = true;
  return labels_[label];
}

void Liveness::arrive(ir::Label label, const ValueSet& live) {
  if (labels_[label] == live) return;
  labels_[label] = live;
  is_stale_ = is_stale_ || was_read_[label];
}

ValueSet Liveness::scan(const ir::Region& region, ValueSet live, const ValueSet& held) {
  for (size_t position = region.size(); position-- > 0;) {
    const ir::Instruction& instruction = region[position];
    if (ir::is_terminator(instruction.op)) live.clear();
    Sets& sets = sets_[&instruction];
    sets.after = live;
    live = live_before(instruction, std::move(live), held);
    if (ir::is_terminator(instruction.op) && extent_ == Extent::WholeLoop) live = united(live, held);
    sets.before = live;
    if (live.size() > limits::kPendingValues) {
      throw limits::Exceeded("over " + std::to_string(limits::kPendingValues) + " objects wait to be used here",
                             "put so many arguments, targets or parts in a list", instruction.loc);
    }
  }
  return live;
}

ValueSet Liveness::scan_body(const ir::Instruction& loop, const ValueSet& held) {
  const ValueSet head = read(loop.label);
  return scan(loop.regions[0], head, united(head, held));
}

ValueSet Liveness::live_before(const ir::Instruction& instruction, ValueSet live, const ValueSet& held) {
  switch (instruction.op) {
    case ir::Op::Jump: live = read(instruction.label); break;
    case ir::Op::Target: arrive(instruction.label, live); break;
    case ir::Op::If: {
      // A branch that raises leaves what the other one needs to the landing pads, which are shared.
      const ir::Region& then = instruction.regions[0];
      const bool raises = !then.empty() && then.back().op == ir::Op::Fail;
      const ValueSet otherwise = scan(instruction.regions[1], live, held);
      live = united(scan(then, live, raises ? united(held, otherwise) : held), otherwise);
      break;
    }
    case ir::Op::Loop:
      live = scan_body(instruction, held);
      arrive(instruction.label, live);
      break;
    case ir::Op::For:
      live = united(live, scan_body(instruction, held));
      std::erase(live, instruction.result);
      arrive(instruction.label, live);
      break;
    default:
      if (instruction.result != ir::kNone) std::erase(live, instruction.result);
  }
  if (instruction.on_error != ir::kNone) live = united(live, read(instruction.on_error));
  ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
    if (operand.kind != ir::Operand::Kind::Value || !tracked_[operand.value]) return;
    const auto position = std::lower_bound(live.begin(), live.end(), operand.value);
    if (position == live.end() || *position != operand.value) live.insert(position, operand.value);
  });
  return live;
}

}  // namespace pyxc::analysis
