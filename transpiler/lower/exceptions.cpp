// Lowers `raise`, `try` and `with` to the IR's Try, around the runtime's record of the exception being handled.
#include <algorithm>

#include "lower/context.h"
#include "lower/shared_finally.h"
#include "lower/survey.h"

namespace pyxc::lower {
namespace {

using Action = ir::Builder::Body;

// Runs `cleanup` however `body` is left. It must not raise, or care whether an exception is set.
void always_after(FunctionContext& cx, const Action& body, const Action& cleanup) {
  const auto on_error = [&] {
    cleanup();
    cx.propagate();
  };
  cx.try_(body, on_error, cleanup, ir::kNoTraceback);
}

// In an `on_error` region: runs `body` with the exception caught, and `sys.exc_info()` showing it.
void while_handling(FunctionContext& cx, const Action& body) {
  const Operand outer = begin_handling(cx);
  always_after(cx, body, [&] { cx.primitive("handler_leave", {outer}); });
}

void raise_handled_again(FunctionContext& cx) {
  if (cx.is_terminated()) return;
  cx.primitive("handler_reraise", {});
  cx.propagate();
}

void lower_handlers(FunctionContext& cx, const checked::Stmt& stmt, ir::Label done) {
  for (const checked::Handler& handler : stmt.handlers) {
    if (handler.loc.known()) cx.loc = handler.loc;
    const auto handle = [&] {
      cx.temporaries[handler.number] = cx.primitive("handler_exception", {});
      lower_body(cx, handler.body);
      if (!cx.is_terminated()) cx.break_(done);
    };
    if (handler.pattern == nullptr) return handle();
    cx.if_(cx.primitive("handler_matches", {lower_expression(cx, *handler.pattern)}), handle);
  }
  raise_handled_again(cx);
}

void lower_group_handlers(FunctionContext& cx, const checked::Stmt& stmt, ir::Label done) {
  const Operand state = cx.primitive("group_begin", {});
  for (const checked::Handler& handler : stmt.handlers) {
    if (handler.loc.known()) cx.loc = handler.loc;
    const Operand part = cx.primitive("group_take", {state, lower_expression(cx, *handler.pattern)});
    cx.temporaries[handler.number] = part;
    cx.if_(cx.binary(types::Binary::NotEqual, part, cx.module.none()),
           [&] { cx.try_([&] { lower_body(cx, handler.body); }, [&] { cx.primitive("group_record", {state}); }); });
  }
  cx.if_(cx.primitive("group_finish", {state}), [&] { cx.propagate(); });
  cx.break_(done);
}

// The names of the globals that a pattern consists of; none for a bare `except`, and nothing for any other form.
std::optional<std::vector<std::string>> globals_of_pattern(const FunctionContext& cx, const checked::Expr* pattern) {
  if (pattern == nullptr) return std::vector<std::string>{};
  while (pattern->kind == checked::ExprKind::Cast) pattern = pattern->operands[0];
  if (pattern->kind == checked::ExprKind::Global) return std::vector{pattern->text};
  if (pattern->kind != checked::ExprKind::Call || pattern->operands.size() == 1 ||
      pattern->operands[0]->text != cx.module.primitive("build_tuple").cname) {
    return std::nullopt;
  }
  std::vector<std::string> names;
  for (size_t index = 1; index < pattern->operands.size(); ++index) {
    if (pattern->operands[index]->kind != checked::ExprKind::Global) return std::nullopt;
    names.push_back(pattern->operands[index]->text);
  }
  return names;
}

// The handlers that get a second copy for when they are quiet (sema/quiet_handlers.h), by their positions.
std::vector<size_t> quiet_handlers(const FunctionContext& cx, const checked::Stmt& stmt) {
  std::vector<size_t> found;
  for (size_t index = 0; index < stmt.operands.size() && !cx.function.runs_once; ++index) {
    if (!globals_of_pattern(cx, stmt.handlers[index].pattern)) break;
    const checked::Expr& test = *stmt.operands[index];
    if (test.kind == checked::ExprKind::Integer ? test.integer != 0 : cx.may_run_often()) found.push_back(index);
  }
  return found;
}

// 1 if the raised exception matches, 0 if not, and more if only the general path can tell.
Operand match_raised(FunctionContext& cx, const checked::Expr* pattern) {
  std::optional<Operand> verdict;
  for (const std::string& name : globals_of_pattern(cx, pattern).value_or(std::vector<std::string>{})) {
    const Operand next = cx.primitive("raised_matches_global", {cx.module.global_cache(name), cx.module.string(name)});
    verdict = verdict ? cx.binary(types::Binary::Or, *verdict, next) : next;
  }
  return verdict.value_or(cx.number(1));
}

// In an `on_error` region: drops the exception and goes to the copy of its handler, if that has one and is quiet now.
void break_if_quiet(FunctionContext& cx, const checked::Stmt& stmt, const std::map<size_t, ir::Label>& copies) {
  const auto enter_copy = [&](size_t index) {
    cx.if_(lower_expression(cx, *stmt.operands[index]), [&] {
      cx.primitive("raised_discard", {});
      cx.break_(copies.at(index));
    });
  };
  cx.if_(cx.primitive("raised_is_disposable", {}), [&] {
    for (size_t index = 0; index <= copies.rbegin()->first; ++index) {
      const Operand verdict = match_raised(cx, stmt.handlers[index].pattern);
      cx.if_(verdict, [&] {
        if (copies.contains(index)) {
          cx.if_(cx.binary(types::Binary::Equal, verdict, cx.number(1)), [&] { enter_copy(index); });
        }
        cx.propagate();
      });
    }
  });
  cx.propagate();
}

// A failure that is the generator's own leaves it as it would leave a real one.
void lower_inlined_generator(FunctionContext& cx, const checked::Stmt& stmt) {
  const auto on_error = [&] {
    cx.loc = stmt.loc;
    cx.if_(lower_expression(cx, *stmt.value), [&] { cx.propagate(); });
    const std::string& outer = cx.function.traceback_name;
    const std::string name = (cx.module.checked.is_cython_source ? outer + "." : "") + "<genexpr>";
    if (!outer.empty()) cx.append({.op = ir::Op::Traceback, .operands = {ir::string(cx.types.c_string, name)}});
    cx.primitive("generator_refuse_stop", {});
    cx.fail();
  };
  cx.try_([&] { lower_body(cx, stmt.body); }, on_error, {}, ir::kNoTraceback);
}

void guard_with_handlers(FunctionContext& cx, const checked::Stmt& stmt, const Action& body, ir::Label done) {
  const auto handlers = [&] { (stmt.flag ? lower_group_handlers : lower_handlers)(cx, stmt, done); };
  cx.try_(body, [&] { while_handling(cx, handlers); });
  lower_body(cx, stmt.otherwise);
}

// As the end of `except ... as name` does.
bool only_unbinds_locals(const checked::Body& body) {
  return std::all_of(body.begin(), body.end(), [](const checked::Stmt* stmt) {
    return stmt->kind == checked::StmtKind::Delete && stmt->flag && stmt->target->kind == checked::ExprKind::Variable;
  });
}

// No Python code can run in the clause without taking the GIL, so the exception is only set aside.
void finally_failed_without_gil(FunctionContext& cx, const Action& clause) {
  const Operand suspended = cx.primitive("exception_suspend", {});
  const auto discard = [&] { cx.primitive("exception_discard", {suspended}); };
  const ir::SlotId has_finished = cx.new_slot(cx.types.bint);
  const auto finish = [&](int value) { cx.store(has_finished, ir::integer(cx.types.bint, value)); };
  finish(0);
  always_after(
      cx,
      [&] {
        clause();
        if (!cx.is_terminated()) finish(1);
      },
      [&] { cx.if_(cx.load(has_finished), {}, discard); });
  cx.primitive("exception_resume", {suspended});
  cx.propagate();
}

void async_with_failed(FunctionContext& cx, const Operand& exit) {
  while_handling(cx, [&] {
    const Operand result = await_object(cx, cx.primitive("with_exit_handling", {exit}), Awaited::Exit);
    cx.if_(cx.primitive("object_truth", {result}), {}, [&] { raise_handled_again(cx); });
  });
}

}  // namespace

Operand begin_handling(FunctionContext& cx) {
  if (cx.function.resumable != ir::Resumable::No) cx.primitive("generator_will_handle", {cx.current_generator()});
  return cx.primitive("handler_enter", {});
}

void lower_raise(FunctionContext& cx, const checked::Stmt& stmt) {
  if (stmt.flag) return cx.fail();
  if (stmt.operands.empty()) {
    cx.primitive("reraise", {});
    cx.propagate();
    return;
  }
  std::vector<Operand> operands;
  for (const checked::Expr* operand : stmt.operands) operands.push_back(lower_expression(cx, *operand));
  cx.primitive(stmt.operands.size() == 1 ? "raise_exception" : "raise_from", std::move(operands));
  cx.fail();
}

void lower_try(FunctionContext& cx, const checked::Stmt& stmt) {
  if (stmt.value != nullptr) return lower_inlined_generator(cx, stmt);
  const auto body = [&] { lower_body(cx, stmt.body); };
  const std::vector<size_t> quiet = quiet_handlers(cx, stmt);
  std::map<size_t, ir::Label> copies;
  cx.block([&](ir::Label done) {
    if (quiet.empty()) return guard_with_handlers(cx, stmt, body, done);
    // Each copy follows a block, and the statement stands in the innermost of them.
    const std::function<void(size_t)> nest = [&](size_t depth) {
      if (depth == quiet.size()) {
        const auto on_error = [&] { break_if_quiet(cx, stmt, copies); };
        guard_with_handlers(
            cx, stmt, [&] { cx.try_(body, on_error, {}, ir::kNoTraceback); }, done);
      } else {
        cx.block([&](ir::Label label) {
          copies[quiet[depth]] = label;
          nest(depth + 1);
        });
        lower_body(cx, stmt.handlers[quiet[depth]].body);
      }
      if (!cx.is_terminated()) cx.break_(done);
    };
    nest(0);
  });
}

void lower_finally(FunctionContext& cx, const checked::Stmt& stmt) {
  const auto body = [&] { lower_body(cx, stmt.body); };
  const auto clause = [&] { lower_body(cx, stmt.otherwise); };
  if (only_unbinds_locals(stmt.otherwise)) return always_after(cx, body, clause);
  if (lower_shared_finally(cx, stmt)) return;
  const auto on_error = [&] {
    if (!cx.has_gil) return finally_failed_without_gil(cx, clause);
    while_handling(cx, [&] {
      clause();
      raise_handled_again(cx);
    });
    // Never reached; it shows later passes that a failure does not go on after the statement.
    if (!cx.is_terminated()) cx.propagate();
  };
  cx.try_(body, on_error, clause);
}

void lower_with(FunctionContext& cx, const checked::Stmt& stmt) {
  const bool is_async = stmt.flag;
  const Operand manager = lower_expression(cx, *stmt.value);
  const Operand exit = [&] {
    if (const bool is_entered = stmt.count != 0; is_entered) return cx.primitive("with_find_exit", {manager});
    const Place exit_slot = cx.slot(cx.new_slot(cx.types.object, "exit"));
    const Operand entered = cx.primitive("with_enter", {manager, cx.address(exit_slot), cx.number(is_async ? 1 : 0)});
    Operand found = cx.take(exit_slot);
    cx.temporaries[stmt.number] = is_async ? await_object(cx, entered, Awaited::Enter) : entered;
    return found;
  }();
  const auto on_error = [&] {
    if (is_async) return async_with_failed(cx, exit);
    cx.if_(cx.primitive("with_fail", {exit}), [&] { cx.propagate(); });
  };
  const auto on_leave = [&] {
    const Operand result = cx.primitive("with_exit", {exit});
    if (is_async) await_object(cx, result, Awaited::Exit);
  };
  cx.try_([&] { lower_body(cx, stmt.body); }, on_error, on_leave);
}

}  // namespace pyxc::lower
