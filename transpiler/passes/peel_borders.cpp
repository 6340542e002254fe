// Before:  for j in range(n): if j + d < n: out[j] = v[check(j + d)] - v[check(max(j - 1, 0))]
// After:   for j in range(first): the same
//          for j in range(first, end): out[j] = v[j + d] - v[j - 1]
//          for j in range(end, n): the same, by the code of the first loop
// Each test is proved for a loop whose start and count are unknowns. The conditions of those proofs give `first` and
// `end`, and are then tested as a guard, so the guess at which way a test usually goes can cost only speed.
#include "passes/peel_borders.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/footprint.h"
#include "analysis/vector_loops.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"
#include "passes/remove_dead_values.h"

namespace pyxc::passes {
namespace borders {
namespace {

using analysis::Linear;
using analysis::Term;
using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using types::Binary;

constexpr int64_t kWidestBorder = 16;  // A constant up to this is taken to mark the start, and anything else the end.

bool is_candidate(const Instruction& loop) {
  const auto is_obstacle = [&](const Instruction& each) {
    return (!each.regions.empty() && each.op != Op::If && each.op != Op::Block) ||
           (each.op == Op::Break && each.label == loop.label);
  };
  if (loop.op != Op::For || (loop.flags & ir::kWraps) != 0) return false;
  const ir::TypeRef type = loop.operands[0].type;
  return type->is_signed && !type->is_approximate && loop.operands[2].kind == Operand::Kind::Integer &&
         loop.operands[2].integer == 1 && !ir::any_instruction(loop.regions[0], is_obstacle) &&
         !analysis::footprint_of(loop).jumps_out;
}

void find_candidates(const Region& region, std::vector<ir::Label>& labels) {
  for (const Instruction& each : region) {
    if (is_candidate(each)) labels.push_back(each.label);
    const bool starts_cold = each.op == Op::If && (each.flags & ir::kUnlikely) != 0;
    for (size_t index = starts_cold ? 1 : 0; index < each.regions.size(); ++index)
      find_candidates(each.regions[index], labels);
  }
}

// Simplifies the body of a loop for its inner turns, and gathers what must hold of those.
class Interior {
 public:
  Interior(const ir::Module& module, ir::Function& function, const Instruction& loop)
      : types_(*module.types),
        function_(function),
        terms_(analysis::find_terms(module, function)),
        entry_(terms_.entries.at(loop.label)),
        counter_(terms_.values.at(loop.result)),
        first_(add_unknown(loop.operands[0].type)),
        count_(add_unknown(loop.operands[1].type)) {
    terms_.all[counter_].inputs[0] = first_;
    terms_.all[counter_].inputs[1] = count_;
  }

  // False, having spoilt the function, if there is nothing to gain.
  bool peel(ir::Builder& builder, Instruction loop) {
    Instruction border = ir::clone_region({loop}, function_).front();
    TermEmitter emitter(builder, terms_, entry_);
    simplify(loop.regions[0], emitter);
    if (!has_gained_ || reads_objects()) return false;

    const ir::TypeRef wide = types_.longlong;
    const Operand start = builder.cast(wide, loop.operands[0]);
    const Operand stop = builder.binary(Binary::Add, start, builder.cast(wide, loop.operands[1]));
    Operand first, end;
    std::tie(first, end) = inner_range(builder, emitter, start, stop);
    const auto count_of = [&](const Operand& from, const Operand& to) {
      return builder.cast(loop.operands[1].type, builder.binary(Binary::Subtract, to, from));
    };
    const Operand inner_start = builder.cast(loop.operands[0].type, first);
    TermEmitter guard(builder, terms_, entry_);
    guard.adopt(first_, inner_start);
    guard.adopt(count_, count_of(first, end));
    const Operand inner_end = builder.select(guard.test(conditions_), end, first);

    const ir::SlotId is_after = builder.new_slot(types_.bint, "is_after");
    builder.store(is_after, ir::integer(types_.bint, 0));
    builder.loop([&](ir::Label both_ends) {
      const Operand after = builder.load(is_after);
      const Operand from = builder.select(after, inner_end, start);
      const Operand to = builder.select(after, stop, first);
      border.operands[0] = builder.cast(loop.operands[0].type, from);
      border.operands[1] = count_of(from, to);
      builder.if_(
          builder.binary(Binary::Less, from, to), [&] { builder.append(std::move(border)); }, {}, ir::kUnlikely);
      builder.if_(after, [&] { builder.break_(both_ends); });
      builder.store(is_after, ir::integer(types_.bint, 1));
      loop.operands[1] = count_of(first, inner_end);
      loop.operands[0] = inner_start;
      builder.append(std::move(loop));
    });
    return true;
  }

