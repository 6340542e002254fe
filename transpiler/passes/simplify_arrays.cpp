// Before:  t = allocate n; store $t, t; u = load $t; s = u[1:]; map s.shape[0] { ... s[stretch i, s.shape[0]] ... }
// After:   t = allocate n; store $t, t; m = max(n - 1, 0); map m { ... t[i + 1] ... }
// One walk in program order, which knows what each slot holds until something may have changed it.
#include "passes/simplify_arrays.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/walk.h"
#include "passes/value_numbers.h"

namespace pyxc::passes {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using types::Binary;

bool always_leaves(const Region& region) {
  if (region.empty()) return false;
  const Instruction& last = region.back();
  return ir::is_terminator(last.op) ||
         (last.op == Op::If && always_leaves(last.regions[0]) && always_leaves(last.regions[1]));
}

// Rewrites the body of a Block, as that of an inlined function, to reach its end without a Break. False if it cannot.
bool remove_breaks(Region& region, ir::Label label) {
  const auto is_break = [&](const Instruction& each) { return each.op == Op::Break && each.label == label; };
  const auto first = std::find_if(region.begin(), region.end(), [&](const Instruction& each) {
    return is_break(each) || std::any_of(each.regions.begin(), each.regions.end(),
                                         [&](const Region& nested) { return ir::any_instruction(nested, is_break); });
  });
  if (first == region.end()) return true;
  if (is_break(*first)) {
    region.erase(first, region.end());
    return true;
  }
  if (first->op != Op::If) return false;
  if (first + 1 != region.end()) {
    const bool then_leaves = always_leaves(first->regions[0]);
    if (!then_leaves && !always_leaves(first->regions[1])) return false;
    Region& going_on = first->regions[then_leaves ? 1 : 0];
    if (!always_leaves(going_on)) std::move(first + 1, region.end(), std::back_inserter(going_on));
    region.erase(first + 1, region.end());
  }
  return remove_breaks(region.back().regions[0], label) && remove_breaks(region.back().regions[1], label);
}

bool has_unit_axis(ir::TypeRef view) {
  return std::count(view->axes.begin(), view->axes.end(), types::Axis::Contiguous) != 0;
}

class ArraySimplifier {
 public:
  ArraySimplifier(types::Context& types, ir::Function& function)
      : function_(function),
        builder_(types, function),
        numbers_(builder_),
        definitions_(numbers_.definitions),
        addressed_(analysis::footprint_of(function.body).addressed) {}

  void run() {
    Region original = std::exchange(function_.body, {});
    // They are then seen to be older than every new array.
    for (const ir::SlotId slot : function_.parameters) {
      if (function_.slots[slot].type->is_view()) value_of(slot);
    }
    append_all(original);
  }

 private:
  using Slots = std::map<ir::SlotId, Operand>;

  // ---- Slots

  bool is_tracked(ir::SlotId slot) const {
    const ir::TypeRef type = function_.slots[slot].type;
    const bool is_structure = type->is(types::Kind::Record) && !type->is_cpp_class() && !type->record->is_extern;
    return (type->is_numeric() || type->is_view() || is_structure) && !type->is_volatile &&
           !function_.slots[slot].borrowed && !addressed_.contains(slot);
  }

  std::optional<Operand> value_of(ir::SlotId slot, uint32_t flags = 0) {
    if (!is_tracked(slot)) return std::nullopt;
    if (!slots_.contains(slot)) {
      slots_[slot] = builder_.load(slot, function_.slots[slot].type->is_managed() ? flags : 0U);
      definitions_.note(builder_.last());
    }
    return slots_.at(slot);
  }

  void forget_written(const Region& region) {
    for (const ir::SlotId slot : analysis::footprint_of(region).written) slots_.erase(slot);
  }

