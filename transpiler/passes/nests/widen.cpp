// Before:  loop { if z > 4: break; n += 1 }
// After:   inside = all; loop { if not any(inside): break; inside &= ~(z > 4); n = inside ? n + 1 : n }
// A tile that would reach past the last lane or row is moved back, and computes some turns twice.
#include "passes/nests/widen.h"

#include <algorithm>

#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/nests/leaves.h"
#include "passes/nests/tidy.h"
#include "passes/nests/tile_values.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using types::Binary;

constexpr int64_t kMostIterations = 1 << 24;

class ControlWidener {
 public:
  ControlWidener(ir::Builder& builder, Lanes& lanes, TileValues& values, const Variances& variances)
      : builder_(builder),
        lanes_(lanes),
        values_(values),
        variances_(variances),
        iterations_(builder.new_slot(builder.types.long_, "iterations")) {
    builder.store(iterations_, ir::integer(builder.types.long_, 0));
  }

  // Some turn is running at the start, unless nothing in the code needs one.
  void append(std::span<const Instruction> code, const Mask& mask) {
    for (size_t position = 0; position < code.size(); ++position) {
      append(code[position], mask);
      if (position + 1 == code.size() || !loses_turns(code[position])) continue;
      return append_if_running(code.subspan(position + 1), restricted(mask, load(scopes_.back().inside)));
    }
  }

 private:
  struct Scope {
    ir::Label source, label;
    std::vector<ir::SlotId> inside;  // the turns that have not left it; empty if they all leave together
  };

  // Whether a turn may leave, from inside the instruction, a scope that is open here.
  bool loses_turns(const Instruction& instruction) const {
    const auto leaves = [&](const Instruction& each) {
      return variances_.partial_breaks.contains(&each) &&
             std::any_of(scopes_.begin(), scopes_.end(),
                         [&](const Scope& scope) { return scope.source == each.label; });
    };
    return std::any_of(instruction.regions.begin(), instruction.regions.end(),
                       [&](const ir::Region& nested) { return ir::any_instruction(nested, leaves); });
  }

  Mask load(const std::vector<ir::SlotId>& slots) {
    Mask mask;
    for (const ir::SlotId slot : slots) mask.push_back(builder_.load(slot));
    return mask;
  }

  Mask restricted(const Mask& mask, Mask other) {
    for (size_t vector = 0; vector < mask.size(); ++vector) other[vector] = lanes_.both(mask[vector], other[vector]);
    return other;
  }

  Mask inverted(Mask mask) {
    for (Operand& each : mask) each = lanes_.invert(each);
    return mask;
  }

  Mask spelled_out(const Mask& mask) {
    return mask.empty() ? Mask(values_.vector_count(), lanes_.same(ir::integer(lanes_.mask_number, -1))) : mask;
  }

  void append_if_running(std::span<const Instruction> code, const Mask& mask) {
    bool is_worth_a_test = false;
    ir::for_each_instruction(code, [&](const Instruction& each) {
      is_worth_a_test |= needs_a_turn(each) || (each.op == Op::Call && is_long_call(each));
    });
    if (!is_worth_a_test) return append(code, mask);
    builder_.if_(lanes_.any(mask), [&] { append(code, mask); });
  }

  void append(const Instruction& each, const Mask& mask) {
    switch (each.op) {
      case Op::If: return append_if(each, mask);
      case Op::Block:
      case Op::Loop: return append_scope(each, mask);
      case Op::Break: return append_break(each, mask);
      case Op::Fail: return values_.give_up();
      default: values_.append(each, mask);
    }
  }

  void append_if(const Instruction& branch, const Mask& mask) {
    const Operand& condition = branch.operands[0];
    if (gives_up(branch)) return values_.give_up_if(condition, mask);
    if (variances_.of(condition).is_uniform()) {
      return builder_.if_(
          values_.scalar(condition, 0), [&] { append(branch.regions[0], mask); },
          [&] { append(branch.regions[1], mask); });
    }
    const Mask holds = values_.masks(condition);
    append_if_running(branch.regions[0], restricted(mask, holds));
    if (!branch.regions[1].empty()) append_if_running(branch.regions[1], restricted(mask, inverted(holds)));
  }

