#include "sema/kernels/outer_loops.h"

#include <algorithm>
#include <utility>

#include "sema/kernels/entry_functions.h"
#include "sema/kernels/loop_accesses.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/parallel_plan.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"
#include "types/offload.h"

namespace pyxc::sema::kernels {
namespace outer_loops {
namespace {

using Accesses = std::vector<LoopAccess>;

struct AtomicUpdates {
  std::map<const Frame*, std::set<const syntax::AugAssign*>> of_parallel_loop;
};

std::string iterated_name(const syntax::For& loop) {
  const auto* call = loop.iterable->as<syntax::Call>();
  if (call == nullptr) return {};
  if (const auto* attribute = call->function->as<syntax::Attribute>()) return attribute->attribute.text;
  return call->function->is<syntax::Name>() ? call->function->get<syntax::Name>().id : "";
}

// For each axis of a loop over indices, the variable that tells its turns apart. Empty for any other loop.
std::vector<std::string> counters_of(const syntax::For& loop, size_t axes) {
  const std::string iterated = iterated_name(loop);
  std::vector<std::string> counters;
  if (const auto* name = loop.target->as<syntax::Name>()) {
    if (iterated.ends_with("ndindex") || iterated == "range" || iterated == "prange") counters.assign(axes, name->id);
  } else if (const auto* tuple = loop.target->as<syntax::Tuple>(); tuple != nullptr && iterated == "ndindex") {
    for (const syntax::Expr* each : tuple->elements) {
      if (each->is<syntax::Name>()) counters.push_back(each->get<syntax::Name>().id);
    }
  }
  Names assigned;
  for (const syntax::Stmt* each : loop.body) add_assignments(*each, assigned);
  const bool is_changed =
      std::ranges::any_of(counters, [&](const std::string& each) { return assigned.contains(each); });
  return counters.size() != axes || is_changed ? std::vector<std::string>{} : counters;
}

// Those of the loop, and then those of each `range` that is the whole body of the one before.
std::vector<std::string> counters_of_nest(const syntax::For& loop, size_t axes) {
  std::vector<std::string> counters = counters_of(loop, axes);
  const auto* inner = loop.body.size() == 1 ? loop.body[0]->as<syntax::For>() : nullptr;
  if (counters.empty() || inner == nullptr || !inner->orelse.empty() || !iterated_name(*inner).ends_with("range"))
    return counters;
  for (std::string& each : counters_of_nest(*inner, 1)) counters.push_back(std::move(each));
  return counters;
}

bool is_counter(const syntax::Expr& expr, const std::string& counter) {
  return expr.is<syntax::Name>() && expr.get<syntax::Name>().id == counter;
}

// Updates by one operator give the same result in any order.
bool only_accumulates(const Accesses& accesses) {
  const auto combining = [](const LoopAccess& each) {
    return each.atomic->op == syntax::BinaryOperator::Sub ? syntax::BinaryOperator::Add : each.atomic->op;
  };
  return std::ranges::all_of(accesses, [&](const LoopAccess& each) {
    return each.atomic != nullptr && combining(each) == combining(accesses[0]);
  });
}

// Of the turns along one axis.
class Independence {
 public:
  Independence(const LoopAccesses& accesses, const Names& assigned, std::string counter)
      : assigned_(assigned), counter_(std::move(counter)), dependent_{counter_} {
    for (size_t known = 0; std::exchange(known, dependent_.size()) != dependent_.size();) {
      for (const auto& [name, sources] : accesses.sources) {
        if (is_any_dependent(sources)) dependent_.insert(name);
      }
    }
  }

  // Each turn keeps to a part of the array that no other touches.
  bool divides(const Accesses& accesses) const {
    for (size_t axis = 0; axis < accesses[0].index.size(); ++axis) {
      const syntax::Expr& first = *accesses[0].index[axis];
      const auto is_alike = [&](const LoopAccess& each) {
        return axis < each.index.size() && syntax::unparse(*each.index[axis]) == syntax::unparse(first);
      };
      if (moves_steadily(first) && std::ranges::all_of(accesses, is_alike)) return true;
    }
    return false;
  }

