// Every kernel steps over rows and columns by the size of its grid, with neighbouring threads on neighbouring columns.
//
// A reduction takes no atomics and no barriers, so that it works on any type and gives the same bits each time: threads
// write partial results, and a second kernel folds those in place until one is left.
#include "passes/grid_loops.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/parallel.h"
#include "passes/group_turns.h"

namespace pyxc::passes {
namespace grid_loops {
namespace {

using ir::Op;
using ir::Operand;
using types::Binary;

// Finds the loop that is the whole of a body, and the code before it that gives the same in every turn.
class InnerLoopSearch {
 public:
  InnerLoopSearch(const ir::Instruction& team, ir::ValueId counter)
      : varying_slots_(analysis::footprint_of(team).written), varying_values_{counter} {}

  ir::Region invariant;

  // Null unless its count is one of those.
  ir::Instruction* find(ir::Region& body) {
    for (auto each = body.begin(); each != body.end(); ++each) {
      if (each->op != Op::For && each->op != Op::Block) {
        if (!take(*each)) return nullptr;
        continue;
      }
      if (!std::all_of(each + 1, body.end(), is_tidying)) return nullptr;
      if (each->op == Op::Block) return find(each->regions[0]);
      const Operand& count = each->operands[1];
      const bool varies = count.kind == Operand::Kind::Value && varying_values_.contains(count.value);
      varying_values_.insert(each->result);
      return varies || analysis::footprint_of(*each).jumps_out ? nullptr : &*each;
    }
    return nullptr;
  }

 private:
  static bool is_tidying(const ir::Instruction& each) {
    return ir::is_pure(each) || each.op == Op::KeepAlive || (each.op == Op::Clear && ir::is_inside_slot(*each.place));
  }

  // False if it would show that it ran once for each turn of the inner loop.
  bool take(const ir::Instruction& instruction) {
    const analysis::Footprint footprint = analysis::footprint_of(instruction);
    bool is_harmless = true;
    bool varies =
        std::ranges::any_of(footprint.values, [&](const auto& each) { return varying_values_.contains(each.first); });
    const std::span<const ir::Instruction> one{&instruction, 1};
    ir::for_each_instruction(one, [&](const ir::Instruction& each) {
      const bool stores = each.op == Op::Store && ir::is_whole_slot(*each.place);
      is_harmless &= stores || each.op == Op::If || is_tidying(each);
      if (!each.place || stores) return;
      varies |= each.op != Op::Load ||
                std::ranges::count(each.place->steps, ir::Step::Kind::Element, &ir::Step::kind) != 0 ||
                (each.place->root == ir::Place::Root::Slot && varying_slots_.contains(each.place->slot));
    });
    for (const ir::SlotId slot : footprint.written) {
      if (varies) {
        varying_slots_.insert(slot);
      } else {
        varying_slots_.erase(slot);
      }
    }
    if (!varies) invariant.push_back(instruction);
    if (varies && instruction.result != ir::kNone) varying_values_.insert(instruction.result);
    return is_harmless;
  }

