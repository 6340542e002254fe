// Before:  for i in range(n): TURN
// After:   done = 0
//          if the CPU has vectors, n is not tiny, no written view overlaps another one, and there is a table:
//            while kernel(table, done, size of the next block, inputs):
//              for i in that block: what is kept of TURN, with its results from the table
//              done += the size of the block
//          for i in range(done, n): TURN
#include "passes/nests/blocks.h"

#include "analysis/dependence.h"
#include "base/diagnostics.h"
#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"
#include "passes/nests/leaves.h"
#include "passes/view_overlap.h"

namespace pyxc::passes::nests {
namespace {

using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::TypeRef;
using types::Binary;

// The table of a line of turns stays in the first cache, and that of a block of rows in the second.
constexpr int64_t kLineTurns = 512;
constexpr int64_t kLineSlack = 64;  // a last block is longer by up to this, so as not to leave too few for a tile
constexpr int64_t kBlockResults = 12288;
constexpr int64_t kRowGroup = 8;  // a multiple of the rows of every tile
constexpr int64_t kResultBytes = 8;
constexpr int64_t kFewestUpdates = 9;

class BlockWriter {
 public:
  BlockWriter(ir::Builder& builder, const Plan& plan, std::set<ir::Label>& readers)
      : builder_(builder),
        types_(builder.types),
        plan_(plan),
        nest_(plan.nest),
        terms_(plan.code->terms),
        invariants_(builder, terms_, terms_.entries.at(nest_.outer().label)),
        readers_(readers),
        done_(builder.new_slot(types_.long_)),
        position_(builder.new_slot(types_.long_)),
        table_(builder.new_slot(types_.view(types_.char_, {types::Axis::Contiguous}))) {}

  void run(const std::vector<Operand>& kernels, bool portable, Instruction& loop) {
    const Operand level = ir::symbol(types_.int_, portable ? "pyxc_cpu_level" : "PYXC_BUILT_CPU_LEVEL");
    const auto has_level = [&](size_t tile) {
      return compute(Binary::GreaterEqual, level, ir::symbol(types_.int_, plan_.tiles[tile].level->constant));
    };
    builder_.store(done_, number(0));
    count_ = wide(loop.operands[1]);
    first_lane_ = wide(invariants_.value(terms_.of(nest_.lanes->operands[0])));
    lane_count_ = wide(invariants_.value(terms_.of(nest_.lanes->operands[1])));
    std::vector<Operand> tests = size_tests();
    tests.push_back(has_level(plan_.tiles.size() - 1));
    builder_.if_(invariants_.all_of(tests), [&] {
      Operand kernel = kernels.back();
      for (size_t tile = kernels.size() - 1; tile-- > 0;) {
        const Operand is_wide = compute(Binary::GreaterEqual, lane_count_, number(plan_.tiles[tile].fewest_lanes));
        kernel = builder_.select(compute(Binary::And, has_level(tile), is_wide), kernels[tile], kernel);
      }
      builder_.if_(invariants_.all_of(overlap_tests()), [&] { append_with_table(kernel); });
    });
    const Operand done = builder_.load(done_);
    loop.operands[0] = builder_.cast(loop.operands[0].type, counter_at(done));
    loop.operands[1] = builder_.cast(loop.operands[1].type, compute(Binary::Subtract, count_, done));
  }

 private:
  Operand number(int64_t value) const { return ir::integer(types_.long_, value); }
  Operand wide(const Operand& operand) { return builder_.cast(types_.long_, operand); }
  Operand compute(Binary op, const Operand& left, const Operand& right) {
    const std::optional<Operand> folded = op <= Binary::Multiply ? ir::fold_sizes(op, left, right) : std::nullopt;
    return folded ? *folded : builder_.binary(op, left, right);
  }

  Operand counter_at(const Operand& turn) {
    const Instruction& outer = nest_.outer();
    const Operand start = wide(outer.operands[0]);
    return compute(Binary::Add, start, compute(Binary::Multiply, turn, number(outer.operands[2].integer)));
  }

  // ---- The guard

  // An element gains nothing from a register unless it is updated several times.
  void test_middle_loop(std::vector<Operand>& tests) {
    const Instruction& middle = nest_.lanes->regions[0].back();
    const TermId count = terms_.of(middle.operands[1]);
    const analysis::LoopEntry& entry = terms_.entries.at(nest_.outer().label);
    const auto is_loop = [](const Instruction& each) { return each.op == Op::For; };
    if (terms_.is_available(count, entry) && reads_no_object(terms_, count, entry) &&
        !ir::any_instruction(middle.regions[0], is_loop))
      tests.push_back(compute(Binary::GreaterEqual, wide(invariants_.value(count)), number(kFewestUpdates)));
  }

