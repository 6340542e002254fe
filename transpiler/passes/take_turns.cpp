// Before:  kernel_thread() { kernel() }    kernel() { if c { return }; barrier(); g() }
// After:   kernel_thread() {
//            PYXC_BEGIN_TURNS(); PYXC_RESUME(1)
//            block ^ended { if c { break ^ended }; PYXC_BARRIER(1); g() }
//            PYXC_END_TURNS(0)
//          }
#include "passes/take_turns.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

bool is_barrier(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Call && instruction.signature->device_role == types::DeviceRole::Barrier;
}

// `result` is null if the function gives none.
void return_by_breaking(ir::Region& body, ir::Label label, const std::optional<ir::Place>& result) {
  ir::for_each_region(body, [&](ir::Region& region) {
    if (region.empty() || region.back().op != ir::Op::Return) return;
    ir::Instruction last = std::move(region.back());
    region.pop_back();
    if (result) region.push_back({.op = ir::Op::Store, .loc = last.loc, .operands = last.operands, .place = result});
    region.push_back({.op = ir::Op::Break, .loc = last.loc, .label = label});
  });
}

class TurnTaker {
 public:
  explicit TurnTaker(ir::DeviceCode& code) : code_(code), types_(code.types) {}

  void run() {
    for (const auto& function : code_.module.functions) {
      rewrite(*function, [&](ir::Builder& builder, const ir::Instruction& each) {
        const bool waits = each.op == ir::Op::Call && waiting_.contains(each.operands[0].text);
        if (waits) append_inlined(builder, each, *waiting_.at(each.operands[0].text));
        return waits;
      });
      if (!ir::any_instruction(function->body, is_barrier)) continue;
      if (std::ranges::count(code_.kernels, function->cname, &ir::DeviceKernel::callee) != 0) {
        add_turns(*function);
      } else {
        waiting_[function->cname] = function.get();
      }
    }
    std::erase_if(code_.module.functions, [&](const auto& each) { return waiting_.contains(each->cname); });
  }

 private:
  // `replace` gives whether it has appended something in the place of the instruction.
  void rewrite(ir::Function& function, const std::function<bool(ir::Builder&, const ir::Instruction&)>& replace) {
    ir::for_each_region(function.body, [&](ir::Region& region) {
      ir::Region original = std::exchange(region, {});
      ir::Builder builder(types_, function, region);
      for (ir::Instruction& each : original) {
        builder.loc = each.loc;
        if (!replace(builder, each)) region.push_back(std::move(each));
      }
    });
  }

  // The first parameter of each function is the state of its thread.
  static void append_inlined(ir::Builder& builder, const ir::Instruction& call, const ir::Function& callee) {
    ir::Substitution renaming;
    renaming.slots[callee.parameters[0]] = builder.function.parameters[0];
    for (ir::SlotId slot = 0; slot < callee.slots.size(); ++slot) {
      if (!renaming.slots.contains(slot))
        renaming.slots[slot] = builder.new_slot(callee.slots[slot].type, callee.slots[slot].name);
    }
    for (size_t index = 1; index < callee.parameters.size(); ++index)
      builder.store(renaming.slots[callee.parameters[index]], call.operands[index + 1]);
    std::optional<ir::Place> result;
    if (call.result != ir::kNone)
      result = builder.slot(builder.new_slot(builder.function.values[call.result], "result"));
    ir::Region body = ir::clone_region(callee.body, callee, builder.function, renaming);
    const ir::Label done = builder.new_label();
    return_by_breaking(body, done, result);
    builder.append({.op = ir::Op::Block, .regions = {std::move(body)}, .label = done});
    if (result) builder.append({.op = ir::Op::Load, .result = call.result, .place = result});
  }

  void add_turns(ir::Function& function) {
    const auto number = [&](int value) { return ir::integer(types_.int_, value); };
    int barriers = 0;
    bool has_votes = false;
    rewrite(function, [&](ir::Builder& builder, const ir::Instruction& each) {
      if (!is_barrier(each)) return false;
      if (each.operands.size() == 1) {
        builder.call_c("PYXC_BARRIER", types_.void_, {number(++barriers)});
        return true;
      }
      has_votes = true;
      builder.call_c("PYXC_VOTE", types_.void_, {number(++barriers), each.operands[1]});
      builder.call_c("PYXC_COUNTED_VOTES", types_.int_, {});
      builder.last().result = each.result;
      return true;
    });
    ir::Region body = std::exchange(function.body, {});
    ir::Builder builder(types_, function);
    builder.call_c("PYXC_BEGIN_TURNS", types_.void_, {});
    for (int each = 1; each <= barriers; ++each) builder.call_c("PYXC_RESUME", types_.void_, {number(each)});
    builder.block([&](ir::Label ended) {
      return_by_breaking(body, ended, std::nullopt);
      // A fault is already in the state of the thread.
      builder.try_([&] { builder.region() = std::move(body); }, {}, {}, ir::kNoTraceback);
    });
    builder.call_c("PYXC_END_TURNS", types_.void_, {number(has_votes ? 1 : 0)});
    builder.return_();
  }

  ir::DeviceCode& code_;
  types::Context& types_;
  std::map<std::string, const ir::Function*> waiting_;  // those with barriers, but for the outermost
};

}  // namespace

void take_turns(ir::DeviceCode& code) { TurnTaker(code).run(); }

}  // namespace pyxc::passes
