// Lowers statements: assignments and plain control flow here, and the rest through the files that own them.
#include <utility>

#include "base/diagnostics.h"
#include "base/whereabouts.h"
#include "lower/context.h"
#include "lower/hooks.h"

namespace pyxc::lower {
namespace {

using checked::Stmt;
using checked::StmtKind;

bool is_python_name(const checked::Expr& target) {
  return target.kind == checked::ExprKind::Global || target.kind == checked::ExprKind::NamespaceName;
}

// Evaluating a Temporary is how sema says that it must live until here.
void lower_evaluate(FunctionContext& cx, const checked::Expr& expr) {
  const Operand value = lower_expression(cx, expr);
  if (expr.kind == checked::ExprKind::Temporary && value.type->is_managed()) cx.keep_alive(value);
}

void lower_assign(FunctionContext& cx, const Stmt& stmt) {
  const Operand value = lower_expression(cx, *stmt.value);
  const checked::Expr& target = *stmt.target;
  if (target.loc.known()) cx.loc = target.loc;
  if (is_python_name(target)) {
    store_name(cx, target, value);
  } else if (target.kind == checked::ExprKind::Variable) {
    store_variable(cx, *target.variable, value);
  } else {
    cx.store(lower_place(cx, target), value);
  }
}

void lower_range(FunctionContext& cx, const Stmt& stmt) {
  const Operand start = lower_expression(cx, *stmt.operands[0]);
  const Operand count = lower_expression(cx, *stmt.operands[1]);
  const Operand step = lower_expression(cx, *stmt.operands[2]);
  const auto body = [&](ir::Label loop, Operand value) {
    cx.labels[stmt.number] = loop;
    cx.temporaries[stmt.number] = std::move(value);
    lower_body(cx, stmt.body);
  };
  ++cx.loop_depth;
  cx.for_(start, count, step, body, stmt.flag ? ir::kWraps : 0U);
  --cx.loop_depth;
}

void lower_return(FunctionContext& cx, const Stmt& stmt) {
  const TypeRef result = cx.function.signature->result;
  const Operand value = stmt.value == nullptr ? ir::zero(result) : lower_expression(cx, *stmt.value);
  if (result->is(types::Kind::Void)) {
    cx.return_();
  } else if (cx.source != nullptr && cx.source->role == checked::Function::Role::Module) {
    cx.return_(cx.number(0));
  } else {
    cx.return_(stmt.value == nullptr && result->is_object() ? cx.module.none() : value);
  }
}

void lower_gil(FunctionContext& cx, const Stmt& stmt) {
  const bool had_gil = std::exchange(cx.has_gil, stmt.flag);
  cx.gil(stmt.flag, [&] { lower_body(cx, stmt.body); });
  cx.has_gil = had_gil;
}

ir::Label label_named(const FunctionContext& cx, const Stmt& jump) {
  const auto found = cx.labels.find(jump.number);
  if (found == cx.labels.end()) throw InternalError(fmt::format("the jump of line {} has no target", jump.loc.line));
  return found->second;
}

void dispatch_statement(FunctionContext& cx, const Stmt& stmt) {
  const auto labelled_body = [&](ir::Label label) {
    cx.labels[stmt.number] = label;
    lower_body(cx, stmt.body);
  };
  switch (stmt.kind) {
    case StmtKind::Evaluate: return lower_evaluate(cx, *stmt.value);
    case StmtKind::Bind: cx.temporaries[stmt.number] = lower_expression(cx, *stmt.value); return;
    case StmtKind::Assign: return lower_assign(cx, stmt);
    case StmtKind::Delete:
      if (is_python_name(*stmt.target)) return delete_name(cx, *stmt.target, stmt.flag);
      return delete_variable(cx, *stmt.target->variable, stmt.flag);
    case StmtKind::NewCell: return renew_cell(cx, *stmt.target->variable);
    case StmtKind::If:
      return cx.if_(
          lower_expression(cx, *stmt.value), [&] { lower_body(cx, stmt.body); },
          [&] { lower_body(cx, stmt.otherwise); });
    case StmtKind::Block: return cx.block(labelled_body);
    case StmtKind::Loop:
      ++cx.loop_depth;
      cx.loop(labelled_body);
      --cx.loop_depth;
      return;
    case StmtKind::Range: return lower_range(cx, stmt);
    case StmtKind::Iterate: return lower_iterate(cx, stmt);
    case StmtKind::Break: return cx.break_(label_named(cx, stmt));
    case StmtKind::Continue: return cx.continue_(label_named(cx, stmt));
    case StmtKind::Return: return lower_return(cx, stmt);
    case StmtKind::Unpack: return lower_unpack(cx, stmt);
    case StmtKind::Raise: return lower_raise(cx, stmt);
    case StmtKind::Try: return lower_try(cx, stmt);
    case StmtKind::Finally: return lower_finally(cx, stmt);
    case StmtKind::With: return lower_with(cx, stmt);
    case StmtKind::Gil: return lower_gil(cx, stmt);
    case StmtKind::Parallel: return lower_parallel(cx, stmt);
  }
}

}  // namespace

void lower_statement(FunctionContext& cx, const Stmt& stmt) {
  const Loc outer = cx.loc;
  if (stmt.loc.known()) cx.loc = stmt.loc;
  note_position(stmt.loc);
  dispatch_statement(cx, stmt);
  cx.loc = outer;
}

void lower_body(FunctionContext& cx, const checked::Body& body) {
  std::vector<ir::SlotId> outer = std::exchange(cx.kept, {});
  for (const Stmt* stmt : body) {
    lower_statement(cx, *stmt);
    if (cx.is_terminated()) break;
    // A Bind is only the first part of one statement of the source.
    if (stmt->kind == StmtKind::Bind) continue;
    for (const ir::SlotId slot : std::exchange(cx.kept, {})) cx.clear(cx.slot(slot));
  }
  cx.kept = std::move(outer);
}

}  // namespace pyxc::lower