  // The source may raise before it reaches a turn that never ends.
  void count_iteration() {
    const Operand done = builder_.load(iterations_);
    builder_.store(iterations_, builder_.binary(Binary::Add, done, ir::integer(done.type, 1)));
    builder_.if_(
        builder_.binary(Binary::Greater, done, ir::integer(done.type, kMostIterations)), [&] { values_.give_up(); }, {},
        ir::kUnlikely);
  }

  void append_scope(const Instruction& each, const Mask& mask) {
    std::vector<ir::SlotId> inside;
    if (variances_.masked_scopes.contains(each.label)) {
      for (const Operand& running : spelled_out(mask))
        builder_.store(inside.emplace_back(builder_.new_slot(running.type)), running);
    }
    const auto body = [&](ir::Label label) {
      scopes_.push_back({each.label, label, inside});
      if (each.number == kMayNeverEnd) count_iteration();
      if (each.op == Op::Loop && !inside.empty()) {
        const Mask running = load(inside);
        builder_.if_(lanes_.any(running), {}, [&] { builder_.break_(label); });
        append(each.regions[0], running);
      } else {
        append(each.regions[0], mask);
      }
      scopes_.pop_back();
    };
    each.op == Op::Loop ? builder_.loop(body) : builder_.block(body);
  }

  void append_break(const Instruction& jump, const Mask& mask) {
    const auto target =
        std::find_if(scopes_.begin(), scopes_.end(), [&](const Scope& each) { return each.source == jump.label; });
    if (!variances_.partial_breaks.contains(&jump)) return builder_.break_(target->label);
    const Mask staying = inverted(spelled_out(mask));
    for (auto scope = target; scope != scopes_.end(); ++scope) {
      const Mask left = restricted(load(scope->inside), staying);
      for (size_t vector = 0; vector < left.size(); ++vector) builder_.store(scope->inside[vector], left[vector]);
    }
  }

  ir::Builder& builder_;
  Lanes& lanes_;
  TileValues& values_;
  const Variances& variances_;
  const ir::SlotId iterations_;  // of the tile's `while` loops
  std::vector<Scope> scopes_;
};

class KernelWidener {
 public:
  KernelWidener(types::Context& types, const Turn& turn, const Variances& variances, const Nest& nest, const Tile& tile,
                ir::Function& kernel)
      : types_(types),
        turn_(turn),
        variances_(variances),
        nest_(nest),
        tile_(tile),
        builder_(types, kernel),
        lanes_(builder_, tile.level->vector_bytes, variances.lane_bytes),
        table_(parameter(types.ulong, "table")),
        column_bytes_(parameter(types.long_, "column_bytes")),
        values_(builder_, lanes_, turn, variances, tile, table_) {}

  void run() {
    const Range rows = nest_.rows == nullptr ? Range{number(0), number(1)} : range("row", tile_.fewest_rows);
    const Range lanes = range("lane", tile_.fewest_lanes);
    for (const Input& input : turn_.inputs) pass(input.value);
    for (const WrittenRange& written : turn_.ranges) {
      pass(written.first);
      pass(written.size);
    }
    // Rows are the inner loop, so that what they share stays in the nearest cache.
    in_groups(lanes, tile_.vectors, tile_.lanes, [&](const std::vector<Operand>& across) {
      if (nest_.rows == nullptr) return append_tile(rows, {number(0)}, lanes, across);
      in_groups(rows, tile_.rows, 1, [&](const std::vector<Operand>& down) { append_tile(rows, down, lanes, across); });
    });
    builder_.return_(ir::integer(types_.int_, 1));
  }

 private:
  struct Range {
    Operand first, count;
  };

  Operand number(int64_t value) const { return ir::integer(types_.long_, value); }
  Operand compute(Binary op, const Operand& left, const Operand& right) {
    const std::optional<Operand> folded = op <= Binary::Multiply ? ir::fold_sizes(op, left, right) : std::nullopt;
    return folded ? *folded : builder_.binary(op, left, right);
  }
  Operand parameter(ir::TypeRef type, const std::string& name) {
    return builder_.load(builder_.new_parameter(type, name));
  }

