// The statements of kernels: blocks, assignments, `if` and jumps.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sema/kernels/arrays.h"
#include "sema/kernels/frames.h"
#include "sema/kernels/outer_loops.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels {
namespace {

// Evaluates `expr`, and notes if that cannot end.
Expr* evaluate_step(Context& cx, Frame& frame, const syntax::Expr& expr) {
  Expr* value = evaluate(cx, frame, expr);
  if (is_never(cx, value->type)) frame.state.is_reachable = false;
  return value;
}

Exprs unpacked_items(Context& cx, Expr* value, size_t count, Loc loc) {
  if (structure_of(cx, value->type, "tuple") != nullptr) return members_of(cx, value);
  if (value->type->is_object()) value = call_library(cx, "builtins.tuple", {{value}, {}, loc});
  Expr* wanted = int_value(cx, static_cast<int64_t>(count), loc);
  Expr* length = stable(cx, convert(cx, call_library(cx, "builtins.len", {{value}, {}, loc}), cx.types.long_));
  for (const bool is_short : {true, false}) {
    const std::string message =
        fmt::format("{} values to unpack (expected {})", is_short ? "not enough" : "too many", count);
    emit_if(cx, number_operation(cx, is_short ? "lt" : "gt", {length, wanted}, loc),
            [&] { emit_raise(cx, "ValueError", message, loc); });
  }
  Exprs items;
  for (size_t index = 0; index < count; ++index) {
    items.push_back(
        call_library(cx, "operator.getitem", {{value, int_value(cx, static_cast<int64_t>(index), loc)}, {}, loc}));
  }
  return items;
}

void unpack_into(Context& cx, Frame& frame, const syntax::Exprs& targets, Expr* value, Loc loc) {
  value = present_value(cx, value);
  const bool is_open = has_starred(targets);
  if (is_open && structure_of(cx, value->type, "tuple") == nullptr) {
    reject_unsupported(loc, "a starred target needs a tuple");
  }
  const Exprs items = unpacked_items(cx, value, targets.size(), loc);
  if (is_open ? items.size() + 1 < targets.size() : items.size() != targets.size()) {
    reject(loc, fmt::format("cannot unpack {} values into {} targets", items.size(), targets.size()));
  }
  auto item = items.begin();
  for (const syntax::Expr* target : targets) {
    const auto* starred = target->as<syntax::Starred>();
    if (starred == nullptr) {
      assign_target(cx, frame, *target, *item++);
      continue;
    }
    const auto end = item + static_cast<ptrdiff_t>(items.size() + 1 - targets.size());
    const Exprs rest(std::exchange(item, end), end);
    assign_target(cx, frame, *starred->value,
                  frame.is_library ? tuple_value(cx, rest, loc) : call_library(cx, "display.list", {rest, {}, loc}));
  }
}

Expr* updated_value(Context& cx, Frame& frame, const syntax::AugAssign& update, Expr* current) {
  const Call call{{current, evaluate(cx, frame, *update.value)}, {}, frame.at(update.loc)};
  const std::string plain = operator_name(update.op);
  const std::string in_place = "operator.i" + plain.substr(0, plain.find('_'));
  if (!current->type->is_numeric()) {
    if (Expr* result = try_library(cx, in_place, call)) return result;
  }
  // What can change in place must not be quietly copied instead.
  const TypeRef changed = present_value(cx, current)->type;
  const bool is_mutable = changed->is_view() || changed->is_object() || family_of(cx, changed) == "time_array";
  return call_library(cx, is_mutable ? in_place : "operator." + plain, call);
}

void execute_update(Context& cx, Frame& frame, const syntax::AugAssign& update) {
  const Loc loc = frame.at(update.target->loc);
  if (const auto* name = update.target->as<syntax::Name>()) {
    return bind_name(cx, frame, name->id, updated_value(cx, frame, update, read_name(cx, frame, name->id, loc)), loc);
  }
  if (const auto* attribute = update.target->as<syntax::Attribute>()) {
    Expr* owner = evaluate(cx, frame, *attribute->value);
    Expr* value = updated_value(cx, frame, update, attribute_of(cx, owner, attribute->attribute.text, loc));
    // A member of a tuple cannot be assigned, but an array there has been changed in place.
    if (value->type->is_view() && !owner->type->is_object()) return;
    call_library(cx, "operator.setattr", {{owner, text_value(cx, attribute->attribute.text, loc), value}, {}, loc});
    return;
  }
  const auto& subscript = update.target->get<syntax::Subscript>();
  Call access{evaluate_all(cx, frame, {subscript.value, subscript.index}), {}, loc};
  if (update_atomically(cx, frame, update, access)) return;
  Expr* current = call_library(cx, "operator.getitem", access);
  Expr* value = updated_value(cx, frame, update, current);
  const TypeRef container = access.arguments[0]->type;
  if (current->type->is_view() && container->is_view() && is_basic_index(cx, access.arguments[1]->type)) return;
  access.arguments.push_back(value);
  call_library(cx, "operator.setitem", access);
}

void execute_delete(Context& cx, Frame& frame, const syntax::Expr& target) {
  const Loc loc = frame.at(target.loc);
  const auto* subscript = target.as<syntax::Subscript>();
  if (subscript == nullptr) reject_unsupported(loc, "a kernel can delete only items");
  call_library(cx, "operator.delitem", {evaluate_all(cx, frame, {subscript->value, subscript->index}), {}, loc});
}

void execute_if(Context& cx, Frame& frame, const syntax::If& choice, size_t index) {
  if (index == choice.branches.size()) return execute(cx, frame, choice.orelse);
  const syntax::Branch& first = choice.branches[index];
  // The branches may give the types for lack of which the test fails.
  Expr* test = symbol(cx, cx.types.bool8, "0", frame.at(first.loc));
  attempt_step(cx, frame, [&] { test = evaluate_test(cx, frame, *first.test); });
  branch(
      cx, frame, test, &frame.facts->statements.at(&choice).live_after, [&] { execute(cx, frame, first.body); },
      [&] { execute_if(cx, frame, choice, index + 1); });
}

void execute_for(Context& cx, Frame& frame, const syntax::For& loop) {
  LoopPlan plan{.facts = &frame.facts->statements.at(&loop), .loc = frame.at(loop.loc), .source = &loop};
  plan.turn = [&](Expr* item) {
    assign_target(cx, frame, *loop.target, item);
    execute(cx, frame, loop.body);
  };
  if (!loop.orelse.empty()) plan.otherwise = [&] { execute(cx, frame, loop.orelse); };
  Expr* iterable = evaluate_step(cx, frame, *loop.iterable);
  if (frame.state.is_reachable) run_loop(cx, frame, iterable, plan);
}

void execute_assignment(Context& cx, Frame& frame, const syntax::Exprs& targets, const syntax::Expr& source) {
  Expr* value = evaluate_step(cx, frame, source);
  if (!frame.state.is_reachable) return;
  for (const syntax::Expr* target : targets) assign_target(cx, frame, *target, value);
}

void execute_statement(Context& cx, Frame& frame, const syntax::Stmt& stmt) {
  const Loc loc = frame.at(stmt.loc);
  switch (stmt.kind) {
    case syntax::StmtKind::Pass:
    case syntax::StmtKind::Global:
    case syntax::StmtKind::Nonlocal: return;
    case syntax::StmtKind::ExprStmt: return execute_assignment(cx, frame, {}, *stmt.get<syntax::ExprStmt>().value);
    case syntax::StmtKind::Assign:
      return execute_assignment(cx, frame, stmt.get<syntax::Assign>().targets, *stmt.get<syntax::Assign>().value);
    case syntax::StmtKind::AnnAssign: {
      const auto& assignment = stmt.get<syntax::AnnAssign>();
      if (assignment.value != nullptr) execute_assignment(cx, frame, {assignment.target}, *assignment.value);
      return;
    }
    case syntax::StmtKind::AugAssign: return execute_update(cx, frame, stmt.get<syntax::AugAssign>());
    case syntax::StmtKind::Delete:
      for (const syntax::Expr* target : stmt.get<syntax::Delete>().targets) execute_delete(cx, frame, *target);
      return;
    case syntax::StmtKind::If: return execute_if(cx, frame, stmt.get<syntax::If>(), 0);
    case syntax::StmtKind::While: return execute_while(cx, frame, stmt.get<syntax::While>());
    case syntax::StmtKind::For: return execute_for(cx, frame, stmt.get<syntax::For>());
    case syntax::StmtKind::Break:
    case syntax::StmtKind::Continue:
      if (frame.loops.empty()) reject(loc, "this is not inside a loop");
      return jump_to(cx, frame, *(stmt.is<syntax::Break>() ? frame.loops.back().after : frame.loops.back().next_turn),
                     StmtKind::Break, loc);
    case syntax::StmtKind::Return: {
      const syntax::Expr* source = stmt.get<syntax::Return>().value;
      Expr* value = source == nullptr ? none_value(cx, loc) : evaluate_step(cx, frame, *source);
      if (frame.state.is_reachable) jump_to(cx, frame, frame.returns, StmtKind::Break, loc, value);
      return;
    }
    case syntax::StmtKind::Raise: return execute_raise(cx, frame, stmt.get<syntax::Raise>());
    case syntax::StmtKind::Assert: return execute_assert(cx, frame, stmt.get<syntax::Assert>());
    case syntax::StmtKind::Try: return execute_try(cx, frame, stmt.get<syntax::Try>());
    case syntax::StmtKind::FunctionDef: {
      const auto& definition = stmt.get<syntax::FunctionDef>();
      if (!definition.decorators.empty() || definition.is_async) break;
      return bind_name(cx, frame, definition.name.text, closure_value(cx, frame, source_of(definition), loc), loc);
    }
    default: break;
  }
  reject_unsupported(loc, "this statement is not supported in a kernel");
}

// For those who write the library, whose own lines no error shows otherwise.
void execute_traced(Context& cx, Frame& frame, const syntax::Stmt& stmt) {
  static const bool kTraces = std::getenv("PYXC_TRACE_LIBRARY") != nullptr;
  if (!kTraces || !frame.is_library) return execute_statement(cx, frame, stmt);
  try {
    execute_statement(cx, frame, stmt);
  } catch (TypingError& error) {
    error.message += fmt::format("\n  at {}:{}", cx.sources.file(stmt.loc.file).path, stmt.loc.line);
    throw;
  }
}

}  // namespace

