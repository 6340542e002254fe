// `prange`, `parallel()` and `threadid()`: their options, and the teams and shared loops that they become.
#include "sema/parallel.h"

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "sema/checked_walk.h"
#include "sema/parallel_variables.h"

namespace pyxc::sema {
namespace {

// The values of `FunctionState::parallel_depth`.
enum ParallelDepth : int { kSerial, kInTeam, kInSharedLoop };

struct ParallelOptions {
  Expr* thread_count = nullptr;
  Expr* chunk_size = nullptr;
  types::Schedule schedule = types::Schedule::Static;
  bool releases_gil = false;
};

types::Schedule read_schedule(Context& cx, const syntax::Expr& value) {
  static const std::map<std::string, types::Schedule> kSchedules = {{"static", types::Schedule::Static},
                                                                    {"dynamic", types::Schedule::Dynamic},
                                                                    {"guided", types::Schedule::Guided},
                                                                    {"runtime", types::Schedule::Runtime}};
  if (const auto* constant = value.as<syntax::Constant>();
      constant != nullptr && constant->value == syntax::Constant::Value::None) {
    return types::Schedule::Static;
  }
  const auto* literal = value.as<syntax::StringLiteral>();
  const auto found = literal == nullptr ? kSchedules.end() : kSchedules.find(literal->bytes.value_or(literal->text));
  if (found != kSchedules.end()) return found->second;
  cx.error(Diag::Parallel, value.loc, "'schedule' must be 'static', 'dynamic', 'guided' or 'runtime'");
  return types::Schedule::Static;
}

// Emits the evaluation of those that are not constant.
ParallelOptions read_parallel_options(Context& cx, const syntax::Call& call, bool is_loop) {
  ParallelOptions options;
  Expr* condition = nullptr;
  const auto number = [&](const syntax::Expr& value, TypeRef type) {
    Expr* resolved = resolve(cx, value);
    return is_none(resolved) ? nullptr : once(cx, coerce(cx, resolved, type));
  };
  for (const syntax::Keyword& keyword : call.keywords) {
    const std::string& name = keyword.name.text;
    const syntax::Expr& value = *keyword.value;
    if ((name == "num_threads" || name == "use_threads_if") && cx.state->parallel_depth == kInTeam) {
      cx.error(Diag::Parallel, value.loc, "'{}' belongs on the enclosing parallel() block", name);
    } else if (name == "num_threads") {
      options.thread_count = number(value, cx.types.int_);
    } else if (name == "use_threads_if") {
      condition = once(cx, resolve_condition(cx, value));
    } else if (is_loop && name == "schedule") {
      options.schedule = read_schedule(cx, value);
    } else if (is_loop && name == "chunksize") {
      options.chunk_size = number(value, cx.types.ssize);
      if (options.chunk_size != nullptr && options.chunk_size->kind == ExprKind::Integer &&
          options.chunk_size->integer <= 0) {
        cx.error(Diag::Parallel, value.loc, "'chunksize' must be positive");
      }
    } else if (is_loop && name == "nogil") {
      const Expr* flag = resolve_condition(cx, value);
      if (flag->kind != ExprKind::Integer && !is_error(flag))
        cx.error(Diag::Constant, value.loc, "'nogil' must be a constant");
      options.releases_gil = flag->integer != 0 || flag->kind != ExprKind::Integer;
    } else {
      cx.error(Diag::Arguments, value.loc, "{}() has no option '{}'", is_loop ? "prange" : "parallel", name)
          .with_hint(Spelling(name)
                         .consider_words("num_threads use_threads_if")
                         .consider_words(is_loop ? "schedule chunksize nogil" : "")
                         .hint());
    }
  }
  if (options.chunk_size != nullptr && options.schedule == types::Schedule::Runtime) {
    cx.error(Diag::Parallel, call.loc, "the 'runtime' schedule takes no 'chunksize'");
  }
  if (options.thread_count == nullptr) options.thread_count = integer(cx, cx.types.int_, 0, call.loc);
  if (options.chunk_size == nullptr) options.chunk_size = integer(cx, cx.types.ssize, 0, call.loc);
  if (condition != nullptr) {
    options.thread_count =
        once(cx, conditional(cx, condition, options.thread_count, integer(cx, cx.types.int_, 1, call.loc), call.loc));
  }
  return options;
}

Body collect_at_depth(Context& cx, int depth, const std::function<void()>& fill) {
  const int outer = std::exchange(cx.state->parallel_depth, depth);
  Body body = collect(cx, fill);
  cx.state->parallel_depth = outer;
  return body;
}

// A thread can only have its own copy of a plain local, so a global or captured variable that the team assigns gets
// one as its stand-in. Gives the pairs of variable and stand-in.
std::vector<std::pair<Variable*, Variable*>> use_stand_ins(Context& cx, const Body& body, Loc loc) {
  std::vector<std::pair<Variable*, Variable*>> pairs;
  for (Variable* assigned : assigned_variables(body)) {
    if (assigned->storage == Variable::Storage::Local && !assigned->is_captured) continue;
    Variable* stand_in = hidden_local(cx, assigned->type, assigned->name, loc);
    checked::Walker{.on_expr = [&](Expr& expr) {
      if (expr.kind == ExprKind::Variable && expr.variable == assigned) expr.variable = stand_in;
    }}.walk(body);
    if (!assigned->type->is_view()) pairs.emplace_back(assigned, stand_in);
  }
  return pairs;
}

void plan_shared_loops(Context& cx, const Body& body, const checked::ParallelPlan& team) {
  checked::Walker{.on_stmt = [&](Stmt& stmt) {
    if (stmt.kind != StmtKind::Parallel) return;
    checked::ParallelPlan* plan = cx.module.own(*stmt.parallel);
    for (Variable* assigned : assigned_variables(stmt.body)) {
      const bool is_private = std::count(team.privates.begin(), team.privates.end(), assigned) > 0;
      if (is_private && !assigned->type->is_view()) plan->results.push_back(assigned);
    }
    stmt.parallel = plan;
    warn_of_races(cx, stmt, team);
  }}.walk(body);
}

void emit_team(Context& cx, Expr* thread_count, Loc loc, const std::function<void()>& fill) {
  const Body body = collect_at_depth(cx, kInTeam, fill);
  if (cx.is_trial()) return;
  checked::Walker{.on_expr = [&](Expr& expr) {
    if (expr.kind == ExprKind::Yield || expr.kind == ExprKind::YieldFrom || expr.kind == ExprKind::Await) {
      cx.error(Diag::Parallel, expr.loc, "a parallel section cannot be suspended");
    }
  }}.walk(body);
  const auto stand_ins = use_stand_ins(cx, body, loc);
  checked::ParallelPlan* plan = cx.module.own(checked::ParallelPlan{.thread_count = thread_count});
  classify_variables(cx, body, *plan);
  plan_shared_loops(cx, body, *plan);

  for (const auto& [original, stand_in] : stand_ins) {
    if (!original->is_checked) emit_assign(cx, variable(cx, stand_in, loc), variable(cx, original, loc));
  }
  Stmt team{.kind = StmtKind::Parallel, .loc = loc, .body = body, .parallel = plan};
  if (stand_ins.empty()) {
    *emit(cx, StmtKind::Parallel, loc) = std::move(team);
    return;
  }
  Body copy_back = collect(cx, [&] {
    for (const auto& [original, stand_in] : stand_ins) {
      emit_assign(cx, variable(cx, original, loc), variable(cx, stand_in, loc));
    }
  });
  Stmt* guarded = emit(cx, StmtKind::Finally, loc);
  guarded->body = {cx.module.own(std::move(team))};
  guarded->otherwise = std::move(copy_back);
}

void emit_shared_loop(Context& cx, const RangeOperands& range, const ParallelOptions& options, Loc loc,
                      const ItemBody& body) {
  const uint32_t number = cx.next_number++;
  Body iteration =
      collect_at_depth(cx, kInSharedLoop, [&] { body(temporary(cx, range.start->type, number, loc), number); });
  Stmt* loop = emit(cx, StmtKind::Parallel, loc);
  loop->operands = {range.start, range.count, range.step};
  loop->number = number;
  loop->flag = range.may_wrap;
  loop->body = std::move(iteration);
  loop->parallel = cx.module.own(checked::ParallelPlan{.schedule = options.schedule, .chunk_size = options.chunk_size});
}

void emit_without_gil(Context& cx, Loc loc, const std::function<void()>& fill) {
  if (!cx.has_gil) return fill();
  Body body = collect(cx, [&] {
    const Enter enter(cx);
    cx.has_gil = false;
    fill();
  });
  emit(cx, StmtKind::Gil, loc)->body = std::move(body);
}

void emit_prange(Context& cx, const syntax::Call& call, const RangeOperands& range, const ItemBody& body) {
  const Loc loc = call.loc;
  const ParallelOptions options = read_parallel_options(cx, call, true);
  if (cx.has_gil && !options.releases_gil) {
    if (cx.state->parallel_depth == kInTeam) return emit_shared_loop(cx, range, options, loc, body);
    cx.warning(Diag::Parallel, loc, "this loop holds the GIL, so it runs on one thread").with_hint("pass nogil=True");
    return emit_range(cx, range, loc, body);
  }
  emit_without_gil(cx, loc, [&] {
    if (cx.state->parallel_depth == kInSharedLoop) return emit_range(cx, range, loc, body);
    if (cx.state->parallel_depth == kInTeam) return emit_shared_loop(cx, range, options, loc, body);
    emit_team(cx, options.thread_count, loc, [&] { emit_shared_loop(cx, range, options, loc, body); });
  });
}

RangeOperands prange_operands(Context& cx, const syntax::For& loop, const syntax::Call& call) {
  const auto refuse = [&] {
    Expr* nothing = integer(cx, cx.types.ssize, 0, call.loc);
    return RangeOperands{nothing, integer(cx, cx.types.ulonglong, 0, call.loc), nothing};
  };
  if (call.arguments.empty() || call.arguments.size() > 3) {
    cx.error(Diag::Arguments, call.loc, "prange() takes 1 to 3 positional arguments");
    return refuse();
  }
  if (!loop.target->is<syntax::Name>()) {
    cx.error(Diag::Parallel, loop.target->loc, "the target of a parallel loop must be a variable");
    return refuse();
  }
  Exprs arguments;
  for (const syntax::Expr* argument : call.arguments) arguments.push_back(resolve(cx, *argument));
  if (any_error(arguments)) return refuse();
  const TypeRef declared = resolve_target(cx, *loop.target).type;
  if (declared != nullptr && !declared->is_numeric() && !declared->is(Kind::Error) && !cx.is_trial() && !cx.has_gil) {
    cx.error(Diag::Parallel, loop.target->loc, "the variable of a parallel loop must be a C number, not '{}'",
             declared->name);
  }
  const RangeOperands range = range_operands(
      cx, arguments, declared != nullptr && declared->is_integral() ? declared : cx.types.ssize, call.loc);
  return {once(cx, range.start), once(cx, range.count), once(cx, range.step), range.may_wrap};
}

}  // namespace

void resolve_prange(Context& cx, const syntax::For& loop, const syntax::Call& call) {
  const uint32_t break_label = cx.next_number++;
  note_augmented_assignments(cx, loop.body);
  Body whole = collect(cx, [&] {
    emit_prange(cx, call, prange_operands(cx, loop, call), [&](Expr* item, uint32_t label) {
      assign(cx, *loop.target, item);
      cx.state->loops.push_back({.break_label = break_label, .continue_label = label});
      resolve_block(cx, loop.body);
      cx.state->loops.pop_back();
    });
    resolve_block(cx, loop.orelse);
  });
  Stmt* breakable = emit(cx, StmtKind::Block, loop.loc);
  breakable->number = break_label;
  breakable->body = std::move(whole);
}

void resolve_parallel_block(Context& cx, const syntax::Call& call, const std::function<void()>& body) {
  if (!call.arguments.empty()) cx.error(Diag::Arguments, call.loc, "parallel() takes no positional arguments");
  if (cx.state->parallel_depth != kSerial) {
    cx.error(Diag::Parallel, call.loc, "a parallel() block cannot stand inside another parallel section");
    return body();
  }
  Expr* thread_count = read_parallel_options(cx, call, false).thread_count;
  if (!cx.has_gil) return emit_team(cx, thread_count, call.loc, body);
  emit_without_gil(cx, call.loc, [&] {
    emit_team(cx, thread_count, call.loc, [&] {
      const Enter enter(cx);
      cx.has_gil = true;
      Body with_gil = collect(cx, body);
      Stmt* acquire = emit(cx, StmtKind::Gil, call.loc);
      acquire->flag = true;
      acquire->body = std::move(with_gil);
    });
  });
}

Expr* resolve_thread_id(Context& cx, const syntax::Call& call) {
  if (!call.arguments.empty() || !call.keywords.empty()) {
    return cx.fail(Diag::Arguments, call.loc, "threadid() takes no arguments");
  }
  // The team may be another module's, in which case nothing else here asks for OpenMP.
  std::vector<std::string>& flags = cx.module.build_settings["extra_link_args"];
  if (std::count(flags.begin(), flags.end(), "-fopenmp") == 0) flags.emplace_back("-fopenmp");
  return primitive(cx, "thread_number", {}, call.loc);
}

}  // namespace pyxc::sema
