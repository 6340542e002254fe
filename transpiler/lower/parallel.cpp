// Lowers teams and shared loops to Op::Parallel, which a pass later outlines.
#include "ir/parallel.h"

#include "lower/hooks.h"
#include "sema/parallel_plan.h"

namespace pyxc::lower {

void lower_parallel(FunctionContext& cx, const checked::Stmt& stmt) {
  const checked::ParallelPlan& plan = *stmt.parallel;
  auto info = std::make_shared<ir::ParallelInfo>();
  info->is_loop = !stmt.operands.empty();
  info->schedule = plan.schedule;
  info->depth = plan.depth;
  for (const checked::Variable* variable : plan.privates) info->privates.push_back(slot_of(cx, *variable));
  for (const checked::Variable* variable : plan.results) info->results.push_back(slot_of(cx, *variable));
  for (const checked::Reduction& each : plan.reductions) {
    info->reductions.push_back({slot_of(cx, *each.variable), each.combine});
  }

  ir::Instruction parallel{.op = ir::Op::Parallel, .loc = stmt.loc, .parallel = info};
  for (const checked::Expr* operand : stmt.operands) parallel.operands.push_back(lower_expression(cx, *operand));
  parallel.operands.push_back(lower_expression(cx, info->is_loop ? *plan.chunk_size : *plan.thread_count));
  if (info->is_loop) {
    const Operand item = cx.new_value(parallel.operands[0].type);
    parallel.result = item.value;
    if (stmt.flag) parallel.flags |= ir::kWraps;
    parallel.label = cx.labels[stmt.number] = cx.new_label();
    cx.temporaries[stmt.number] = item;
  }
  ++cx.loop_depth;
  parallel.regions.push_back(cx.capture([&] { lower_body(cx, stmt.body); }));
  --cx.loop_depth;
  cx.append(std::move(parallel));
}

}  // namespace pyxc::lower
