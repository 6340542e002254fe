// Before:  for i in range(1, n): out[check(i)] = v[check(i - 1)] / d
// After:   if not (n <= len(out) and n - 1 <= len(v) and d != 0): the same loop
//          else: for i in range(1, n): out[i] = v[i - 1] / d, with no checks
// The guard fails only if something may raise or wrap around, and the original loop then does so at the right
// iteration. The fast copy also keeps views that live in fields or globals in slots of its own.
#include "passes/version_loops.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"

namespace pyxc::passes {
namespace {

using analysis::Term;
using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using types::Binary;

constexpr const char* kVersionPass = "bounds";
constexpr size_t kLargestVersionedNest = 1500;  // instructions

bool only_raises(const Region& region) {
  return !region.empty() && region.back().op == Op::Fail && !analysis::footprint_of(region).jumps_out;
}

// Beside operations on Python objects, a check costs too little to be worth a second copy of the loop.
bool works_on_objects(const ir::Function& function, const Region& region) {
  if (!region.empty() && ir::is_terminator(region.back().op) && region.back().op != Op::Continue) return false;
  return std::any_of(region.begin(), region.end(), [&](const Instruction& each) {
    const bool makes_object =
        each.op == Op::Call && each.result != ir::kNone && function.values[each.result]->is_object();
    return makes_object || each.op == Op::Yield ||
           std::any_of(each.regions.begin(), each.regions.end(),
                       [&](const Region& nested) { return works_on_objects(function, nested); });
  });
}

void make_plain(Instruction& check, Operand index) {
  check = {.op = Op::Cast, .loc = check.loc, .result = check.result, .operands = {std::move(index)}};
}

void assume_no_overflow(Instruction& instruction) {
  if (const auto plain = analysis::without_overflow_check(instruction)) {
    instruction.binary = *plain;
    instruction.flags |= ir::kNoOverflow;
  }
  instruction.flags &= ~uint32_t{ir::kWraps};
}

// Whether a failure may be assumed away: the branch only raises, or only calls a check that does nothing else.
bool is_failing_branch(const Instruction& instruction) {
  if (instruction.op != Op::If || !instruction.regions[1].empty()) return false;
  const Region& then = instruction.regions[0];
  if (then.empty() || only_raises(then)) return !then.empty();
  const Instruction& last = then.back();
  return last.op == Op::Call && last.signature->pure && ir::can_fail(last) &&
         std::all_of(then.begin(), then.end() - 1, ir::is_pure);
}

// Conditions that matter only if the loop takes certain branches, which it takes every time or never.
struct GuardClause {
  std::vector<std::pair<TermId, bool>> branches;
  analysis::Conditions conditions;
};

struct NestPlan {
  std::vector<GuardClause> clauses;
  std::set<std::pair<TermId, bool>> truths;  // terms that must be true, or false
  std::map<ir::ValueId, analysis::IndexProof> checks;
  std::set<ir::ValueId> divisions;
  std::set<ir::ValueId> overflow_checks;
  std::set<TermId> stored_views;
  std::set<const Instruction*> gains;  // the instructions that become cheaper
};

class LoopVersioner {
 public:
  LoopVersioner(ir::Module& module, ir::Function& function, Remarks& remarks)
      : types_(*module.types), function_(function), remarks_(remarks), terms_(analysis::find_terms(module, function)) {}

  void run() {
    ir::for_each_instruction(function_.body, [&](Instruction& each) {
      if (each.op == Op::CheckIndex) remove_by_proof(each);
      if (prove_no_overflow(each, nullptr)) assume_no_overflow(each);
    });
    choose_nests(function_.body);
    rewrite(function_.body, false);
  }

 private:
  std::optional<analysis::IndexProof> prove(const Instruction& check, const analysis::LoopEntry* entry,
                                            bool only_sign = false) {
    const bool has_extent = !only_sign && (check.flags & ir::kChecks) != 0;
    return analysis::prove_in_range(types_, terms_, terms_.of(check.operands[0]),
                                    has_extent ? std::optional(terms_.of(check.operands[1])) : std::nullopt, entry);
  }