  std::set<ir::SlotId> varying_slots_;
  std::set<ir::ValueId> varying_values_;
};

// Makes a loop run only its turn number `turn`.
void keep_one_turn(ir::Builder& outer, ir::Instruction& loop, const Operand& turn) {
  const ir::TypeRef type = loop.operands[0].type;
  ir::Region body;
  ir::Builder builder(outer.types, outer.function, body);
  builder.loc = loop.loc;
  Operand counter = builder.cast(type, turn);
  if (!ir::is_integer(loop.operands[2], 1))
    counter = builder.binary(Binary::Multiply, counter, builder.cast(type, loop.operands[2]));
  if (!ir::is_integer(loop.operands[0], 0)) counter = builder.binary(Binary::Add, loop.operands[0], counter);
  ir::substitute(loop.regions[0], {.values = {{loop.result, counter}}});
  for (ir::Instruction& each : loop.regions[0]) body.push_back(std::move(each));
  ir::for_each_instruction(body, [&](ir::Instruction& each) {
    if (each.op == Op::Continue && each.label == loop.label) each.op = Op::Break;
  });
  loop = {.op = Op::Block, .loc = loop.loc, .regions = {std::move(body)}, .label = loop.label};
}

Operand thread_number(ir::Builder& builder, const char* name, int axis) {
  const ir::TypeRef int_type = builder.types.int_;
  const ir::TypeRef type =
      builder.types.function({.result = int_type, .parameters = {{"axis", int_type}}, .nogil = true, .pure = true});
  return builder.cast(builder.types.ssize, builder.call(ir::symbol(type, name), {ir::integer(int_type, axis)}));
}

// A thread's first turn along an axis, and the step to each later one.
std::pair<Operand, Operand> turns_along(ir::Builder& builder, int axis) {
  const Operand width = thread_number(builder, "pyxc_block_size", axis);
  const Operand before =
      ir::size_arithmetic(builder, Binary::Multiply, thread_number(builder, "pyxc_block_index", axis), width);
  const Operand first =
      ir::size_arithmetic(builder, Binary::Add, before, thread_number(builder, "pyxc_thread_index", axis));
  return {first, ir::size_arithmetic(builder, Binary::Multiply, thread_number(builder, "pyxc_grid_size", axis), width)};
}

void loop_over_rows(ir::Builder& builder, const Operand& end, const std::function<void(const Operand&)>& body) {
  if (ir::is_integer(end, 1)) return body(ir::integer(end.type, 0));
  const auto [first, step] = turns_along(builder, 1);
  loop_by_steps(builder, first, end, step, body);
}

// As `loop_by_steps`. With a count, the device's compiler unrolls the loop, and so has several loads under way.
void count_by_steps(ir::Builder& builder, const Operand& first, const Operand& end, const Operand& step,
                    const std::function<void(const Operand&)>& body) {
  const Operand one = ir::integer(step.type, 1);
  const Operand reach = ir::size_arithmetic(builder, Binary::Subtract, end, first);
  const Operand rounded =
      ir::size_arithmetic(builder, Binary::Add, reach, ir::size_arithmetic(builder, Binary::Subtract, step, one));
  const Operand count = builder.binary(Binary::DivideC, rounded, step, builder.types.ssize);
  builder.for_(first, builder.cast(builder.types.size, count), step,
               [&](ir::Label, const Operand& each) { body(each); });
}

ir::Place item_of(const Operand& array, const Operand& index) { return ir::element(ir::operand_place(array), {index}); }

// Whether one element's computation may see another's.
bool must_run_in_order(const ir::Instruction& map) {
  const std::span<const ir::Instruction> code{map.regions[0].data(), map.regions[0].size() - 1};
  bool writes = false;
  ir::for_each_instruction(code, [&](const ir::Instruction& each) {
    const auto is_memory = [](const Operand& given) { return given.type->is_managed(); };
    writes |= analysis::has_effects(each) && (each.op != Op::Call || std::ranges::any_of(each.operands, is_memory));
  });
  return writes;
}

}  // namespace
}  // namespace grid_loops

ir::Operand GridLoops::size_call(const char* name, Operands arguments) {
  return call_offload(builder_, name, builder_.types.ssize, std::move(arguments), false);
}

// How many threads can work on so many items.
ir::Operand GridLoops::shared_part_of(const ir::Operand& count) {
  if (!is_in_order_) return count;
  const ir::SlotId threads = builder_.new_slot(builder_.types.ssize, "threads");
  builder_.store(threads, count);
  builder_.if_(*is_in_order_,
               [&] { builder_.store(threads, builder_.binary(types::Binary::Minimum, count, size(1))); });
  return builder_.load(threads);
}

// Gives the number of turns that a thread takes at once.
int GridLoops::loop_over_columns(const ir::Operand& end, const std::function<void(const ir::Operand&)>& body) {
  if (ir::is_integer(end, 1)) {
    body(size(0));
    return 1;
  }
  const ir::Operand column = builder_.new_value(builder_.types.ssize);
  ir::Region turn = builder_.capture([&] { body(column); });
  auto [first, step] = grid_loops::turns_along(builder_, 0);
  const bool is_grouped = is_worth_grouping(builder_.function, turn, live_);
  if (is_grouped) {
    const ir::Operand independent = is_in_order_ ? builder_.select(*is_in_order_, size(0), end) : end;
    first = append_turn_groups(builder_, turn, column.value, first, independent, step);
  }
  loop_by_steps(builder_, first, end, step, [&](const ir::Operand& position) {
    ir::substitute(turn, {.values = {{column.value, position}}});
    for (ir::Instruction& each : turn) builder_.append(std::move(each));
  });
  return is_grouped ? kGroupedTurns : 1;
}

void GridLoops::launch_grid(const ir::Operand& rows, const ir::Operand& columns, const Turn& turn) {
  int at_once = 1;
  const ir::Region code = builder_.capture([&] {
    grid_loops::loop_over_rows(builder_, rows, [&](const ir::Operand& row) {
      at_once = loop_over_columns(columns, [&](const ir::Operand& column) { turn(row, column); });
    });
  });
  const ir::Operand how =
      builder_.address(builder_.slot(builder_.new_slot(builder_.types.opaque("pyxc_launch"), "how")));
  builder_.if_(call_offload(builder_, "pyxc_offload_shape", builder_.types.bint,
                            {how, device_, shared_part_of(rows), shared_part_of(columns), size(at_once)}, false),
               [&] {
                 if (auto found = outliner_.launch(builder_, how, code, live_); !obstacle) obstacle = std::move(found);
               });
}

void GridLoops::launch_nest(Operands extents, const std::function<void(const Operands&)>& turn) {
  if (extents.empty()) extents.push_back(size(1));
  const Operands outer(extents.begin(), extents.end() - 1);
  launch_grid(product_of_sizes(builder_, outer), extents.back(),
              [&](const ir::Operand& row, const ir::Operand& column) {
                Operands positions = unravel(builder_, row, outer);
                positions.push_back(column);
                turn(positions);
              });
}

ir::Operand GridLoops::allocate(ir::TypeRef element, const ir::Operand& count) {
  const ir::TypeRef type = builder_.types.ndarray(element->unqualified, {types::Axis::Contiguous});
  const ir::Operand no = ir::integer(builder_.types.int_, 0);
  return call_offload(builder_, "pyxc_offload_array", type,
                      {ir::type_operand(type), device_, size(element->bits / 8), no, no, count});
}

ir::Operand GridLoops::read_first(const ir::Operand& array) {
  return builder_.load(grid_loops::item_of(array, size(0)));
}

// Partial result `part` of result `result` is at `part * result_count + result`.
Operands GridLoops::reduce(const Accumulation& accumulation, const Reduced& work) {
  using types::Binary;
  const ir::Operand& results = work.result_count;
  const ir::Operand parts = size_call("pyxc_offload_parts", {device_, results, shared_part_of(work.item_count)});
  Operands partials;
  for (const ir::Operand& each : accumulation.start)
    partials.push_back(allocate(each.type, product_of_sizes(builder_, {parts, results})));
  const auto place_of = [&](const ir::Operand& part, const ir::Operand& result) {
    return ir::size_arithmetic(builder_, Binary::Add, product_of_sizes(builder_, {part, results}), result);
  };
  const auto put = [&](const ir::Operand& part, const ir::Operand& result, const Operands& state) {
    const ir::Operand place = place_of(part, result);
    for (size_t index = 0; index < state.size(); ++index)
      builder_.store(grid_loops::item_of(partials[index], place), state[index]);
  };
  const Turn begin = [&](const ir::Operand& part, const ir::Operand& result) {
    put(part, result, work.part(result, part, parts));
  };
  if (work.items_are_neighbours) {
    launch_grid(results, parts, [&](const ir::Operand& row, const ir::Operand& column) { begin(column, row); });
  } else {
    launch_grid(parts, results, begin);
  }

  const ir::SlotId left = builder_.new_slot(builder_.types.ssize, "parts");
  builder_.store(left, parts);
  builder_.loop([&](ir::Label folded) {
    const ir::Operand before = builder_.load(left);
    const ir::Operand after = size_call("pyxc_offload_folded", {before});
    const ir::Operand is_last = builder_.binary(Binary::Equal, after, size(1));
    launch_grid(after, results, [&](const ir::Operand& part, const ir::Operand& result) {
      Accumulator total(builder_, accumulation);
      grid_loops::count_by_steps(builder_, part, before, after, [&](const ir::Operand& other) {
        const ir::Operand place = place_of(other, result);
        Operands state;
        for (const ir::Operand& each : partials) state.push_back(builder_.load(grid_loops::item_of(each, place)));
        total.add(state);
      });
      put(part, result, total.state());
      if (work.store) builder_.if_(is_last, [&] { work.store(result, total.state()); });
    });
    builder_.if_(is_last, [&] { builder_.break_(folded); });
    builder_.store(left, after);
  });
  return partials;
}

size_t GridLoops::append_team(ir::Instruction team) {
  using types::Binary;
  const ir::ParallelInfo& info = *team.parallel;
  ir::Region& body = team.regions[0];
  if (!ir::is_integer(team.operands[0], 0))
    is_in_order_ = builder_.binary(Binary::Equal, team.operands[0], ir::integer(team.operands[0].type, 1));
  const auto shared = std::ranges::find(body, ir::Op::Parallel, &ir::Instruction::op);
  std::vector<ir::Instruction*> loops{&*shared};
  ir::Region bounds(body.begin(), shared);
  grid_loops::InnerLoopSearch search(team, shared->result);
  while (loops.size() < info.depth) {
    ir::Instruction* inner = search.find(loops.back()->regions[0]);
    if (inner == nullptr) break;
    loops.push_back(inner);
    for (ir::Instruction& each : std::exchange(search.invariant, {})) bounds.push_back(std::move(each));
  }
  for (const ir::Instruction* each : loops)
    bounds.push_back({.op = ir::Op::KeepAlive, .operands = {each->operands[1]}});
  Operands counts;
  ir::Region hoisted = ir::clone_region(bounds, builder_.function);
  for (size_t position = 0; position < hoisted.size(); ++position) {
    if (position + loops.size() < hoisted.size()) {
      builder_.append(std::move(hoisted[position]));
    } else {
      counts.push_back(builder_.cast(builder_.types.ssize, hoisted[position].operands[0]));
    }
  }

  const auto append_turn = [&](const Operands& turns) {
    for (size_t level = loops.size(); level-- > 0;) grid_loops::keep_one_turn(builder_, *loops[level], turns[level]);
    for (ir::Instruction& each : body) builder_.append(std::move(each));
  };
  // What a turn assigns before it reads need not be passed, and may hold nothing yet.
  const std::set<ir::SlotId> carried = analysis::slots_carried_by_loops(body);
  for (const ir::SlotId slot : analysis::footprint_of(team).written) {
    if (!carried.contains(slot) || builder_.function.slots[slot].type->is_managed()) live_.erase(slot);
  }
  if (info.reductions.empty()) {
    launch_nest(counts, append_turn);
    return loops.size();
  }

  Accumulation accumulation{.combine = [&](ir::Builder& builder, const Operands& a, const Operands& b) {
    Operands both;
    for (size_t index = 0; index < a.size(); ++index)
      both.push_back(builder.binary(info.reductions[index].combine, a[index], b[index]));
    return both;
  }};
  Operands initial;
  for (const ir::Reduction& each : info.reductions) {
    live_.erase(each.slot);
    const ir::Operand& first = initial.emplace_back(builder_.load(each.slot));
    // The other operators give the same result however often the first value takes part.
    const bool needs_identity =
        each.combine == Binary::Add || each.combine == Binary::Multiply || each.combine == Binary::Xor;
    accumulation.start.push_back(
        needs_identity ? builder_.cast(first.type, size(each.combine == Binary::Multiply ? 1 : 0)) : first);
  }
  const ir::Operand turn_count = product_of_sizes(builder_, counts);
  const Part part = [&](const ir::Operand&, const ir::Operand& first, const ir::Operand& step) {
    for (size_t index = 0; index < initial.size(); ++index)
      builder_.store(info.reductions[index].slot, accumulation.start[index]);
    grid_loops::count_by_steps(builder_, first, turn_count, step,
                               [&](const ir::Operand& turn) { append_turn(unravel(builder_, turn, counts)); });
    Operands state;
    for (const ir::Reduction& each : info.reductions) state.push_back(builder_.load(each.slot));
    return state;
  };
  Operands totals;
  for (const ir::Operand& each : reduce(accumulation, {size(1), turn_count, true, part}))
    totals.push_back(read_first(each));
  totals = accumulation.combine(builder_, initial, totals);
  for (size_t index = 0; index < totals.size(); ++index) builder_.store(info.reductions[index].slot, totals[index]);
  return loops.size();
}

void GridLoops::append_map_reduction(const ir::Instruction& map) {
  MapReduction reduction(builder_, map);
  Reduced work{reduction.result_count, reduction.item_count,
               map.operands.empty() || ir::is_reduced_axis(map, map.operands.size() - 1)};
  work.part = [&](const ir::Operand& result, const ir::Operand& first, const ir::Operand& step) {
    Accumulator total(builder_, reduction.accumulation);
    grid_loops::count_by_steps(builder_, first, reduction.item_count, step,
                               [&](const ir::Operand& item) { total.add(reduction.state_of_item(result, item)); });
    return total.state();
  };
  if (reduction.gives_array())
    work.store = [&](const ir::Operand& result, const Operands& state) { reduction.store_result(result, state); };
  const Operands partials = reduce(reduction.accumulation, work);
  if (!reduction.gives_array()) reduction.store_result(size(0), {read_first(partials.back())});
}

void GridLoops::copy_endangered_inputs(ir::Instruction& map, const analysis::Definitions& definitions) {
  const Operands inputs = endangered_inputs(map, definitions);
  const ir::Place target = *ir::output_of(map).place;
  ir::Substitution safe;
  for (const ir::Operand& input : inputs) {
    const ir::Operand overlaps = arrays_overlap(builder_, input, target.operand);
    safe.values[input.value] =
        call_offload(builder_, "pyxc_offload_copied_if", input.type,
                     {ir::type_operand(input.type), device_, overlaps, input, size(input.type->element->bits / 8)});
  }
  ir::substitute(map.regions[0], safe);
  map.regions[0].back().place = target;
}

void GridLoops::append_map(ir::Instruction map, const analysis::Definitions& definitions) {
  for (const ir::SlotId slot : analysis::footprint_of(map).written) live_.erase(slot);
  copy_endangered_inputs(map, definitions);
  if (grid_loops::must_run_in_order(map)) {
    obstacle = {map.loc, "an array expression that changes other arrays"};
  } else if (ir::output_of(map).op == ir::Op::Reduce) {
    append_map_reduction(map);
  } else {
    launch_nest(map.operands,
                [&](const Operands& positions) { builder_.append(append_map_element(builder_, map, positions)); });
  }
}

void GridLoops::append_on_one_thread(ir::Instruction loop) {
  const analysis::Footprint footprint = analysis::footprint_of(loop);
  if (footprint.jumps_out) obstacle = {loop.loc, "leaving a loop early"};
  std::map<ir::SlotId, ir::Operand> results;
  for (const ir::SlotId slot : footprint.written) {
    const ir::TypeRef type = builder_.function.slots[slot].type;
    if (!live_.contains(slot)) continue;
    if (!type->is_numeric()) obstacle = {loop.loc, "keeping more than numbers from a loop"};
    if (!obstacle) results[slot] = allocate(type, size(1));
  }
  if (obstacle) return;
  launch_grid(size(1), size(1), [&](const ir::Operand&, const ir::Operand&) {
    builder_.append(std::move(loop));
    for (const auto& [slot, array] : results) builder_.store(grid_loops::item_of(array, size(0)), builder_.load(slot));
  });
  for (const auto& [slot, array] : results) builder_.store(slot, read_first(array));
}

}  // namespace pyxc::passes
