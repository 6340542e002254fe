// Before:  t = allocate n; map n { t[i] = a[i] * b[i] }; map n - 1 { out[i] = t[i + 1] - t[i] }
// After:   map n - 1 { out[i] = a[i + 1] * b[i + 1] - a[i] * b[i] }
// A *producer* fills a new array, and its *consumers* are the Maps that read that. Producers whose elements are read
// once go first, in program order, which makes each expression one Map. Then, from the last backwards, one that is read
// several times is copied if that costs less than storing it.
#include "passes/fuse_maps.h"

#include <algorithm>
#include <utility>

#include "analysis/array_values.h"
#include "analysis/footprint.h"
#include "ir/walk.h"
#include "passes/remove_dead_arrays.h"
#include "passes/simplify_arrays.h"

namespace pyxc::passes {
namespace {

using analysis::MapBody;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;

constexpr const char* kFusionPass = "fuse";
// In the units of MapBody::cost.
constexpr int kCostOfTemporary = 48;  // to allocate, write and read an element
constexpr int kCostOfAnotherArray = 12;
constexpr int kCostOfCopy = 2;
constexpr size_t kLargestFusedMap = 1000;  // instructions

bool is_map(const Instruction& each) { return each.op == Op::Map; }

bool accesses_array(const Instruction& each, const Operand& array) {
  return each.place && ir::is_element_of_value(*each.place) && ir::is_same_value(each.place->operand, array);
}

class FusionRound {
 public:
  FusionRound(types::Context& types, ir::Function& function)
      : types_(types), function_(function), definitions_(function.body) {
    survey(function.body, nullptr);
  }

  Remarks done;
  Remarks missed;

  // Whether anything was fused.
  bool run() {
    for (const Producer& each : producers_) consider(each, false);
    if (fused_.empty()) {
      missed.clear();
      for (auto each = producers_.rbegin(); each != producers_.rend(); ++each) consider(*each, true);
    }
    for (const Producer& each : reductions_) {
      if (fused_.empty()) reduce_into_target(each);
    }
    ir::for_each_region(function_.body, [&](Region& region) {
      std::erase_if(region, [](const Instruction& each) { return is_map(each) && each.regions[0].empty(); });
    });
    return !fused_.empty();
  }

 private:
  struct Producer {
    Region* region;
    size_t position;
    Operand array;
  };
  struct Use {
    Instruction* map;  // null unless it is a load or the output of that Map
    bool is_output;
  };

  // ---- Finding

  // Whether the load or store reaches each element of a new array once, at the Map's own position.
  bool covers(const Instruction& map, const Instruction& access, const Operand& array) const {
    const Instruction* allocation = definitions_.of(array, Op::Allocate);
    if (allocation == nullptr || !accesses_array(access, array)) return false;
    const std::vector<Operand>& indices = access.place->steps[0].indices;
    if (indices.size() != map.operands.size()) return false;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const Operand& extent = allocation->operands[axis];
      const Instruction* position = definitions_.of(indices[axis], Op::Position);
      const bool is_whole =
          ir::is_same_value(extent, map.operands[axis]) ||
          (extent.kind == Operand::Kind::Integer && ir::is_integer(map.operands[axis], extent.integer));
      if (position == nullptr || static_cast<size_t>(position->number) != axis || !is_whole) return false;
    }
    return true;
  }

  bool fills(const Instruction& map, const Operand& array) const {
    return ir::output_of(map).op == Op::Store && covers(map, ir::output_of(map), array);
  }

  void survey(Region& region, Instruction* map) {
    std::set<ir::ValueId> allocated;
    for (size_t position = 0; position < region.size(); ++position) {
      Instruction& each = region[position];
      if (each.op == Op::Allocate) allocated.insert(each.result);
      if (is_map(each)) {
        const Operand& array = ir::output_of(each).place->operand;
        const bool is_first_use = allocated.contains(array.value) && !uses_.contains(array.value);
        if (is_first_use && fills(each, array)) producers_.push_back({&region, position, array});
        if (is_first_use && ir::output_of(each).op == Op::Reduce) reductions_.push_back({&region, position, array});
      }
      ir::for_each_operand(each, [&](const Operand& operand) {
        if (definitions_.of(operand, Op::Allocate) == nullptr) return;
        const bool is_output = position + 1 == region.size();
        const bool is_plain =
            accesses_array(each, operand) && each.place->steps.size() == 1 && (is_output || each.op == Op::Load);
        uses_[operand.value].push_back({is_plain ? map : nullptr, is_output});
      });
      for (Region& nested : each.regions) survey(nested, is_map(each) ? &each : nullptr);
    }
  }

