// Lowers loops over Python objects, `await`, and the unpacking of an iterable into temporaries.
#include "lower/context.h"

namespace pyxc::lower {
namespace {

Operand next_async_item(FunctionContext& cx, const Operand& iterator, ir::Label loop) {
  const ir::SlotId item = cx.new_slot(cx.types.object);
  cx.try_(
      [&] { cx.store(item, await_object(cx, cx.primitive("async_next", {iterator}), Awaited::Next), ir::kInitialise); },
      [&] {
        cx.if_(cx.primitive("exception_ends_async_loop", {}), [&] { cx.break_(loop); });
        cx.propagate();
      },
      {}, ir::kNoTraceback);
  return cx.take(cx.slot(item));
}

// `next` gives the next item, or leaves the loop.
void repeat_body(FunctionContext& cx, const checked::Stmt& stmt, const std::function<Operand(ir::Label)>& next) {
  ++cx.loop_depth;
  cx.loop([&](ir::Label loop) {
    cx.labels[stmt.number] = loop;
    cx.temporaries[stmt.number] = next(loop);
    lower_body(cx, stmt.body);
  });
  --cx.loop_depth;
}

Operand leave_if_null(FunctionContext& cx, Operand item, ir::Label loop) {
  cx.if_(cx.is_null(item), [&] { cx.break_(loop); });
  return item;
}

// A generator expression is given the iterator of its first iterable, which need not have `__iter__` itself.
bool is_first_iterator(const FunctionContext& cx, const checked::Expr& value) {
  return cx.source->role == checked::Function::Role::GeneratorExpression && value.kind == checked::ExprKind::Variable &&
         value.variable == cx.source->parameters[0];
}

}  // namespace

Operand await_object(FunctionContext& cx, const Operand& awaitable, Awaited origin) {
  cx.primitive("generator_await", {cx.current_generator(), awaitable, cx.number(static_cast<int>(origin))});
  return cx.yield(cx.module.none());
}

void lower_iterate(FunctionContext& cx, const checked::Stmt& stmt) {
  const Operand iterable = lower_expression(cx, *stmt.value);
  if (stmt.flag) {
    const Operand iterator = cx.primitive("async_iterator", {iterable});
    repeat_body(cx, stmt, [&](ir::Label loop) { return next_async_item(cx, iterator, loop); });
    return;
  }
  const TypeRef type = iterable.type;
  const bool is_other_builtin = type->is_builtin() && !type->is_builtin("list") && !type->is_builtin("tuple");
  const bool is_iterator = is_first_iterator(cx, *stmt.value);
  if (cx.function.runs_once || is_other_builtin || is_iterator) {
    const Operand iterator = is_iterator ? iterable : cx.primitive("iterator_of", {iterable});
    repeat_body(cx, stmt,
                [&](ir::Label loop) { return leave_if_null(cx, cx.primitive("iterator_next", {iterator}), loop); });
    return;
  }
  const Operand source = cx.primitive("loop_source", {iterable});
  const ir::SlotId position = cx.new_slot(cx.types.ssize, "position");
  cx.store(position, cx.primitive("loop_start", {source}));
  repeat_body(cx, stmt, [&](ir::Label loop) {
    return leave_if_null(cx, cx.primitive("loop_next", {source, cx.address(cx.slot(position))}), loop);
  });
}

void lower_unpack(FunctionContext& cx, const checked::Stmt& stmt) {
  const Operand iterable = lower_expression(cx, *stmt.value);
  const Operand items = cx.load(cx.new_slot(cx.types.array(cx.types.raw_object, std::max(stmt.count, 1U)), "items"));
  if (stmt.star < 0) {
    cx.primitive("unpack", {iterable, items, cx.number(stmt.count)});
  } else {
    cx.primitive("unpack_starred", {iterable, items, cx.number(stmt.count), cx.number(stmt.star)});
  }
  for (uint32_t index = 0; index < stmt.count; ++index) {
    cx.temporaries[stmt.number + index] = cx.primitive("unpacked_item", {items, cx.number(index)});
  }
}

}  // namespace pyxc::lower
