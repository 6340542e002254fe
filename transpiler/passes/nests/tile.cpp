// A loop takes the longer of the time to issue its operations and the latency of what it carries between iterations.
#include "passes/nests/tile.h"

#include <algorithm>
#include <cmath>

#include "analysis/footprint.h"
#include "ir/walk.h"
#include "passes/nests/tidy.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;
using types::Binary;

constexpr double kLeastSpeedup = 1.5;
constexpr double kWorthMoreCode = 1.12;    // how much faster a larger tile must be
constexpr double kInnerVectorSpeedup = 4;  // of an innermost loop that the C compiler vectorises
constexpr double kCyclesPerResult = 1.2;   // through the table
constexpr double kWorthRows = 1.25;   // how much faster rows must make it: they need a larger table, and may be few
constexpr double kEntryCycles = 250;  // to allocate a table, test for overlap and call the kernel
constexpr double kLongCallCycles = 16;
constexpr double kMispredictionCycles = 2;
constexpr size_t kMostTileInstructions = 900;
constexpr size_t kMostResultsWithoutLoop = 4;
constexpr int kSpareRegisters = 4;

struct TileShape {
  int rows, vectors;
};
constexpr TileShape kLineShapes[] = {{1, 1}, {1, 2}, {1, 4}};
constexpr TileShape kBlockShapes[] = {{2, 1}, {4, 1}, {4, 2}, {8, 1}, {4, 4}};

bool is_float_work(const Instruction& each) {
  return each.op != Op::Call && !each.operands.empty() && each.operands.back().type->is(types::Kind::Float);
}

bool uses_divider(const Instruction& each) {
  if (each.op == Op::Call) return !each.signature->vector_form.empty() && !is_long_call(each);
  return each.op == Op::Binary && (each.binary == Binary::DivideC || each.binary == Binary::RemainderC) &&
         (is_float_work(each) || each.operands[1].kind != ir::Operand::Kind::Integer);
}

double scalar_cycles(const Instruction& each) {
  if (each.op == Op::Call && is_long_call(each)) return kLongCallCycles;
  if (uses_divider(each)) return 4.5;
  if (divides_integers(each)) return 1;
  if (reads_memory(each) || each.op == Op::Call || is_float_work(each)) return 0.3;
  if (each.op == Op::CheckIndex || each.op == Op::If || each.op == Op::Select) return 0.3;
  // Most arithmetic on 64 bits is for addresses, which the C compiler folds away.
  return each.op == Op::Binary ? (each.operands[0].type->bits == 64 ? 0.05 : 0.25) : 0;
}

double latency_of(const Instruction& each) {
  if (each.op == Op::Call && is_long_call(each)) return 2 * kLongCallCycles;
  if (uses_divider(each)) return 13;
  return reads_memory(each) ? 5 : each.op == Op::Store ? 0 : is_float_work(each) ? 3 : 1;
}

// The longest way from a load of a slot to a store of the same one.
double carried_latency(const Instruction& loop) {
  double longest = 0;
  for (const ir::SlotId slot : analysis::footprint_of(loop).written) {
    std::map<ir::ValueId, double> depths;
    ir::for_each_instruction(loop.regions[0], [&](const Instruction& each) {
      std::optional<double> depth;
      const bool names_slot = each.place && each.place->slot == slot;
      if (each.op == Op::Load && names_slot) depths[each.result] = 0;
      ir::for_each_operand(each, [&](const ir::Operand& operand) {
        if (const auto known = depths.find(operand.value); known != depths.end())
          depth = std::max(depth.value_or(0), known->second);
      });
      if (depth && each.result != ir::kNone) depths[each.result] = *depth + latency_of(each);
      if (depth && each.op == Op::Store && names_slot) longest = std::max(longest, *depth);
    });
  }
  return longest;
}

class TileCosts {
 public:
  TileCosts(const Turn& turn, const Variances& variances, const Nest& nest, const Split& split, bool fastmath)
      : turn_(turn),
        variances_(variances),
        fastmath_(fastmath),
        is_interchanged_(nest.is_interchanged),
        adds_to_memory_(std::any_of(split.results.begin(), split.results.end(),
                                    [](const Result& each) { return each.kind >= Result::Kind::Element; })) {}

