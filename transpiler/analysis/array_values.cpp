#include "analysis/array_values.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

using types::Binary;

constexpr int kCostOfDivision = 8;
constexpr int kCostOfSimpleCall = 6;
constexpr int kCostOfMathematics = 60;

int cost_of_instruction(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Call: return instruction.signature->vector_form.empty() ? kCostOfSimpleCall : kCostOfMathematics;
    case ir::Op::For:
    case ir::Op::Loop: return kCostOfMathematics;
    case ir::Op::Binary:
      if (instruction.binary == Binary::Power) return kCostOfMathematics;
      return instruction.binary >= Binary::DivideC && instruction.binary < Binary::Power ? kCostOfDivision : 1;
    case ir::Op::Load: return instruction.place->steps.empty() ? 0 : 1;
    case ir::Op::If:
    case ir::Op::Select:
    case ir::Op::Unary: return 1;
    default: return 0;
  }
}

Motion motion_of_sum(Motion a, Motion b) { return a == Motion::None ? b : b == Motion::None ? a : Motion::Other; }

bool follows_pointer(const ir::Place& place) {
  ir::TypeRef type = place.root_type;
  for (const ir::Step& step : place.steps) {
    if (type->is_object() || type->is(types::Kind::Pointer) || step.kind == ir::Step::Kind::Element) return true;
    type = step.type;
  }
  return place.root == ir::Place::Root::Global;
}

}  // namespace

Definitions::Definitions(const ir::Region& region) {
  ir::for_each_instruction(region, [this](const ir::Instruction& each) { note(each); });
}

void Definitions::note(const ir::Instruction& instruction) {
  if (instruction.result == ir::kNone) return;
  entries_.insert_or_assign(
      instruction.result,
      Entry{instruction.regions.empty() ? instruction : ir::Instruction{.op = instruction.op}, entries_.size()});
}

const ir::Instruction* Definitions::of(const ir::Operand& operand) const {
  const auto found = operand.kind == ir::Operand::Kind::Value ? entries_.find(operand.value) : entries_.end();
  return found == entries_.end() ? nullptr : &found->second.instruction;
}

const ir::Instruction* Definitions::of(const ir::Operand& operand, ir::Op op) const {
  const ir::Instruction* found = of(operand);
  return found != nullptr && found->op == op ? found : nullptr;
}

const ir::Instruction* Definitions::of(const ir::Operand& operand, Binary op) const {
  const ir::Instruction* found = of(operand, ir::Op::Binary);
  return found != nullptr && found->binary == op ? found : nullptr;
}

ir::Operand Definitions::storage_of(ir::Operand array) const {
  for (const ir::Instruction* source = of(array); source != nullptr; source = of(array)) {
    if ((source->op != ir::Op::Slice && source->op != ir::Op::Cast) || !source->operands[0].type->is_view()) break;
    array = source->operands[0];
  }
  return array;
}

bool Definitions::are_distinct(const ir::Operand& a, const ir::Operand& b) const {
  const auto first = entries_.find(storage_of(a).value);
  const auto second = entries_.find(storage_of(b).value);
  if (first == entries_.end() || second == entries_.end() || first == second) return false;
  return (first->second.order > second->second.order ? first : second)->second.instruction.op == ir::Op::Allocate;
}

bool is_size_type(ir::TypeRef type) {
  return type->is(types::Kind::Integer) && type->is_signed && type->bits == 64 && !type->is_approximate;
}

bool has_effects(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Store:
    case ir::Op::Reduce:
    case ir::Op::Take:
    case ir::Op::Clear: return !ir::is_inside_slot(*instruction.place) || instruction.place->type()->is_object();
    case ir::Op::Call: return !instruction.signature->pure;
    case ir::Op::Yield:
    case ir::Op::Gil:
    case ir::Op::Map:
    case ir::Op::Parallel: return true;
    default: return false;
  }
}

