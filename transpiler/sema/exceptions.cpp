// `raise`, `assert`, `try` and `with`, whose items may also change the GIL or the directives.
#include "sema/extension.h"
#include "sema/parallel.h"
#include "sema/parts.h"
#include "sema/quiet_handlers.h"

namespace pyxc::sema {
namespace {

void emit_gil(Context& cx, bool acquire, Loc loc, const std::function<void()>& fill) {
  Stmt* change = emit(cx, StmtKind::Gil, loc);
  change->flag = acquire;
  const Enter inside(cx);
  cx.has_gil = acquire;
  change->body = collect(cx, fill);
}

void emit_finally(Context& cx, Loc loc, const std::function<void()>& body, const std::function<void()>& cleanup) {
  Stmt* guard = emit(cx, StmtKind::Finally, loc);
  guard->flag = !cx.has_gil;
  guard->body = collect(cx, body);
  guard->otherwise = collect(cx, cleanup);
}

checked::Handler resolve_handler(Context& cx, const syntax::Try::Handler& source) {
  checked::Handler handler{source.loc, source.type != nullptr ? resolve_object(cx, *source.type) : nullptr,
                           cx.next_number++};
  handler.body = collect(cx, [&] {
    const auto body = [&] { resolve_block(cx, source.body); };
    if (source.target != nullptr)
      assign(cx, *source.target, temporary(cx, cx.types.object, handler.number, source.loc));
    if (source.target == nullptr || source.keeps_target) {
      body();
    } else {
      emit_finally(cx, source.loc, body, [&] { unbind_quietly(cx, *source.target); });
    }
  });
  return handler;
}

// What an item of `with` means to the compiler: "nogil", "gil", "parallel.parallel" or a directive.
std::optional<std::string> special_item(Context& cx, const syntax::Expr& item) {
  const auto* call = item.as<syntax::Call>();
  const syntax::Expr& head = call != nullptr ? *call->function : item;
  const auto* name = head.as<syntax::Name>();
  if (name != nullptr && (name->id == "nogil" || name->id == "gil") && cx.scope->module().is_cython_source)
    return name->id;
  return magic_name(cx, head);
}

void resolve_gil_item(Context& cx, const syntax::Expr& item, bool acquire, const std::function<void()>& body) {
  if (const auto* call = item.as<syntax::Call>(); call != nullptr && !call->arguments.empty()) {
    const Expr* condition = resolve_condition(cx, *call->arguments[0]);
    if (condition->kind != ExprKind::Integer && !is_error(condition)) {
      cx.error(Diag::Constant, condition->loc, "this condition must be known when compiling");
    }
    if (condition->kind != ExprKind::Integer || condition->integer == 0) {
      body();
      return;
    }
  }
  if (acquire && cx.has_gil) {
    body();
  } else {
    emit_gil(cx, acquire, item.loc, body);
  }
}

void resolve_special_item(Context& cx, const std::string& name, const syntax::Expr& item,
                          const std::function<void()>& body) {
  const auto* call = item.as<syntax::Call>();
  if (name == "nogil" || name == "gil") {
    resolve_gil_item(cx, item, name == "gil", body);
  } else if (name == "parallel.parallel" && call != nullptr) {
    resolve_parallel_block(cx, *call, body);
  } else if (name == "critical_section" && call != nullptr) {
    // The GIL already gives what a critical section does.
    for (const syntax::Expr* each : call->arguments) emit_evaluate(cx, resolve_object(cx, *each));
    body();
  } else if (Directives::exists(name)) {
    const Enter inside(cx);
    apply_directive(cx, cx.directives, name, item);
    body();
  } else {
    cx.unsupported(item.loc, fmt::format("'with cython.{}'", name));
  }
}

// If the manager's `__enter__` is a `cdef` method, which Python cannot see: emits its call and gives the result.
Expr* enter_in_c(Context& cx, Expr*& manager) {
  Callable* method = manager->type->is_extension() ? find_c_method(cx, manager->type, "__enter__") : nullptr;
  if (method == nullptr || method->is_overridable || method->type->signature->parameters.size() != 1) return nullptr;
  const Loc loc = manager->loc;
  manager = once(cx, checked_not_none(cx, manager, "__enter__"));
  Expr* call = raw_call(cx, c_method_value(cx, manager->type, manager, *method, loc), {manager}, loc);
  return once(cx, call->type->is(Kind::Void) ? to_object(cx, call) : call);
}

}  // namespace

void with_gil_held(Context& cx, Loc loc, const std::function<void()>& fill) {
  if (cx.has_gil) {
    fill();
  } else {
    emit_gil(cx, true, loc, fill);
  }
}

void resolve_raise(Context& cx, const syntax::Raise& raise) {
  with_gil_held(cx, raise.loc, [&] {
    Exprs operands;
    if (raise.exception != nullptr) operands.push_back(resolve_object(cx, *raise.exception));
    if (raise.value != nullptr) {
      operands[0] = primitive(cx, "exception_from_parts",
                              {operands[0], resolve_object(cx, *raise.value),
                               raise.traceback != nullptr ? resolve_object(cx, *raise.traceback) : none(cx, raise.loc)},
                              raise.loc);
    }
    if (raise.cause != nullptr) operands.push_back(resolve_object(cx, *raise.cause));
    emit(cx, StmtKind::Raise, raise.loc)->operands = operands;
  });
}

void resolve_assert(Context& cx, const syntax::Assert& assertion) {
  const Loc loc = assertion.loc;
  Expr* fails = logical_and(cx, primitive(cx, "assertions_enabled", {}, loc),
                            logical_not(cx, resolve_condition(cx, *assertion.test)));
  emit_if(cx, fails, [&] {
    if (assertion.message == nullptr) {
      emit_evaluate(cx, primitive(cx, "assertion_fail", {}, loc));
    } else {
      with_gil_held(cx, loc, [&] {
        emit_evaluate(cx, primitive(cx, "assertion_fail_with", {resolve(cx, *assertion.message)}, loc));
      });
    }
  });
}

void resolve_try(Context& cx, const syntax::Try& attempt) {
  const auto guarded = [&] {
    if (attempt.handlers.empty()) {
      resolve_block(cx, attempt.body);
      return;
    }
    require_gil(cx, attempt.loc, "'try' with 'except'");
    Stmt* result = emit(cx, StmtKind::Try, attempt.loc);
    result->flag = attempt.is_star;
    result->body = collect(cx, [&] { resolve_block(cx, attempt.body); });
    for (const syntax::Try::Handler& each : attempt.handlers) {
      result->handlers.push_back(resolve_handler(cx, each));
      if (!attempt.is_star) result->operands.push_back(quietness_test(cx, each));
    }
    result->otherwise = collect(cx, [&] { resolve_block(cx, attempt.orelse); });
  };
  if (attempt.finalbody.empty()) {
    guarded();
  } else {
    emit_finally(cx, attempt.loc, guarded, [&] { resolve_block(cx, attempt.finalbody); });
  }
}

void resolve_with(Context& cx, const syntax::With& with, size_t first_item) {
  if (first_item == with.items.size()) {
    resolve_block(cx, with.body);
    return;
  }
  const syntax::With::Item& item = with.items[first_item];
  const auto rest = [&] { resolve_with(cx, with, first_item + 1); };
  if (const auto name = special_item(cx, *item.context)) {
    resolve_special_item(cx, *name, *item.context, rest);
    return;
  }
  const auto resumable = cx.state->function->resumable;
  if (with.is_async && resumable != checked::Function::Resumable::Coroutine &&
      resumable != checked::Function::Resumable::AsyncGenerator) {
    cx.error(Diag::Scope, with.loc, "'async with' outside an async function");
  }
  require_gil(cx, item.context->loc, "a context manager");
  const Loc loc = item.context->loc;
  Expr* manager = resolve_object(cx, *item.context);
  Expr* entered = with.is_async ? nullptr : enter_in_c(cx, manager);
  Stmt* result = emit(cx, StmtKind::With, loc, manager);
  result->flag = with.is_async;
  result->count = entered != nullptr ? 1 : 0;
  result->number = cx.next_number++;
  result->body = collect(cx, [&] {
    if (item.target != nullptr)
      assign(cx, *item.target, entered != nullptr ? entered : temporary(cx, cx.types.object, result->number, loc));
    rest();
  });
}

}  // namespace pyxc::sema
