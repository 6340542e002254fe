#include "passes/map_plan.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using analysis::Motion;
using ir::Op;
using ir::Operand;
using types::Binary;

// Of pyxc/map.h.
constexpr int64_t kFrameHeader = 4;
constexpr int64_t kOperandHeader = 5;
constexpr int64_t kOperandIsUnit = 1;
constexpr int64_t kOperandMayOverlap = 2;

// An array of unknown layout is hoped to be in C order, which is tested at run time.
Stream::Step step_along(const analysis::MapBody& facts, const ir::Place& place, size_t axis) {
  const std::vector<Operand>& indices = place.steps[0].indices;
  const Motion motion = facts.motion(indices, axis);
  if (motion == Motion::None || motion == Motion::Other)
    return motion == Motion::None ? Stream::Step::None : Stream::Step::Any;
  const std::vector<types::Axis>& axes = place.root_type->axes;
  const size_t unit = axes.front() == types::Axis::Contiguous ? 0 : axes.size() - 1;
  return facts.motion(indices[unit], axis) == Motion::None ? Stream::Step::Any : Stream::Step::Unit;
}

// The innermost loop is the one that walks the most memory in order.
size_t innermost_axis(const ir::Instruction& map, const analysis::MapBody& facts) {
  size_t best = 0;
  int best_score = -1;
  for (size_t axis = 0; axis < map.operands.size(); ++axis) {
    int score = ir::is_integer(map.operands[axis], 1) ? 0 : 1;
    for (const ir::Instruction& each : map.regions[0]) {
      const bool is_store = each.op == Op::Store && &each == &ir::output_of(map);
      if (score == 0 || (!is_store && !facts.is_stream(each))) continue;
      if (step_along(facts, *each.place, axis) == Stream::Step::Unit) score += is_store ? 3 : 2;
    }
    if (score < best_score) continue;
    best = axis;
    best_score = score;
  }
  return best;
}

// The reduced axes come last, or last but for the innermost.
std::vector<size_t> order_of_loops(const ir::Instruction& map, const analysis::MapBody& facts) {
  std::vector<size_t> axes(map.operands.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (axes.empty()) return axes;
  const ir::Instruction& output = ir::output_of(map);
  const auto is_kept = [&](size_t axis) { return !ir::is_reduced_axis(map, axis); };
  const bool counts_in_order = output.op == Op::Reduce && types::gives_place(ir::reducer_of(output)) &&
                               std::count_if(axes.begin(), axes.end(), is_kept) + 1 < std::ssize(axes);
  const size_t innermost = facts.is_ordered() || counts_in_order ? axes.back() : innermost_axis(map, facts);
  if (innermost == 0) std::reverse(axes.begin(), axes.end());
  std::erase(axes, innermost);
  std::stable_partition(axes.begin(), axes.end(), is_kept);
  axes.push_back(innermost);
  return axes;
}

bool are_same_indices(const std::vector<Operand>& a, const std::vector<Operand>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Operand& x, const Operand& y) {
    return ir::is_same_value(x, y) || (x.kind == Operand::Kind::Integer && ir::is_integer(y, x.integer));
  });
}

Stream stream_of(const MapPlan& plan, const ir::Place& place) {
  return {place.operand, place.type()->unqualified, place.steps[0].indices,
          plan.axes.empty() ? Stream::Step::None : step_along(plan.facts, place, plan.axes.back())};
}

// Neighbours along the innermost loop share one stream.
void add_reading(MapPlan& plan, const ir::Instruction& load, const analysis::Definitions& definitions) {
  Stream stream = stream_of(plan, *load.place);
  const Stream& output = plan.streams.front();
  const bool is_output = output.array && ir::is_same_value(*output.array, *stream.array) &&
                         are_same_indices(output.indices, stream.indices);
  stream.may_overlap = !plan.is_reduction() && !is_output && !definitions.are_distinct(*output.array, *stream.array);
  int64_t displacement = 0;
  for (Operand& index : stream.indices) {
    const ir::Instruction* sum = plan.facts.inside.of(index, Binary::Add);
    if (sum == nullptr || sum->operands[1].kind != Operand::Kind::Integer || stream.step != Stream::Step::Unit ||
        plan.facts.motion(index, plan.axes.back()) != Motion::Unit) {
      continue;
    }
    displacement = sum->operands[1].integer;
    index = sum->operands[0];
  }
  auto same = std::find_if(plan.streams.begin() + 1, plan.streams.end(), [&](const Stream& each) {
    return each.array && ir::is_same_value(*each.array, *stream.array) &&
           are_same_indices(each.indices, stream.indices);
  });
  if (same == plan.streams.end()) same = plan.streams.insert(same, stream);
  same->may_overlap |= stream.may_overlap;
  same->readings.push_back({load.result, displacement});
}