MapBody::MapBody(const ir::Instruction& map) : inside(map.regions[0]), rank_(map.operands.size()) {
  const std::span<const ir::Instruction> code{map.regions[0].data(), map.regions[0].size() - 1};
  const Footprint footprint = footprint_of(code);
  const auto inspect = [&](const ir::Instruction& each) {
    writes |= has_effects(each);
    can_fail |= ir::can_fail(each);
    has_loop |= each.op == ir::Op::For || each.op == ir::Op::Loop;
    if (each.result == ir::kNone || !is_affine(ir::value(nullptr, each.result))) cost += cost_of_instruction(each);
    if (each.op == ir::Op::Call) {
      reads_elsewhere |= std::any_of(each.operands.begin() + 1, each.operands.end(), [](const ir::Operand& given) {
        return !given.type->is_numeric() && given.kind == ir::Operand::Kind::Value;
      });
    }
    if (!each.place) return;
    if (each.op == ir::Op::Load && ir::is_element_of_value(*each.place)) {
      gathered.push_back(each.place->operand);
    } else {
      const bool is_outer_slot =
          each.place->root == ir::Place::Root::Slot && !footprint.written.contains(each.place->slot);
      reads_elsewhere |= is_outer_slot || follows_pointer(*each.place);
    }
  };
  for (const ir::Instruction& each : code) {
    if (is_stream(each)) {
      streamed.push_back(each.place->operand);
      ++cost;
    } else {
      const std::span<const ir::Instruction> one{&each, 1};
      ir::for_each_instruction(one, inspect);
    }
  }
}

bool MapBody::is_affine(const ir::Operand& index) const {
  const ir::Instruction* source = inside.of(index);
  if (source == nullptr || source->op == ir::Op::Position) return true;
  const std::vector<ir::Operand>& operands = source->operands;
  if (source->op == ir::Op::Stretch) return is_affine(operands[0]) && inside.of(operands[1]) == nullptr;
  if (source->op != ir::Op::Binary || source->binary > Binary::Multiply || !is_size_type(operands[0].type))
    return false;
  return is_affine(operands[0]) && is_affine(operands[1]) &&
         (source->binary != Binary::Multiply || !moves(operands[0]) || !moves(operands[1]));
}

bool MapBody::is_stream(const ir::Instruction& instruction) const {
  if (instruction.op != ir::Op::Load) return false;
  const ir::Place& place = *instruction.place;
  if (!ir::is_element_of_value(place) || place.steps.size() != 1 || inside.of(place.operand) != nullptr) return false;
  const std::vector<ir::Operand>& indices = place.steps[0].indices;
  return place.type()->is_numeric() &&
         std::all_of(indices.begin(), indices.end(), [this](const ir::Operand& each) { return is_affine(each); });
}

Motion MapBody::motion(const ir::Operand& index, size_t axis) const {
  const ir::Instruction* source = inside.of(index);
  if (source == nullptr) return Motion::None;
  if (source->op == ir::Op::Position) return static_cast<size_t>(source->number) == axis ? Motion::Unit : Motion::None;
  const Motion left = motion(source->operands[0], axis);
  if (source->op == ir::Op::Stretch) return left == Motion::Unit ? Motion::UnitOrNone : left;
  const Motion right = motion(source->operands[1], axis);
  if (source->binary == Binary::Add || (source->binary == Binary::Subtract && right == Motion::None))
    return motion_of_sum(left, right);
  return left == Motion::None && right == Motion::None ? Motion::None : Motion::Other;
}

Motion MapBody::motion(const std::vector<ir::Operand>& indices, size_t axis) const {
  Motion all = Motion::None;
  for (const ir::Operand& index : indices) all = motion_of_sum(all, motion(index, axis));
  return all;
}

bool MapBody::moves(const ir::Operand& index) const {
  for (size_t axis = 0; axis < rank_; ++axis) {
    if (motion(index, axis) != Motion::None) return true;
  }
  return false;
}

}  // namespace pyxc::analysis