  void note_write(const Instruction& instruction) {
    const ir::Place& place = *instruction.place;
    slots_.erase(place.slot);
    if (instruction.op != Op::Store || !place.steps.empty() || !is_tracked(place.slot)) return;
    const Operand& stored = instruction.operands[0];
    const bool is_plain = stored.kind == Operand::Kind::Value || stored.kind == Operand::Kind::Integer ||
                          stored.kind == Operand::Kind::Float;
    const bool is_alike = types::same(stored.type, place.root_type) ||
                          (analysis::is_size_type(stored.type) && analysis::is_size_type(place.root_type));
    if (is_plain && is_alike) slots_[place.slot] = stored;
  }

  // ---- Places

  static ir::Place rerooted(const ir::Place& place, const Operand& root, ptrdiff_t skipped) {
    ir::Place result = ir::operand_place(root);
    result.steps.assign(place.steps.begin() + skipped, place.steps.end());
    return result;
  }

  static bool is_extent(const ir::Place& place) {
    return place.root_type->is_view() && place.steps.size() == 2 && place.steps[0].field == "shape" &&
           place.steps[1].indices[0].kind == Operand::Kind::Integer &&
           static_cast<size_t>(place.steps[1].indices[0].integer) < place.root_type->axes.size();
  }

  // The member of an Aggregate that the first step chooses.
  std::optional<Operand> member_at(const ir::Place& place, const Operand& whole) const {
    const Instruction* aggregate = definitions_.of(whole, Op::Aggregate);
    if (aggregate == nullptr || place.steps.empty()) return std::nullopt;
    for (size_t index = 0; index < aggregate->operands.size(); ++index) {
      const types::Field& field = whole.type->record->fields[index];
      const Operand& member = aggregate->operands[index];
      if (field.cname == place.steps[0].field && member.kind != Operand::Kind::Zero &&
          !field.type->is(types::Kind::Array))
        return member;
    }
    return std::nullopt;
  }

  // Takes an element one step nearer to the array that holds it. False if it is there.
  bool look_through_view(ir::Place& place) {
    const Instruction* source = definitions_.of(place.operand);
    if (source == nullptr || (source->op != Op::Cast && source->op != Op::Slice)) return false;
    const Operand base = source->operands[0];
    if (!base.type->is_view() || !types::same(base.type->element, place.root_type->element)) return false;
    if (source->op == Op::Slice) {
      const ir::Slice slice = ir::slice_of(*source);
      std::vector<Operand> indices = slice.starts;
      for (size_t axis = 0; axis < slice.axes.size(); ++axis) {
        if (slice.axes[axis].walks == ir::Slice::kNewAxis) continue;
        Operand& index = indices[static_cast<size_t>(slice.axes[axis].walks)];
        const Operand steps =
            numbers_.arithmetic(Binary::Multiply, place.steps[0].indices[axis], slice.axes[axis].step);
        index = numbers_.arithmetic(Binary::Add, steps, index);
      }
      place.steps[0].indices = std::move(indices);
    } else if (has_unit_axis(place.root_type) && !has_unit_axis(base.type)) {
      return false;
    }
    place = rerooted(place, base, 0);
    return true;
  }

  // Outside a Map an element is still reached through its slot, which the loop passes expect.
  void resolve(ir::Place& place) {
    if (place.root == ir::Place::Root::Slot) {
      const bool is_aggregate = slots_.contains(place.slot) && member_at(place, slots_.at(place.slot));
      if (!is_aggregate && !is_extent(place) && map_ == nullptr) return;
      const std::optional<Operand> value = value_of(place.slot, ir::kMaybeNull);
      if (!value) return;
      place = rerooted(place, *value, 0);
    }
    if (place.root != ir::Place::Root::Operand) return;
    while (const std::optional<Operand> member = member_at(place, place.operand)) place = rerooted(place, *member, 1);
    while (map_ != nullptr && ir::is_element_of_value(place) && look_through_view(place)) continue;
  }

