// `while`, `for` and `for ... from`.
#include "sema/builtins.h"
#include "sema/cpp.h"
#include "sema/numbers.h"
#include "sema/parallel.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

using Relation = syntax::CompareOperator;

// Emits `loop`, which calls its argument for the body, and then the `else` that `break` skips.
void emit_with_else(Context& cx, const syntax::Block& body, const syntax::Block& orelse, Loc loc,
                    const std::function<void(const LoopBody&)>& loop) {
  const uint32_t end = cx.next_number++;
  const auto emit_all = [&] {
    loop([&](uint32_t label) {
      cx.state->loops.push_back({orelse.empty() ? label : end, label});
      resolve_block(cx, body);
      cx.state->loops.pop_back();
    });
    resolve_block(cx, orelse);
  };
  if (orelse.empty()) {
    emit_all();
    return;
  }
  Stmt* whole = emit(cx, StmtKind::Block, loc);
  whole->number = end;
  whole->body = collect(cx, emit_all);
}

void emit_loop(Context& cx, Loc loc, const LoopBody& body) {
  Stmt* loop = emit(cx, StmtKind::Loop, loc);
  loop->number = cx.next_number++;
  loop->body = collect(cx, [&] { body(loop->number); });
}

void leave_unless(Context& cx, Expr* test, uint32_t label) {
  if (test->kind == ExprKind::Integer && test->integer != 0) return;
  emit_if(cx, logical_not(cx, test), [&] { emit_jump(cx, StmtKind::Break, label, test->loc); });
}

void emit_value_items(Context& cx, Expr* iterable, TypeRef item_type, const ItemBody& body) {
  if (emit_cpp_items(cx, iterable, body)) return;
  if (iterable->type->is_view()) {
    emit_view_items(cx, iterable, body);
  } else if (is_error(iterable) || !emit_typed_items(cx, iterable, item_type, body)) {
    emit_object_items(cx, iterable, false, body);
  }
}

}  // namespace

void emit_object_items(Context& cx, Expr* iterable, bool is_async, const ItemBody& body) {
  const Loc loc = iterable->loc;
  const auto resumable = cx.state->function->resumable;
  if (is_async && resumable != checked::Function::Resumable::Coroutine &&
      resumable != checked::Function::Resumable::AsyncGenerator) {
    cx.error(Diag::Scope, loc, "'async for' outside an async function");
  }
  if (!is_error(iterable)) require_gil(cx, loc, "iterating over a Python object");
  Stmt* loop = emit(cx, StmtKind::Iterate, loc, to_object(cx, iterable));
  loop->number = cx.next_number++;
  loop->flag = is_async;
  Expr* item = temporary(cx, is_error(iterable) ? cx.types.error : cx.types.object, loop->number, loc);
  loop->body = collect(cx, [&] { body(item, loop->number); });
}

void emit_items(Context& cx, Expr* iterable, const ItemBody& body) { emit_value_items(cx, iterable, nullptr, body); }

void emit_items(Context& cx, const syntax::Expr& iterable, TypeRef item_type, const ItemBody& body) {
  const auto* call = iterable.as<syntax::Call>();
  if ((call != nullptr && emit_range_items(cx, *call, item_type, body)) ||
      emit_special_items(cx, iterable, item_type, body))
    return;
  emit_value_items(cx, resolve(cx, iterable), item_type, body);
}

void emit_for(Context& cx, const syntax::Expr& target, const syntax::Expr& iterable, bool is_async,
              const LoopBody& body) {
  if (!is_async && emit_unpacking_for(cx, target, iterable, body)) return;
  const Target resolved = resolve_target(cx, target);
  const ItemBody each = [&](Expr* item, uint32_t label) {
    resolved.store(item);
    body(label);
  };
  if (is_async) {
    emit_object_items(cx, resolve(cx, iterable), true, each);
  } else {
    emit_items(cx, iterable, resolved.type, each);
  }
}

void resolve_for(Context& cx, const syntax::For& loop) {
  const auto* call = loop.iterable->as<syntax::Call>();
  if (call != nullptr && magic_name(cx, *call->function) == "parallel.prange") {
    resolve_prange(cx, loop, *call);
    return;
  }
  emit_with_else(cx, loop.body, loop.orelse, loop.loc,
                 [&](const LoopBody& body) { emit_for(cx, *loop.target, *loop.iterable, loop.is_async, body); });
}

