// Before:  while i < n: BODY; i += 1
// After:   for turn in range(i, n): i = turn; BODY; i += 1
// Nothing else in the loop may change `i` or `n`. The last statement stays, so `i` ends with the value that it did.
#include "passes/count_loops.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/arrays.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using types::Binary;

class LoopCounter {
 public:
  LoopCounter(const ir::Function& function, const std::set<ir::SlotId>& addressed, const Instruction& loop)
      : function_(function), addressed_(addressed), loop_(loop), body_(loop.regions[0]) {
    for (const Instruction& each : body_) definitions_[each.result] = &each;
    definitions_.erase(ir::kNone);
  }

  bool matches() {
    exit_ = std::find_if_not(body_.begin(), body_.end(), [](const Instruction& each) { return ir::is_pure(each); });
    if (exit_ == body_.end() || exit_->op != Op::If || body_.back().op != Op::Store ||
        !ir::is_whole_slot(*body_.back().place))
      return false;
    counter_ = body_.back().place->slot;
    return finds_step() && finds_test() && is_test_fixed() && is_counter_left_alone();
  }

  void append(ir::Builder& builder) const {
    const ir::TypeRef wide = builder.types.ulonglong;
    ir::Substitution renaming;
    for (Instruction& each : ir::clone_region({body_.begin(), exit_}, function_, builder.function, renaming))
      builder.append(std::move(each));
    const auto copied = [&](const Operand& operand) {
      return renaming.values.contains(operand.value) ? renaming.values.at(operand.value) : operand;
    };
    const Operand low = copied(step_ > 0 ? compared_ : limit_);
    const Operand high = copied(step_ > 0 ? limit_ : compared_);
    const Operand runs = builder.binary(Binary::Less, low, high);
    const Operand first = builder.cast(wide, low);
    const Operand span = builder.binary(Binary::Subtract, builder.cast(wide, high), first);
    const Operand count = builder.select(runs, span, ir::integer(wide, 0));
    const Operand start = builder.load(counter_);
    const Operand turn = builder.new_value(start.type);
    ir::Region body = builder.capture([&] { builder.store(counter_, turn); });
    body.insert(body.end(), body_.begin(), exit_);
    body.insert(body.end(), exit_ + 1, body_.end());
    builder.append({.op = Op::For,
                    .result = turn.value,
                    .operands = {start, count, ir::integer(start.type, step_)},
                    .regions = {std::move(body)},
                    .label = loop_.label,
                    .flags = compared_.type->bits > start.type->bits ? uint32_t{ir::kWraps} : 0U});
  }

 private:
  const Instruction* definition(const Operand& operand, Op op) const {
    const auto found = definitions_.find(operand.value);
    return found != definitions_.end() && found->second->op == op ? found->second : nullptr;
  }

  static bool is_exact(ir::TypeRef type) { return type->is(types::Kind::Integer) && !type->is_approximate; }

  // Through casts that keep every value.
  bool is_counter(const Operand& operand) const {
    if (!is_exact(operand.type)) return false;
    if (const Instruction* cast = definition(operand, Op::Cast)) {
      const ir::TypeRef from = cast->operands[0].type;
      return from->is_signed == operand.type->is_signed && from->bits <= operand.type->bits &&
             is_counter(cast->operands[0]);
    }
    const Instruction* load = definition(operand, Op::Load);
    return load != nullptr && ir::is_whole_slot(*load->place) && load->place->slot == counter_;
  }

  bool finds_step() {
    const ir::TypeRef type = function_.slots[counter_].type;
    Operand stored = body_.back().operands[0];
    if (const Instruction* cast = definition(stored, Op::Cast)) stored = cast->operands[0];
    const Instruction* sum = definition(stored, Op::Binary);
    if (sum == nullptr || type->bits < 32 || !is_counter(sum->operands[0]) || !ir::is_integer(sum->operands[1], 1))
      return false;
    if (sum->binary == Binary::Add || sum->binary == Binary::AddChecked) step_ = 1;
    if (sum->binary == Binary::Subtract || sum->binary == Binary::SubtractChecked) step_ = -1;
    return step_ != 0;
  }