Operand evaluate_index(ir::Builder& builder, const analysis::MapBody& facts, const Operand& index,
                       std::optional<size_t> axis);

// Without an axis: the index at the first position. With one: what a step along that adds to it.
Operand evaluate_operation(ir::Builder& builder, const analysis::MapBody& facts, const ir::Instruction& source,
                           std::optional<size_t> axis) {
  const ir::TypeRef size = builder.types.ssize;
  const std::vector<Operand>& operands = source.operands;
  if (source.op == Op::Stretch) {
    const Operand unstretched = evaluate_index(builder, facts, operands[0], axis);
    if (ir::is_integer(unstretched, 0)) return unstretched;
    return ir::append_value(builder, size, {.op = Op::Stretch, .operands = {unstretched, operands[1]}});
  }
  const auto side = [&](const Operand& operand) {
    const bool is_factor = source.binary == Binary::Multiply && !facts.moves(operand);
    return evaluate_index(builder, facts, operand, is_factor ? std::nullopt : axis);
  };
  const Operand left = side(operands[0]);
  return ir::size_arithmetic(builder, source.binary, left, side(operands[1]));
}

Operand evaluate_index(ir::Builder& builder, const analysis::MapBody& facts, const Operand& index,
                       std::optional<size_t> axis) {
  if (axis && facts.motion(index, *axis) == Motion::None) return ir::integer(builder.types.ssize, 0);
  const ir::Instruction* source = facts.inside.of(index);
  if (source == nullptr) return builder.cast(builder.types.ssize, index);
  if (source->op == Op::Position) return ir::integer(builder.types.ssize, axis ? 1 : 0);
  return evaluate_operation(builder, facts, *source, axis);
}

Operand evaluate_in_bytes(ir::Builder& builder, const analysis::MapBody& facts, const Stream& stream,
                          std::optional<size_t> axis) {
  Operand sum = ir::integer(builder.types.ssize, 0);
  for (size_t position = 0; position < stream.indices.size(); ++position) {
    Operand term = evaluate_index(builder, facts, stream.indices[position], axis);
    if (stream.array && !ir::is_integer(term, 0)) {
      const bool is_unit = stream.array->type->axes[position] == types::Axis::Contiguous;
      const Operand stride = is_unit ? ir::size_of(builder.types.ssize, stream.element)
                                     : ir::load_stride(builder, ir::operand_place(*stream.array), position);
      term = ir::size_arithmetic(builder, Binary::Multiply, term, stride);
    }
    sum = ir::size_arithmetic(builder, Binary::Add, sum, term);
  }
  return sum;
}

}  // namespace

MapPlan plan_map(const ir::Instruction& map, const analysis::Definitions& definitions) {
  MapPlan plan{map, analysis::MapBody(map), {}, {}, {}};
  plan.axes = order_of_loops(map, plan.facts);
  const ir::Instruction& output = ir::output_of(map);
  const ir::Place& place = *output.place;
  plan.streams.push_back(place.steps.empty() ? Stream{.element = place.type()} : stream_of(plan, place));

  // Backwards, to leave out the arithmetic that only streams needed.
  std::set<ir::ValueId> used{output.operands[0].value};
  plan.body.push_back({.op = Op::KeepAlive, .loc = output.loc, .operands = output.operands});
  for (auto each = map.regions[0].rbegin() + 1; each != map.regions[0].rend(); ++each) {
    if (ir::is_pure(*each) && !used.contains(each->result)) continue;
    if (plan.facts.is_stream(*each)) {
      add_reading(plan, *each, definitions);
    } else if (each->op == Op::Position) {
      const bool is_innermost = static_cast<size_t>(each->number) == plan.axes.back();
      plan.streams.push_back({.indices = {ir::value(map.operands[0].type, each->result)},
                              .step = is_innermost ? Stream::Step::Unit : Stream::Step::None,
                              .readings = {{each->result, 0}}});
    } else {
      const std::span<const ir::Instruction> code{&plan.body.emplace_back(*each), 1};
      ir::for_each_instruction(code, [&](const ir::Instruction& nested) {
        ir::for_each_operand(nested, [&](const Operand& operand) { used.insert(operand.value); });
      });
    }
  }
  std::reverse(plan.body.begin(), plan.body.end());
  return plan;
}