  // The array is never read, and each turn works out where it stores.
  bool scatters(const Accesses& accesses) const {
    return std::ranges::all_of(accesses, [&](const LoopAccess& each) {
      Names mentioned;
      for (const syntax::Expr* index : each.index) add_mentions(*index, mentioned);
      return each.kind == LoopAccess::Kind::Store && is_any_dependent(mentioned);
    });
  }

 private:
  bool is_any_dependent(const Names& names) const {
    return std::ranges::any_of(names, [&](const std::string& each) { return dependent_.contains(each); });
  }

  bool is_fixed(const syntax::Expr& expr) const {
    return expr.is<syntax::IntLiteral>() ||
           (expr.is<syntax::Name>() && !assigned_.contains(expr.get<syntax::Name>().id));
  }

  // `i`, `i + border`, `2 * i + 1`
  bool moves_steadily(const syntax::Expr& expr) const {
    const auto* operation = expr.as<syntax::BinOp>();
    if (operation == nullptr) return is_counter(expr, counter_);
    const auto holds = [&](const syntax::Expr& moving, const syntax::Expr& other) {
      const bool shifts = operation->op == syntax::BinaryOperator::Add || operation->op == syntax::BinaryOperator::Sub;
      const bool scales = operation->op == syntax::BinaryOperator::Mul && other.is<syntax::IntLiteral>() &&
                          other.get<syntax::IntLiteral>().value != uint64_t{0};
      return moves_steadily(moving) && (scales || (shifts && is_fixed(other)));
    };
    return holds(*operation->left, *operation->right) || holds(*operation->right, *operation->left);
  }

