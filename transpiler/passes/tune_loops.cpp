// Runs the loop passes on the functions that index something in a counted loop.
#include "passes/tune_loops.h"

#include <algorithm>

#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/clone_kernels.h"
#include "passes/peel_borders.h"
#include "passes/version_loops.h"

namespace pyxc::passes {
namespace {

bool indexes_array(const ir::Instruction& instruction) {
  if (!instruction.place) return false;
  const std::vector<ir::Step>& steps = instruction.place->steps;
  return std::any_of(steps.begin(), steps.end(), [](const ir::Step& step) { return !step.indices.empty(); });
}

bool has_array_loop(const ir::Function& function) {
  return ir::any_instruction(function.body, [](const ir::Instruction& each) {
    return each.op == ir::Op::For && ir::any_instruction(each.regions[0], indexes_array);
  });
}

}  // namespace

void tune_loops(ir::Module& module, bool portable, Remarks& remarks) {
  const size_t count = module.functions.size();
  for (size_t index = 0; index < count; ++index) {
    ir::Function& function = *module.functions[index];
    if (function.tuning != ir::Tuning::Open || !has_array_loop(function)) continue;
    const size_t earlier = remarks.size();
    if (ir::is_on(function, ir::kVersionLoops)) {
      version_loops(module, function, remarks);
      if (function.fastmath) peel_borders(module, function, remarks);
    }
    if (ir::is_on(function, ir::kCloneLoops)) clone_kernels(module, function, portable, remarks);
    for (size_t added = earlier; added < remarks.size(); ++added) remarks[added].function = function.cname;
  }
}

}  // namespace pyxc::passes
