// Visits instructions and their operands, asks what they may do, and copies regions.
#pragma once

#include <unordered_map>

#include "ir/ir.h"

namespace pyxc::ir {

// The operands of one instruction, const or not, with those of its place but not those of its regions.
template <typename AnyInstruction, typename Visit>
void for_each_operand(AnyInstruction& instruction, const Visit& visit) {
  if (instruction.place) {
    if (instruction.place->root == Place::Root::Operand) visit(instruction.place->operand);
    for (auto& step : instruction.place->steps) {
      for (auto& index : step.indices) visit(index);
    }
  }
  for (auto& operand : instruction.operands) visit(operand);
}

// The instructions of a region, const or not, at any depth; each comes before those nested in it.
template <typename AnyRegion, typename Visit>
void for_each_instruction(AnyRegion& region, const Visit& visit) {
  for (auto& instruction : region) {
    visit(instruction);
    for (auto& nested : instruction.regions) for_each_instruction(nested, visit);
  }
}

// A region and all those nested in it, innermost first, so that `visit` may rewrite the one that it is given.
template <typename AnyRegion, typename Visit>
void for_each_region(AnyRegion& region, const Visit& visit) {
  for (auto& instruction : region) {
    for (auto& nested : instruction.regions) for_each_region(nested, visit);
  }
  visit(region);
}

template <typename Predicate>
bool any_instruction(const Region& region, const Predicate& predicate) {
  for (const Instruction& instruction : region) {
    if (predicate(instruction)) return true;
    for (const Region& nested : instruction.regions) {
      if (any_instruction(nested, predicate)) return true;
    }
  }
  return false;
}

// The pieces of C that a region refers to, at any depth: its symbols, and the globals at the roots of its places.
template <typename Visit>
void for_each_c_text(const Region& region, const Visit& visit) {
  for_each_instruction(region, [&](const Instruction& instruction) {
    if (instruction.place && instruction.place->root == Place::Root::Global) visit(instruction.place->global);
    for_each_operand(instruction, [&](const Operand& operand) {
      if (operand.kind == Operand::Kind::Symbol) visit(operand.text);
    });
  });
}

// The words of a piece of C that may name something.
template <typename Visit>
void for_each_identifier(std::string_view c_text, const Visit& visit) {
  const auto is_word = [](unsigned each) {
    return (each | 0x20U) - 'a' < 26 || each - '0' < 10 || each == '_' || each >= 0x80;
  };
  for (size_t start = 0, end = 0; start < c_text.size(); start = ++end) {
    while (end < c_text.size() && is_word(static_cast<unsigned char>(c_text[end]))) ++end;
    if (end != start) visit(c_text.substr(start, end - start));
  }
}
std::vector<std::string_view> identifiers(std::string_view c_text);

// Whether control never goes on to the next instruction.
bool is_terminator(Op op);

// Whether the instruction itself can raise, its regions aside. The first pass makes the checks of unbound slots
// explicit, and this does not count them.
bool can_fail(const Instruction& instruction);
// Whether any instruction in the region can, at any depth.
bool can_fail(const Region& region);

// Whether the instruction only computes its result, so that it can go if that is not used.
bool is_pure(const Instruction& instruction);

// Whether a managed result may be null although the instruction did not fail.
bool may_give_null(const Instruction& instruction);

// If the instruction at `position` is an If that leaves the region when a value is null: that value. Otherwise kNone.
ValueId guarded_against_null(const Region& region, size_t position);

// Whether the place lies in the storage of the slot at its root, and not in memory that the slot points at.
bool is_inside_slot(const Place& place);

// Whether the instruction takes over a reference to its operand at `position`.
bool steals(const Instruction& instruction, size_t position);

// What a copy uses in place of the original's values, slots and labels. Whatever is absent stays as it is.
struct Substitution {
  std::unordered_map<ValueId, Operand> values;
  std::unordered_map<SlotId, SlotId> slots;
  std::unordered_map<Label, Label> labels;
};

// Rewrites the uses in a region, at any depth. Results and the labels that it defines are kept.
void substitute(Region& region, const Substitution& substitution);

// A copy, for `into`, of a region of `from`, with fresh values and labels for those that it defines. They are added
// to `substitution`. A ParallelInfo is shared with the original.
Region clone_region(const Region& region, const Function& from, Function& into, Substitution& substitution);
Region clone_region(const Region& region, Function& function);

}  // namespace pyxc::ir