  std::optional<analysis::Conditions> prove_no_overflow(const Instruction& instruction,
                                                        const analysis::LoopEntry* entry) {
    const bool counter_may_wrap = instruction.op == Op::For && (instruction.flags & ir::kWraps) != 0;
    if (!counter_may_wrap && !analysis::without_overflow_check(instruction)) return std::nullopt;
    return analysis::prove_no_overflow(types_, terms_, terms_.values.at(instruction.result), entry);
  }

  void remove_by_proof(Instruction& check) {
    if (prove(check, nullptr)) {
      note(Remark::Kind::Done, check.loc, "an index is proved to be in range");
      make_plain(check, Operand(check.operands[0]));
    } else if ((check.flags & ir::kWraps) != 0 && prove(check, nullptr, true)) {
      check.flags &= ~uint32_t{ir::kWraps};
    }
  }

  void note(Remark::Kind kind, Loc loc, std::string message) {
    if (noted_.emplace(loc.line, message).second) remarks_.push_back({kind, loc, kVersionPass, std::move(message)});
  }

  // ---- Planning

  // `if i > 0: v[i - 1]` is in range only by its condition, so a guard that ignored that would always fail.
  bool is_guarded_by_branch(const Instruction& check, const analysis::LoopEntry& entry,
                            const analysis::Linear& index) const {
    const auto& branches = terms_.branches.at(check.result);
    const bool is_plain = index.constant == 0 && index.factors.size() == 1 && index.factors.begin()->second == 1;
    return !is_plain && std::any_of(branches.begin(), branches.end(), [&](const analysis::Branch& branch) {
      return (terms_[branch.condition].counters & terms_[terms_.of(check.operands[0])].counters) != 0 &&
             !terms_.is_available(branch.condition, entry);
    });
  }

  void plan_check(const Instruction& check, const analysis::LoopEntry& entry, NestPlan& plan) {
    std::optional<analysis::IndexProof> proof = prove(check, &entry);
    if (!proof || is_guarded_by_branch(check, entry, proof->index)) return;
    add_conditions(check, entry, proof->conditions, plan);
    plan.checks.emplace(check.result, std::move(*proof));
  }

  void plan_overflow(const Instruction& instruction, const analysis::LoopEntry& entry, NestPlan& plan) {
    const std::optional<analysis::Conditions> conditions = prove_no_overflow(instruction, &entry);
    if (!conditions) return;
    add_conditions(instruction, entry, *conditions, plan);
    plan.overflow_checks.insert(instruction.result);
  }

  void add_conditions(const Instruction& check, const analysis::LoopEntry& entry,
                      const analysis::Conditions& conditions, NestPlan& plan) {
    GuardClause wanted;
    const auto& branches = terms_.branches.at(check.result);
    for (size_t position = entry.branch_count; position < branches.size(); ++position) {
      const std::pair<TermId, bool> branch{branches[position].condition, branches[position].holds};
      if (terms_.is_available(branch.first, entry) && !plan.truths.contains(branch)) wanted.branches.push_back(branch);
    }
    auto clause = std::find_if(plan.clauses.begin(), plan.clauses.end(),
                               [&](const GuardClause& each) { return each.branches == wanted.branches; });
    if (clause == plan.clauses.end()) clause = plan.clauses.insert(clause, wanted);
    clause->conditions.add(conditions);
    plan.gains.insert(&check);
  }

  // A raise that only some other branch leads to may have a condition that is true all along, so it is left alone.
  void plan_region(const Region& region, const analysis::LoopEntry& entry, bool is_unconditional, NestPlan& plan) {
    for (const Instruction& each : region) {
      if (each.op == Op::CheckIndex) plan_check(each, entry, plan);
      plan_overflow(each, entry, plan);
      if (const auto view = terms_.views.find(&each);
          view != terms_.views.end() && terms_[view->second].kind == Term::Kind::StoredView &&
          terms_.is_available(view->second, entry) &&
          (*analysis::steps_to_view(*each.place) > 0 || each.place->root == ir::Place::Root::Global)) {
        plan.stored_views.insert(view->second);
        plan.gains.insert(&each);
      }
      const bool divides = each.op == Op::Binary && each.binary == Binary::TrueDivide && ir::can_fail(each);
      if (is_unconditional && divides && each.operands[1].type->is(types::Kind::Float) &&
          terms_.is_available(terms_.of(each.operands[1]), entry)) {
        plan.truths.emplace(terms_.of(each.operands[1]), true);
        plan.divisions.insert(each.result);
        plan.gains.insert(&each);
      }
      if (is_unconditional && is_failing_branch(each) && terms_.is_available(terms_.of(each.operands[0]), entry)) {
        plan.truths.emplace(terms_.of(each.operands[0]), false);
        continue;
      }
      for (const Region& nested : each.regions) {
        if (!only_raises(nested)) plan_region(nested, entry, is_unconditional && each.op != Op::If, plan);
      }
    }
  }

