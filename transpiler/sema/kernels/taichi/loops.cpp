// The loops of Taichi's kernels. Threads share each outermost one, unless that could change more than its rounding.
#include <algorithm>
#include <memory>
#include <utility>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

struct IndexSpace {
  std::vector<RangeOperands> axes;
  bool is_grouped = false;
};

IndexSpace index_space(Context& cx, Expr* iterable, Loc loc) {
  const std::string family = family_of(cx, iterable->type);
  if (family == "range") return {{counted_range(cx, iterable, loc)}};
  if (is_field(cx, iterable->type)) {
    iterable = call_library(cx, "taichi.ndrange", {field_extents(cx, iterable), {}, loc});
  } else if (family != "index_space") {
    reject(loc, fmt::format("cannot loop over {}", describe(cx, iterable->type)));
  }
  IndexSpace space{.is_grouped = structure_of(cx, iterable->type)->integer != 0};
  const Exprs bounds = members_of(cx, iterable);
  for (size_t axis = 0; axis < bounds.size(); axis += 2)
    space.axes.push_back(range_operands(cx, {bounds[axis], bounds[axis + 1]}, cx.types.int_, loc));
  return space;
}

void run_turn(Context& cx, Frame& frame, Exit& after, bool is_dynamic, Loc loc, const std::function<void()>& fill) {
  with_exit(cx, frame, nullptr, loc, [&](Exit& next_turn) {
    frame.loops.push_back({&after, &next_turn});
    in_scope(cx, frame, is_dynamic, fill);
    frame.loops.pop_back();
  });
}

void run_body(Context& cx, Frame& frame, const syntax::For& loop, Exit& after, Expr* item, bool is_dynamic) {
  run_turn(cx, frame, after, is_dynamic, loop.loc, [&] {
    bind_constant(cx, frame, *loop.target, item);
    run_block(cx, frame, loop.body);
  });
}

// One Range for each axis, which `break` leaves together.
Stmt* loop_nest(Context& cx, Frame& frame, const syntax::For& loop, const IndexSpace& space, Exit& after,
                SharedUses* uses) {
  Exprs counters;
  for (const RangeOperands& axis : space.axes)
    counters.push_back(temporary(cx, axis.start->type, cx.next_number++, loop.loc));
  if (uses != nullptr) uses->indices = counters;
  Body body =
      collect(cx, [&] { run_body(cx, frame, loop, after, loop_item(cx, counters, space.is_grouped, loop.loc), true); });
  frame.state.is_reachable = true;
  for (size_t axis = counters.size(); axis-- > 0;) {
    const RangeOperands& range = space.axes[axis];
    body = collect(cx, [&] {
      Stmt* counted = emit(cx, StmtKind::Range, loop.loc);
      counted->number = counters[axis]->number;
      counted->flag = range.may_wrap;
      counted->operands = {range.start, range.count, range.step};
      counted->body = std::move(body);
    });
  }
  return body[0];
}

// Shares the loop if each variable from outside it is only read, or is a number that is only summed.
void share_if_safe(Context& cx, const SharedUses& uses, Stmt& loop) {
  State head;
  Reductions reductions;
  bool is_safe = std::ranges::all_of(uses.assigned, [&](const Variable* each) { return uses.own.contains(each); });
  for (const auto& [held, operators] : uses.updated) {
    if (uses.own.contains(held)) continue;
    const bool is_sum = std::ranges::all_of(operators, [](const auto& each) { return each == "add" || each == "sub"; });
    is_safe = is_safe && is_sum && held->type->is_numeric() && !held->type->is(Kind::Bool) && !uses.read.contains(held);
    head.names[held->cname] = {.type = held->type, .variable = held};
    reductions[held->cname] = types::Binary::Add;
  }
  if (is_safe) return share_loop(cx, head, reductions, loop);
  if (machine(cx).remarked.insert(loop.loc).second) {
    cx.remarks.push_back(
        {Remark::Kind::Missed, loop.loc, "parallel", "runs on one thread: it changes a variable from outside it"});
  }
}