MapFrame compute_frame(ir::Builder& builder, const MapPlan& plan, const Operand& slot_address) {
  const ir::TypeRef size = builder.types.ssize;
  MapFrame frame;
  for (const size_t axis : plan.axes) frame.extents.push_back(plan.map.operands[axis]);
  frame.extents.resize(plan.loop_count(), ir::integer(size, 1));
  for (const Stream& stream : plan.streams) {
    Operand start = stream.element == nullptr ? ir::integer(size, 0) : slot_address;
    if (stream.array) {
      const ir::TypeRef bytes = builder.types.pointer(builder.types.char_);
      start = builder.load(ir::field(ir::operand_place(*stream.array), "data", bytes));
    }
    start = builder.cast(size, start);
    frame.addresses.push_back(
        ir::size_arithmetic(builder, Binary::Add, start, evaluate_in_bytes(builder, plan.facts, stream, std::nullopt)));
    std::vector<Operand>& strides = frame.strides.emplace_back();
    for (const size_t axis : plan.axes) strides.push_back(evaluate_in_bytes(builder, plan.facts, stream, axis));
    strides.resize(plan.loop_count(), ir::integer(size, 0));
  }
  return frame;
}

std::vector<Operand> frame_items(types::Context& types, const MapPlan& plan, const MapFrame& frame) {
  const auto number = [&](int64_t value) { return ir::integer(types.ssize, value); };
  int64_t reduced = 0;
  for (size_t loop = 0; loop < plan.axes.size(); ++loop) reduced |= plan.is_reduced(loop) ? int64_t{1} << loop : 0;
  std::vector<Operand> items{number(std::ssize(frame.extents)), number(std::ssize(plan.streams)), number(reduced),
                             number(plan.facts.cost + 1)};
  items.insert(items.end(), frame.extents.begin(), frame.extents.end());
  for (size_t index = 0; index < plan.streams.size(); ++index) {
    const Stream& stream = plan.streams[index];
    std::set<int64_t> displacements;
    for (const Stream::Reading& reading : stream.readings) displacements.insert(reading.displacement);
    if (displacements.empty()) displacements.insert(0);
    const int64_t traits =
        (stream.step == Stream::Step::Unit ? kOperandIsUnit : 0) | (stream.may_overlap ? kOperandMayOverlap : 0);
    items.insert(items.end(), {frame.addresses[index],
                               stream.element == nullptr ? number(1) : ir::size_of(types.ssize, stream.element),
                               number(traits), number(*displacements.begin()), number(*displacements.rbegin())});
    items.insert(items.end(), frame.strides[index].begin(), frame.strides[index].end());
  }
  return items;
}

MapFrame load_frame(ir::Builder& builder, const MapPlan& plan, const Operand& items) {
  int64_t next = kFrameHeader;
  const auto load = [&](size_t count) {
    std::vector<Operand> values;
    while (values.size() < count) {
      values.push_back(builder.load(ir::index(ir::operand_place(items), ir::integer(builder.types.ssize, next++))));
    }
    return values;
  };
  MapFrame frame{load(plan.loop_count()), {}, {}};
  for (size_t index = 0; index < plan.streams.size(); ++index) {
    frame.addresses.push_back(load(1).front());
    next += kOperandHeader - 1;
    frame.strides.push_back(load(plan.loop_count()));
  }
  return frame;
}

}  // namespace pyxc::passes