  // Picks the outermost nests that lose nothing against their inner loops. Gives what those chosen gain.
  std::set<const Instruction*> choose_nests(const Region& region) {
    std::set<const Instruction*> gains;
    for (const Instruction& each : region) {
      std::set<const Instruction*> inner;
      for (const Region& nested : each.regions) inner.merge(choose_nests(nested));
      if (each.op == Op::For && analysis::footprint_of(each).size <= kLargestVersionedNest &&
          !works_on_objects(function_, each.regions[0])) {
        NestPlan plan;
        plan_region(each.regions[0], terms_.entries.at(each.label), true, plan);
        plan_overflow(each, terms_.entries.at(each.label), plan);
        if (!plan.gains.empty() && std::includes(plan.gains.begin(), plan.gains.end(), inner.begin(), inner.end())) {
          inner = plan.gains;
          plans_[each.label] = std::move(plan);
        }
      }
      gains.merge(inner);
    }
    return gains;
  }

  // ---- Rewriting

  Operand emit_guard(ir::Builder& builder, const NestPlan& plan, const analysis::LoopEntry& entry) {
    TermEmitter emitter(builder, terms_, entry);
    std::vector<Operand> tests;
    for (const auto& [term, holds] : plan.truths) tests.push_back(emitter.truth(term, holds));
    for (const GuardClause& clause : plan.clauses) {
      Operand test = emitter.test(clause.conditions);
      for (const auto& [term, holds] : clause.branches)
        test = builder.binary(Binary::Or, test, emitter.truth(term, !holds));
      tests.push_back(test);
    }
    return emitter.all_of(tests);
  }

  Operand emit_safe_guard(ir::Builder& builder, const NestPlan& plan, const analysis::LoopEntry& entry) {
    std::set<TermId> objects;
    const auto reads = [&](TermId term) { find_read_objects(terms_, term, entry, objects); };
    for (const TermId view : plan.stored_views) reads(view);
    for (const auto& [term, holds] : plan.truths) reads(term);
    for (const GuardClause& clause : plan.clauses) {
      for (const auto& [term, holds] : clause.branches) reads(term);
      for (const TermId term : clause.conditions.limited) reads(term);
      for (const analysis::Linear& form : clause.conditions.not_negative) {
        for (const auto& [term, factor] : form.factors) reads(term);
      }
    }
    if (objects.empty()) return emit_guard(builder, plan, entry);
    TermEmitter emitter(builder, terms_, entry);
    std::vector<Operand> tests;
    for (const TermId object : objects) {
      const Operand value = emitter.value(object);
      tests.push_back(builder.unary(types::Unary::Not, builder.is_null(value)));
      tests.push_back(builder.binary(Binary::NotEqual, value, ir::symbol(value.type, "Py_None")));
    }
    const ir::SlotId passes = builder.new_slot(types_.bint);
    builder.store(passes, ir::integer(types_.bint, 0));
    builder.if_(emitter.all_of(tests), [&] { builder.store(passes, emit_guard(builder, plan, entry)); });
    return builder.load(passes);
  }

  struct FastCopy {
    const NestPlan& plan;
    const analysis::LoopEntry& entry;
    std::map<TermId, ir::SlotId> views;
    std::map<TermId, Operand> fixed;  // the terms that rebuilt indices need
  };

  bool can_rebuild(const analysis::IndexProof& proof, const analysis::LoopEntry& entry) const {
    return proof.has_narrow_arithmetic &&
           std::all_of(proof.index.factors.begin(), proof.index.factors.end(), [&](const auto& factor) {
             std::set<TermId> objects;
             if (!terms_.is_available(factor.first, entry)) return terms_[factor.first].kind == Term::Kind::Counter;
             find_read_objects(terms_, factor.first, entry, objects);
             return objects.empty();
           });
  }