  // One for each read. Empty if the array is needed for more than that. Once a consumer has filled it again, later uses
  // do not see what the producer wrote.
  std::vector<Instruction*> readers_of(const Producer& producer) const {
    const std::vector<Use>& uses = uses_.at(producer.array.value);
    if (!uses.front().is_output) return {};
    std::vector<Instruction*> readers;
    for (auto use = uses.begin() + 1; use != uses.end(); ++use) {
      if (use->map == nullptr) return {};
      if (!use->is_output) {
        readers.push_back(use->map);
        continue;
      }
      const bool is_beside = std::any_of(producer.region->begin(), producer.region->end(),
                                         [&](const Instruction& each) { return &each == use->map; });
      return is_beside && fills(*use->map, producer.array) ? readers : std::vector<Instruction*>{};
    }
    return readers;
  }

  // ---- Judging

  bool may_change(const Instruction& each, const std::vector<Operand>& arrays, bool is_caught = false) const {
    if (each.place && each.op != Op::Load && ir::is_element_of_value(*each.place)) {
      return std::any_of(arrays.begin(), arrays.end(),
                         [&](const Operand& read) { return !definitions_.are_distinct(each.place->operand, read); });
    }
    if (!is_map(each) && analysis::has_effects(each)) return !arrays.empty();
    for (const Region& nested : each.regions) {
      // No consumer runs after a failure, unless a Try between catches it.
      if (each.op == Op::If && !is_caught && !nested.empty() && nested.back().op == Op::Fail &&
          !analysis::footprint_of(nested).jumps_out)
        continue;
      const auto changes = [&](const Instruction& inner) {
        return may_change(inner, arrays, is_caught || each.op == Op::Try);
      };
      if (std::any_of(nested.begin(), nested.end(), changes)) return true;
    }
    return false;
  }

  // Takes each consumer out of `pending` as it is reached. Gives the obstacle, if it meets one first.
  std::string reach(std::span<const Instruction> code, std::set<const Instruction*>& pending,
                    const std::vector<Operand>& arrays) const {
    const auto has_consumer = [&](const Region& nested) {
      return ir::any_instruction(nested, [&](const Instruction& each) { return pending.contains(&each); });
    };
    for (const Instruction& each : code) {
      pending.erase(&each);
      if (pending.empty()) break;
      if (std::none_of(each.regions.begin(), each.regions.end(), has_consumer)) {
        if (may_change(each, arrays)) return fmt::format("line {} may change what it is computed from", each.loc.line);
        continue;
      }
      if (each.op != Op::If && each.op != Op::Block) return "it is read inside a loop or a block of its own";
      for (const Region& nested : each.regions) {
        if (std::string obstacle = reach(nested, pending, arrays); !obstacle.empty()) return obstacle;
      }
    }
    return {};
  }

  std::string obstacle_in_consumer(const Producer& producer, const MapBody& made, const Instruction& consumer) const {
    const MapBody body(consumer);
    if (body.writes) return "the loop that reads it has other effects";
    if (consumer.regions[0].size() > kLargestFusedMap) return "the loop that reads it is too long already";
    // Only streams are protected from the output.
    const ir::Place& output = *ir::output_of(consumer).place;
    if (!output.steps.empty() && may_change(ir::output_of(consumer), made.gathered))
      return "the loop that reads it may change what it is computed from";
    for (const Instruction& load : consumer.regions[0]) {
      if (load.op != Op::Load || !accesses_array(load, producer.array)) continue;
      if (!body.is_stream(load)) return "its elements are read in no fixed order";
      for (size_t axis = 0; axis < consumer.operands.size() && made.cost > kCostOfCopy; ++axis) {
        if (body.motion(load.place->steps[0].indices, axis) == analysis::Motion::None &&
            !ir::is_integer(consumer.operands[axis], 1))
          return "it is broadcast, so each element is used many times";
      }
    }
    return {};
  }

  std::string obstacle_to(const Producer& producer, const std::vector<Instruction*>& readers) const {
    const MapBody made((*producer.region)[producer.position]);
    if (made.is_ordered()) return "its elements must be computed in order";
    std::set<const Instruction*> consumers(readers.begin(), readers.end());
    std::vector<Operand> arrays = made.streamed;
    arrays.insert(arrays.end(), made.gathered.begin(), made.gathered.end());
    std::set<ir::ValueId> different;
    for (const Operand& each : arrays) different.insert(each.value);
    const ptrdiff_t added = (std::ssize(readers) - 1) * made.cost +
                            (std::ssize(consumers) - 1) * (std::ssize(different) - 1) * kCostOfAnotherArray;
    if (added > kCostOfTemporary)
      return fmt::format("it is read {} times, and costs more to compute again", readers.size());
    for (Instruction* consumer : readers) {
      if (std::string obstacle = obstacle_in_consumer(producer, made, *consumer); !obstacle.empty()) return obstacle;
    }
    return reach(std::span(*producer.region).subspan(producer.position + 1), consumers, arrays);
  }

  // ---- Rewriting

