// The work on views that needs whole functions, or the whole module.
#include "sema/checked_walk.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema {
namespace {

// A field or a global starts with no view at all, and no flow analysis can say when it gains one.
bool may_be_uninitialised(const Expr& expr) {
  if (!expr.type->is_view() || expr.type->is_ndarray) return false;
  return expr.kind == ExprKind::Field ||
         (expr.kind == ExprKind::Variable && expr.variable->storage != Variable::Storage::Local);
}

// Checks each such view that is read as a whole. Lowering checks those whose elements are reached in place.
void check_views_initialised(Context& cx, const Body& body) {
  std::set<const Expr*> checked_already;
  const auto check = [&](Expr*& read) {
    if (read == nullptr || !may_be_uninitialised(*read) || checked_already.contains(read)) return;
    Expr* unchecked = copy_of(cx, read);
    checked_already.insert(unchecked);
    read = block(cx, [&] {
      Stmt* binding = emit(cx, StmtKind::Bind, unchecked->loc, unchecked);
      binding->number = cx.next_number++;
      Expr* view = temporary(cx, unchecked->type, binding->number, unchecked->loc);
      emit_if(cx, make(cx, ExprKind::IsNull, cx.types.bint, view->loc, {view}),
              [&] { emit_evaluate(cx, view_call(cx, "view_raise_uninitialised", {}, view->loc)); });
      return view;
    });
  };
  checked::Walker{.on_stmt = [&](Stmt& stmt) { check(stmt.value); },
                  .on_expr =
                      [&](Expr& expr) {
                        const bool is_in_place = expr.kind == ExprKind::ViewElement || expr.kind == ExprKind::Field ||
                                                 expr.kind == ExprKind::IsNull || expr.kind == ExprKind::Address ||
                                                 expr.kind == ExprKind::View;
                        if (is_in_place) return;
                        for (Expr*& operand : expr.operands) check(operand);
                      }}
      .walk(body);
}

// Cython gives every view eight extents, of which the unused ones are 0, and generic code reads those.
void zero_missing_axis(Context& cx, Expr& expr) {
  if (expr.kind != ExprKind::Index || expr.operands[1]->kind != ExprKind::Integer) return;
  const Expr& sizes = *expr.operands[0];
  if (sizes.kind != ExprKind::Field || !sizes.operands[0]->type->is_view() || !sizes.type->is(Kind::Array)) return;
  const int64_t axis = expr.operands[1]->integer;
  if (axis < 0) {
    cx.error(Diag::View, expr.loc, "'{}' of a memoryview is a C array, so its index cannot be negative", sizes.text);
  } else if (axis >= sizes.type->length) {
    expr = *integer(cx, expr.type, 0, expr.loc);
  }
}

// A reference to a view costs an atomic update, for which the threads of a parallel loop would compete. A slice of a
// local needs none while it is only an argument, unless another argument can rebind that local.
void borrow_sliced_arguments(Context& cx, Expr& call) {
  if (call.kind != ExprKind::Call) return;
  for (Expr* argument : call.operands) {
    while (argument->kind == ExprKind::Cast) argument = argument->operands[0];
    if (argument->kind != ExprKind::View || !argument->type->is_view()) continue;
    if (argument->view->kind == checked::ViewOperation::Kind::Allocate) continue;
    const Variable* source =
        argument->operands[0]->kind == ExprKind::Variable ? argument->operands[0]->variable : nullptr;
    if (source == nullptr || source->storage != Variable::Storage::Local || source->is_captured) continue;
    checked::ViewOperation* operation = cx.module.own(*argument->view);
    operation->is_borrowed = true;
    checked::Walker{.on_stmt = [&](Stmt& stmt) { operation->is_borrowed &= stmt.target == nullptr; }}.walk(&call);
    argument->view = operation;
  }
}

void finish_function_views(Context& cx, checked::Function& function) {
  FunctionState state{.function = &function};
  const Enter enter(cx);
  cx.state = &state;
  keep_buffers_acquired(cx, function);
  bool has_views = false;
  checked::Walker{.on_expr = [&](Expr& expr) {
    has_views = has_views || expr.type->is_view();
    zero_missing_axis(cx, expr);
    borrow_sliced_arguments(cx, expr);
  }}.walk(function.body);
  if (has_views && function.directives.on("initializedcheck")) check_views_initialised(cx, function.body);
}

}  // namespace

void finish_views(Context& cx) {
  if (cx.diagnostics.has_errors()) return;
  for (checked::Function* function : cx.module.functions) {
    if (function != cx.module.body) finish_function_views(cx, *function);
  }
  finish_function_views(cx, *cx.module.body);
  accept_read_only_buffers(cx);
}

}  // namespace pyxc::sema