  void make_fast(Region& region, const FastCopy& copy) {
    Region original = std::exchange(region, {});
    ir::Builder builder(types_, function_, region);
    for (Instruction& each : original) {
      builder.loc = each.loc;
      if (is_failing_branch(each) && copy.plan.truths.contains({terms_.of(each.operands[0]), false})) continue;
      if (const auto view = terms_.views.find(&each); view != terms_.views.end() && copy.views.contains(view->second)) {
        ir::Place place = builder.slot(copy.views.at(view->second));
        place.steps.assign(each.place->steps.begin() + static_cast<ptrdiff_t>(*analysis::steps_to_view(*each.place)),
                           each.place->steps.end());
        each.place = std::move(place);
      }
      if (copy.plan.overflow_checks.contains(each.result)) assume_no_overflow(each);
      if (copy.plan.divisions.contains(each.result)) each.binary = Binary::DivideC;
      if (const auto proof = copy.plan.checks.find(each.result); proof != copy.plan.checks.end()) {
        note(Remark::Kind::Done, each.loc, "an index check is made once, before the loop");
        TermEmitter emitter(builder, terms_, copy.entry);
        for (const auto& [term, value] : copy.fixed) emitter.adopt(term, value);
        make_plain(each, can_rebuild(proof->second, copy.entry) ? emitter.sum(proof->second.index, types_.ssize)
                                                                : each.operands[0]);
      }
      if (each.op == Op::CheckIndex) note_kept(each);
      for (Region& nested : each.regions) make_fast(nested, copy);
      region.push_back(std::move(each));
    }
  }

  void version(ir::Builder& builder, Instruction& loop, const NestPlan& plan) {
    const analysis::LoopEntry& entry = terms_.entries.at(loop.label);
    const Region checked = ir::clone_region({loop}, function_);
    const auto fast = [&] {
      FastCopy copy{plan, entry};
      TermEmitter emitter(builder, terms_, entry);
      for (const TermId view : plan.stored_views) {
        const ir::SlotId slot = copy.views[view] = builder.new_slot(terms_[view].type);
        function_.slots[slot].borrowed = true;
        builder.store(slot, emitter.value(view));
      }
      for (const auto& [result, proof] : plan.checks) {
        if (!can_rebuild(proof, entry)) continue;
        for (const auto& [term, factor] : proof.index.factors) {
          if (terms_.is_available(term, entry)) copy.fixed[term] = emitter.value(term);
        }
      }
      make_fast(loop.regions[0], copy);
      if (plan.overflow_checks.contains(loop.result)) assume_no_overflow(loop);
      builder.append(std::move(loop));
    };
    const bool is_unconditional = plan.truths.empty() && plan.stored_views.empty() &&
                                  std::all_of(plan.clauses.begin(), plan.clauses.end(),
                                              [](const GuardClause& clause) { return clause.conditions.empty(); });
    if (is_unconditional) return fast();
    const Operand fails = builder.unary(types::Unary::Not, emit_safe_guard(builder, plan, entry));
    builder.if_(
        fails, [&] { builder.append(checked.front()); }, fast, ir::kUnlikely);
  }

  void note_kept(const Instruction& check) {
    note(Remark::Kind::Missed, check.loc,
         "an index check stays in the loop: the range of the index is not known before it");
  }

  void rewrite(Region& region, bool is_in_loop) {
    Region original = std::exchange(region, {});
    ir::Builder builder(types_, function_, region);
    for (Instruction& each : original) {
      builder.loc = each.loc;
      if (const auto plan = plans_.find(each.label); each.op == Op::For && plan != plans_.end()) {
        version(builder, each, plan->second);
        continue;
      }
      if (each.op == Op::CheckIndex && is_in_loop) note_kept(each);
      for (Region& nested : each.regions) rewrite(nested, is_in_loop || each.op == Op::For || each.op == Op::Loop);
      region.push_back(std::move(each));
    }
  }

  types::Context& types_;
  ir::Function& function_;
  Remarks& remarks_;
  analysis::Terms terms_;
  std::map<ir::Label, NestPlan> plans_;
  std::set<std::pair<uint32_t, std::string>> noted_;
};

}  // namespace

void version_loops(ir::Module& module, ir::Function& function, Remarks& remarks) {
  LoopVersioner(module, function, remarks).run();
}

}  // namespace pyxc::passes
