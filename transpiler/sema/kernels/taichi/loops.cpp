// The loops of Taichi's kernels. Threads share each outermost one, unless that could change more than its rounding.
#include <algorithm>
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
    iterable = structure_value(cx, {.family = "index_space"}, field_bounds(cx, iterable), loc);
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

using Turn = std::function<void(Expr* item)>;

// One Range for each axis, which `break` leaves together.
Stmt* loop_nest(Context& cx, Frame& frame, const IndexSpace& space, Loc loc,
                const std::function<void(const Exprs& counters)>& fill) {
  Exprs counters;
  for (const RangeOperands& axis : space.axes)
    counters.push_back(temporary(cx, axis.start->type, cx.next_number++, loc));
  Body body = collect(cx, [&] { fill(counters); });
  frame.state.is_reachable = true;
  for (size_t axis = counters.size(); axis-- > 0;) {
    const RangeOperands& range = space.axes[axis];
    body = collect(cx, [&] {
      Stmt* counted = emit(cx, StmtKind::Range, loc);
      counted->number = counters[axis]->number;
      counted->flag = range.may_wrap;
      counted->operands = {range.start, range.count, range.step};
      counted->body = std::move(body);
    });
  }
  return body[0];
}

void as_inner_loop(Context& cx, const std::function<void()>& fill) {
  SharedUses* shared = kernel_state(cx).loop;
  if (shared == nullptr) return fill();
  shared->has_uneven_turns = true;
  ++shared->inner_depth;
  fill();
  --shared->inner_depth;
}

// A loop that threads may share. It is resolved again for each thing that is found to be not so.
class OutermostLoop {
 public:
  OutermostLoop(Context& cx, Frame& frame, const IndexSpace& space, Exit& after, const Turn& turn, Loc loc)
      : cx_(cx), frame_(frame), space_(space), after_(after), turn_(turn), loc_(loc) {}

  void run() {
    SharedUses uses;
    Stmt* nest = try_sharing(uses);
    // Two fields of one type may be one field.
    const bool trusts_indices = std::ranges::none_of(
        uses.updated_in_place, [&](TypeRef each) { return uses.updated_elsewhere.contains(each); });
    if (uses.obstacle.empty() && (!trusts_indices || !uses.without_totals.empty())) {
      uses = {.trusts_indices = trusts_indices,
              .updated_elsewhere = uses.updated_elsewhere,
              .without_totals = uses.without_totals};
      nest = try_sharing(uses);
    }
    if (!uses.obstacle.empty()) nest = resolve(nullptr);
    if (key_ != nullptr) emit_assign(cx_, variable(cx_, key_, loc_), random_word(cx_, loc_));
    if (uses.obstacle.empty()) return emit_shared(cx_, uses, *nest, space_.axes.size());
    cx_.body->push_back(nest);
    if (machine(cx_).remarked.insert(loc_).second)
      cx_.remarks.push_back({Remark::Kind::Missed, loc_, "parallel", "runs on one thread: " + uses.obstacle});
  }

 private:
  // A turn's random numbers follow from its indices, so they are the same on any device and any number of threads.
  Expr* first_random_state(const Exprs& counters) {
    key_ = hidden_local(cx_, cx_.types.ulong, "random_key", loc_);
    Expr* state = stable(cx_, variable(cx_, key_, loc_));
    for (Expr* each : counters)
      state = scrambled(cx_, operate(cx_, "add", state, as_type(cx_, each, cx_.types.ulong), loc_), loc_);
    return state;
  }

  Stmt* resolve(SharedUses* uses) {
    key_ = nullptr;
    return loop_nest(cx_, frame_, space_, loc_, [&](const Exprs& counters) {
      if (uses != nullptr) uses->indices = counters;
      with_random_state(
          cx_, loc_, [&] { return first_random_state(counters); },
          [&] { turn_(loop_item(cx_, counters, space_.is_grouped, loc_)); });
    });
  }

