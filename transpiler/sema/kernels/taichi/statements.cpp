// The statements of Taichi's kernels, but for loops.
#include <algorithm>

#include "sema/kernels/taichi/dialect.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels::taichi {
namespace {

// Anything else, such as a field, is only given another name.
bool is_data(Context& cx, TypeRef type) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr) return type->is_real();
  return (known->family == "matrix" || known->family == "record" || known->family == "tuple") &&
         !known->members.empty() &&
         std::ranges::all_of(known->members, [&](TypeRef each) { return is_data(cx, each); });
}

// False unless `target` is a tuple or a list.
bool unpack(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value,
            void (*each)(Context&, Frame&, const syntax::Expr&, Expr*)) {
  const syntax::Exprs* targets = display_elements(target);
  if (targets == nullptr) return false;
  const Loc loc = frame.at(target.loc);
  const Exprs items = value->type->is_real() ? Exprs{value} : static_items(cx, value, loc);
  if (items.size() != targets->size())
    reject(loc, fmt::format("cannot unpack {} values into {} targets", items.size(), targets->size()));
  for (size_t index = 0; index < items.size(); ++index) each(cx, frame, *(*targets)[index], items[index]);
  return true;
}

bool calls_static(Context& cx, Frame& frame, const syntax::Expr& expr) {
  const auto* call = expr.as<syntax::Call>();
  if (call == nullptr) return false;
  const Structure* callee = nullptr;
  const auto* attribute = call->function->as<syntax::Attribute>();
  if (call->function->is<syntax::Name>() || (attribute != nullptr && attribute->attribute.text == "static"))
    collect(cx, [&] { callee = structure_of(cx, evaluate(cx, frame, *call->function)->type, "name"); });
  return callee != nullptr && callee->text == "taichi.static";
}

void run_assignment(Context& cx, Frame& frame, const syntax::Assign& assignment) {
  const auto bind = calls_static(cx, frame, *assignment.value) ? bind_constant : store;
  Expr* value = evaluate(cx, frame, *assignment.value);
  for (const syntax::Expr* target : assignment.targets) bind(cx, frame, *target, value);
}

void run_if(Context& cx, Frame& frame, const syntax::If& choice, size_t index) {
  if (index == choice.branches.size()) return run_block(cx, frame, choice.orelse);
  const syntax::Branch& first = choice.branches[index];
  Expr* test = condition_of(cx, frame, *first.test);
  // What `if ti.static(...)` declares outlasts it, and its loops may be outermost even if its test is a run-time value.
  const bool is_static = calls_static(cx, frame, *first.test);
  const bool has_scope = test->kind != ExprKind::Integer || !is_static;
  const auto follow = [&](const std::function<void()>& fill) {
    has_scope ? in_scope(cx, frame, !is_static, fill) : fill();
  };
  branch(
      cx, frame, test, nullptr, [&] { follow([&] { run_block(cx, frame, first.body); }); },
      [&] { follow([&] { run_if(cx, frame, choice, index + 1); }); });
}

void run_return(Context& cx, Frame& frame, const syntax::Expr* source, Loc loc) {
  Expr* value = none_value(cx, loc);
  if (source != nullptr) {
    const syntax::FunctionDef& definition = *user_function(cx, frame.source)->definition;
    value = as_annotated(cx, frame, evaluate(cx, frame, *source), definition.returns);
  }
  const bool leaves_kernel = frame.source == structure_of(cx, current_instance(cx)->callee)->source;
  jump_to(cx, frame, frame.returns, StmtKind::Break, loc, leaves_kernel ? as_tuples(cx, value) : value);
}

// As in Taichi, only after `ti.init(debug=True)`. A device can give no message but a constant one.
void run_assertion(Context& cx, Frame& frame, const syntax::Assert& assertion, Loc loc) {
  const auto* message = assertion.message != nullptr ? assertion.message->as<syntax::StringLiteral>() : nullptr;
  const auto check = [&] {
    emit_if(cx, operate_on_one(cx, "not", condition_of(cx, frame, *assertion.test), loc), [&] {
      emit_raise(cx, "AssertionError", message != nullptr ? message->text : "an assertion is false", loc);
    });
  };
  emit_if(cx, call_state(cx, CallState::IsDebugging), [&] { in_scope(cx, frame, true, check); });
}