void run_outermost(Context& cx, Frame& frame, const syntax::For& loop, const IndexSpace& space, Exit& after) {
  const size_t returns = frame.returns.edges.size();
  const auto resolve = [&](SharedUses& uses) {
    after.edges.clear();
    frame.returns.edges.resize(returns);
    const std::shared_ptr<void> restore(nullptr, [&cx, depth = cx.state->parallel_depth](void*) {
      cx.state->parallel_depth = depth;
      kernel_state(cx).loop = nullptr;
    });
    cx.state->parallel_depth += 2;
    kernel_state(cx).loop = &uses;
    return loop_nest(cx, frame, loop, space, after, &uses);
  };
  SharedUses uses;
  Stmt* nest = resolve(uses);
  // Two fields of one type may be one field.
  if (std::ranges::any_of(uses.updated_in_place, [&](TypeRef each) { return uses.updated_elsewhere.contains(each); })) {
    uses = {.trusts_indices = false, .updated_elsewhere = uses.updated_elsewhere};
    nest = resolve(uses);
  }
  cx.body->push_back(nest);
  if (uses.is_parallel && after.edges.empty() && frame.returns.edges.size() == returns) share_if_safe(cx, uses, *nest);
}

}  // namespace

void in_scope(Context& cx, Frame& frame, bool is_dynamic, const std::function<void()>& fill) {
  const std::map<std::string, Binding> outer = frame.pinned;
  kernel_state(cx).depth += is_dynamic ? 1 : 0;
  fill();
  kernel_state(cx).depth -= is_dynamic ? 1 : 0;
  frame.pinned = outer;
}

Expr* loop_item(Context& cx, const Exprs& indices, bool is_grouped, Loc loc) {
  if (is_grouped && !indices.empty()) return matrix_value(cx, indices, 0, loc);
  return indices.size() == 1 ? indices[0] : tuple_value(cx, indices, loc);
}

void run_for(Context& cx, Frame& frame, const syntax::For& loop) {
  if (!loop.orelse.empty()) reject(loop.loc, "a loop of a Taichi kernel cannot have 'else'");
  Expr* iterable = evaluate(cx, frame, *loop.iterable);
  if (structure_of(cx, iterable->type, "tuple") != nullptr) {
    return with_exit(cx, frame, nullptr, loop.loc, [&](Exit& after) {
      for (Expr* item : members_of(cx, iterable)) {
        if (frame.state.is_reachable) run_body(cx, frame, loop, after, item, false);
      }
    });
  }
  KernelState& kernel = kernel_state(cx);
  const bool is_shared = kernel.depth == 0 && !std::exchange(kernel.serialises_next_loop, false) && !cx.has_gil;
  const IndexSpace space = index_space(cx, iterable, loop.loc);
  with_exit(cx, frame, nullptr, loop.loc, [&](Exit& after) {
    if (space.axes.empty()) return run_body(cx, frame, loop, after, tuple_value(cx, {}, loop.loc), true);
    if (is_shared) return run_outermost(cx, frame, loop, space, after);
    Stmt* nest = loop_nest(cx, frame, loop, space, after, nullptr);
    cx.body->push_back(nest);
  });
}

void run_while(Context& cx, Frame& frame, const syntax::While& loop) {
  if (!loop.orelse.empty()) reject(loop.loc, "a loop of a Taichi kernel cannot have 'else'");
  with_exit(cx, frame, nullptr, loop.loc, [&](Exit& after) {
    Body body = collect(cx, [&] {
      run_turn(cx, frame, after, true, loop.loc, [&] {
        branch(
            cx, frame, condition_of(cx, frame, *loop.test), nullptr, [] {},
            [&] { jump_to(cx, frame, after, StmtKind::Break, loop.loc); });
        run_block(cx, frame, loop.body);
      });
    });
    Stmt* repeated = emit(cx, StmtKind::Loop, loop.loc);
    repeated->number = cx.next_number++;
    repeated->body = std::move(body);
    frame.state.is_reachable = false;
  });
}

}  // namespace pyxc::sema::kernels::taichi
