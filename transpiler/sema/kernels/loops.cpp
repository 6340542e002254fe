// The loops of kernels. A body is resolved again until the types of the names that it carries round stop growing.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/outer_loops.h"

namespace pyxc::sema::kernels {
namespace {

constexpr int kMostTrials = 12;

using Turn = std::function<void(Exit& after)>;

// One turn, with `continue` leading to its end.
void emit_turn(Context& cx, Frame& frame, const LoopPlan& plan, Exit& after, const std::function<void()>& fill) {
  with_exit(cx, frame, &plan.facts->live_at_head, plan.loc, [&](Exit& next_turn) {
    frame.loops.push_back({&after, &next_turn});
    fill();
    frame.loops.pop_back();
  });
}

class LoopTrials {
 public:
  LoopTrials(Context& cx, Frame& frame, const LoopPlan& plan)
      : cx_(cx), frame_(frame), plan_(plan), entry_(frame.state) {
    head_ = entry_;
    for (const std::string& name : plan.facts->assigned) {
      head_.names.erase(name);
      if (entry_.names.contains(name) && plan.facts->live_at_head.contains(name)) widen(name, entry_.names.at(name));
    }
  }

  // Gives the body, having emitted what must precede the loop. The state is then that at the head.
  Body resolve(Exit& after, const Turn& turn) {
    const std::optional<TypingError> deferred = frame_.deferred;
    const size_t returns = frame_.returns.edges.size();
    const size_t breaks = after.edges.size();
    for (int trial = 0; trial < kMostTrials; ++trial) {
      frame_.deferred = deferred;
      frame_.returns.edges.resize(returns);
      after.edges.resize(breaks);
      frame_.state = head_;
      ++frame_.loops_on_trial;
      Body body = collect(cx_, [&] { turn(after); });
      --frame_.loops_on_trial;
      if (frame_.state.is_reachable && widen_all()) continue;
      if (frame_.deferred && !deferred && frame_.loops_on_trial == 0) {
        attempt_step(cx_, frame_, [&] { throw TypingError(*frame_.deferred); });
      }
      if (frame_.state.is_reachable) Edge{.body = &body}.extend(cx_, [&] { store_carried(frame_.state); });
      store_carried(entry_);
      frame_.state = head_;
      return body;
    }
    reject(plan_.loc, "the type of a variable changes with every turn of this loop");
  }

 private:
  bool widen(const std::string& name, const Binding& arriving) {
    const auto found = head_.names.find(name);
    const bool is_new = found == head_.names.end();
    if (!is_new && found->second.type == nullptr) return false;
    Binding wider = arriving;
    if (arriving.type != nullptr) {
      const TypeRef type = is_new ? arriving.type : unify(cx_, found->second.type, arriving.type);
      if (!is_new && type == found->second.type) return false;
      wider = type == nullptr ? Binding{.conflict = {found->second.type, arriving.type}}
                              : binding_in_variable(cx_, frame_, name, type);
    }
    wider.may_be_unbound = !entry_.names.contains(name) || entry_.names.at(name).may_be_unbound;
    head_.names[name] = wider;
    return true;
  }

  // Whether the body must be resolved again.
  bool widen_all() {
    bool has_changed = false;
    for (const std::string& name : plan_.facts->assigned) {
      if (!frame_.state.names.contains(name) || !plan_.facts->live_at_head.contains(name)) continue;
      has_changed |= widen(name, frame_.state.names.at(name));
    }
    return has_changed;
  }

  void store_carried(const State& from) {
    for (const std::string& name : plan_.facts->assigned) {
      if (!head_.names.contains(name) || !from.names.contains(name)) continue;
      store_binding(cx_, from.names.at(name), head_.names.at(name), plan_.loc);
    }
  }

