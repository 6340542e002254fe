#include "analysis/full_slots.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

class FullSlotFinder {
 public:
  explicit FullSlotFinder(const ir::Function& function) : function_(function) {}

  // Jumps go forwards, so only the end of a loop can call for another scan.
  std::vector<bool> run(const std::vector<SlotUse>& uses) {
    const size_t words = (uses.size() + kPerWord - 1) / kPerWord;
    at_return_.assign(words, 0);
    while (std::exchange(is_stale_, false)) {
      Bits state(words);
      for (const ir::SlotId slot : function_.parameters) state[slot / kPerWord] |= bit(slot);
      scan(function_.body, state);
    }
    std::vector<bool> is_full(uses.size());
    for (ir::SlotId slot = 0; slot < uses.size(); ++slot) {
      is_full[slot] = uses[slot].is_addressed || (at_return_[slot / kPerWord] & bit(slot)) != 0;
    }
    return is_full;
  }

 private:
  using Bits = std::vector<uint64_t>;
  static constexpr unsigned kPerWord = 64;
  static uint64_t bit(ir::SlotId slot) { return uint64_t{1} << (slot % kPerWord); }

  // Says whether that added anything.
  static bool merge(Bits& into, const Bits& from) {
    into.resize(std::max(into.size(), from.size()));
    uint64_t added = 0;
    for (size_t word = 0; word < from.size(); ++word) {
      added |= from[word] & ~into[word];
      into[word] |= from[word];
    }
    return added != 0;
  }

  void scan(const ir::Region& region, Bits& state) {
    for (const ir::Instruction& instruction : region) {
      if (instruction.on_error != ir::kNone) merge(at_labels_[instruction.on_error], state);
      switch (instruction.op) {
        case ir::Op::Jump: merge(at_labels_[instruction.label], state); break;
        case ir::Op::Target: merge(state, at_labels_[instruction.label]); break;
        case ir::Op::Return: merge(at_return_, state); break;
        case ir::Op::If: scan_if(instruction, state); break;
        case ir::Op::Loop:
        case ir::Op::For: scan_loop(instruction, state); break;
        default: note_write(instruction, state);
      }
      if (ir::is_terminator(instruction.op)) state.assign(state.size(), 0);
    }
  }

  void scan_if(const ir::Instruction& instruction, Bits& state) {
    Bits other = state;
    scan(instruction.regions[0], state);
    scan(instruction.regions[1], other);
    merge(state, other);
  }

  void scan_loop(const ir::Instruction& instruction, Bits& state) {
    Bits& head = at_labels_[instruction.label];
    merge(head, state);
    state = head;
    scan(instruction.regions[0], state);
    is_stale_ = merge(head, state) || is_stale_;
    state = head;
  }

  static void note_write(const ir::Instruction& instruction, Bits& state) {
    const ir::SlotId slot = written_slot(instruction);
    if (slot == ir::kNone || !instruction.place->root_type->is_managed()) return;
    uint64_t& word = state[slot / kPerWord];
    word = instruction.op == ir::Op::Store || !instruction.place->steps.empty() ? word | bit(slot) : word & ~bit(slot);
  }

  const ir::Function& function_;
  std::unordered_map<ir::Label, Bits> at_labels_;
  Bits at_return_;
  bool is_stale_ = true;
};

}  // namespace

std::vector<bool> slots_full_at_return(const ir::Function& function, const std::vector<SlotUse>& uses) {
  return FullSlotFinder(function).run(uses);
}

}  // namespace pyxc::analysis
