// Before:  for j in range(m): for i in range(1, n): out[i, j] = out[i - 1, j] + a[i, j]
// After:   if `out` overlaps `a`, or a loop has no turns: the same loops
//          else: for i in range(1, n): for j in range(m): out[i, j] = out[i - 1, j] + a[i, j]
// Two accesses to an element keep their order unless one is ahead in the first loop and behind in the second. The nest
// cannot fail and carries no variable from turn to turn, and both orders end with the same turn.
#include "passes/interchange_loops.h"

#include <algorithm>
#include <utility>

#include "analysis/dependence.h"
#include "analysis/footprint.h"
#include "analysis/index_ranges.h"
#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"
#include "passes/nests/nest.h"
#include "passes/view_overlap.h"

namespace pyxc::passes {
namespace {

using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using types::Binary;

bool is_plain_work(const Instruction& each) {
  if (ir::can_fail(each) || (each.place && each.place->type()->is_managed() && each.op != Op::Load)) return false;
  if (each.op == Op::Call) return nests::is_mathematics(each);
  if (each.place) {
    const bool is_element = nests::element_step(each) != nullptr;
    return (each.op == Op::Load || each.op == Op::Store) && (is_element || ir::is_inside_slot(*each.place));
  }
  return each.op == Op::If || ir::is_pure(each);
}

bool touches_element(const Instruction& each) { return nests::element_step(each) != nullptr; }

// A loop whose body only prepares for another one, which ends it and has none inside.
bool is_perfect_pair(const Instruction& outer) {
  const auto is_swappable = [](const Instruction& each) {
    return each.op == Op::For && each.operands[2].kind == Operand::Kind::Integer;
  };
  if (!is_swappable(outer) || outer.regions[0].empty() || !is_swappable(outer.regions[0].back())) return false;
  const Instruction& inner = outer.regions[0].back();
  bool is_plain = true;
  ir::for_each_instruction(outer.regions[0],
                           [&](const Instruction& each) { is_plain &= &each == &inner || is_plain_work(each); });
  const std::span<const Instruction> before{outer.regions[0].data(), outer.regions[0].size() - 1};
  ir::for_each_instruction(before, [&](const Instruction& each) { is_plain &= !touches_element(each); });
  return is_plain;
}

class PairSwapper {
 public:
  PairSwapper(types::Context& types, nests::Arrangement& code, const Instruction& outer)
      : types_(types),
        code_(code),
        terms_(code.terms),
        outer_(outer),
        inner_(outer.regions[0].back()),
        entry_(terms_.entries.at(outer.label)),
        counters_{terms_.values.at(outer.result), terms_.values.at(inner_.result)} {
    ir::for_each_instruction(inner_.regions[0], [&](const Instruction& each) {
      if (!touches_element(each)) return;
      Access& access = accesses_.emplace_back(Access{&each, terms_.views.at(&each)});
      for (const Operand& index : nests::element_step(each)->indices) access.indices.push_back(terms_.of(index));
    });
  }

  bool should_swap() { return has_fixed_frame() && gains() && carries_no_variable() && keeps_dependences(); }

  void append(ir::Builder& builder, Instruction original) const {
    TermEmitter emitter(builder, terms_, entry_);
    std::vector<Operand> bounds, tests;
    for (const Operand& operand : inner_.operands) bounds.push_back(emitter.value(terms_.of(operand)));
    for (const Operand& count : {outer_.operands[1], bounds[1]}) {
      const Operand last = builder.binary(Binary::Subtract, count, ir::integer(count.type, 1));
      tests.push_back(builder.binary(Binary::Less, last, ir::integer(count.type, analysis::kFarthestTurns)));
    }
    std::map<TermId, bool> is_written;
    for (const Access& each : accesses_) is_written[each.view] |= each.instruction->op == Op::Store;
    std::map<TermId, ViewBytes> bytes;
    for (const auto& [view, written] : is_written) {
      const ViewBytes own = bytes_of_view(builder, emitter.view(view));
      for (const auto& [other, theirs] : bytes) {
        if (written || is_written.at(other)) tests.push_back(are_apart(builder, own, theirs));
      }
      if (written) test_distinct_elements(builder, emitter.view(view), tests);
      bytes[view] = own;
    }
    Instruction turned = outer_;
    turned.regions[0].pop_back();
    turned.regions[0].insert(turned.regions[0].end(), inner_.regions[0].begin(), inner_.regions[0].end());
    Instruction swapped{.op = Op::For,
                        .loc = inner_.loc,
                        .result = inner_.result,
                        .operands = bounds,
                        .regions = {{turned}},
                        .label = inner_.label,
                        .flags = inner_.flags & ir::kWraps};
    swapped.regions[0][0].flags &= ir::kWraps;
    builder.if_(
        builder.unary(types::Unary::Not, emitter.all_of(tests)), [&] { builder.append(std::move(original)); },
        [&] { builder.append(ir::clone_region({swapped}, builder.function).front()); }, ir::kUnlikely);
  }

 private:
  struct Access {
    const Instruction* instruction;
    TermId view;
    std::vector<TermId> indices;
  };

  bool is_fixed(TermId term) const {
    return terms_.is_available(term, entry_) && nests::reads_no_object(terms_, term, entry_);
  }