  // Whatever needs Python is an error here. Any true error arises again in the serial loop.
  Stmt* try_sharing(SharedUses& uses) {
    const Enter enter(cx_);
    const KernelState kernel = kernel_state(cx_);
    const Frame before = frame_;
    Stmt* nest = nullptr;
    cx_.has_gil = false;
    cx_.state->parallel_depth += 2;
    kernel_state(cx_).loop = &uses;
    FunctionState* function = cx_.state;
    try {
      nest = resolve(&uses);
    } catch (const TypingError&) {
      uses.obstacle = "it uses Python";
    }
    if (!after_.edges.empty() || frame_.returns.edges.size() != before.returns.edges.size())
      uses.obstacle = "'break' or 'return' may end it early";
    function->parallel_depth -= 2;
    kernel_state(cx_) = kernel;
    after_.edges.clear();
    frame_ = before;
    return nest;
  }

  Context& cx_;
  Frame& frame_;
  const IndexSpace& space_;
  Exit& after_;
  const Turn& turn_;
  Loc loc_;
  Variable* key_ = nullptr;  // null unless the turns draw random numbers
};

void run_over(Context& cx, Frame& frame, const IndexSpace& space, Exit& after, const Turn& turn, Loc loc) {
  KernelState& kernel = kernel_state(cx);
  const bool is_outermost = kernel.depth == 0 && !std::exchange(kernel.serialises_next_loop, false);
  if (space.axes.empty()) return turn(tuple_value(cx, {}, loc));
  if (is_outermost) return OutermostLoop(cx, frame, space, after, turn, loc).run();
  as_inner_loop(cx, [&] {
    Stmt* nest = loop_nest(cx, frame, space, loc,
                           [&](const Exprs& counters) { turn(loop_item(cx, counters, space.is_grouped, loc)); });
    cx.body->push_back(nest);
  });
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
  const bool is_unrolled = structure_of(cx, iterable->type, "tuple") != nullptr;
  with_exit(cx, frame, nullptr, loop.loc, [&](Exit& after) {
    const Turn turn = [&](Expr* item) {
      run_turn(cx, frame, after, !is_unrolled, loop.loc, [&] {
        bind_constant(cx, frame, *loop.target, item);
        run_block(cx, frame, loop.body);
      });
    };
    if (!is_unrolled) return run_over(cx, frame, index_space(cx, iterable, loop.loc), after, turn, loop.loc);
    for (Expr* item : members_of(cx, iterable)) {
      if (frame.state.is_reachable) turn(item);
    }
  });
}

void fill_field(Context& cx, Expr* field, Expr* value, Loc loc) {
  Exit unused;
  const Turn turn = [&](Expr* item) { write_place(cx, {.field = field, .indices = flattened(cx, item)}, value, loc); };
  run_over(cx, top_frame(cx), index_space(cx, field, loc), unused, turn, loc);
}

void run_while(Context& cx, Frame& frame, const syntax::While& loop) {
  if (!loop.orelse.empty()) reject(loop.loc, "a loop of a Taichi kernel cannot have 'else'");
  with_exit(cx, frame, nullptr, loop.loc, [&](Exit& after) {
    const auto turn = [&] {
      branch(
          cx, frame, condition_of(cx, frame, *loop.test), nullptr, [] {},
          [&] { jump_to(cx, frame, after, StmtKind::Break, loop.loc); });
      run_block(cx, frame, loop.body);
    };
    Body body = collect(cx, [&] { as_inner_loop(cx, [&] { run_turn(cx, frame, after, true, loop.loc, turn); }); });
    Stmt* repeated = emit(cx, StmtKind::Loop, loop.loc);
    repeated->number = cx.next_number++;
    repeated->body = std::move(body);
    frame.state.is_reachable = false;
  });
}

}  // namespace pyxc::sema::kernels::taichi