void assign_target(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value) {
  const Loc loc = frame.at(target.loc);
  if (const auto* name = target.as<syntax::Name>()) return bind_name(cx, frame, name->id, value, loc);
  if (const syntax::Exprs* targets = display_elements(target)) return unpack_into(cx, frame, *targets, value, loc);
  if (const auto* attribute = target.as<syntax::Attribute>()) {
    Expr* owner = evaluate(cx, frame, *attribute->value);
    call_library(cx, "operator.setattr", {{owner, text_value(cx, attribute->attribute.text, loc), value}, {}, loc});
    return;
  }
  const auto& subscript = target.get<syntax::Subscript>();
  Call access{evaluate_all(cx, frame, {subscript.value, subscript.index}), {}, loc};
  access.arguments.push_back(value);
  call_library(cx, "operator.setitem", access);
}

void execute(Context& cx, Frame& frame, const syntax::Block& block) {
  for (const syntax::Stmt* stmt : block) {
    if (!frame.state.is_reachable) return;
    check_expansion(cx, stmt->loc);
    if (attempt_step(cx, frame, [&] { execute_traced(cx, frame, *stmt); })) continue;
    Names assigned;
    add_assignments(*stmt, assigned);
    for (const std::string& name : assigned) frame.state.names.erase(name);
    frame.state.is_reachable = !stmt->is<syntax::Return>() && !stmt->is<syntax::Raise>();
  }
}

}  // namespace pyxc::sema::kernels
