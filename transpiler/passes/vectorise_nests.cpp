// Plans each loop as the lanes, alone and under the rows of the loop around it, and keeps the plans that save the most.
#include "passes/vectorise_nests.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "analysis/vector_loops.h"
#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/nests/arrange.h"
#include "passes/nests/blocks.h"
#include "passes/nests/widen.h"

namespace pyxc::passes {
namespace nests {
namespace {

using ir::Instruction;
using ir::Op;

constexpr const char* kNestPass = "nests";
constexpr size_t kLargestVectorisedNest = 1500;  // instructions
// The C compiler does better with a small nest whose counts it knows.
constexpr uint64_t kFewestLiteralLanes = 32;
constexpr uint64_t kFewestLiteralRows = 8;
constexpr int64_t kLargestLoopStep = 1 << 16;

bool is_cold_region(const Instruction& instruction, size_t region) {
  return instruction.op == Op::If && (instruction.flags & ir::kUnlikely) != 0 && region == 0;
}

// Whether a turn of the loop may be long enough to pay for the way through a table.
bool has_long_turns(const Instruction& loop) {
  return loop.op == Op::For && ir::any_instruction(loop.regions[0], [](const Instruction& each) {
           const bool divides = each.op == Op::Binary &&
                                (each.binary == types::Binary::DivideC || each.binary == types::Binary::TrueDivide);
           return divides || each.op == Op::For || each.op == Op::Loop ||
                  (each.op == Op::Call && (each.result == ir::kNone || each.signature->result->is_numeric() ||
                                           each.signature->result->is(types::Kind::Record)));
         });
}

class NestPlanner {
 public:
  NestPlanner(ir::Module& module, ir::Function& function, Callees& callees)
      : module_(module), types_(*module.types), function_(function), callees_(callees) {}

  std::map<ir::Label, Plan> plans;           // by the label of the outer loop
  std::map<ir::Label, std::string> reasons;  // why a loop with inner loops has none

  void run() {
    ir::Region body = function_.body;
    enclose_continues(function_, body);
    unroll_short_stores(function_, body);
    plain_ = std::make_unique<Arrangement>(module_, function_, std::move(body));
    if (ir::is_on(function_, ir::kInterchangeLoops) && ir::is_on(function_, ir::kTileRegisters)) plan_interchanged();
    choose(plain_->body);
  }

 private:
  void plan_interchanged() {
    Interchanged moved = move_stores_outwards(types_, *plain_);
    if (moved.loops.empty()) return;
    interchanged_ = std::make_unique<Arrangement>(module_, function_, std::move(moved.body));
    ir::for_each_instruction(interchanged_->body, [&](const Instruction& rows) {
      if (rows.op != Op::For) return;
      // The rest of the nest is copied from this arrangement, so no other loop in it may have moved.
      size_t count = 0;
      ir::for_each_instruction(rows.regions[0], [&](const Instruction& each) {
        count += each.op == Op::For && moved.loops.contains(each.label) ? 1 : 0;
      });
      for (const Instruction& each : rows.regions[0]) {
        if (count == 1 && each.op == Op::For && moved.loops.contains(each.label))
          consider(*interchanged_, {&rows, &each, true});
      }
    });
  }

  static double turns_of(const Instruction& loop) {
    const ir::Operand& count = loop.operands[1];
    return count.kind == ir::Operand::Kind::Integer ? std::min(static_cast<double>(count.integer), kUsualTurns)
                                                    : kUsualTurns;
  }

  void require_countable(const Instruction& loop, uint64_t fewest) const {
    const ir::Operand& step = loop.operands[2];
    const ir::TypeRef type = function_.values[loop.result];
    if (step.kind != ir::Operand::Kind::Integer || step.integer > kLargestLoopStep || step.integer < -kLargestLoopStep)
      throw Declined{"its step is not a small constant"};
    if (!type->is(types::Kind::Integer) || type->bits < 32) throw Declined{"its counter has under 32 bits"};
    if (loop.operands[1].kind == ir::Operand::Kind::Integer && static_cast<uint64_t>(loop.operands[1].integer) < fewest)
      throw Declined{"it is too short"};
  }

  Plan make_plan(Arrangement& code, const Nest& nest) {
    require_countable(*nest.lanes, kFewestLiteralLanes);
    if (nest.rows != nullptr) require_countable(*nest.rows, kFewestLiteralRows);
    if (analysis::footprint_of(nest.outer()).size > kLargestVectorisedNest) throw Declined{"it is too large"};
    const analysis::LoopEntry& entry = code.terms.entries.at(nest.outer().label);
    for (const ir::Operand& operand : nest.lanes->operands) {
      const analysis::TermId term = code.terms.of(operand);
      if (!code.terms.is_available(term, entry) || !reads_no_object(code.terms, term, entry))
        throw Declined{"its rows differ in length"};
    }
    Plan plan{&code, nest, split_turn(code, nest, callees_)};
    if (!callees_.effects(nest.lanes->regions[0]).has_loop &&
        analysis::estimate_vectorisation(module_, function_, code.terms, *nest.lanes).obstacle.empty()) {
      throw Declined{"the C compiler can vectorise it"};
    }
    plan.turn = make_turn(types_, code, nest, plan.split, callees_);
    plan.variances = find_variances(plan.turn, nest);
    plan.tiles = choose_tiles(plan.turn, plan.variances, nest, plan.split, function_.fastmath);
    plan.saving = plan.tiles[0].saving * turns_of(*nest.lanes) * (nest.rows == nullptr ? 1 : turns_of(*nest.rows));
    return plan;
  }

