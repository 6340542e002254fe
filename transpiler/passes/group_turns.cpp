// Before:  for (i = first; i < end; i += step) out[i] = f(a[i]);
// After:   for (i = first; i + step < end; i += 2 * step) {
//            x = a[i]; y = a[i + step]; out[i] = f(x); out[i + step] = f(y);
//          }
// The device's compiler cannot do this, as the first store might change what the second turn loads.
#include "passes/group_turns.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "ir/arrays.h"
#include "ir/switches.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace group_turns {
namespace {

using ir::Instruction;
using ir::Op;

constexpr size_t kMostInstructions = 120;
constexpr std::ptrdiff_t kMostLoads = 4;

// Opens the Blocks that nothing leaves early.
void append_opened(const ir::Region& region, ir::Region& opened) {
  for (const Instruction& each : region) {
    const auto leaves = [&](const Instruction& nested) { return nested.op == Op::Break && nested.label == each.label; };
    if (each.op == Op::Block && !ir::any_instruction(each.regions[0], leaves)) {
      append_opened(each.regions[0], opened);
    } else {
      opened.push_back(each);
    }
  }
}

ir::Region opened_copy(const ir::Region& region) {
  ir::Region opened;
  append_opened(region, opened);
  return opened;
}

bool loads_element(const Instruction& each) {
  return each.op == Op::Load && std::ranges::count(each.place->steps, ir::Step::Kind::Element, &ir::Step::kind) != 0;
}

bool may_be_long(const Instruction& each) {
  return each.op == Op::For || each.op == Op::Loop || each.op == Op::Map || each.op == Op::Parallel ||
         (each.op == Op::Call && !ir::is_pure(each));
}

}  // namespace
}  // namespace group_turns

bool is_worth_grouping(const ir::Function& function, const ir::Region& turn, const std::set<ir::SlotId>& live) {
  const analysis::Footprint footprint = analysis::footprint_of(turn);
  if (!ir::is_on(function, ir::kGroupTurns) || footprint.size > group_turns::kMostInstructions || footprint.jumps_out ||
      !footprint.addressed.empty() || ir::any_instruction(turn, group_turns::may_be_long) ||
      std::ranges::any_of(footprint.written, [&](ir::SlotId slot) { return live.contains(slot); })) {
    return false;
  }
  const ir::Region opened = group_turns::opened_copy(turn);
  const std::ptrdiff_t loads = std::ranges::count_if(opened, group_turns::loads_element);
  return loads > 0 && loads <= group_turns::kMostLoads &&
         std::ranges::none_of(opened, ir::is_terminator, &ir::Instruction::op);
}

ir::Operand append_turn_groups(ir::Builder& builder, const ir::Region& turn, ir::ValueId counter,
                               const ir::Operand& first, const ir::Operand& end, const ir::Operand& step) {
  using types::Binary;
  const ir::Region opened = group_turns::opened_copy(turn);
  const auto loading = opened.rend() - std::find_if(opened.rbegin(), opened.rend(), group_turns::loads_element);
  const std::set<ir::SlotId> scratch = analysis::footprint_of(turn).written;
  const ir::SlotId next = builder.new_slot(builder.types.ssize, "group");
  builder.store(next, first);
  builder.loop([&](ir::Label groups) {
    std::vector<ir::Operand> numbers{builder.load(next)};
    while (numbers.size() < kGroupedTurns)
      numbers.push_back(ir::size_arithmetic(builder, Binary::Add, numbers.back(), step));
    builder.if_(builder.binary(Binary::GreaterEqual, numbers.back(), end), [&] { builder.break_(groups); });
    builder.store(next, ir::size_arithmetic(builder, Binary::Add, numbers.back(), step));
    ir::Region rest;
    for (const ir::Operand& number : numbers) {
      ir::Substitution own{.values = {{counter, number}}};
      for (const ir::SlotId slot : scratch) {
        const ir::Slot original = builder.function.slots[slot];
        own.slots[slot] = builder.new_slot(original.type, original.name);
      }
      ir::Region copy = ir::clone_region(opened, builder.function, builder.function, own);
      std::move(copy.begin(), copy.begin() + loading, std::back_inserter(builder.region()));
      std::move(copy.begin() + loading, copy.end(), std::back_inserter(rest));
    }
    std::ranges::move(rest, std::back_inserter(builder.region()));
  });
  return builder.load(next);
}

}  // namespace pyxc::passes