void resolve_while(Context& cx, const syntax::While& loop) {
  emit_with_else(cx, loop.body, loop.orelse, loop.loc, [&](const LoopBody& body) {
    emit_loop(cx, loop.loc, [&](uint32_t label) {
      leave_unless(cx, resolve_condition(cx, *loop.test), label);
      body(label);
    });
  });
}

// As C's `for`: the body may change the target, and the target ends one step past the last value. But a step past the
// limit of its type ends the loop.
void emit_for_from(Context& cx, const syntax::ForFrom& loop, const LoopBody& body) {
  const Loc loc = loop.loc;
  const bool ascends = loop.first_relation == Relation::Lt || loop.first_relation == Relation::LtE;
  const auto towards = ascends ? syntax::BinaryOperator::Add : syntax::BinaryOperator::Sub;
  const Target target = resolve_target(cx, *loop.target);
  const bool is_c = target.type != nullptr && (target.type->is_real() || target.type->is(Kind::Pointer));
  Exprs limits;
  for (const syntax::Expr* each : {loop.first, loop.last, loop.step}) {
    limits.push_back(each != nullptr ? prefer_c(resolve(cx, *each)) : integer_literal(cx, 1, loc));
  }
  // An unsigned counter could never fall below zero.
  TypeRef type =
      is_c && (ascends || target.type->is_signed || !target.type->is_integral()) && !target.type->is(Kind::Enum)
          ? target.type
          : cx.types.long_;
  for (Expr*& limit : limits) {
    if (!is_c && limit->type->is(Kind::Float)) type = cx.types.double_;
    limit =
        once(cx, limit->type->is_object() ? coerce(cx, limit, type->is(Kind::Pointer) ? cx.types.ssize : type) : limit);
  }
  Expr* counter = variable(cx, hidden_local(cx, type, "counter", loc), loc);
  Expr* started = variable(cx, hidden_local(cx, cx.types.bint, "started", loc), loc);
  const auto advanced = [&](Expr* by) {
    return explicit_cast(cx, apply_binary(cx, towards, counter, by, loc), type, false, loc);
  };
  emit_assign(cx, counter, explicit_cast(cx, limits[0], type, false, loc));
  if (loop.first_relation == Relation::Lt || loop.first_relation == Relation::Gt)
    emit_assign(cx, counter, advanced(integer_literal(cx, 1, loc)));
  emit_assign(cx, started, boolean(cx, false, loc));
  const auto store_counter = [&] {
    target.store(is_c ? explicit_cast(cx, counter, target.type, false, loc) : counter);
  };
  const bool stops_short = loop.last_relation == Relation::Lt || loop.last_relation == Relation::Gt;
  const bool may_wrap = type->is(Kind::Integer) && limits[1]->type->is_integral() && limits[2]->type->is_integral() &&
                        !(stops_short && literal_value(limits[2]) == 1 && always_fits(limits[1], type));
  emit_loop(cx, loc, [&](uint32_t label) {
    emit_if(cx, started, [&] {
      Expr* previous = once(cx, explicit_cast(cx, target.load(), type, false, loc));
      emit_assign(cx, counter, previous);
      emit_assign(cx, counter, advanced(limits[2]));
      if (!may_wrap) return;
      Expr* is_forwards = apply_comparison(cx, Relation::Gt, limits[2], integer_literal(cx, 0, loc), loc, true);
      Expr* went_back = apply_comparison(cx, ascends ? Relation::Lt : Relation::Gt, counter, previous, loc, true);
      emit_if(cx, logical_and(cx, is_forwards, went_back), [&] {
        store_counter();
        emit_jump(cx, StmtKind::Break, label, loc);
      });
    });
    emit_assign(cx, started, boolean(cx, true, loc));
    store_counter();
    Expr* last = type->is_signed && type->is_integral() && limits[1]->type->is_integral()
                     ? cast(cx, limits[1], cx.types.long_)
                     : limits[1];
    leave_unless(cx, apply_comparison(cx, loop.last_relation, counter, last, loc, true), label);
    body(label);
  });
}

void resolve_for_from(Context& cx, const syntax::ForFrom& loop) {
  emit_with_else(cx, loop.body, loop.orelse, loop.loc, [&](const LoopBody& body) { emit_for_from(cx, loop, body); });
}

}  // namespace pyxc::sema