  Context& cx_;
  Frame& frame_;
  const LoopPlan& plan_;
  const State entry_;
  State head_;
};

void emit_endless_loop(Context& cx, Frame& frame, const LoopPlan& plan, const Evaluation& test,
                       const std::function<void()>& fill) {
  with_exit(cx, frame, &plan.facts->live_after, plan.loc, [&](Exit& whole) {
    // The `else` clause follows the loop, so that its own `break` is not tried again with this body.
    const auto loop = [&](Exit& finished) {
      const size_t breaks = whole.edges.size();
      Body body = LoopTrials(cx, frame, plan).resolve(finished, [&](Exit&) {
        if (&finished != &whole) whole.edges.resize(breaks);
        Expr* goes_on = symbol(cx, cx.types.bool8, "0", plan.loc);
        attempt_step(cx, frame, [&] { goes_on = test(); });
        branch(
            cx, frame, goes_on, nullptr, [] {}, [&] { jump_to(cx, frame, finished, StmtKind::Break, plan.loc); });
        if (frame.state.is_reachable) emit_turn(cx, frame, plan, whole, fill);
      });
      Stmt* repeated = emit(cx, StmtKind::Loop, plan.loc);
      repeated->number = cx.next_number++;
      repeated->body = std::move(body);
      frame.state.is_reachable = false;
    };
    if (!plan.otherwise) return loop(whole);
    with_exit(cx, frame, &plan.facts->live_at_head, plan.loc, loop);
    if (frame.state.is_reachable) plan.otherwise();
  });
}

// One loop for each range, the first outermost. To `break` and `continue` they are a single loop.
void emit_loop_nest(Context& cx, Frame& frame, const LoopPlan& plan, const std::vector<RangeOperands>& ranges,
                    bool is_parallel, const std::function<void(const Exprs& counters)>& fill) {
  const ParallelNest shared = plan_parallel_nest(cx, frame, plan, ranges.size(), is_parallel);
  const std::optional<Reductions> reductions = shared.depth != 0 ? plan_parallel(cx, frame, plan) : std::nullopt;
  with_exit(cx, frame, &plan.facts->live_after, plan.loc, [&](Exit& after) {
    Exprs counters;
    for (const RangeOperands& range : ranges)
      counters.push_back(temporary(cx, range.start->type, cx.next_number++, plan.loc));
    const int depth = cx.state->parallel_depth;
    const bool has_gil = cx.has_gil;
    std::shared_ptr<void> restore(nullptr, [&](void*) {
      cx.state->parallel_depth = depth;
      cx.has_gil = has_gil;
    });
    if (reductions) cx.state->parallel_depth = depth + 2;
    if (reductions) cx.has_gil = false;
    Body body = LoopTrials(cx, frame, plan).resolve(after, [&](Exit&) {
      emit_turn(cx, frame, plan, after, [&] { fill(counters); });
    });
    restore.reset();
    for (size_t axis = ranges.size(); axis-- > 0;) {
      const RangeOperands& range = ranges[axis];
      body = collect(cx, [&] {
        Stmt* loop = emit(cx, StmtKind::Range, plan.loc);
        loop->number = counters[axis]->number;
        loop->flag = range.may_wrap;
        loop->operands = {range.start, range.count, range.step};
        loop->body = std::move(body);
      });
    }
    (reductions && has_gil ? emit(cx, StmtKind::Gil, plan.loc)->body : *cx.body).push_back(body[0]);
    if (reductions) share_loop(cx, frame.state, *reductions, *body[0]);
    set_parallel_nest(cx, *body[0], shared);
    if (plan.otherwise) plan.otherwise();
  });
}

void emit_counted_loop(Context& cx, Frame& frame, const LoopPlan& plan, const RangeOperands& range, bool is_parallel,
                       const std::function<void(Expr* counter)>& fill) {
  emit_loop_nest(cx, frame, plan, {range}, is_parallel, [&](const Exprs& counters) { fill(counters[0]); });
}

void emit_shaped_loop(Context& cx, Frame& frame, const LoopPlan& plan, Expr* iterator, const Exprs& extents) {
  const Loc loc = plan.loc;
  std::vector<RangeOperands> ranges;
  for (Expr* extent : extents) ranges.push_back(range_operands(cx, {extent}, cx.types.long_, loc));
  emit_loop_nest(cx, frame, plan, ranges, false, [&](const Exprs& counters) {
    plan.turn(call_library(cx, "iteration.item_at", {{iterator, tuple_value(cx, counters, loc)}, {}, loc}));
  });
}

void emit_unrolled_loop(Context& cx, Frame& frame, const LoopPlan& plan, const Exprs& items) {
  with_exit(cx, frame, &plan.facts->live_after, plan.loc, [&](Exit& after) {
    for (size_t turn = 0; turn < items.size() && frame.state.is_reachable; ++turn) {
      frame.unrolled_turns[plan.loc] = turn;
      emit_turn(cx, frame, plan, after, [&] { plan.turn(items[turn]); });
    }
    frame.unrolled_turns.erase(plan.loc);
    if (frame.state.is_reachable && plan.otherwise) plan.otherwise();
  });
}

// A loop by the protocol of stubs/kernels/iteration.py.
void emit_protocol_loop(Context& cx, Frame& frame, const LoopPlan& plan, Expr* iterable) {
  const Loc loc = plan.loc;
  Expr* started = try_library(cx, "iteration.start", {{iterable}, {}, loc});
  Expr* iterator = started == nullptr ? iterable : started;
  if (Expr* shape = try_library(cx, "iteration.shape", {{iterator}, {}, loc})) {
    const Exprs extents = members_of(cx, shape);
    if (!extents.empty()) return emit_shaped_loop(cx, frame, plan, iterator, extents);
    return emit_unrolled_loop(cx, frame, plan, {call_library(cx, "iteration.item_at", {{iterator, shape}, {}, loc})});
  }
  const auto fill = [&](Expr* position) {
    const Call call{{iterator, position}, {}, loc};
    if (Expr* skips = try_library(cx, "iteration.skips", call)) {
      branch(
          cx, frame, stable(cx, truth(cx, skips)), nullptr,
          [&] { jump_to(cx, frame, *frame.loops.back().next_turn, StmtKind::Break, loc); }, [] {});
    }
    if (frame.state.is_reachable) plan.turn(call_library(cx, "iteration.item", call));
  };
  if (Expr* count = try_library(cx, "iteration.count", {{iterator}, {}, loc})) {
    const bool is_parallel = try_library(cx, "iteration.parallel", {{iterator}, {}, loc}) != nullptr;
    return emit_counted_loop(cx, frame, plan, range_operands(cx, {count}, cx.types.long_, loc), is_parallel, fill);
  }
  Expr* next = variable(cx, hidden_local(cx, cx.types.long_, "position", loc), loc);
  emit_assign(cx, next, int_value(cx, 0, loc));
  Expr* position = nullptr;
  const auto continues = [&] {
    position = once(cx, next);
    emit_assign(cx, next, number_operation(cx, "add", {position, int_value(cx, 1, loc)}, loc));
    Expr* result = try_library(cx, "iteration.continues", {{iterator, position}, {}, loc});
    if (result == nullptr) reject(loc, fmt::format("cannot loop over {}", describe(cx, iterable->type)));
    return stable(cx, truth(cx, result));
  };
  emit_endless_loop(cx, frame, plan, continues, [&] { fill(position); });
}

void emit_object_loop(Context& cx, Frame& frame, const LoopPlan& plan, Expr* iterable) {
  const Loc loc = plan.loc;
  Expr* iterator = call_library(cx, "builtins.iter", {{iterable}, {}, loc});
  Expr* item = nullptr;
  // An iterator that is not its own item serves as the mark of the end.
  const auto continues = [&] {
    item = nullptr;  // and stays so if the next step fails with an error that is deferred
    item = call_library(cx, "builtins.next", {{iterator, iterator}, {}, loc});
    return stable(cx, binary(cx, types::Binary::NotEqual, cx.types.bool8, item, iterator, loc));
  };
  emit_endless_loop(cx, frame, plan, continues, [&] {
    if (item != nullptr) plan.turn(item);
  });
}

}  // namespace

bool is_unrolled(Context& cx, const Frame& frame, const Expr* iterable) {
  const Structure* tuple = structure_of(cx, iterable->type, "tuple");
  if (tuple == nullptr) return false;
  const std::vector<TypeRef>& members = tuple->members;
  return frame.is_library || members.size() < 2 || is_static(cx, members[0]) ||
         std::any_of(members.begin(), members.end(), [&](TypeRef each) { return each != members[0]; });
}

void run_loop(Context& cx, Frame& frame, Expr* iterable, const LoopPlan& plan) {
  iterable = present_value(cx, iterable);
  if (is_unrolled(cx, frame, iterable)) return emit_unrolled_loop(cx, frame, plan, members_of(cx, iterable));
  if (is_foreign(cx, iterable)) return emit_object_loop(cx, frame, plan, iterable);
  const Structure* range = structure_of(cx, iterable->type, "range");
  if (range == nullptr) return emit_protocol_loop(cx, frame, plan, iterable);
  emit_counted_loop(cx, frame, plan, counted_range(cx, iterable, plan.loc), range->text == "parallel", plan.turn);
}

void execute_while(Context& cx, Frame& frame, const syntax::While& loop) {
  LoopPlan plan{.facts = &frame.facts->statements.at(&loop), .loc = frame.at(loop.loc)};
  if (!loop.orelse.empty()) plan.otherwise = [&] { execute(cx, frame, loop.orelse); };
  emit_endless_loop(
      cx, frame, plan, [&] { return evaluate_test(cx, frame, *loop.test); }, [&] { execute(cx, frame, loop.body); });
}

}  // namespace pyxc::sema::kernels