  std::vector<Operand> size_tests() {
    std::vector<Operand> tests{compute(Binary::GreaterEqual, lane_count_, number(plan_.tiles.back().fewest_lanes))};
    const Operand turns = nest_.rows == nullptr ? count_ : compute(Binary::Multiply, count_, lane_count_);
    tests.push_back(compute(Binary::GreaterEqual, turns, number(plan_.tiles.front().fewest_turns)));
    if (nest_.rows != nullptr) {
      tests.push_back(
          compute(Binary::LessEqual, lane_count_, number(analysis::kFarthestTurns / std::ssize(plan_.turn.results))));
      tests.push_back(compute(Binary::GreaterEqual, count_, number(plan_.tiles.back().fewest_rows)));
    }
    if (nest_.is_interchanged) test_middle_loop(tests);
    for (const TypeRef type : plan_.turn.assumed_types) {
      tests.push_back(compute(Binary::Equal, ir::size_of(types_.long_, type), number(type->bits / 8)));
      if (!type->is_integral()) continue;
      const Operand is_signed = ir::symbol(types_.int_, fmt::format("PYXC_IS_SIGNED({})", types::c_declaration(type)));
      tests.push_back(compute(Binary::Equal, is_signed, ir::integer(types_.int_, type->is_signed ? 1 : 0)));
    }
    return tests;
  }

  std::vector<Operand> overlap_tests() {
    std::vector<Operand> tests;
    const auto test_apart = [&](const ViewBytes& a, const ViewBytes& b) { tests.push_back(are_apart(builder_, a, b)); };
    std::map<TermId, ViewBytes> written;
    for (const TermId view : plan_.split.memory.written_views) {
      const ViewBytes& extent = written[view] = bytes_of_view(builder_, invariants_.view(view));
      if (plan_.turn.ranges.empty()) continue;
      ranges_.push_back(builder_.cast(types_.ulong, extent.first));
      ranges_.push_back(builder_.cast(types_.ulong, compute(Binary::Subtract, extent.end, extent.first)));
    }
    for (const TermId view : plan_.turn.surveyed_views) {
      test_distinct_elements(builder_, invariants_.view(view), tests);
      for (const auto& [other, extent] : written) {
        if (other < view || !plan_.turn.surveyed_views.contains(other)) test_apart(written.at(view), extent);
      }
    }
    for (const Input& input : plan_.turn.inputs) {
      if (!input.view || written.empty()) continue;
      const ViewBytes read = bytes_of_view(builder_, *input.view);
      for (const auto& [view, extent] : written) test_apart(read, extent);
    }
    return tests;
  }

  // ---- The blocks

  void append_with_table(const Operand& kernel) {
    const auto columns = static_cast<int64_t>(plan_.turn.results.size());
    Operand most = number(kLineTurns);
    Operand capacity = number(kLineTurns + kLineSlack);
    if (nest_.rows != nullptr) {
      const Operand fitting = compute(Binary::DivideC, number(kBlockResults / columns), lane_count_);
      most = compute(Binary::Maximum, compute(Binary::And, fitting, number(-kRowGroup)), number(kRowGroup));
      capacity = compute(Binary::Multiply, compute(Binary::Minimum, most, count_), lane_count_);
    }
    const Operand column_bytes = compute(Binary::Multiply, capacity, number(kResultBytes));
    const Operand bytes = compute(Binary::Multiply, column_bytes, number(columns));
    const auto is_short = [&] {
      return compute(Binary::Less, wide(ir::load_extent(builder_, builder_.slot(table_), 0)), bytes);
    };
    builder_.if_(is_short(), [&] {
      const TypeRef make = types_.function({.result = builder_.slot(table_).type(),
                                            .parameters = {{"size", types_.long_}},
                                            .nogil = true,
                                            .nullable_result = true});
      builder_.store(table_, builder_.call(ir::symbol(make, "pyxc_lanes_table"), {bytes}));
    });
    builder_.if_(is_short(), {}, [&] {
      const Operand data = builder_.load(ir::field(builder_.slot(table_), "data", types_.pointer(types_.char_)));
      for (int64_t column = 0; column < columns; ++column) {
        const TypeRef held = holder_type(types_, plan_.turn.function.slots[plan_.turn.results.begin()[column]].type);
        const Operand start =
            compute(Binary::PointerAdd, data, compute(Binary::Multiply, column_bytes, number(column)));
        columns_.push_back(builder_.cast(types_.pointer(held), start));
      }
      builder_.loop([&](ir::Label blocks) {
        append_block(kernel, {builder_.cast(types_.ulong, data), column_bytes}, most, blocks);
      });
    });
  }

