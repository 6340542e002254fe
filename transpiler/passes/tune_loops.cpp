// Runs the loop passes on the functions that have a counted loop.
#include "passes/tune_loops.h"

#include <algorithm>
#include <functional>

#include "analysis/macro_loops.h"
#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/clone_kernels.h"
#include "passes/count_loops.h"
#include "passes/interchange_loops.h"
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
  std::vector<ir::Function*> with_loops, with_arrays;
  for (const auto& function : module.functions) {
    if (function->tuning != ir::Tuning::Open) continue;
    if (analysis::has_macro_pair(function->body)) {
      if (has_array_loop(*function)) {
        remarks.push_back({Remark::Kind::Missed, function->loc, "bounds",
                           "its loops are left as they are: a pair of macros may make a loop of its own",
                           function->cname});
      }
      continue;
    }
    if (ir::is_on(*function, ir::kCountLoops)) count_loops(*module.types, *function);
    if (!ir::any_instruction(function->body, [](const ir::Instruction& each) { return each.op == ir::Op::For; }))
      continue;
    with_loops.push_back(function.get());
    if (has_array_loop(*function)) with_arrays.push_back(function.get());
  }
  if (with_loops.empty()) return;
  // Each pass is done with every function before the next begins, since a nest takes in the functions that it calls.
  const auto run = [&](std::string_view name, const std::vector<ir::Function*>& functions,
                       const std::function<void(ir::Function&)>& pass) {
    for (ir::Function* function : functions) {
      const size_t earlier = remarks.size();
      if (ir::is_on(*function, name)) pass(*function);
      for (size_t added = earlier; added < remarks.size(); ++added) remarks[added].function = function->cname;
    }
  };
  NestVectoriser vectoriser(module, portable, remarks);
  std::map<const ir::Function*, VectorisedNests> nests;
  run(ir::kVersionLoops, with_arrays, [&](ir::Function& each) {
    version_loops(module, each, remarks);
    if (each.fastmath) peel_borders(module, each, remarks);
  });
  run(ir::kVectorizeNests, with_loops, [&](ir::Function& each) { nests[&each] = vectoriser.run(each); });
  run(ir::kInterchangeLoops, with_arrays,
      [&](ir::Function& each) { interchange_loops(module, each, nests[&each], remarks); });
  run(ir::kCloneLoops, with_arrays,
      [&](ir::Function& each) { clone_kernels(module, each, nests[&each], portable, remarks); });
}

}  // namespace pyxc::passes
