#include "ir/walk.h"

#include <cctype>

#include "ir/builder.h"
#include "ir/handles.h"

namespace pyxc::ir {
namespace {

// Whether dividing by this operand raises nothing. Of the integers, -1 can overflow.
bool is_safe_divisor(const Operand& divisor) {
  if (divisor.kind == Operand::Kind::Float) return static_cast<float>(divisor.real) != 0;
  return divisor.kind == Operand::Kind::Integer && divisor.integer != 0 && divisor.integer != -1;
}

bool binary_can_fail(const Instruction& instruction) {
  using types::Binary;
  switch (instruction.binary) {
    case Binary::AddChecked:
    case Binary::SubtractChecked:
    case Binary::MultiplyChecked:
    case Binary::ShiftLeftChecked: return true;
    case Binary::TrueDivide:
    case Binary::FloorDivide:
    case Binary::Modulo: return !is_safe_divisor(instruction.operands[1]);
    default: return false;
  }
}

bool defines_label(Op op) {
  return op == Op::Block || op == Op::Loop || op == Op::For || op == Op::Parallel || op == Op::Target;
}

template <typename Id>
void rename(Id& id, const std::unordered_map<Id, Id>& names) {
  if (const auto found = names.find(id); found != names.end()) id = found->second;
}

}  // namespace

std::vector<std::string_view> identifiers(std::string_view c_text) {
  std::vector<std::string_view> words;
  for_each_identifier(c_text, [&](std::string_view word) { words.push_back(word); });
  return words;
}

bool is_terminator(Op op) {
  return op == Op::Break || op == Op::Continue || op == Op::Return || op == Op::Fail || op == Op::Propagate ||
         op == Op::Jump;
}

bool can_fail(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Unary: return instruction.unary == types::Unary::NegateChecked;
    case Op::Binary: return binary_can_fail(instruction);
    case Op::CheckIndex: return (instruction.flags & kChecks) != 0;
    case Op::Call:
      return instruction.signature->failure != types::Failure::Never && (instruction.flags & kCheckedLater) == 0;
    case Op::Allocate:
    case Op::Check:
    case Op::Yield:
    case Op::Fail:
    case Op::Propagate: return true;
    default: return false;
  }
}

bool can_fail(const Region& region) {
  return any_instruction(region, [](const Instruction& instruction) { return can_fail(instruction); });
}

bool is_pure(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Load: return !instruction.place->type()->is_volatile;
    case Op::Address:
    case Op::Cast:
    case Op::Select:
    case Op::Aggregate:
    case Op::Slice:
    case Op::Broadcast:
    case Op::Stretch:
    case Op::Position:
    case Op::IsNull: return true;
    case Op::Unary:
    case Op::Binary:
    case Op::CheckIndex: return !can_fail(instruction);
    case Op::Call: return instruction.signature->pure && instruction.signature->failure == types::Failure::Never;
    default: return false;
  }
}

bool may_give_null(const Instruction& instruction) {
  if (instruction.op == Op::Call) return instruction.signature->nullable_result;
  // The object of an optional that is absent is null.
  if (instruction.op == Op::Load && instruction.place->type()->is_object()) {
    const TypeRef holder = holder_of(*instruction.place);
    if (holder != nullptr && is_managed_structure(holder)) return true;
  }
  return instruction.op == Op::Take || (instruction.flags & kMaybeNull) != 0;
}

ValueId guarded_against_null(const Region& region, size_t position) {
  if (position == 0 || region[position].op != Op::If) return kNone;
  const Region& then = region[position].regions[0];
  if (then.empty() || !is_terminator(then.back().op)) return kNone;
  const Instruction& test = region[position - 1];
  const Operand& condition = region[position].operands[0];
  const bool is_test =
      test.op == Op::IsNull && condition.kind == Operand::Kind::Value && condition.value == test.result;
  return is_test && test.operands[0].kind == Operand::Kind::Value ? test.operands[0].value : kNone;
}

bool is_inside_slot(const Place& place) {
  if (place.root != Place::Root::Slot) return false;
  TypeRef type = place.root_type;
  for (const Step& step : place.steps) {
    const bool follows_pointer = step.kind == Step::Kind::Instance || step.kind == Step::Kind::Element ||
                                 type->is(types::Kind::Pointer) || type->is(types::Kind::Reference);
    if (follows_pointer) return false;
    type = step.type;
  }
  return true;
}

bool steals(const Instruction& instruction, size_t position) {
  if (!instruction.operands[position].type->is_managed()) return false;
  switch (instruction.op) {
    case Op::Store: return instruction.place->type()->is_managed();
    case Op::Aggregate: return (instruction.flags & kStable) == 0;
    case Op::Return:
    case Op::Yield: return true;
    case Op::Call: {
      const types::Signature& signature = *instruction.signature;
      if (position == 0) return false;
      if (position > signature.parameters.size()) return signature.packed && signature.steals_packed;
      return signature.parameters[position - 1].steals;
    }
    default: return false;
  }
}

void substitute(Region& region, const Substitution& substitution) {
  for_each_instruction(region, [&](Instruction& instruction) {
    for_each_operand(instruction, [&](Operand& operand) {
      if (operand.kind != Operand::Kind::Value) return;
      const auto found = substitution.values.find(operand.value);
      if (found != substitution.values.end()) operand = found->second;
    });
    if (instruction.place && instruction.place->root == Place::Root::Slot) {
      rename(instruction.place->slot, substitution.slots);
    }
    if (!defines_label(instruction.op)) rename(instruction.label, substitution.labels);
    rename(instruction.on_error, substitution.labels);
  });
}

Region clone_region(const Region& region, const Function& from, Function& into, Substitution& substitution) {
  Region copy = region;
  for_each_instruction(copy, [&](Instruction& instruction) {
    if (instruction.result != kNone) {
      const TypeRef type = from.values[instruction.result];
      const auto fresh = static_cast<ValueId>(into.values.size());
      into.values.push_back(type);
      substitution.values[instruction.result] = value(type, fresh);
      instruction.result = fresh;
    }
    if (defines_label(instruction.op) && instruction.label != kNone) {
      const Label fresh = into.label_count++;
      substitution.labels[instruction.label] = fresh;
      instruction.label = fresh;
    }
  });
  substitute(copy, substitution);
  return copy;
}

Region clone_region(const Region& region, Function& function) {
  Substitution substitution;
  return clone_region(region, function, function, substitution);
}

}  // namespace pyxc::ir
