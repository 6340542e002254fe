// Before:  launch(how, blur, image)           blur(image) { ... WEIGHTS[i] ... }
// After:   launch(how, blur, image, WEIGHTS)  blur(image, weights) { ... weights[i] ... }
#include "passes/pass_globals.h"

#include <algorithm>
#include <utility>

#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using analysis::only_reads_global;

bool is_launch(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Call && instruction.signature->device_role == types::DeviceRole::Launch;
}

class GlobalPasser {
 public:
  GlobalPasser(ir::Module& module, const analysis::DeviceCalls& calls) : module_(module), calls_(calls) {}

  void run() {
    for (ir::Function* each : calls_.launched_functions()) add_parameters(*each);
    for (const auto& function : module_.functions)
      ir::for_each_region(function->body, [&](ir::Region& region) { rewrite(*function, region); });
  }

 private:
  struct Passed {
    ir::TypeRef type = nullptr;
    ir::SlotId slot = ir::kNone;
  };
  using Globals = std::map<std::string, Passed>;

  ir::Function* callee_of(const ir::Instruction& instruction) const {
    if (instruction.op != ir::Op::Call) return nullptr;
    return calls_.function_named(is_launch(instruction) ? instruction.operands[2].text
                                                        : analysis::device_callee(instruction));
  }

  const Globals& passed_to(const ir::Function* function) const {
    static const Globals kNoGlobals;
    const auto found = passed_.find(function);
    return found == passed_.end() ? kNoGlobals : found->second;
  }

  // Its callees have theirs already.
  void add_parameters(ir::Function& function) {
    Globals globals;
    ir::for_each_instruction(std::as_const(function.body), [&](const ir::Instruction& each) {
      if (only_reads_global(each)) globals[each.place->global].type = each.place->root_type;
      for (const auto& [name, passed] : passed_to(callee_of(each))) globals[name].type = passed.type;
    });
    types::Signature signature = *function.signature;
    ir::Builder builder(*module_.types, function);
    for (auto& [name, passed] : globals) {
      passed.slot = builder.new_parameter(passed.type, name);
      signature.parameters.push_back({name, passed.type});
    }
    function.signature = module_.types->function(std::move(signature))->signature;
    passed_[&function] = std::move(globals);
  }

  void rewrite(ir::Function& function, ir::Region& region) {
    const Globals& own = passed_to(&function);
    const auto lacks_arguments = [&](const ir::Instruction& each) { return !passed_to(callee_of(each)).empty(); };
    if (own.empty() && std::ranges::none_of(region, lacks_arguments)) return;
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(*module_.types, function, region);
    for (ir::Instruction& each : original) {
      builder.loc = each.loc;
      if (only_reads_global(each) && own.contains(each.place->global)) {
        each.place->root = ir::Place::Root::Slot;
        each.place->slot = own.at(std::exchange(each.place->global, {})).slot;
      }
      const ir::Function* callee = callee_of(each);
      for (const auto& [name, passed] : passed_to(callee)) {
        each.operands.push_back(
            builder.load(own.contains(name) ? builder.slot(own.at(name).slot) : ir::global_place(name, passed.type)));
      }
      if (!passed_to(callee).empty() && !is_launch(each)) {
        each.signature = callee->signature;
        each.operands[0].type = module_.types->function(*callee->signature);
      }
      region.push_back(std::move(each));
    }
  }

  ir::Module& module_;
  const analysis::DeviceCalls& calls_;
  std::map<const ir::Function*, Globals> passed_;
};

}  // namespace

void pass_globals(ir::Module& module, const analysis::DeviceCalls& calls) { GlobalPasser(module, calls).run(); }

}  // namespace pyxc::passes