  bool finds_test() {
    const ir::Region& leave = exit_->regions[0];
    const Instruction* negation = definition(exit_->operands[0], Op::Unary);
    if (leave.size() != 1 || leave[0].op != Op::Break || leave[0].label != loop_.label || !exit_->regions[1].empty() ||
        negation == nullptr || negation->unary != types::Unary::Not) {
      return false;
    }
    Operand condition = negation->operands[0];
    while (const Instruction* cast = definition(condition, Op::Cast)) condition = cast->operands[0];
    const Instruction* test = definition(condition, Op::Binary);
    if (test == nullptr) return false;
    compared_ = test->operands[0];
    limit_ = test->operands[1];
    if (!is_counter(compared_) || !is_exact(limit_.type)) return false;
    if (test->binary == (step_ > 0 ? Binary::Less : Binary::Greater)) return true;
    // A limit that is included must be known not to be the end of its type.
    const bool has_room = limit_.kind == Operand::Kind::Integer && limit_.type->is_signed &&
                          limit_.integer > INT32_MIN && limit_.integer < INT32_MAX;
    limit_.integer += step_;
    return has_room && test->binary == (step_ > 0 ? Binary::LessEqual : Binary::GreaterEqual);
  }

  bool is_fixed(const Operand& operand, const analysis::Footprint& footprint) const {
    const auto found = definitions_.find(operand.value);
    if (found == definitions_.end()) return true;
    const Instruction& each = *found->second;
    bool fixed = each.op != Op::Call;
    if (each.place && each.place->root == ir::Place::Root::Slot) {
      fixed &= ir::is_inside_slot(*each.place) && !footprint.written.contains(each.place->slot) &&
               !addressed_.contains(each.place->slot);
    } else if (each.place) {
      fixed &= each.place->root == ir::Place::Root::Operand && each.place->root_type->is_view() &&
               each.place->steps.size() == 2 && each.place->steps[0].kind == ir::Step::Kind::Field;
    }
    ir::for_each_operand(each, [&](const Operand& input) { fixed = fixed && is_fixed(input, footprint); });
    return fixed;
  }

  bool is_test_fixed() const { return is_fixed(limit_, analysis::footprint_of(loop_)); }

  bool is_counter_left_alone() const {
    return !addressed_.contains(counter_) && !ir::any_instruction(body_, [&](const Instruction& each) {
      const bool writes = each.place && each.op != Op::Load && each.place->slot == counter_ && &each != &body_.back();
      return writes || (each.op == Op::Continue && each.label == loop_.label);
    });
  }

  const ir::Function& function_;
  const std::set<ir::SlotId>& addressed_;
  const Instruction& loop_;
  const ir::Region& body_;
  std::unordered_map<ir::ValueId, const Instruction*> definitions_;  // at the top of the body
  ir::Region::const_iterator exit_;
  ir::SlotId counter_ = ir::kNone;
  int64_t step_ = 0;
  Operand compared_, limit_;  // the counter as the test has it, and the first value that fails the test
};

}  // namespace

void count_loops(types::Context& types, ir::Function& function) {
  const auto is_loop = [](const Instruction& each) { return each.op == Op::Loop; };
  if (!ir::any_instruction(function.body, is_loop)) return;
  const std::set<ir::SlotId> addressed = analysis::footprint_of(function.body).addressed;
  ir::for_each_region(function.body, [&](ir::Region& region) {
    if (std::none_of(region.begin(), region.end(), is_loop)) return;
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types, function, region);
    for (Instruction& each : original) {
      builder.loc = each.loc;
      std::optional<LoopCounter> counter;
      if (is_loop(each)) counter.emplace(function, addressed, each);
      counter && counter->matches() ? counter->append(builder) : region.push_back(std::move(each));
    }
  });
}

}  // namespace pyxc::passes