 private:
  TermId add_unknown(ir::TypeRef type) {
    const auto id = static_cast<TermId>(terms_.all.size());
    terms_.all.push_back({.type = type});
    entry_.values[id] = ir::zero(type);  // until the range is known
    return id;
  }

  bool is_fixed(TermId id) const { return terms_.is_available(id, entry_); }

  bool reads_objects(const Linear& form) const {
    std::set<TermId> objects;
    for (const auto& [id, factor] : form.factors) find_read_objects(terms_, id, entry_, objects);
    return !objects.empty();
  }

  // They might be None, where the loop would not have reached them.
  bool reads_objects() const {
    return std::ranges::any_of(conditions_.not_negative, [&](const Linear& each) { return reads_objects(each); }) ||
           std::ranges::any_of(conditions_.limited, [&](TermId each) {
             return reads_objects({.factors = {{each, 1}}});
           });
  }

  // Within `start` and `stop`, whatever may wrap on the way.
  std::pair<Operand, Operand> inner_range(ir::Builder& builder, TermEmitter& emitter, const Operand& start,
                                          const Operand& stop) const {
    Operand first = start;
    Operand end = stop;
    for (Linear rest : conditions_.not_negative) {
      const std::pair<int64_t, int64_t> factors{rest.factors[first_], rest.factors[count_]};
      rest.factors.erase(first_);
      rest.factors.erase(count_);
      if (factors.first == 1 && factors.second == 0) {
        const Operand least = builder.unary(types::Unary::Negate, emitter.sum(rest, start.type));
        first = builder.binary(Binary::Maximum, first, least);
      } else if (factors.first == -1 && factors.second == -1) {
        end = builder.binary(Binary::Minimum, end, emitter.sum(rest, start.type));
      }
    }
    first = builder.binary(Binary::Minimum, first, stop);
    return {first, builder.binary(Binary::Maximum, first, end)};
  }

  // ---- Assumptions

  bool assume_ordered(TermId low, TermId high, bool is_strict) {
    const auto found = analysis::prove_ordered(types_, terms_, low, high, is_strict, &entry_);
    if (found) conditions_.add(*found);
    return found.has_value();
  }

  // Which of two integers follows a counter while the other does not.
  std::optional<size_t> moving_side(const Term& term) const {
    const analysis::LoopMask left = terms_[term.inputs[0]].counters;
    const analysis::LoopMask right = terms_[term.inputs[1]].counters;
    const ir::TypeRef type = terms_[term.inputs[0]].type;
    if (!type->is(types::Kind::Integer) || !types::same(type, terms_[term.inputs[1]].type) ||
        (left == 0) == (right == 0))
      return std::nullopt;
    return left != 0 ? 0 : 1;
  }

  std::optional<bool> assume_comparison(const Term& term) {
    const std::optional<size_t> side = moving_side(term);
    if (!side) return std::nullopt;
    const Linear edge = analysis::approximate_form(types_, terms_, term.inputs[1 - *side]);
    const bool is_start = edge.factors.empty() && edge.constant <= kWidestBorder;
    const bool is_left_greater = is_start == (*side == 0);
    const Binary op = term.binary;
    const bool asks_if_greater = op == Binary::Greater || op == Binary::GreaterEqual;
    const bool is_equality = op == Binary::Equal || op == Binary::NotEqual;
    const bool outcome = is_equality ? op == Binary::NotEqual : asks_if_greater == is_left_greater;
    const bool holds_of_equals = op == Binary::Equal || op == Binary::GreaterEqual || op == Binary::LessEqual;
    const bool is_shown = assume_ordered(term.inputs[is_left_greater ? 1 : 0], term.inputs[is_left_greater ? 0 : 1],
                                         outcome != holds_of_equals);
    return is_shown ? std::optional(outcome) : std::nullopt;
  }