  // Of one turn in the original code.
  double scalar(const ir::Region& region) const {
    double total = 0;
    for (const Instruction& each : region) {
      total += scalar_cycles(each);
      if (each.op == Op::Loop) {
        const double body = scalar(each.regions[0]) + 0.3;
        total += turns_of(each) *
                 (is_vectorisable(each) ? body / inner_speedup(each) : std::max(body, 0.7 * carried_latency(each)));
      } else if (each.op == Op::If && !gives_up(each)) {
        const double first = scalar(each.regions[0]);
        const double second = scalar(each.regions[1]);
        total += variances_.of(each.operands[0]).is_uniform() || std::max(first, second) > kUsualTurns
                     ? std::max(first, second)
                     : (first + second) / 2;
        // Inside a loop that turns leave one by one, a choice between two computations is hard to predict.
        if (variances_.masked.contains(&each) && variances_.of(each.operands[0]).is_vector() && first > 0 && second > 0)
          total += kMispredictionCycles;
      } else if (each.op == Op::Block) {
        total += scalar(each.regions[0]);
      }
    }
    return total;
  }

  // Of a whole tile.
  double vector(const ir::Region& region, const Tile& tile) const {
    double total = 0;
    for (const Instruction& each : region) {
      const Variance variance = variance_of(each);
      total += copies(variance, tile) *
               (variance.lanes == Variance::Lanes::Any ? vector_cycles(each, tile) : scalar_cycles(each));
      if (each.op == Op::Loop) {
        const bool is_masked = variances_.masked_scopes.contains(each.label);
        const double body = vector(each.regions[0], tile) + spills(each, tile) + (is_masked ? 1 : 0.3);
        // A loop that turns leave one by one runs for as long as the slowest.
        const double waiting =
            is_masked ? (1 + 0.08 * std::log2(tile.lanes * tile.vectors * tile.rows)) * unevenness(each) : 1;
        total += turns_of(each) * waiting * std::max(body, carried_latency(each) + (is_masked ? 3 : 0));
      } else if (each.op == Op::If && variance.is_uniform()) {
        total += std::max(vector(each.regions[0], tile), vector(each.regions[1], tile));
      } else {
        for (const ir::Region& nested : each.regions) total += vector(nested, tile);
      }
    }
    return total;
  }

  size_t size(const Tile& tile) const {
    size_t total = 0;
    ir::for_each_instruction(turn_.function.body, [&](const Instruction& each) {
      const Variance variance = variance_of(each);
      const bool is_spelled_out = reads_memory(each) && variance.is_vector() && !is_contiguous(each);
      if (each.op != Op::Load || reads_memory(each))
        total += static_cast<size_t>(copies(variance, tile) * (is_spelled_out ? tile.lanes : 1));
    });
    return total;
  }

  // With no exit and no float to add in order, the C compiler vectorises an innermost loop.
  bool is_vectorisable(const Instruction& loop) const {
    const auto is_obstacle = [&](const Instruction& each) {
      const bool keeps_order = each.op == Op::Store && is_float_work(each) && !fastmath_ && !is_interchanged_;
      return keeps_order || each.op == Op::Loop || each.op == Op::Fail || each.op == Op::CheckIndex ||
             variances_.partial_breaks.contains(&each) || (each.op == Op::Call && is_long_call(each) && !fastmath_);
    };
    return turns_of(loop) >= 8 && (is_interchanged_ || !adds_to_memory_) &&
           !ir::any_instruction(loop.regions[0], is_obstacle);
  }

 private:
  static double turns_of(const Instruction& loop) { return loop.number > 0 ? loop.number : kUsualTurns; }

  static int copies(const Variance& variance, const Tile& tile) {
    return (variance.by_row ? tile.rows : 1) * (variance.lanes == Variance::Lanes::Same ? 1 : tile.vectors);
  }