  const Names& assigned_;
  std::string counter_;
  Names dependent_;
};

ParallelNest keep_in_order(Context& cx, Loc loc, const std::string& reason) {
  if (machine(cx).remarked.insert(loc).second)
    cx.remarks.push_back({Remark::Kind::Missed, loc, "parallel", "runs on one thread: " + reason});
  return {};
}

// Whether an array that the loop writes shares memory with one of another name. That is harmless if they are the same
// array, and `is_divided` holds of the accesses to both.
Expr* test_overlaps(Context& cx, Frame& frame, const LoopAccesses& accesses, Loc loc,
                    const std::function<bool(const Accesses&)>& is_divided) {
  const auto value_of = [&](const std::string& path) -> Expr* {
    const auto bound = frame.state.names.find(path.substr(0, path.find('.')));
    if (bound != frame.state.names.end() && bound->second.may_be_unbound) return none_value(cx, loc);
    return evaluate(cx, frame, *syntax::parse_expression(path, loc, {}, cx.tree));
  };
  Expr* any = nullptr;
  for (const auto& [written, own] : accesses.written) {
    for (const auto* group : {&accesses.written, &accesses.read}) {
      for (auto [other, both] : *group) {
        if (group == &accesses.written && other <= written) continue;
        both.insert(both.end(), own.begin(), own.end());
        const Exprs arguments{any != nullptr ? any : bool_value(cx, false, loc), value_of(written), value_of(other),
                              bool_value(cx, is_divided(both), loc)};
        any = stable(cx, call_library(cx, "intrinsics.may_race", {arguments, {}, loc}));
      }
    }
  }
  return any;
}

ParallelNest plan_nest(Context& cx, Frame& frame, const LoopPlan& plan, size_t axes, bool is_declared) {
  const std::vector<std::string> counters = counters_of_nest(*plan.source, axes);
  if (counters.empty() && !is_declared) return keep_in_order(cx, plan.loc, "it is not a plain loop over indices");
  const LoopAccesses accesses = survey_accesses(cx, frame, *plan.source, *plan.facts);
  if (accesses.writes_unseen && !is_declared) return keep_in_order(cx, plan.loc, "an inner function writes to arrays");
  size_t depth = accesses.writes_unseen || counters.empty() ? 1 : counters.size();
  std::set<const syntax::AugAssign*> atomic;
  const auto along = [&](size_t axis) {
    return Independence(accesses, plan.facts->assigned, axis < counters.size() ? counters[axis] : "");
  };
  for (const auto& [array, each] : accesses.written) {
    if (!along(0).divides(each)) {
      for (const LoopAccess& access : each) atomic.insert(access.atomic);
      if (only_accumulates(each)) continue;
    }
    size_t free = 0;
    while (free < depth && (along(free).divides(each) || along(free).scatters(each))) ++free;
    if (free == 0 && !is_declared)
      return keep_in_order(cx, plan.loc, fmt::format("one turn may write what another uses of '{}'", array));
    depth = std::max<size_t>(free, 1);
  }
  cx.part<AtomicUpdates>().of_parallel_loop[&frame] = std::move(atomic);
  if (is_declared) return {depth};
  const auto is_divided = [&](const Accesses& both) {
    bool holds = true;
    for (size_t axis = 0; axis < depth; ++axis) holds = holds && along(axis).divides(both);
    return holds;
  };
  return {depth, test_overlaps(cx, frame, accesses, plan.loc, is_divided)};
}

}  // namespace
}  // namespace outer_loops

ParallelNest plan_parallel_nest(Context& cx, Frame& frame, const LoopPlan& plan, size_t axes, bool is_declared) {
  if (!frame.settings.offloads || frame.is_library || plan.source == nullptr) return {is_declared ? 1U : 0U};
  if (!frame.settings.parallel || cx.state->parallel_depth != 0) return {};
  return outer_loops::plan_nest(cx, frame, plan, axes, is_declared);
}

void set_parallel_nest(Context& cx, Stmt& loop, const ParallelNest& nest) {
  if (loop.kind != StmtKind::Parallel) return;
  checked::ParallelPlan team = *loop.parallel;
  team.depth = nest.depth;
  if (nest.is_in_order != nullptr) team.thread_count = cast(cx, nest.is_in_order, cx.types.int_);
  loop.parallel = cx.module.own(std::move(team));
}

bool update_atomically(Context& cx, Frame& frame, const syntax::AugAssign& update, Call access) {
  if (!frame.settings.offloads || cx.state->parallel_depth == 0) return false;
  if (!cx.part<outer_loops::AtomicUpdates>().of_parallel_loop[&frame].contains(&update)) return false;
  access.arguments.push_back(text_value(cx, operator_name(update.op), access.loc));
  access.arguments.push_back(evaluate(cx, frame, *update.value));
  call_library(cx, "operator.update_atomically", access);
  return true;
}

Expr* as_called_in_turn(Context& cx, Expr* function) {
  Structure callee = *structure_of(cx, function->type);
  const bool is_in_turn = cx.state->parallel_depth != 0 || (settings(cx).offloads && !settings(cx).parallel);
  if (!callee.settings.offloads || !callee.settings.parallel || !is_in_turn) return function;
  callee.settings.parallel = false;
  return with_function_type(cx, function, structure_type(cx, std::move(callee)));
}

bool is_device_code(Context& cx) {
  if (machine(cx).frames.empty()) return false;
  return settings(cx).on_grid || (settings(cx).offloads && cx.state->parallel_depth != 0);
}

bool is_offloading_entry(Context& cx) {
  return !machine(cx).frames.empty() && top_frame(cx).source == nullptr && settings(cx).offloads;
}

void emit_offload_mark(Context& cx, const Instance& instance, TypeRef kernel, Loc loc) {
  Expr* function = make(cx, ExprKind::Function, instance.function->type, loc);
  function->function = instance.function;
  const TypeRef mark = cx.types.function({.result = cx.types.void_, .variadic = true, .nogil = true});
  const Types first = kernel == instance.callee ? structure_of(cx, kernel)->members : Types{kernel};
  // What a kernel captures is the host's, but for Taichi's fields.
  const auto captured = std::ranges::count_if(
      first, [&](TypeRef each) { return !is_static(cx, each) && !taichi::is_function(cx, kernel); });
  emit_evaluate(
      cx, raw_call(cx, symbol(cx, mark, types::kOffloadMark, loc), {function, int_value(cx, captured, loc)}, loc));
}

}  // namespace pyxc::sema::kernels