  Operand extent_of(Operand array, size_t axis) {
    const Instruction* source = definitions_.of(array);
    for (; source != nullptr && source->op == Op::Cast && source->operands[0].type->is_view();
         source = definitions_.of(array))
      array = source->operands[0];
    if (source != nullptr && source->op == Op::Allocate) return source->operands[axis];
    if (source != nullptr && source->op == Op::Slice) return ir::slice_of(*source).axes[axis].extent;
    if (source != nullptr && source->op == Op::Call && (source->flags & ir::kShaped) != 0)
      return source->operands[source->operands.size() - 2 * array.type->axes.size() + axis];
    Region load = builder_.capture([&] { ir::load_extent(builder_, ir::operand_place(array), axis); });
    return numbers_.append(std::move(load.front()));
  }

  Operand simplify_load(Instruction load) {
    ir::Place& place = *load.place;
    if (ir::is_whole_slot(place)) {
      if (const std::optional<Operand> value = value_of(place.slot, load.flags)) return *value;
    }
    resolve(place);
    if (place.root == ir::Place::Root::Operand) {
      if (place.steps.empty()) return place.operand;
      if (is_extent(place)) return extent_of(place.operand, static_cast<size_t>(place.steps[1].indices[0].integer));
    }
    if (map_ != nullptr && reads_are_stable_ && ir::is_element_of_value(place)) return numbers_.append(std::move(load));
    return numbers_.append_as_it_is(std::move(load));
  }

  // ---- Control

  void simplify_nested(Region& region) {
    Slots before = slots_;
    Region original = std::exchange(region, {});
    numbers_.in_scope([&] { region = builder_.capture([&] { append_all(original); }); });
    slots_ = std::move(before);
  }

  bool can_run_needlessly(const Instruction& each) const {
    if (each.place) {
      return ir::is_whole_slot(*each.place) && each.place->type()->is_numeric() && is_tracked(each.place->slot) &&
             (each.op == Op::Load || each.op == Op::Store);
    }
    if (!ir::is_pure(each) || each.result == ir::kNone || !function_.values[each.result]->is_numeric()) return false;
    if (each.op == Op::Call) {
      return std::none_of(each.operands.begin() + 1, each.operands.end(), [](const Operand& given) {
        return !given.type->is(types::Kind::Float) && given.kind != Operand::Kind::Type;
      });
    }
    const bool divides = each.op == Op::Binary && each.binary >= Binary::DivideC && each.binary <= Binary::Power;
    return !divides || !each.operands[0].type->is_integral();
  }

  // Runs both branches, and chooses between what they store.
  void convert_to_select(Instruction& branch) {
    Slots stored[2];
    for (size_t side = 0; side < 2; ++side) {
      for (Instruction& each : branch.regions[side]) {
        substitute_operands(each);
        if (each.op == Op::Store) {
          stored[side][each.place->slot] = each.operands[0];
        } else if (each.op == Op::Load && stored[side].contains(each.place->slot)) {
          replaced_[each.result] = stored[side].at(each.place->slot);
        } else {
          append(std::move(each));
        }
      }
    }
    for (size_t side = 0; side < 2; ++side) {
      for (const auto& [slot, value] : stored[side]) {
        if (!stored[1 - side].contains(slot)) stored[1 - side][slot] = value_of(slot).value_or(value);
      }
    }
    for (const auto& [slot, value] : stored[0]) {
      const Operand chosen = numbers_.append(
          function_.slots[slot].type, {.op = Op::Select, .operands = {branch.operands[0], value, stored[1].at(slot)}});
      append({.op = Op::Store, .loc = branch.loc, .operands = {chosen}, .place = builder_.slot(slot)});
    }
  }

  void simplify_if(Instruction branch) {
    const Operand condition = branch.operands[0];
    if (condition.kind == Operand::Kind::Integer) return append_all(branch.regions[condition.integer != 0 ? 0 : 1]);
    // What follows a guard stands after it, where the rest of the region sees its values.
    for (size_t side = 0; side < 2; ++side) {
      if (!always_leaves(branch.regions[side])) continue;
      Region rest = std::exchange(branch.regions[1 - side], {});
      simplify_nested(branch.regions[side]);
      builder_.append(std::move(branch));
      return append_all(rest);
    }
    for (Region& side : branch.regions) simplify_nested(side);
    const auto is_simple = [&](const Region& side) {
      return std::all_of(side.begin(), side.end(), [&](const Instruction& each) { return can_run_needlessly(each); });
    };
    if (map_ != nullptr && is_simple(branch.regions[0]) && is_simple(branch.regions[1]))
      return convert_to_select(branch);
    for (const Region& side : branch.regions) forget_written(side);
    builder_.append(std::move(branch));
  }