  void consider(Arrangement& code, const Nest& nest) {
    const ir::Label label = nest.outer().label;
    try {
      Plan plan = make_plan(code, nest);
      if (!plans.contains(label) || plan.saving > plans.at(label).saving)
        plans.insert_or_assign(label, std::move(plan));
    } catch (const Declined& declined) {
      if (nest.rows == nullptr && callees_.effects(nest.lanes->regions[0]).has_loop) reasons[label] = declined.reason;
    }
  }

  // Gives what the plans for the region save. Where a loop and one inside it both have plans, the outer one is used.
  double choose(const ir::Region& region) {
    double total = 0;
    for (const Instruction& each : region) {
      double inner = 0;
      for (size_t index = 0; index < each.regions.size(); ++index) {
        if (!is_cold_region(each, index)) inner += choose(each.regions[index]);
      }
      if (each.op == Op::Loop) inner *= kUsualTurns;
      if (each.op == Op::For) inner = choose_for_loop(each, inner * turns_of(each));
      total += inner;
    }
    return total;
  }

  double choose_for_loop(const Instruction& loop, double inner_saving) {
    if (has_long_turns(loop)) consider(*plain_, {nullptr, &loop});
    for (const Instruction& each : loop.regions[0]) {
      if (ir::is_on(function_, ir::kTileRegisters) && has_long_turns(each)) consider(*plain_, {&loop, &each});
    }
    const auto own = plans.find(loop.label);
    if (own != plans.end() && own->second.saving > inner_saving) return own->second.saving;
    plans.erase(loop.label);
    if (inner_saving > 0) reasons.erase(loop.label);
    return inner_saving;
  }

  ir::Module& module_;
  types::Context& types_;
  ir::Function& function_;
  Callees& callees_;
  std::unique_ptr<Arrangement> plain_, interchanged_;
};

class NestRewriter {
 public:
  NestRewriter(ir::Module& module, ir::Function& function, const NestPlanner& planner, bool portable, Remarks& remarks)
      : module_(module), function_(function), planner_(planner), portable_(portable), remarks_(remarks) {}

  VectorisedNests changed;

  void rewrite(ir::Region& region) {
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(*module_.types, function_, region);
    for (Instruction& each : original) {
      const ir::Label label = each.op == Op::For ? each.label : ir::kNone;
      if (const auto plan = planner_.plans.find(label); plan != planner_.plans.end()) {
        builder.loc = each.loc;
        append_blocks(builder, plan->second, make_kernels(plan->second), portable_, each, changed.table_readers);
        // With few rows or a short middle loop the source's own order is the faster, so it keeps its clones.
        if (!plan->second.nest.is_interchanged) changed.fallbacks.insert(label);
        explain(plan->second);
      } else {
        if (const auto reason = planner_.reasons.find(label); reason != planner_.reasons.end())
          note(Remark::Kind::Missed, each, "its turns are not computed side by side: " + reason->second);
        for (size_t index = 0; index < each.regions.size(); ++index) {
          if (!is_cold_region(each, index)) rewrite(each.regions[index]);
        }
      }
      region.push_back(std::move(each));
    }
  }

 private:
  std::vector<ir::Operand> make_kernels(const Plan& plan) {
    const std::string name = fmt::format("{}_lanes{}", function_.cname, module_.functions.size());
    std::vector<ir::Operand> kernels;
    for (const Tile& tile : plan.tiles) {
      ir::Function& kernel = *module_.functions.emplace_back(std::make_unique<ir::Function>());
      kernel.cname = name + tile.level->suffix;
      kernel.loc = plan.nest.lanes->loc;
      kernel.fastmath = function_.fastmath && !plan.turn.has_strict_callee;
      kernels.push_back(
          ir::symbol(widen(*module_.types, plan.turn, plan.variances, plan.nest, tile, kernel), kernel.cname));
    }
    return kernels;
  }

  void note(Remark::Kind kind, const Instruction& loop, std::string message) {
    remarks_.push_back({kind, loop.loc, kNestPass, std::move(message)});
  }

  void explain(const Plan& plan) {
    const Tile& tile = plan.tiles.front();
    std::string message = fmt::format("up to {} turns are computed side by side in vectors", tile.lanes * tile.vectors);
    if (plan.nest.rows != nullptr)
      message +=
          fmt::format(", in register tiles with {} turns of the loop on line {}", tile.rows, plan.nest.rows->loc.line);
    if (plan.nest.is_interchanged) message += "; it is interchanged with the loop around it";
    if (!plan.variances.masked.empty()) message += "; masks hold the turns that take another path";
    note(Remark::Kind::Done, *plan.nest.lanes, std::move(message));
  }

  ir::Module& module_;
  ir::Function& function_;
  const NestPlanner& planner_;
  const bool portable_;
  Remarks& remarks_;
};

}  // namespace
}  // namespace nests

struct NestVectoriser::State {
  ir::Module& module;
  bool portable;
  Remarks& remarks;
  nests::Callees callees;
};

NestVectoriser::NestVectoriser(ir::Module& module, bool portable, Remarks& remarks)
    : state_(std::make_unique<State>(State{module, portable, remarks, nests::Callees(module)})) {}

NestVectoriser::~NestVectoriser() = default;

VectorisedNests NestVectoriser::run(ir::Function& function) {
  const auto is_candidate = [&](const ir::Instruction& each) {
    return nests::has_long_turns(each) && !state_->callees.effects(each.regions[0]).writes;
  };
  if (function.resumable != ir::Resumable::No || function.runs_once ||
      !ir::any_instruction(function.body, is_candidate))
    return {};
  nests::NestPlanner planner(state_->module, function, state_->callees);
  planner.run();
  if (!planner.plans.empty()) state_->callees.preserve(function);
  nests::NestRewriter rewriter(state_->module, function, planner, state_->portable, state_->remarks);
  rewriter.rewrite(function.body);
  return std::move(rewriter.changed);
}

}  // namespace pyxc::passes