  void inline_into(Instruction& consumer, const Instruction& producer, const Operand& array) {
    Region original = std::exchange(consumer.regions[0], {});
    ir::Builder builder(types_, function_, consumer.regions[0]);
    ir::Substitution loaded;
    for (Instruction& each : original) {
      if (each.op != Op::Load || !accesses_array(each, array)) {
        builder.append(std::move(each));
        continue;
      }
      ir::Substitution renaming;
      Region code;
      for (const Instruction& made : producer.regions[0]) {
        if (made.op == Op::Position) {
          renaming.values[made.result] = each.place->steps[0].indices[static_cast<size_t>(made.number)];
        } else {
          code.push_back(made);
        }
      }
      loaded.values[each.result] = ir::append_copy(builder, function_, code, renaming);
    }
    ir::substitute(consumer.regions[0], loaded);
  }

  void consider(const Producer& producer, bool allows_copies) {
    Instruction& map = (*producer.region)[producer.position];
    const std::vector<Instruction*> readers = readers_of(producer);
    if (readers.empty() || (readers.size() > 1 && !allows_copies)) return;
    // What reads the array is known again in the next round.
    const auto has_changed = [&](const Instruction* each) {
      return fused_.contains(each) || postponed_.contains(each);
    };
    if (std::any_of(readers.begin(), readers.end(), has_changed)) {
      postponed_.insert(&map);
      return;
    }
    if (const std::string obstacle = obstacle_to(producer, readers); !obstacle.empty()) {
      missed.push_back({Remark::Kind::Missed, map.loc, kFusionPass, "an array is made here, because " + obstacle});
      return;
    }
    // Every copy of an element must have the same bits.
    ir::for_each_instruction(map.regions[0], [&](Instruction& each) {
      const bool is_product = each.op == Op::Binary && each.binary == types::Binary::Multiply;
      if (readers.size() > 1 && is_product && !each.operands[0].type->is_integral()) each.flags |= ir::kRounded;
    });
    for (Instruction* consumer : readers) inline_into(*consumer, map, producer.array);
    const uint32_t line = readers.back()->loc.line;
    if (line != map.loc.line)
      done.push_back({Remark::Kind::Done, map.loc, kFusionPass,
                      fmt::format("no array is made: line {} computes its elements", line)});
    map.regions[0].clear();
    fused_.insert(&map);
  }

  // Whether the Map does nothing but copy the whole array, position for position, to an array of the same numbers.
  bool only_copies(const Instruction& map, const Operand& array) const {
    const Instruction& output = ir::output_of(map);
    const Instruction* load = definitions_.of(output.operands[0], Op::Load);
    const MapBody body(map);
    return output.op == Op::Store && load != nullptr && covers(map, *load, array) && body.cost == 1 &&
           !body.is_ordered() && body.is_stream({.op = Op::Load, .place = output.place});
  }

  // Before:  t = allocate m; map m, n { t[i] reduces a[i, j] }; map m { out[i, k] = t[i] }
  // After:   map m, n { out[i, k] reduces a[i, j] }
  void reduce_into_target(const Producer& reduction) {
    Instruction& map = (*reduction.region)[reduction.position];
    const std::vector<Instruction*> readers = readers_of(reduction);
    if (readers.size() != 1 || uses_.at(reduction.array.value).size() != 2 ||
        !only_copies(*readers[0], reduction.array))
      return;
    Instruction& copy = *readers[0];
    const MapBody made(map);
    std::vector<Operand> arrays = made.streamed;
    arrays.insert(arrays.end(), made.gathered.begin(), made.gathered.end());
    std::set<const Instruction*> pending{&copy};
    if (made.is_ordered() || may_change(copy, arrays) ||
        !reach(std::span(*reduction.region).subspan(reduction.position + 1), pending, arrays).empty()) {
      return;
    }
    Region body = std::exchange(map.regions[0], {});
    Instruction output = std::move(body.back());
    body.pop_back();
    ir::Substitution positions;
    for (const Instruction& each : copy.regions[0]) {
      if (each.op == Op::Position) {
        positions.values[each.result] = output.place->steps[0].indices[static_cast<size_t>(each.number)];
      } else if (each.op != Op::Load && each.op != Op::Store) {
        body.push_back(each);
      }
    }
    output.place = ir::output_of(copy).place;
    body.push_back(std::move(output));
    ir::substitute(body, positions);
    copy = map;
    copy.regions[0] = std::move(body);
    fused_.insert(&map);
  }

  types::Context& types_;
  ir::Function& function_;
  const analysis::Definitions definitions_;
  std::vector<Producer> producers_;
  std::vector<Producer> reductions_;
  std::unordered_map<ir::ValueId, std::vector<Use>> uses_;  // of each new array, in program order
  std::set<const Instruction*> fused_;
  std::set<const Instruction*> postponed_;
};

}  // namespace

void fuse_maps(ir::Module& module, bool fuses, Remarks& remarks) {
  for (const auto& function : module.functions) {
    for (bool is_changed = ir::any_instruction(function->body, is_map); is_changed;) {
      simplify_arrays(*module.types, *function);
      remove_dead_arrays(*module.types, *function);
      if (!fuses) break;
      FusionRound round(*module.types, *function);
      is_changed = round.run();
      const Remarks& made = is_changed ? round.done : round.missed;
      remarks.insert(remarks.end(), made.begin(), made.end());
    }
  }
}

}  // namespace pyxc::passes
