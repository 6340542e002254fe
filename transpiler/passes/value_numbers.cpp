// Outside a Map only integers are shared, and the user's arithmetic keeps its form for the loop passes. Inside one, an
// index is brought to the form `rest + constant`, so that reads of one element are seen to be one.
#include "passes/value_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Op;
using ir::Operand;
using types::Binary;

bool is_literal(const Operand& operand) { return operand.kind == Operand::Kind::Integer; }

std::string operand_key(const Operand& operand) {
  if (operand.kind == Operand::Kind::Value) return "%" + std::to_string(operand.value);
  if (is_literal(operand) && analysis::is_size_type(operand.type)) return std::to_string(operand.integer);
  return fmt::format("{}:{}:{}:{}:{}:{}", static_cast<int>(operand.kind), operand.integer,
                     std::bit_cast<int64_t>(operand.real), operand.text, fmt::ptr(operand.type),
                     fmt::ptr(operand.measured));
}

std::optional<bool> compare_sizes(Binary op, const Operand& a, const Operand& b) {
  if (!ir::is_same_value(a, b) && !(is_literal(a) && is_literal(b))) return std::nullopt;
  switch (op) {
    case Binary::Equal: return a.integer == b.integer;
    case Binary::NotEqual: return a.integer != b.integer;
    case Binary::Less: return a.integer < b.integer;
    case Binary::LessEqual: return a.integer <= b.integer;
    case Binary::Greater: return a.integer > b.integer;
    default: return a.integer >= b.integer;
  }
}

}  // namespace

void ValueNumbers::in_scope(const std::function<void()>& body) {
  const size_t count = keys_.size();
  body();
  for (; keys_.size() > count; keys_.pop_back()) known_.erase(keys_.back());
}

void ValueNumbers::in_map(const std::vector<Operand>& extents, const std::function<void()>& body) {
  const std::vector<Operand>* const outer = std::exchange(extents_, &extents);
  ++map_depth_;
  body();
  --map_depth_;
  extents_ = outer;
}

// ---- Sharing

std::string ValueNumbers::key_of(const ir::Instruction& instruction) const {
  const ir::TypeRef type = builder_.function.values[instruction.result];
  std::string key =
      fmt::format("{} {} {} {} {} {}", static_cast<int>(instruction.op), static_cast<int>(instruction.unary),
                  static_cast<int>(instruction.binary), instruction.flags, instruction.number,
                  analysis::is_size_type(type) ? nullptr : fmt::ptr(type->canonical));
  if (instruction.op == Op::Position) return key + " " + std::to_string(map_depth_);
  if (instruction.op == Op::Broadcast) {
    std::set<std::string> members = broadcast_members(instruction.operands[0]);
    members.merge(broadcast_members(instruction.operands[1]));
    for (const std::string& member : members) key += " " + member;
    return key;
  }
  if (instruction.place) {
    for (const ir::Step& step : instruction.place->steps)
      key += fmt::format(" {}{}", static_cast<int>(step.kind), step.field);
  }
  ir::for_each_operand(instruction, [&](const Operand& operand) {
    key +=
        " " + (operand.type->is(types::Kind::Function) && operand.kind == Operand::Kind::Symbol ? operand.text
                                                                                                : operand_key(operand));
  });
  return key;
}

Operand ValueNumbers::append_as_it_is(ir::Instruction instruction) {
  const ir::Instruction& appended = builder_.append(std::move(instruction));
  definitions.note(appended);
  return ir::value(builder_.function.values[appended.result], appended.result);
}

Operand ValueNumbers::append(ir::Instruction instruction) {
  const auto [entry, is_new] = known_.try_emplace(key_of(instruction));
  if (!is_new) return entry->second;
  keys_.push_back(entry->first);
  if (instruction.op == Op::Position)
    extents_of_positions_[instruction.result] = (*extents_)[static_cast<size_t>(instruction.number)];
  return entry->second = append_as_it_is(std::move(instruction));
}

Operand ValueNumbers::append(ir::TypeRef type, ir::Instruction instruction) {
  instruction.result = builder_.new_value(type).value;
  return simplify(std::move(instruction));
}

Operand ValueNumbers::arithmetic(Binary op, const Operand& left, const Operand& right) {
  return append(builder_.types.ssize, {.op = Op::Binary, .operands = {left, right}, .binary = op});
}

Operand ValueNumbers::simplify(ir::Instruction instruction) {
  if (const Folded folded = fold(instruction)) return *folded;
  const ir::TypeRef type = builder_.function.values[instruction.result];
  const bool is_of_numbers =
      std::all_of(instruction.operands.begin(), instruction.operands.end(), [](const Operand& each) {
        return each.type->is_numeric() || each.kind == Operand::Kind::Type || each.type->is(types::Kind::Function);
      });
  // A call with only constants may be asking about the state of the program.
  const bool asks_state =
      instruction.op == Op::Call && std::none_of(instruction.operands.begin(), instruction.operands.end(),
                                                 [](const Operand& each) { return each.kind == Operand::Kind::Value; });
  const bool is_shared = !asks_state && ir::is_pure(instruction) && !instruction.place && is_of_numbers &&
                         (extents_ != nullptr ? type->is_numeric() : type->is_integral());
  return is_shared ? append(std::move(instruction)) : append_as_it_is(std::move(instruction));
}

// ---- Algebra

std::set<std::string> ValueNumbers::broadcast_members(const Operand& extent) const {
  std::set<std::string> members, seen;
  for (std::vector<Operand> pending{extent}; !pending.empty();) {
    const Operand next = pending.back();
    pending.pop_back();
    const ir::Instruction* source = definitions.of(next, Op::Broadcast);
    if (source == nullptr) {
      members.insert(operand_key(next));
    } else if (seen.insert(operand_key(next)).second) {
      pending.insert(pending.end(), source->operands.begin(), source->operands.end());
    }
  }
  return members;
}