  void simplify_map(Instruction map) {
    Region& body = map.regions[0];
    const analysis::Footprint footprint = analysis::footprint_of(body);
    for (const auto& [slot, uses] : footprint.slots) {
      if (!footprint.written.contains(slot)) value_of(slot, ir::kMaybeNull);
    }
    forget_written(body);
    const Instruction* const outer = std::exchange(map_, &map);
    const bool outer_is_stable =
        std::exchange(reads_are_stable_, !ir::any_instruction(body, [&](const Instruction& each) {
                        return &each != &body.back() && analysis::has_effects(each);
                      }));
    numbers_.in_map(map.operands, [&] { simplify_nested(body); });
    map_ = outer;
    reads_are_stable_ = outer_is_stable;
    builder_.append(std::move(map));
  }

  void simplify_construct(Instruction construct) {
    if (construct.op == Op::Block) {
      Region straight = construct.regions[0];
      if (remove_breaks(straight, construct.label)) return append_all(straight);
    }
    const bool runs_once = construct.op == Op::Block || construct.op == Op::Gil;
    definitions_.note(construct);
    if (runs_once) simplify_nested(construct.regions[0]);
    for (const Region& nested : construct.regions) forget_written(nested);
    for (Region& nested : construct.regions) {
      if (!runs_once) simplify_nested(nested);
    }
    builder_.append(std::move(construct));
  }

  // ---- The walk

  void substitute_operands(Instruction& instruction) const {
    ir::for_each_operand(instruction, [&](Operand& operand) {
      const auto found = operand.kind == Operand::Kind::Value ? replaced_.find(operand.value) : replaced_.end();
      if (found != replaced_.end()) operand = found->second;
    });
    if (instruction.place && instruction.place->root == ir::Place::Root::Operand)
      instruction.place->root_type = instruction.place->operand.type;
  }

  void append(Instruction instruction) {
    substitute_operands(instruction);
    builder_.loc = instruction.loc;
    if (instruction.op == Op::If) return simplify_if(std::move(instruction));
    if (instruction.op == Op::Map) return simplify_map(std::move(instruction));
    if (!instruction.regions.empty()) return simplify_construct(std::move(instruction));
    if (instruction.result != ir::kNone && instruction.op != Op::Take) {
      const ir::ValueId result = instruction.result;
      const Operand value = instruction.op == Op::Load ? simplify_load(std::move(instruction))
                                                       : numbers_.simplify(std::move(instruction));
      if (value.kind != Operand::Kind::Value || value.value != result) replaced_[result] = value;
      return;
    }
    if (instruction.place && ir::is_inside_slot(*instruction.place)) {
      note_write(instruction);
    } else if (instruction.place && map_ != nullptr) {
      resolve(*instruction.place);
    }
    definitions_.note(builder_.append(std::move(instruction)));
  }

  // The output of a Map is kept even if nothing reaches it.
  void append_all(Region& region) {
    for (Instruction& each : region) {
      if (builder_.is_terminated() && map_ == nullptr) return;
      append(std::move(each));
    }
  }

  ir::Function& function_;
  ir::Builder builder_;
  ValueNumbers numbers_;
  analysis::Definitions& definitions_;
  const std::set<ir::SlotId> addressed_;
  Slots slots_;
  std::unordered_map<ir::ValueId, Operand> replaced_;
  const Instruction* map_ = nullptr;
  bool reads_are_stable_ = false;
};

}  // namespace

void simplify_arrays(types::Context& types, ir::Function& function) { ArraySimplifier(types, function).run(); }

}  // namespace pyxc::passes
