// Before:  map n { y = call f, x }                     where f(a) { return a * a }
// After:   map n { block ^done { store $a, x; store $result, a * a; break ^done }; y = load $result }
#include "passes/inline_elements.h"

#include <algorithm>
#include <utility>

#include "analysis/array_values.h"
#include "analysis/footprint.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Op;

constexpr size_t kLargestElementFunction = 400;  // instructions
constexpr int kDeepestElementCall = 4;

class ElementInliner {
 public:
  explicit ElementInliner(ir::Module& module) : types_(*module.types) {
    for (const auto& function : module.functions) functions_.emplace(function->cname, function.get());
  }

  void run(ir::Function& function) {
    ir::for_each_instruction(function.body, [&](ir::Instruction& each) {
      if (each.op == Op::Map) rewrite(function, each.regions[0]);
    });
  }

 private:
  // Null unless the instruction is a call that can be inlined, with all that it calls.
  const ir::Function* arithmetic_callee(const ir::Instruction& call, int depth) const {
    if (call.op != Op::Call || call.result == ir::kNone || ir::can_fail(call) || depth == 0) return nullptr;
    const auto found = functions_.find(call.operands[0].text);
    if (found == functions_.end()) return nullptr;
    const ir::Function& callee = *found->second;
    const analysis::Footprint footprint = analysis::footprint_of(callee.body);
    const auto is_obstacle = [&](const ir::Instruction& each) {
      return ir::can_fail(each) || (analysis::has_effects(each) && arithmetic_callee(each, depth - 1) == nullptr);
    };
    const bool is_of_numbers = callee.signature->result->is_numeric() &&
                               std::all_of(callee.slots.begin(), callee.slots.end(),
                                           [](const ir::Slot& slot) { return slot.type->is_numeric(); });
    return is_of_numbers && footprint.size <= kLargestElementFunction && footprint.addressed.empty() &&
                   !ir::any_instruction(callee.body, is_obstacle)
               ? &callee
               : nullptr;
  }

  void append_inlined(ir::Builder& builder, const ir::Instruction& call, const ir::Function& callee) {
    ir::Substitution renaming;
    for (ir::SlotId slot = 0; slot < callee.slots.size(); ++slot) {
      const ir::Slot& original = callee.slots[slot];
      const auto parameter = std::find(callee.parameters.begin(), callee.parameters.end(), slot);
      renaming.slots[slot] = builder.new_slot(original.type->unqualified, original.name);
      builder.store(
          renaming.slots[slot],
          parameter == callee.parameters.end()
              ? builder.cast(original.type, ir::integer(types_.int_, 0))
              : builder.cast(original.type, call.operands.begin()[1 + (parameter - callee.parameters.begin())]));
    }
    const ir::SlotId result = builder.new_slot(builder.function.values[call.result]);
    const ir::Label done = builder.new_label();
    ir::Region body = ir::clone_region(callee.body, callee, builder.function, renaming);
    ir::for_each_region(body, [&](ir::Region& region) {
      if (region.empty() || region.back().op != Op::Return) return;
      region.back().op = Op::Store;
      region.back().place = builder.slot(result);
      region.push_back({.op = Op::Break, .loc = call.loc, .label = done});
    });
    rewrite(builder.function, body);
    builder.append({.op = Op::Block, .regions = {std::move(body)}, .label = done});
    builder.append({.op = Op::Load, .result = call.result, .place = builder.slot(result)});
  }

  void rewrite(ir::Function& function, ir::Region& region) {
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types_, function, region);
    for (ir::Instruction& each : original) {
      builder.loc = each.loc;
      const ir::Function* callee = arithmetic_callee(each, kDeepestElementCall);
      if (callee != nullptr && callee != &function) {
        append_inlined(builder, each, *callee);
        continue;
      }
      for (ir::Region& nested : each.regions) rewrite(function, nested);
      region.push_back(std::move(each));
    }
  }

  types::Context& types_;
  std::unordered_map<std::string, const ir::Function*> functions_;
};

}  // namespace

void inline_elements(ir::Module& module) {
  ElementInliner inliner(module);
  for (const auto& function : module.functions) inliner.run(*function);
}

}  // namespace pyxc::passes