bool ValueNumbers::is_broadcast_into(const Operand& part, const Operand& whole) const {
  return std::ranges::includes(broadcast_members(whole), broadcast_members(part));
}

// Extents that do not broadcast raise before their result is used.
ValueNumbers::Folded ValueNumbers::fold_broadcast(const Operand& a, const Operand& b) const {
  if (is_literal(a)) return a.integer == 1 ? b : a;
  if (is_literal(b)) return b.integer == 1 ? a : b;
  if (is_broadcast_into(b, a)) return a;
  return is_broadcast_into(a, b) ? Folded(b) : std::nullopt;
}

ValueNumbers::Folded ValueNumbers::fold_stretch(const Operand& index, const Operand& extent) {
  if (ir::is_integer(extent, 1)) return ir::integer(builder_.types.ssize, 0);
  if (is_literal(extent) || ir::is_integer(index, 0)) return index;
  if (definitions.of(index, Op::Position) != nullptr &&
      ir::is_same_value(extents_of_positions_.at(index.value), extent))
    return index;
  const ir::Instruction* inner = definitions.of(index, Op::Stretch);
  if (inner == nullptr || !is_broadcast_into(extent, inner->operands[1])) return std::nullopt;
  return append(builder_.types.ssize, {.op = Op::Stretch, .operands = {inner->operands[0], extent}});
}

ValueNumbers::Folded ValueNumbers::fold_index(const ir::Instruction& instruction) {
  const Operand& left = instruction.operands[0];
  const Operand& right = instruction.operands[1];
  const Binary op = instruction.binary;
  if (const Folded plain = ir::fold_sizes(op, left, right)) return plain;
  if (extents_ == nullptr) return std::nullopt;
  if (op == Binary::Subtract && is_literal(right))
    return arithmetic(Binary::Add, left, arithmetic(op, ir::integer(right.type, 0), right));
  if (op != Binary::Add) return std::nullopt;
  if (is_literal(left)) return arithmetic(op, right, left);
  for (size_t side = 0; side < 2; ++side) {
    const ir::Instruction* sum = definitions.of(instruction.operands[side], Binary::Add);
    if (sum == nullptr || !is_literal(sum->operands[1])) continue;
    if (is_literal(right)) return arithmetic(op, sum->operands[0], arithmetic(op, sum->operands[1], right));
    return arithmetic(op, arithmetic(op, sum->operands[0], instruction.operands[1 - side]), sum->operands[1]);
  }
  return std::nullopt;
}

// `max(max(n - a, 0) - b, 0)`, the extent of a slice of a slice, is `max(n - (a + b), 0)`.
ValueNumbers::Folded ValueNumbers::fold_trimmed_extent(const ir::Instruction& maximum) {
  const auto trimming = [&](const ir::Instruction* each) -> const ir::Instruction* {
    if (each == nullptr || !ir::is_integer(each->operands[1], 0)) return nullptr;
    const ir::Instruction* cut = definitions.of(each->operands[0], Binary::Subtract);
    const bool is_cut = cut != nullptr && (cut->flags & ir::kNoOverflow) != 0 && is_literal(cut->operands[1]);
    return is_cut && cut->operands[1].integer >= 0 ? cut : nullptr;
  };
  const ir::Instruction* outer = trimming(&maximum);
  const ir::Instruction* inner =
      outer == nullptr ? nullptr : trimming(definitions.of(outer->operands[0], Binary::Maximum));
  if (inner == nullptr) return std::nullopt;
  ir::Instruction both = *inner;
  both.operands[1].integer += outer->operands[1].integer;
  return arithmetic(Binary::Maximum, append(builder_.types.ssize, std::move(both)), maximum.operands[1]);
}

ValueNumbers::Folded ValueNumbers::fold_binary(const ir::Instruction& instruction) {
  const Operand& left = instruction.operands[0];
  const Operand& right = instruction.operands[1];
  const Binary op = instruction.binary;
  if ((op == Binary::And || op == Binary::Or) && (ir::is_integer(left, 0) || ir::is_integer(right, 0)))
    return ir::is_integer(left, 0) == (op == Binary::And) ? left : right;
  if (!analysis::is_size_type(left.type) || !analysis::is_size_type(right.type)) return std::nullopt;
  if (types::is_comparison(op)) {
    const std::optional<bool> holds = compare_sizes(op, left, right);
    return holds ? Folded(ir::integer(builder_.function.values[instruction.result], *holds ? 1 : 0)) : std::nullopt;
  }
  if (op != Binary::Maximum) return op <= Binary::Multiply ? fold_index(instruction) : std::nullopt;
  if (is_literal(left) && is_literal(right)) return left.integer > right.integer ? left : right;
  return fold_trimmed_extent(instruction);
}

ValueNumbers::Folded ValueNumbers::fold(const ir::Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Binary: return fold_binary(instruction);
    case Op::Broadcast: return fold_broadcast(operands[0], operands[1]);
    case Op::Stretch: return fold_stretch(operands[0], operands[1]);
    case Op::Cast: {
      const ir::TypeRef type = builder_.function.values[instruction.result];
      const bool is_of_index =
          types::same(type, builder_.types.ssize) || types::same(operands[0].type, builder_.types.ssize);
      if (is_of_index && analysis::is_size_type(type) && analysis::is_size_type(operands[0].type)) return operands[0];
      const bool is_truth = ir::is_integer(operands[0], 0) || ir::is_integer(operands[0], 1);
      return is_truth && type->is_integral() ? Folded(ir::integer(type, operands[0].integer)) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

}  // namespace pyxc::passes
