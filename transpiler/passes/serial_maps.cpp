#include "passes/serial_maps.h"

#include <algorithm>
#include <set>

namespace pyxc::passes {
namespace serial_maps {
namespace {

using ir::Op;
using ir::Operand;
using types::Binary;

Operand size_constant(const ir::Builder& builder, int64_t value) { return ir::integer(builder.types.ssize, value); }

// Gives the copy of the last instruction, having appended those of the others that `keeps`.
ir::Instruction append_at(ir::Builder& builder, const ir::Region& region, const Operands& positions,
                          const std::function<bool(const ir::Instruction&)>& keeps) {
  ir::Substitution renaming;
  ir::Region code;
  for (const ir::Instruction& each : region) {
    if (each.op == Op::Position) {
      renaming.values[each.result] = positions[static_cast<size_t>(each.number)];
    } else if (&each == &region.back() || keeps(each)) {
      code.push_back(each);
    }
  }
  code = ir::clone_region(code, builder.function, builder.function, renaming);
  ir::Instruction last = std::move(code.back());
  code.pop_back();
  for (ir::Instruction& each : code) builder.append(std::move(each));
  return last;
}

// The values of the region from which the place of its output is computed.
std::set<ir::ValueId> values_behind_place(const ir::Region& region) {
  std::set<ir::ValueId> needed;
  const auto need = [&](const Operand& each) {
    if (each.kind == Operand::Kind::Value) needed.insert(each.value);
  };
  const ir::Instruction place{.op = Op::Address, .place = region.back().place};
  ir::for_each_operand(place, need);
  for (auto each = region.rbegin(); each != region.rend(); ++each) {
    if (needed.contains(each->result)) ir::for_each_operand(*each, need);
  }
  return needed;
}

Accumulation accumulation_of(ir::Builder& outer, types::Reducer reducer, ir::TypeRef type) {
  // One thread adds many numbers, so single floats would lose too much.
  if (ReducerArithmetic(outer, reducer, type).is_rounded_sum())
    type = type->is(types::Kind::Complex) ? outer.types.double_complex : outer.types.double_;
  const auto combine = [reducer, type](ir::Builder& builder, const Operands& a, const Operands& b) -> Operands {
    ReducerArithmetic arithmetic(builder, reducer, type);
    if (!types::gives_place(reducer)) return {arithmetic.combine(a[0], b[0])};
    const Operand is_tied = builder.unary(types::Unary::Not, arithmetic.is_better(a[0], b[0]));
    const Operand is_earlier = builder.binary(Binary::And, is_tied, builder.binary(Binary::Less, b[1], a[1]));
    const Operand replaces = builder.binary(Binary::Or, arithmetic.is_better(b[0], a[0]), is_earlier);
    return {builder.select(replaces, b[0], a[0]), builder.select(replaces, b[1], a[1])};
  };
  return {ReducerArithmetic(outer, reducer, type).empty_partial(), combine};
}

bool is_same_index(const Operand& a, const Operand& b) {
  return ir::is_same_value(a, b) || (a.kind == Operand::Kind::Integer && ir::is_integer(b, a.integer));
}

// The address of the array's lowest byte, and the one after its highest.
std::pair<Operand, Operand> bounds_of(ir::Builder& builder, const Operand& array) {
  types::Context& types = builder.types;
  const ir::Place place = ir::operand_place(array);
  Operand low = builder.cast(types.ssize, builder.load(ir::field(place, "data", types.pointer(types.char_))));
  Operand high = builder.binary(Binary::Add, low, size_constant(builder, array.type->element->bits / 8));
  for (size_t axis = 0; axis < array.type->axes.size(); ++axis) {
    const Operand last =
        builder.binary(Binary::Subtract, ir::load_extent(builder, place, axis), size_constant(builder, 1));
    const Operand reach = builder.binary(Binary::Multiply, last, ir::load_stride(builder, place, axis));
    low = builder.binary(Binary::Add, low, builder.binary(Binary::Minimum, reach, size_constant(builder, 0)));
    high = builder.binary(Binary::Add, high, builder.binary(Binary::Maximum, reach, size_constant(builder, 0)));
  }
  return {low, high};
}

void loop_up_to(ir::Builder& builder, const Operand& end, const std::function<void(const Operand&)>& body) {
  builder.for_(size_constant(builder, 0), builder.cast(builder.types.ulonglong, end), size_constant(builder, 1),
               [&](ir::Label, const Operand& position) { body(position); });
}

void append_stores(ir::Builder& builder, const ir::Instruction& map, const Operands& positions) {
  if (positions.size() == map.operands.size()) {
    builder.append(append_map_element(builder, map, positions));
    return;
  }
  loop_up_to(builder, map.operands[positions.size()], [&](const Operand& position) {
    Operands longer = positions;
    longer.push_back(position);
    append_stores(builder, map, longer);
  });
}

}  // namespace
}  // namespace serial_maps

Accumulator::Accumulator(ir::Builder& builder, const Accumulation& accumulation)
    : builder_(builder), accumulation_(accumulation) {
  for (const ir::Operand& each : accumulation.start)
    builder.store(slots_.emplace_back(builder.new_slot(each.type->unqualified, "total")), each);
}

Operands Accumulator::state() {
  Operands values;
  for (const ir::SlotId slot : slots_) values.push_back(builder_.load(slot));
  return values;
}

void Accumulator::add(const Operands& state) {
  const Operands combined = accumulation_.combine(builder_, this->state(), state);
  for (size_t index = 0; index < slots_.size(); ++index) builder_.store(slots_[index], combined[index]);
}

ir::Instruction append_map_element(ir::Builder& builder, const ir::Instruction& map, const Operands& positions) {
  return serial_maps::append_at(builder, map.regions[0], positions, [](const ir::Instruction&) { return true; });
}

MapReduction::MapReduction(ir::Builder& builder, const ir::Instruction& map) : builder_(builder), map_(map) {
  for (size_t axis = 0; axis < map.operands.size(); ++axis)
    (ir::is_reduced_axis(map, axis) ? reduced_ : kept_).push_back(map.operands[axis]);
  result_count = product_of_sizes(builder, kept_);
  item_count = product_of_sizes(builder, reduced_);
  const ir::Instruction& output = ir::output_of(map);
  accumulation = serial_maps::accumulation_of(builder, ir::reducer_of(output), output.operands[0].type->unqualified);
}

Operands MapReduction::positions_of(const ir::Operand& result, const ir::Operand& item) {
  const Operands kept = unravel(builder_, result, kept_);
  const Operands reduced = unravel(builder_, item, reduced_);
  Operands positions;
  auto next_kept = kept.begin();
  auto next_reduced = reduced.begin();
  for (size_t axis = 0; axis < map_.operands.size(); ++axis)
    positions.push_back(ir::is_reduced_axis(map_, axis) ? *next_reduced++ : *next_kept++);
  return positions;
}

Operands MapReduction::state_of_item(const ir::Operand& result, const ir::Operand& item) {
  const ir::Operand number = append_map_element(builder_, map_, positions_of(result, item)).operands[0];
  Operands state{builder_.cast(accumulation.start[0].type, number), item};
  state.resize(accumulation.start.size());
  return state;
}

void MapReduction::store_result(const ir::Operand& result, const Operands& state) {
  const std::set<ir::ValueId> needed = serial_maps::values_behind_place(map_.regions[0]);
  const ir::Place place =
      *serial_maps::append_at(builder_, map_.regions[0], positions_of(result, serial_maps::size_constant(builder_, 0)),
                              [&](const ir::Instruction& each) { return needed.contains(each.result); })
           .place;
  builder_.store(place, builder_.cast(place.type()->unqualified, state.back()));
}

ir::Operand product_of_sizes(ir::Builder& builder, const Operands& sizes) {
  ir::Operand product = serial_maps::size_constant(builder, 1);
  for (const ir::Operand& each : sizes) product = ir::size_arithmetic(builder, types::Binary::Multiply, product, each);
  return product;
}

Operands unravel(ir::Builder& builder, ir::Operand place, const Operands& extents) {
  Operands indices(extents.size(), place);
  for (size_t axis = extents.size(); axis-- > 1 && !ir::is_integer(place, 0);) {
    indices[axis] = builder.binary(types::Binary::RemainderC, place, extents[axis]);
    indices[0] = place = builder.binary(types::Binary::DivideC, place, extents[axis]);
  }
  return indices;
}

void loop_by_steps(ir::Builder& builder, const ir::Operand& first, const ir::Operand& end, const ir::Operand& step,
                   const std::function<void(const ir::Operand&)>& body) {
  const ir::SlotId next = builder.new_slot(builder.types.ssize, "next");
  builder.store(next, first);
  builder.loop([&](ir::Label label) {
    const ir::Operand position = builder.load(next);
    builder.if_(builder.binary(types::Binary::GreaterEqual, position, end), [&] { builder.break_(label); });
    builder.store(next, ir::size_arithmetic(builder, types::Binary::Add, position, step));
    body(position);
  });
}

Operands endangered_inputs(const ir::Instruction& map, const analysis::Definitions& definitions) {
  const ir::Instruction& output = ir::output_of(map);
  Operands inputs;
  if (output.op != ir::Op::Store) return inputs;
  const ir::Place& target = *output.place;
  const analysis::Definitions inside(map.regions[0]);
  ir::for_each_instruction(map.regions[0], [&](const ir::Instruction& each) {
    if (each.op != ir::Op::Load || !ir::is_element_of_value(*each.place)) return;
    const ir::Operand& array = each.place->operand;
    const auto is_array = [&](const ir::Operand& other) { return ir::is_same_value(array, other); };
    const bool is_in_step =
        is_array(target.operand) &&
        std::ranges::equal(each.place->steps[0].indices, target.steps[0].indices, serial_maps::is_same_index);
    if (is_in_step || inside.of(array) != nullptr || definitions.are_distinct(array, target.operand)) return;
    if (std::ranges::none_of(inputs, is_array)) inputs.push_back(array);
  });
  return inputs;
}

ir::Operand arrays_overlap(ir::Builder& builder, const ir::Operand& a, const ir::Operand& b) {
  const auto first = serial_maps::bounds_of(builder, a);
  const auto second = serial_maps::bounds_of(builder, b);
  const ir::Operand starts_in_time = builder.binary(types::Binary::Less, first.first, second.second);
  return builder.binary(types::Binary::And, starts_in_time,
                        builder.binary(types::Binary::Less, second.first, first.second));
}

void append_map_loops(ir::Builder& builder, const ir::Instruction& map) {
  if (ir::output_of(map).op == ir::Op::Store) return serial_maps::append_stores(builder, map, {});
  MapReduction reduction(builder, map);
  const auto reduce = [&](const ir::Operand& result) {
    Accumulator total(builder, reduction.accumulation);
    serial_maps::loop_up_to(builder, reduction.item_count,
                            [&](const ir::Operand& item) { total.add(reduction.state_of_item(result, item)); });
    reduction.store_result(result, total.state());
  };
  if (!reduction.gives_array()) return reduce(serial_maps::size_constant(builder, 0));
  serial_maps::loop_up_to(builder, reduction.result_count, reduce);
}

}  // namespace pyxc::passes
