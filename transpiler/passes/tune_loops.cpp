// Runs the loop passes on the functions that index something in a counted loop.
#include "passes/tune_loops.h"

#include <algorithm>
#include <functional>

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
  std::vector<ir::Function*> functions;
  for (const auto& function : module.functions) {
    if (function->tuning == ir::Tuning::Open && has_array_loop(*function)) functions.push_back(function.get());
  }
  if (functions.empty()) return;
  // Each pass is done with every function before the next begins, since a nest takes in the functions that it calls.
  const auto on_functions = [&](std::string_view name, const std::function<void(ir::Function&)>& pass) {
    for (ir::Function* function : functions) {
      const size_t earlier = remarks.size();
      if (ir::is_on(*function, name)) pass(*function);
      for (size_t added = earlier; added < remarks.size(); ++added) remarks[added].function = function->cname;
    }
  };
  NestVectoriser vectoriser(module, portable, remarks);
  std::map<const ir::Function*, VectorisedNests> nests;
  on_functions(ir::kVersionLoops, [&](ir::Function& each) {
    version_loops(module, each, remarks);
    if (each.fastmath) peel_borders(module, each, remarks);
  });
  on_functions(ir::kVectorizeNests, [&](ir::Function& each) { nests[&each] = vectoriser.run(each); });
  on_functions(ir::kCloneLoops,
               [&](ir::Function& each) { clone_kernels(module, each, nests[&each], portable, remarks); });
}

}  // namespace pyxc::passes