  // The value of a term that is 0 or 1 in every inner turn.
  std::optional<bool> decide(TermId id) {
    if (const auto known = decided_.find(id); known != decided_.end()) return known->second;
    resolve(id);
    return decided_[id] = decide_anew(Term(terms_[id]));
  }

  std::optional<bool> decide_anew(const Term& term) {
    if (term.kind == Term::Kind::Constant && term.operand.kind == Operand::Kind::Integer)
      return term.operand.integer == 0 || term.operand.integer == 1 ? std::optional(term.operand.integer == 1)
                                                                    : std::nullopt;
    if (term.kind != Term::Kind::Operation) return std::nullopt;
    if (term.op == Op::Cast) return decide(term.inputs[0]);
    const std::optional<bool> first = decide(term.inputs[0]);
    if (term.op == Op::Select) return first ? decide(term.inputs[*first ? 1 : 2]) : std::nullopt;
    if (term.op == Op::Unary) return first && term.unary == types::Unary::Not ? std::optional(!*first) : std::nullopt;
    if (term.op != Op::Binary) return std::nullopt;
    const std::optional<bool> second = decide(term.inputs[1]);
    if (term.binary == Binary::And && (first == false || second == false)) return false;
    if (!first || !second) return types::is_comparison(term.binary) ? assume_comparison(term) : std::nullopt;
    if (term.binary == Binary::And || term.binary == Binary::Or) return *first || *second;
    if (term.binary == Binary::Equal) return *first == *second;
    return term.binary == Binary::NotEqual ? std::optional(*first != *second) : std::nullopt;
  }

  // Makes each choice and each clamp within an integer into the operand that it gives in the inner turns.
  void resolve(TermId id) {
    const Term term = terms_[id];
    if (term.kind != Term::Kind::Operation || term.counters == 0 || !resolved_.insert(id).second || is_fixed(id))
      return;
    for (const TermId input : term.inputs) resolve(input);
    std::optional<size_t> chosen;
    if (term.op == Op::Select) {
      if (const std::optional<bool> test = decide(term.inputs[0])) chosen = *test ? 1 : 2;
    } else if (term.op == Op::Binary && (term.binary == Binary::Minimum || term.binary == Binary::Maximum)) {
      const std::optional<size_t> side = moving_side(term);
      const size_t low = side && (term.binary == Binary::Minimum) == (*side == 0) ? 0 : 1;
      if (side && assume_ordered(term.inputs[low], term.inputs[1 - low], false)) chosen = side;
    }
    if (!chosen) return;
    chosen_[id] = *chosen;
    terms_.all[id].op = Op::Cast;
    terms_.all[id].inputs = {term.inputs[*chosen]};
  }

  // ---- Rewriting

  void make_cast(Instruction& instruction, Operand value) {
    instruction = {
        .op = Op::Cast, .loc = instruction.loc, .result = instruction.result, .operands = {std::move(value)}};
    has_gained_ = true;
  }

  // The index is made anew in 64 bits, in which the C compiler sees that it moves in equal steps.
  void remove_check(ir::Builder& builder, Instruction& check, TermEmitter& before) {
    const TermId index = terms_.of(check.operands[0]);
    resolve(index);
    const auto extent = (check.flags & ir::kChecks) != 0 ? std::optional(terms_.of(check.operands[1])) : std::nullopt;
    const auto proof = analysis::prove_in_range(types_, terms_, index, extent, &entry_);
    const auto is_known = [&](const auto& factor) { return factor.first == counter_ || is_fixed(factor.first); };
    if (!proof || !std::ranges::all_of(proof->index.factors, is_known) || reads_objects(proof->index)) return;
    conditions_.add(proof->conditions);
    TermEmitter here(builder, terms_, entry_);
    for (const auto& [id, factor] : proof->index.factors) {
      if (id != counter_) here.adopt(id, before.value(id));
    }
    make_cast(check, here.sum(proof->index, types_.ssize));
  }