  Variance variance_of(const Instruction& each) const {
    if (each.result != ir::kNone) return variances_.values[each.result];
    if (each.op == Op::Store) return *variances_.slots[each.place->slot];
    return each.op == Op::If ? variances_.of(each.operands[0]) : Variance{};
  }

  // Neighbouring turns of an iteration take about as long as each other. Those of a search, which carries no number of
  // its own, do not, and each further way out spreads them more.
  double unevenness(const Instruction& loop) const {
    const analysis::SlotSet written = analysis::footprint_of(loop).written;
    const bool iterates = ir::any_instruction(loop.regions[0], [&](const Instruction& each) {
      return each.op == Op::Load && written.contains(each.place->slot) && variance_of(each).is_vector() &&
             !variance_of(each).is_truth;
    });
    const std::set<ir::Label> inside = analysis::footprint_of(loop.regions[0]).labels;
    double count = 0;
    ir::for_each_instruction(loop.regions[0], [&](const Instruction& each) {
      count += variances_.partial_breaks.contains(&each) && !inside.contains(each.label) ? 1 : 0;
    });
    return std::max(count, 1.0) * (iterates ? 1 : 3);
  }

  // Where the lanes would stride, the loop itself most likely takes neighbours, and more of them the narrower they are.
  double inner_speedup(const Instruction& loop) const {
    // A sum that is vectorised by itself spends much of its time on its remainder and on adding up its lanes.
    double speedup = is_interchanged_ ? kInnerVectorSpeedup : kInnerVectorSpeedup / 2;
    ir::for_each_instruction(loop.regions[0], [&](const Instruction& each) {
      if (reads_memory(each) && variance_of(each).is_vector() && !is_contiguous(each))
        speedup = std::max(speedup, kInnerVectorSpeedup * 64 / each.place->type()->bits);
    });
    return speedup;
  }

  bool is_contiguous(const Instruction& load) const {
    return variances_.of(load.place->operand).step == load.place->type()->bits / 8;
  }

  double vector_cycles(const Instruction& each, const Tile& tile) const {
    const double lanes = tile.lanes;
    if (reads_memory(each)) {
      const double masking = variances_.masked.contains(&each) ? 1 : 0;
      if (is_contiguous(each)) return masking + 0.8;
      return masking + lanes * (variances_.of(each.place->operand).is_vector() ? 1.3 : 0.65);
    }
    if (each.op == Op::Call && is_long_call(each)) return fastmath_ ? kLongCallCycles : lanes * (kLongCallCycles + 3);
    if (divides_integers(each)) {
      return !uses_divider(each) && each.operands[0].type->bits < 64 ? 3 : lanes * (scalar_cycles(each) + 1.5);
    }
    if (uses_divider(each)) return 7;
    if (each.op == Op::Load || each.op == Op::Store) return variances_.masked_stores.contains(&each) ? 0.5 : 0;
    const ir::TypeRef result = each.result == ir::kNone ? nullptr : turn_.function.values[each.result];
    const auto is_long = [](ir::TypeRef type) { return type->is_integral() && type->bits == 64; };
    // AVX2 cannot convert or multiply integers of 64 bits.
    if (tile.level->vector_bytes < 64 && result != nullptr && (is_long(result) || is_long(each.operands[0].type))) {
      if (each.op == Op::Cast && result->is_integral() != each.operands[0].type->is_integral()) return 1.5 * lanes;
      if (each.op == Op::Binary && each.binary == Binary::Multiply) return 2;
    }
    return each.op == Op::If || each.op == Op::CheckIndex ? 0.8 : 0.35;
  }

  double spills(const Instruction& loop, const Tile& tile) const {
    const analysis::Footprint footprint = analysis::footprint_of(loop);
    int wanted = kSpareRegisters;
    for (const ir::SlotId slot : footprint.written) {
      if (variances_.slots[slot]->is_vector()) wanted += copies(*variances_.slots[slot], tile);
    }
    const int carried = std::max(wanted - tile.level->vector_registers, 0);
    for (const auto& [value, type] : footprint.values) {
      if (variances_.values[value].is_vector()) wanted += copies(variances_.values[value], tile);
    }
    return carried + 0.4 * std::max(wanted - tile.level->vector_registers, 0);
  }

