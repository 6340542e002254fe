#include "passes/nests/tile_values.h"

#include <algorithm>

#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/nests/tidy.h"

namespace pyxc::passes::nests {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::TypeRef;
using types::Binary;

TileValues::TileValues(ir::Builder& builder, Lanes& lanes, const Turn& turn, const Variances& variances,
                       const Tile& tile, Operand readable)
    : builder_(builder),
      types_(builder.types),
      lanes_(lanes),
      turn_(turn),
      variances_(variances),
      tile_(tile),
      readable_(std::move(readable)),
      vector_count_(static_cast<size_t>(tile.rows) * static_cast<size_t>(tile.vectors)) {}

// ---- Finding what is held

size_t TileValues::sharer(const Variance& variance, size_t vector) const {
  const size_t across = vector % static_cast<size_t>(tile_.vectors);
  return (variance.by_row ? vector - across : 0) + (variance.lanes == Variance::Lanes::Same ? 0 : across);
}

void TileValues::define(ir::ValueId value, const std::function<Held(size_t)>& make) {
  std::vector<Held> copies;
  for (size_t vector = 0; vector < vector_count_; ++vector) {
    const size_t first = sharer(variances_.values[value], vector);
    copies.push_back(first == vector ? make(vector) : Held(copies[first]));
  }
  values_[value] = std::move(copies);
}

TileValues::Held TileValues::held(const Operand& operand, size_t vector) const {
  Held found = operand.kind == Operand::Kind::Value ? values_.at(operand.value)[vector] : Held{operand};
  if (const std::optional<int64_t> step = variances_.of(operand).step) found.step = ir::integer(operand.type, *step);
  return found;
}

Operand TileValues::in_lanes(const Held& held, const Variance& variance, TypeRef type) {
  if (variance.lanes == Variance::Lanes::Same) return lanes_.same(held.value);
  if (variance.lanes == Variance::Lanes::Stepped) return lanes_.stepped(held.value, held.step);
  return variance.is_truth ? lanes_.number_of(type, held.value) : held.value;
}

Operand TileValues::numbers(const Operand& operand, size_t vector) {
  return in_lanes(held(operand, vector), variances_.of(operand), operand.type);
}

Operand TileValues::truths(const Operand& operand, size_t vector) {
  const Variance variance = variances_.of(operand);
  if (variance.is_vector() && variance.is_truth) return scalar(operand, vector);
  if (variance.lanes != Variance::Lanes::Same) return lanes_.mask_of(operand.type, numbers(operand, vector));
  return lanes_.same(builder_.select(scalar(operand, vector), ir::integer(lanes_.mask_number, -1),
                                     ir::integer(lanes_.mask_number, 0)));
}

Mask TileValues::masks(const Operand& condition) {
  Mask all;
  for (size_t vector = 0; vector < vector_count_; ++vector) all.push_back(truths(condition, vector));
  return all;
}

// ---- Slots

ir::SlotId TileValues::slot_copy(ir::SlotId slot, size_t vector) {
  const Variance& variance = *variances_.slots[slot];
  const auto [entry, is_new] = slots_.try_emplace({slot, sharer(variance, vector)});
  const TypeRef type = turn_.function.slots[slot].type;
  if (is_new)
    entry->second =
        builder_.new_slot(variance.is_vector() ? lanes_.vector(variance.is_truth ? lanes_.mask_number : type) : type);
  return entry->second;
}

TileValues::Held TileValues::load_slot(ir::SlotId slot, size_t vector) {
  return {builder_.load(slot_copy(slot, vector)),
          ir::integer(turn_.function.slots[slot].type, variances_.slots[slot]->step.value_or(0))};
}

Operand TileValues::numbers_in(ir::SlotId slot, size_t vector) {
  return in_lanes(load_slot(slot, vector), *variances_.slots[slot], turn_.function.slots[slot].type);
}

void TileValues::store(const Instruction& each, const Mask& mask) {
  const Variance& variance = *variances_.slots[each.place->slot];
  const Operand& given = each.operands[0];
  for (size_t vector = 0; vector < vector_count_; ++vector) {
    if (sharer(variance, vector) != vector) continue;
    const ir::SlotId slot = slot_copy(each.place->slot, vector);
    Operand stored = !variance.is_vector() ? scalar(given, vector)
                     : variance.is_truth   ? truths(given, vector)
                                           : numbers(given, vector);
    if (!mask.empty() && variances_.masked_stores.contains(&each))
      stored =
          lanes_.select(variance.is_truth ? lanes_.mask_number : given.type, mask[vector], stored, builder_.load(slot));
    builder_.store(slot, stored);
  }
}

// ---- Giving up

void TileValues::give_up() { builder_.return_(ir::integer(types_.int_, 0)); }

void TileValues::give_up_if_any(Operand failing, const Operand* mask) {
  if (mask != nullptr) failing = lanes_.both(failing, *mask);
  builder_.if_(
      lanes_.any({failing}), [&] { give_up(); }, {}, ir::kUnlikely);
}

void TileValues::give_up_if(const Operand& condition, const Mask& mask) {
  const Variance variance = variances_.of(condition);
  Mask failing;
  for (size_t vector = 0; vector < vector_count_; ++vector) {
    const bool needs_mask = !mask.empty() && !variance.is_uniform();
    if (!needs_mask && sharer(variance, vector) != vector) continue;
    if (!needs_mask && variance.lanes == Variance::Lanes::Same) {
      builder_.if_(
          scalar(condition, vector), [&] { give_up(); }, {}, ir::kUnlikely);
    } else {
      failing.push_back(mask.empty() ? truths(condition, vector)
                                     : lanes_.both(truths(condition, vector), mask[vector]));
    }
  }
  if (!failing.empty())
    builder_.if_(
        lanes_.any(failing), [&] { give_up(); }, {}, ir::kUnlikely);
}

// ---- Operations

Operand TileValues::as_scalar(const Instruction& each, size_t vector) {
  const TypeRef type = turn_.function.values[each.result];
  if (reads_memory(each)) return lanes_.read_one(type, scalar(each.place->operand, vector));
  Instruction copy = each;
  for (Operand& operand : copy.operands) operand = scalar(operand, vector);
  if (each.op != Op::CheckIndex) return ir::append_value(builder_, type, std::move(copy));
  const Operand index = (each.flags & ir::kWraps) != 0 && variances_.values[each.result].lanes == Variance::Lanes::Same
                            ? builder_.check_index(copy.operands[0], copy.operands[1], 0, ir::kWraps)
                            : copy.operands[0];
  builder_.if_(
      builder_.binary(Binary::GreaterEqual, builder_.cast(types_.ulong, index),
                      builder_.cast(types_.ulong, copy.operands[1])),
      [&] { give_up(); }, {}, ir::kUnlikely);
  return index;
}

TileValues::Held TileValues::as_stepped(const Instruction& each, size_t vector, const Operand* mask) {
  const TypeRef type = turn_.function.values[each.result];
  const Held left = held(each.operands[0], vector);
  const auto last_lane = [&](const Held& of) {
    const Operand span = builder_.binary(Binary::Multiply, of.step, ir::integer(of.value.type, lanes_.count - 1));
    return builder_.binary(Binary::Add, of.value, span);
  };
  const auto give_up_on = [&](Binary op, const Operand& a, const Operand& b) {
    builder_.if_(
        builder_.binary(op, a, b), [&] { give_up(); }, {}, ir::kUnlikely);
  };
  if (each.op == Op::CheckIndex) {
    // Indices that count from the end would no longer move in equal steps, so they give up too.
    if (mask != nullptr || !variances_.of(each.operands[0]).step) {
      index_in_lanes(each, vector, mask, false);
    } else {
      as_scalar(each, vector);
      give_up_on(Binary::GreaterEqual, builder_.cast(types_.ulong, last_lane(left)),
                 builder_.cast(types_.ulong, scalar(each.operands[1], vector)));
    }
    return left;
  }
  Held result{as_scalar(each, vector)};
  if (each.op == Op::Cast) {
    const bool widens = type->bits > left.value.type->bits;
    result.step = builder_.cast(type, widens ? builder_.cast(types_.int_, left.step) : left.step);
    if (widens) give_up_on(Binary::NotEqual, builder_.cast(type, last_lane(left)), last_lane(result));
  } else if (const Held right = held(each.operands[1], vector); each.binary != Binary::Multiply) {
    result.step = builder_.binary(each.binary, left.step, right.step);
  } else {
    const bool left_moves = variances_.of(each.operands[0]).lanes == Variance::Lanes::Stepped;
    result.step =
        builder_.binary(Binary::Multiply, left_moves ? left.step : left.value, left_moves ? right.value : right.step);
  }
  return result;
}

Operand TileValues::index_in_lanes(const Instruction& each, size_t vector, const Operand* mask, bool wraps) {
  const TypeRef type = types_.long_;
  Operand index = numbers(each.operands[0], vector);
  const Operand extent = numbers(each.operands[1], vector);
  if (wraps) {
    const Operand is_negative = lanes_.binary(Binary::Less, type, index, lanes_.same(ir::zero(type)));
    index = lanes_.binary(Binary::Add, type, index, lanes_.binary(Binary::And, type, is_negative, extent));
  }
  give_up_if_any(lanes_.binary(Binary::GreaterEqual, types_.ulong, index, extent), mask);
  return index;
}

Operand TileValues::binary_in_lanes(const Instruction& each, size_t vector, const Operand* mask) {
  const Operand& left = each.operands[0];
  const Operand& right = each.operands[1];
  if (variances_.values[each.result].is_truth && !types::is_comparison(each.binary)) {
    const Operand first = truths(left, vector);
    return lanes_.binary(each.binary, lanes_.mask_number, first, truths(right, vector));
  }
  const bool tests_equality = each.binary == Binary::Equal || each.binary == Binary::NotEqual;
  if (tests_equality && variances_.of(left).is_truth && ir::is_integer(right, 0))
    return each.binary == Binary::Equal ? lanes_.invert(truths(left, vector)) : truths(left, vector);
  const Operand first = numbers(left, vector);
  Operand second = numbers(right, vector);
  if (mask != nullptr && divides_integers(each) && variances_.of(right).lanes != Variance::Lanes::Same)
    second = lanes_.select(right.type, *mask, second, lanes_.same(ir::integer(right.type, 1)));
  return lanes_.binary(each.binary, left.type, first, second);
}

Operand TileValues::as_vector(const Instruction& each, size_t vector, const Operand* mask) {
  const TypeRef type = turn_.function.values[each.result];
  const bool is_truth = variances_.values[each.result].is_truth;
  const auto operand = [&](size_t position) {
    return is_truth ? truths(each.operands[position], vector) : numbers(each.operands[position], vector);
  };
  switch (each.op) {
    case Op::Load: {
      const Held address = held(each.place->operand, vector);
      if (!variances_.of(each.place->operand).is_vector()) return lanes_.read(type, address.value, address.step, mask);
      const Operand addresses = numbers(each.place->operand, vector);
      return lanes_.gather(
          type, mask == nullptr ? addresses : lanes_.select(types_.ulong, *mask, addresses, lanes_.same(readable_)));
    }
    case Op::Unary: return lanes_.negate(operand(0));
    case Op::Binary: return binary_in_lanes(each, vector, mask);
    case Op::Cast: return is_truth ? operand(0) : lanes_.convert(type, each.operands[0].type, operand(0));
    case Op::CheckIndex: return index_in_lanes(each, vector, mask, (each.flags & ir::kWraps) != 0);
    case Op::Select: {
      const Operand condition = truths(each.operands[0], vector);
      const Operand if_true = operand(1);
      return lanes_.select(is_truth ? lanes_.mask_number : type, condition, if_true, operand(2));
    }
    default: {
      Operand function = each.operands[0];
      if (builder_.function.fastmath && function.text.starts_with("pyxc_vector_")) function.text += "_fma";
      std::vector<Operand> arguments;
      for (size_t position = 1; position < each.operands.size(); ++position) arguments.push_back(operand(position));
      // A loop over the lanes would hide a constant from the C compiler, which then rounds otherwise than in scalar
      // code.
      const bool has_constant = std::any_of(each.operands.begin(), each.operands.end(),
                                            [](const Operand& given) { return given.kind == Operand::Kind::Float; });
      return lanes_.call(type, function, arguments,
                         is_long_call(each) && (!has_constant || function.text.starts_with("pyxc_vector_")));
    }
  }
}

void TileValues::append(const Instruction& instruction, const Mask& mask) {
  if (instruction.op == Op::Store) return store(instruction, mask);
  const Variance::Lanes lanes = variances_.values[instruction.result].lanes;
  define(instruction.result, [&](size_t vector) -> Held {
    if (instruction.op == Op::Load && !reads_memory(instruction)) return load_slot(instruction.place->slot, vector);
    const Operand* own = mask.empty() ? nullptr : &mask[vector];
    if (lanes == Variance::Lanes::Stepped) return as_stepped(instruction, vector, own);
    return {lanes == Variance::Lanes::Same ? as_scalar(instruction, vector) : as_vector(instruction, vector, own)};
  });
}

}  // namespace pyxc::passes::nests