  void append_simplified(ir::Builder& builder, Region region, TermEmitter& before) {
    for (Instruction& each : region) {
      if (builder.is_terminated()) return;
      builder.loc = each.loc;
      if (const auto test = each.op == Op::If ? decide(terms_.of(each.operands[0])) : std::nullopt) {
        has_gained_ = true;
        append_simplified(builder, std::move(each.regions[*test ? 0 : 1]), before);
        continue;
      }
      if (each.op == Op::CheckIndex) remove_check(builder, each, before);
      if (each.op == Op::Select ||
          (each.op == Op::Binary && (each.binary == Binary::Minimum || each.binary == Binary::Maximum))) {
        const TermId id = terms_.values.at(each.result);
        resolve(id);
        if (const auto found = chosen_.find(id); found != chosen_.end()) make_cast(each, each.operands[found->second]);
      }
      for (Region& nested : each.regions) simplify(nested, before);
      builder.append(std::move(each));
    }
  }

  void simplify(Region& region, TermEmitter& before) {
    Region original = std::exchange(region, {});
    ir::Builder builder(types_, function_, region);
    append_simplified(builder, std::move(original), before);
  }

  types::Context& types_;
  ir::Function& function_;
  analysis::Terms terms_;
  analysis::LoopEntry entry_;
  TermId counter_, first_, count_;
  analysis::Conditions conditions_;
  std::map<TermId, std::optional<bool>> decided_;
  std::set<TermId> resolved_;
  std::map<TermId, size_t> chosen_;  // the position of that operand
  bool has_gained_ = false;
};

// Calls `visit` with the region that holds the For, and its place there.
void visit_loop(Region& body, ir::Label label, const std::function<void(Region&, Region::iterator)>& visit) {
  bool is_found = false;
  ir::for_each_region(body, [&](Region& region) {
    const auto loop =
        std::ranges::find_if(region, [&](const auto& each) { return each.op == Op::For && each.label == label; });
    if (loop != region.end() && !std::exchange(is_found, true)) visit(region, loop);
  });
}

// Gives where the loop is, or nothing if the function must be thrown away.
std::optional<Loc> try_peeling(const ir::Module& module, ir::Function& function, ir::Label label) {
  bool is_peeled = false;
  visit_loop(function.body, label, [&](Region& region, Region::iterator loop) {
    Region peeled;
    ir::Builder builder(*module.types, function, peeled);
    builder.loc = loop->loc;
    is_peeled = Interior(module, function, *loop).peel(builder, *loop);
    region.insert(region.erase(loop), peeled.begin(), peeled.end());
  });
  if (!is_peeled) return std::nullopt;
  remove_dead_values(*module.types, function);
  analysis::Terms terms = analysis::find_terms(module, function);
  std::optional<Loc> place;
  visit_loop(function.body, label, [&](Region&, Region::iterator loop) {
    if (analysis::estimate_vectorisation(module, function, terms, *loop).obstacle.empty()) place = loop->loc;
  });
  return place;
}

}  // namespace
}  // namespace borders

void peel_borders(ir::Module& module, ir::Function& function, Remarks& remarks) {
  std::vector<ir::Label> labels;
  borders::find_candidates(function.body, labels);
  for (const ir::Label label : labels) {
    ir::Function trial = function;
    const std::optional<Loc> place = borders::try_peeling(module, trial, label);
    if (!place) continue;
    function = std::move(trial);
    remarks.push_back(
        {Remark::Kind::Done, *place, "bounds", "away from its ends, this loop tests for no edge and checks no index"});
  }
}

}  // namespace pyxc::passes
