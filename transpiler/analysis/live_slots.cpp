// Scans backwards, again and again until what is live at the head of each loop stops growing.
#include "analysis/live_slots.h"

#include "ir/builder.h"

namespace pyxc::analysis {

using ir::Op;

bool replaces_slot(const ir::Instruction& instruction) {
  return (instruction.op == Op::Store || instruction.op == Op::Clear) && ir::is_whole_slot(*instruction.place);
}

LiveSlots::LiveSlots(const ir::Region& body, const SlotSet& at_end) {
  while (is_stale_) {
    is_stale_ = false;
    dead_stores_.clear();
    at_start_ = scan(body, at_end, {});
  }
}

// `held` is live everywhere, since any instruction may be the one that fails.
SlotSet LiveSlots::scan(const ir::Region& region, SlotSet live, const SlotSet& held) {
  for (auto each = region.rbegin(); each != region.rend(); ++each) {
    if (!each->regions.empty()) {
      live = scan_compound(*each, std::move(live), held);
    } else if (each->op == Op::Break || each->op == Op::Continue) {
      live = each->op == Op::Break ? labels_.at(each->label)->after : labels_.at(each->label)->again;
      live.insert(held.begin(), held.end());
    } else if (each->op == Op::Return || each->op == Op::Fail || each->op == Op::Propagate) {
      live = held;
    } else if (replaces_slot(*each)) {
      if (!held.contains(each->place->slot) && live.erase(each->place->slot) == 0) dead_stores_.insert(&*each);
    } else if (each->place && each->place->root == ir::Place::Root::Slot) {
      live.insert(each->place->slot);
    }
  }
  return live;
}

SlotSet LiveSlots::scan_compound(const ir::Instruction& instruction, SlotSet live, const SlotSet& held) {
  Sets& sets = sets_[&instruction];
  sets.after = live;
  sets.on_failure = held;
  if (instruction.label != ir::kNone) labels_[instruction.label] = &sets;
  const ir::Region& body = instruction.regions[0];
  if (instruction.op == Op::If) {
    sets.again = scan(instruction.regions[1], live, held);
    live = scan(body, std::move(live), held);
    live.insert(sets.again.begin(), sets.again.end());
  } else if (instruction.op == Op::Try) {
    SlotSet inside = scan(instruction.regions[1], live, held);
    inside.merge(scan(instruction.regions[2], held, held));
    inside.insert(held.begin(), held.end());
    live.insert(inside.begin(), inside.end());
    live = scan(body, std::move(live), inside);
  } else if (instruction.op == Op::Block || instruction.op == Op::Gil) {
    live = scan(body, std::move(live), held);
  } else {
    sets.again.insert(held.begin(), held.end());
    if (instruction.op != Op::Loop) sets.again.merge(live);
    const size_t known = sets.again.size();
    sets.again.merge(scan(body, sets.again, held));
    is_stale_ |= sets.again.size() != known;
    live = sets.again;
  }
  return sets.before = live;
}

}  // namespace pyxc::analysis