  Range range(const std::string& name, int fewest) {
    Range made{parameter(types_.long_, "first_" + name), parameter(types_.long_, name + "_count")};
    builder_.if_(compute(Binary::Less, made.count, number(fewest)), [&] { values_.give_up(); });
    return made;
  }

  void pass(const Operand& input) {
    values_.define(input.value, [&](size_t /*vector*/) { return TileValues::Held{parameter(input.type, {})}; });
  }

  // Gives `body` the positions of `members` neighbouring pieces at a time.
  void in_groups(const Range& whole, int64_t members, int64_t piece,
                 const std::function<void(const std::vector<Operand>&)>& body) {
    const Operand last = compute(Binary::Subtract, whole.count, number(piece));
    const ir::SlotId next = builder_.new_slot(types_.long_, "next");
    builder_.store(next, number(0));
    builder_.loop([&](ir::Label label) {
      const Operand start = builder_.load(next);
      std::vector<Operand> positions;
      for (int64_t member = 0; member < members; ++member)
        positions.push_back(compute(Binary::Minimum, compute(Binary::Add, start, number(member * piece)), last));
      body(positions);
      builder_.store(next, compute(Binary::Add, start, number(members * piece)));
      builder_.if_(compute(Binary::GreaterEqual, builder_.load(next), whole.count), [&] { builder_.break_(label); });
    });
  }

  void append_tile(const Range& rows, const std::vector<Operand>& down, const Range& lanes,
                   const std::vector<Operand>& across) {
    const auto counter = [&](const Range& range, const Instruction* loop, const Operand& position) {
      const Operand step = number(loop == nullptr ? 0 : loop->operands[2].integer);
      return TileValues::Held{compute(Binary::Add, range.first, compute(Binary::Multiply, position, step))};
    };
    values_.define(turn_.row.value,
                   [&](size_t vector) { return counter(rows, nest_.rows, down[vector / across.size()]); });
    values_.define(turn_.lane.value,
                   [&](size_t vector) { return counter(lanes, nest_.lanes, across[vector % across.size()]); });
    ControlWidener(builder_, lanes_, values_, variances_).append(turn_.function.body, {});
    for (size_t vector = 0; vector < values_.vector_count(); ++vector) {
      const Operand position =
          compute(Binary::Add, compute(Binary::Multiply, down[vector / across.size()], lanes.count),
                  across[vector % across.size()]);
      for (size_t result = 0; result < turn_.results.size(); ++result) {
        const ir::SlotId slot = turn_.results[result];
        const Operand size = number(holder_type(types_, turn_.function.slots[slot].type)->bits / 8);
        const Operand column = compute(Binary::Multiply, column_bytes_, number(static_cast<int64_t>(result)));
        const Operand offset = compute(Binary::Add, column, compute(Binary::Multiply, position, size));
        const Operand address = compute(Binary::Add, table_, builder_.cast(types_.ulong, offset));
        lanes_.write(address, values_.numbers_in(slot, vector));
      }
    }
  }

  types::Context& types_;
  const Turn& turn_;
  const Variances& variances_;
  const Nest& nest_;
  const Tile& tile_;
  ir::Builder builder_;
  Lanes lanes_;
  const Operand table_, column_bytes_;
  TileValues values_;
};

}  // namespace

ir::TypeRef widen(types::Context& types, const Turn& turn, const Variances& variances, const Nest& nest,
                  const Tile& tile, ir::Function& kernel) {
  kernel.target = tile.level->target(kernel.fastmath);
  kernel.tuning = kernel.fastmath ? ir::Tuning::Finished : ir::Tuning::Vector;
  KernelWidener(types, turn, variances, nest, tile, kernel).run();
  types::Signature signature{.result = types.int_, .nogil = true};
  for (const ir::SlotId slot : kernel.parameters)
    signature.parameters.push_back({kernel.slots[slot].name, kernel.slots[slot].type});
  const ir::TypeRef type = types.function(std::move(signature));
  kernel.signature = type->signature;
  return type;
}

}  // namespace pyxc::passes::nests