  const Turn& turn_;
  const Variances& variances_;
  const bool fastmath_;
  const bool is_interchanged_;  // the source has another innermost loop, which keeps no order
  const bool adds_to_memory_;
};

// Of the part of a turn that stays scalar.
double kept_cycles(const Instruction& each) {
  double nested = 0;
  for (const ir::Region& region : each.regions) {
    for (const Instruction& inner : region) nested += kept_cycles(inner);
  }
  if (each.op == Op::For || each.op == Op::Loop) return kUsualTurns * nested;
  const bool is_work = each.op == Op::Binary || each.op == Op::Call || (each.place && !ir::is_inside_slot(*each.place));
  return nested + (is_work ? 0.3 : 0);
}

}  // namespace

bool is_long_call(const Instruction& call) {
  const std::string& form = call.signature->vector_form;
  return !form.empty() && !form.starts_with("pyxc_vector_sqrt");
}

std::vector<Tile> choose_tiles(const Turn& turn, const Variances& variances, const Nest& nest, const Split& split,
                               bool fastmath) {
  const ir::Region& body = turn.function.body;
  if (nest.rows != nullptr && ir::any_instruction(body, [&](const Instruction& each) {
        return needs_a_turn(each) && variances.masked.contains(&each);
      })) {
    throw Declined{"its turns take different paths"};
  }
  const auto is_loop = [](const Instruction& each) { return each.op == Op::Loop; };
  // The scalar code of such a turn shares and overlaps more of its work than is counted here.
  if (turn.results.size() > kMostResultsWithoutLoop && !ir::any_instruction(body, is_loop))
    throw Declined{"too much of it would pass through a table"};
  const TileCosts costs(turn, variances, nest, split, fastmath);
  const bool has_rival = ir::any_instruction(
      body, [&](const Instruction& each) { return each.op == Op::Loop && costs.is_vectorisable(each); });
  const double scalar = costs.scalar(body);
  double kept = 0;
  for (const Instruction& each : nest.lanes->regions[0]) kept += split.kept.contains(&each) ? kept_cycles(each) : 0;
  const double table = kCyclesPerResult * static_cast<double>(turn.results.size());

  std::vector<Tile> tiles;
  for (const CpuLevel& level : kCpuLevels) {
    Tile best;
    double least = 0;
    for (const TileShape shape : nest.rows != nullptr ? std::span<const TileShape>(kBlockShapes) : kLineShapes) {
      const Tile tile{&level, level.vector_bytes / variances.lane_bytes, shape.vectors, shape.rows};
      const double each = costs.vector(body, tile) / (tile.lanes * tile.vectors * tile.rows);
      if (costs.size(tile) > kMostTileInstructions || (best.level != nullptr && each * kWorthMoreCode > least))
        continue;
      best = tile;
      least = each;
    }
    if (best.level == nullptr && tiles.empty()) throw Declined{"it is too large"};
    if (best.level == nullptr || (scalar + kept) < kLeastSpeedup * (least + table + kept)) break;
    const double share = std::min(kLeastSpeedup * least / (scalar - table), 1.0);
    best.fewest_lanes = std::max(best.lanes, static_cast<int>(share * best.lanes * best.vectors));
    best.fewest_rows = has_rival ? best.rows : std::max(1, static_cast<int>(std::ceil(share * best.rows)));
    best.saving = scalar - table - least * (nest.rows != nullptr ? kWorthRows : 1);
    // A loop of unknown length is likely to be short too, where the nest around it is.
    const bool has_loop =
        ir::any_instruction(body, [](const Instruction& each) { return each.op == Op::Loop && each.number <= 0; });
    best.fewest_turns = static_cast<int>(kEntryCycles * (has_loop ? 4 : 1) / (scalar - table - least));
    tiles.push_back(best);
  }
  if (tiles.empty()) throw Declined{"vectors would gain too little"};
  return tiles;
}

}  // namespace pyxc::passes::nests