  void append_block(const Operand& kernel, std::vector<Operand> arguments, const Operand& most, ir::Label blocks) {
    const Operand done = builder_.load(done_);
    const Operand left = compute(Binary::Subtract, count_, done);
    const Operand limit = nest_.rows != nullptr ? most : number(kLineTurns + kLineSlack);
    const Operand size = builder_.select(compute(Binary::Greater, left, limit), most, left);
    const Operand first = counter_at(done);
    arguments.insert(arguments.end(), {first, size});
    if (nest_.rows != nullptr) arguments.insert(arguments.end(), {first_lane_, lane_count_});
    for (const Input& input : plan_.turn.inputs) {
      const bool is_value = input.place.root == ir::Place::Root::Operand && input.place.steps.empty();
      const uint32_t flags = input.place.type()->is_managed() ? ir::kMaybeNull : 0U;
      arguments.push_back(
          builder_.cast(input.value.type, is_value ? input.place.operand : builder_.load(input.place, flags)));
    }
    arguments.insert(arguments.end(), ranges_.begin(), ranges_.end());
    builder_.if_(builder_.call(kernel, arguments), {}, [&] { builder_.break_(blocks); });
    builder_.store(position_, number(0));
    Instruction reader = nest_.outer();
    reader.operands[0] = builder_.cast(reader.operands[0].type, first);
    reader.operands[1] = builder_.cast(reader.operands[1].type, size);
    Instruction& lanes =
        nest_.rows == nullptr ? reader : reader.regions[0].begin()[nest_.lanes - nest_.rows->regions[0].data()];
    lanes.regions[0] = builder_.capture([&] { append_kept(); });
    const ir::Region copy = ir::clone_region({reader}, builder_.function);
    readers_.insert(copy[0].label);
    if (nest_.rows != nullptr)
      readers_.insert(copy[0].regions[0].begin()[nest_.lanes - nest_.rows->regions[0].data()].label);
    builder_.append(copy[0]);
    builder_.store(done_, compute(Binary::Add, done, size));
  }

  // ---- What is kept of a turn

  void append_kept() {
    const Operand position = builder_.load(position_);
    builder_.store(position_, compute(Binary::Add, position, number(1)));
    auto column = columns_.begin();
    const auto next = [&](TypeRef type) {
      return builder_.cast(type, builder_.load(ir::index(ir::operand_place(*column++), position)));
    };
    TermEmitter elements(builder_, terms_, plan_.split.memory.turn_entry);
    Operand is_written;
    for (const Instruction& top : nest_.lanes->regions[0]) {
      if (plan_.split.kept.contains(&top)) builder_.append(top);
      for (const Result& result : plan_.split.results) {
        if (result.producer != &top) continue;
        if (result.kind == Result::Kind::Written) {
          is_written = next(types_.bint);
        } else if (result.kind == Result::Kind::Value || result.kind == Result::Kind::Slot) {
          const ir::Place slot =
              builder_.slot(result.kind == Result::Kind::Slot ? result.id : builder_.new_slot(result.type));
          for (const ir::Place& leaf : leaves_of(types_, slot)) builder_.store(leaf, next(leaf.type()));
          if (result.kind == Result::Kind::Value) builder_.append({.op = Op::Load, .result = result.id, .place = slot});
        } else {
          const OwnElement& own = plan_.split.memory.elements[result.id];
          std::vector<Operand> indices;
          for (const TermId index : own.indices) indices.push_back(elements.value(index));
          const ir::Place element = ir::element(elements.view(own.view), indices);
          const auto store = [&] { builder_.store(element, next(own.type)); };
          result.kind == Result::Kind::Element ? store() : builder_.if_(is_written, store);
        }
      }
    }
  }

  ir::Builder& builder_;
  types::Context& types_;
  const Plan& plan_;
  const Nest& nest_;
  const analysis::Terms& terms_;
  TermEmitter invariants_;
  std::set<ir::Label>& readers_;
  const ir::SlotId done_, position_, table_;
  Operand count_, first_lane_, lane_count_;
  std::vector<Operand> columns_, ranges_;
};

}  // namespace

void append_blocks(ir::Builder& builder, const Plan& plan, const std::vector<Operand>& kernels, bool portable,
                   Instruction& loop, std::set<ir::Label>& readers) {
  BlockWriter(builder, plan, readers).run(kernels, portable, loop);
}

}  // namespace pyxc::passes::nests