void run_statement(Context& cx, Frame& frame, const syntax::Stmt& stmt) {
  const Loc loc = stmt.loc;
  switch (stmt.kind) {
    case syntax::StmtKind::Assert: return run_assertion(cx, frame, stmt.get<syntax::Assert>(), loc);
    case syntax::StmtKind::Pass: return;
    case syntax::StmtKind::ExprStmt:
      kernel_state(cx).discarded = stmt.get<syntax::ExprStmt>().value;
      evaluate(cx, frame, *stmt.get<syntax::ExprStmt>().value);
      return;
    case syntax::StmtKind::Assign: return run_assignment(cx, frame, stmt.get<syntax::Assign>());
    case syntax::StmtKind::AnnAssign: {
      const auto& assignment = stmt.get<syntax::AnnAssign>();
      Expr* value = assignment.value != nullptr ? evaluate(cx, frame, *assignment.value) : small_integer(cx, 0, loc);
      return store(cx, frame, *assignment.target, as_annotated(cx, frame, value, assignment.annotation));
    }
    case syntax::StmtKind::AugAssign: {
      const auto& update = stmt.get<syntax::AugAssign>();
      const Place place = locate(cx, frame, *update.target);
      update_place(cx, place, operator_name(update.op), evaluate(cx, frame, *update.value), true, loc);
      return;
    }
    case syntax::StmtKind::If: return run_if(cx, frame, stmt.get<syntax::If>(), 0);
    case syntax::StmtKind::While: return run_while(cx, frame, stmt.get<syntax::While>());
    case syntax::StmtKind::For: return run_for(cx, frame, stmt.get<syntax::For>());
    case syntax::StmtKind::Break:
    case syntax::StmtKind::Continue:
      if (frame.loops.empty()) reject(loc, "this is not inside a loop");
      return jump_to(cx, frame, *(stmt.is<syntax::Break>() ? frame.loops.back().after : frame.loops.back().next_turn),
                     StmtKind::Break, loc);
    case syntax::StmtKind::Return: return run_return(cx, frame, stmt.get<syntax::Return>().value, loc);
    default: reject_unsupported(loc, "this statement is not supported in a Taichi kernel");
  }
}

}  // namespace

void store(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value) {
  if (unpack(cx, frame, target, value, store)) return;
  const auto* name = target.as<syntax::Name>();
  if (name != nullptr && !frame.pinned.contains(name->id))
    return declare_variable(cx, frame, name->id, value, target.loc);
  write_place(cx, locate(cx, frame, target), value, target.loc);
}

void bind_constant(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value) {
  if (unpack(cx, frame, target, value, bind_constant)) return;
  if (!target.is<syntax::Name>()) reject(frame.at(target.loc), "this must be a name");
  frame.pinned[target.get<syntax::Name>().id] = {.type = value->type, .known = value};
}

void declare_variable(Context& cx, Frame& frame, const std::string& name, Expr* value, Loc loc) {
  const TypeRef type = value->type->unqualified;
  if (!is_data(cx, type)) {
    frame.pinned[name] = {.type = type, .known = value};
    return;
  }
  Variable* held = new_variable(cx, type, name, loc);
  if (SharedUses* loop = kernel_state(cx).loop) loop->own.insert(held);
  write_variable(cx, {.variable = held}, value, loc);
  frame.pinned[name] = {.type = type, .variable = held};
}

void run_block(Context& cx, Frame& frame, const syntax::Block& block) {
  for (const syntax::Stmt* stmt : block) {
    if (frame.state.is_reachable) run_statement(cx, frame, *stmt);
  }
}

}  // namespace pyxc::sema::kernels::taichi