  bool has_fixed_frame() const {
    return terms_[counters_[0]].type->bits >= 32 && terms_[counters_[1]].type->bits >= 32 &&
           std::all_of(inner_.operands.begin(), inner_.operands.end(),
                       [&](const Operand& each) { return is_fixed(terms_.of(each)); }) &&
           std::all_of(accesses_.begin(), accesses_.end(), [&](const Access& each) { return is_fixed(each.view); });
  }

  // A strided view is taken to be in C order. A short literal loop is better left inside, where it is unrolled.
  bool gains() {
    for (const Instruction* loop : {&outer_, &inner_}) {
      if (loop->operands[1].kind == Operand::Kind::Integer && loop->operands[1].integer < 16) return false;
    }
    int jumps[2] = {};
    bool is_known = false;
    for (const Access& each : accesses_) {
      const std::vector<types::Axis>& axes = terms_[each.view].type->axes;
      const size_t nearest = axes.front() == types::Axis::Contiguous ? 0 : axes.size() - 1;
      is_known |= axes.size() > 1 && axes[nearest] == types::Axis::Contiguous;
      for (size_t axis = 0; axis < axes.size(); ++axis) {
        const analysis::Linear index = analysis::approximate_form(types_, terms_, each.indices[axis]);
        for (size_t loop = 0; loop < 2; ++loop)
          jumps[loop] += axis != nearest && index.factors.contains(counters_[loop]) ? 1 : 0;
      }
    }
    return is_known && jumps[0] == 0 && jumps[1] > 0;
  }

  // What the outer loop assigns before the inner one is then assigned again in each turn.
  bool carries_no_variable() const {
    const analysis::Footprint whole = analysis::footprint_of(outer_);
    const analysis::SlotSet inside = analysis::footprint_of(inner_).written;
    const analysis::LiveSlots turn(inner_.regions[0], {});
    const analysis::LiveSlots row(outer_.regions[0], {});
    // A variable that only some turns assign would end with the value of another turn.
    const analysis::LiveSlots kept(inner_.regions[0], inside);
    const ir::Region before(outer_.regions[0].begin(), outer_.regions[0].end() - 1);
    const analysis::LiveSlots kept_before(before, analysis::footprint_of(before).written);
    const analysis::SlotSet& later = code_.live.of(outer_).after;
    for (const auto& [slot, uses] : whole.slots) {
      if (code_.addressed.contains(slot)) return false;
      if (!whole.written.contains(slot)) continue;
      if (row.at_start().contains(slot) || (inside.contains(slot) && turn.at_start().contains(slot))) return false;
      if (later.contains(slot) && (inside.contains(slot) ? kept : kept_before).at_start().contains(slot)) return false;
    }
    return true;
  }

  bool keeps_dependences() const {
    for (const Access& write : accesses_) {
      for (const Access& other : accesses_) {
        if (write.instruction->op != Op::Store || other.view != write.view) continue;
        const auto [is_possible, distances] =
            analysis::find_dependence(terms_, entry_, counters_, write.indices, other.indices);
        const bool is_alike = distances[0] && distances[1] && (*distances[0] > 0) == (*distances[1] > 0);
        if (is_possible && distances[0] != 0 && distances[1] != 0 && !is_alike) return false;
      }
    }
    return true;
  }

  types::Context& types_;
  const nests::Arrangement& code_;
  analysis::Terms& terms_;
  const Instruction& outer_;
  const Instruction& inner_;
  const analysis::LoopEntry& entry_;
  const std::vector<TermId> counters_;
  std::vector<Access> accesses_;
};

// `region` and `twin` are alike, and the analyses know the second.
void swap_pairs(types::Context& types, nests::Arrangement& code, ir::Region& region, const ir::Region& twin,
                const VectorisedNests& nests, Remarks& remarks) {
  ir::Region original = std::exchange(region, {});
  ir::Builder builder(types, code.function, region);
  for (size_t position = 0; position < original.size(); ++position) {
    Instruction& each = original[position];
    const bool is_done =
        each.op == Op::For && (nests.fallbacks.contains(each.label) || nests.table_readers.contains(each.label));
    if (!is_done && is_perfect_pair(each)) {
      if (PairSwapper swapper(types, code, twin[position]); swapper.should_swap()) {
        builder.loc = each.loc;
        remarks.push_back({Remark::Kind::Done, each.loc, "interchange",
                           "interchanged with the loop inside it, to take neighbouring elements"});
        swapper.append(builder, std::move(each));
        continue;
      }
    }
    const size_t first = each.op == Op::If && (each.flags & ir::kUnlikely) != 0 ? 1 : 0;
    for (size_t index = first; !is_done && index < each.regions.size(); ++index)
      swap_pairs(types, code, each.regions[index], twin[position].regions[index], nests, remarks);
    region.push_back(std::move(each));
  }
}

}  // namespace

void interchange_loops(ir::Module& module, ir::Function& function, const VectorisedNests& nests, Remarks& remarks) {
  if (!ir::any_instruction(function.body, is_perfect_pair)) return;
  nests::Arrangement code(module, function, function.body);
  swap_pairs(*module.types, code, function.body, code.body, nests, remarks);
}

}  // namespace pyxc::passes
