// Comprehensions, which run inline in a scope of their own, and generator expressions, which are functions.
#include "sema/definitions.h"
#include "sema/inlined_generators.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using Result = syntax::Comprehension::Result;

Scope* comprehension_scope(Context& cx, const syntax::Comprehension& node) {
  Scope*& scope = cx.state->inner_scopes[&node];
  if (scope != nullptr) return scope;
  scope = cx.module.own(Scope{.form = Scope::Form::Comprehension, .parent = cx.scope, .function = cx.state->function});
  // At language level 2 the variables of a list comprehension are the function's.
  const bool shares = node.result == Result::List && cx.scope->module().language_level < 3;
  const Enter inside(cx, scope);
  for (const auto& clause : node.clauses) {
    for_each_target_name(*clause.target, [&](const syntax::Name& target) {
      const std::string name = mangle(cx, target.id);
      if (scope->find(name) != nullptr) return;
      const Entity* outer = lookup(cx, name);
      const bool is_variable = outer != nullptr && outer->form == Entity::Form::Variable;
      if (shares && outer != nullptr && (!is_variable || outer->variable->owner == cx.state->function)) return;
      // Cython gives it the declared type of the variable that it hides.
      if (is_variable && !outer->variable->is_inferred && outer->variable->owner != nullptr &&
          !outer->variable->type->is_object()) {
        declare_parameter(cx, name, outer->variable->type->unqualified, target.loc);
      } else {
        declare_untyped(cx, name, target.loc, cx.is_trial());
      }
    });
  }
  return scope;
}

struct Clauses {
  Context& cx;
  const syntax::Comprehension& node;
  Scope* scope;
  const std::function<void()>& element;
  std::function<void()> on_item = {};

  // What runs for each item of one clause.
  void emit_inside(size_t index, uint32_t label) const {
    const Enter inside(cx, scope);
    if (index == 0 && on_item) on_item();
    for (const syntax::Expr* condition : node.clauses[index].conditions) {
      emit_if(cx, logical_not(cx, resolve_condition(cx, *condition)),
              [&] { emit_jump(cx, StmtKind::Continue, label, condition->loc); });
    }
    if (index + 1 == node.clauses.size()) {
      element();
    } else {
      emit_clause(index + 1);
    }
  }

  void emit_clause(size_t index) const {
    const auto& clause = node.clauses[index];
    const LoopBody body = [&](uint32_t label) { emit_inside(index, label); };
    const Enter inside(cx, scope);
    if (clause.counted != nullptr) {
      emit_for_from(cx, clause.counted->get<syntax::ForFrom>(), body);
      return;
    }
    // The first iterable belongs to the enclosing scope, and its target to this one.
    if (index == 0) {
      cx.scope = scope->parent;
      for_each_target_name(*clause.target, [&](const syntax::Name& name) { cx.state->target_scopes[&name] = scope; });
    }
    emit_for(cx, *clause.target, *clause.iterable, clause.is_async, body);
  }
};

// Each run has variables of its own: new cells before it, and nothing left in them after it.
void emit_scoped(Context& cx, const Scope& scope, Loc loc, const std::function<void()>& fill) {
  const Body loops = collect(cx, fill);
  for (const auto& [name, entity] : scope.names) {
    if (entity->variable->is_captured) emit(cx, StmtKind::NewCell, loc)->target = variable(cx, entity->variable, loc);
  }
  cx.body->insert(cx.body->end(), loops.begin(), loops.end());
  for (const auto& [name, entity] : scope.names) {
    if (entity->variable->is_captured || !entity->variable->type->is_managed()) continue;
    Stmt* release = emit(cx, StmtKind::Delete, loc);
    release->target = variable(cx, entity->variable, loc);
    release->flag = true;
  }
}

Expr* generator_expression(Context& cx, const syntax::Comprehension& node) {
  const Loc loc = node.loc;
  const auto& first = node.clauses[0];
  if (first.counted != nullptr) return cx.unsupported(loc, "'for ... from' in a generator expression");
  Expr* source = resolve_object(cx, *first.iterable);
  if (cx.is_trial()) return zero(cx, cx.types.object, loc);
  if (!first.is_async) source = overloaded(cx, "builtin iter", {source}, loc);
  Expr* result = make(cx, ExprKind::MakeGenerator, cx.types.object, loc, {coerce(cx, source, cx.types.object)});
  checked::Function* function = result->function =
      new_function(cx, checked::Function::Role::GeneratorExpression, "<genexpr>", qualify(cx, "<genexpr>"), loc);
  const FunctionEntry entry(cx, function, cx.scope, {}, cx.types.object);
  const Bindings bindings = scan_generator(cx, node);
  function->resumable =
      bindings.awaits ? checked::Function::Resumable::AsyncGenerator : checked::Function::Resumable::Generator;
  if (bindings.yields) cx.error(Diag::Scope, loc, "'yield' inside a generator expression");
  cx.state->names_in_closures = bindings.names_in_closures;
  Expr* iterator = variable(cx, function->parameters.emplace_back(hidden_local(cx, cx.types.object, ".0", loc)), loc);
  const std::function<void()> element = [&] {
    emit_evaluate(cx,
                  make(cx, ExprKind::Yield, cx.types.object, node.element->loc, {resolve_object(cx, *node.element)}));
  };
  resolve_body(cx, bindings, [&] {
    const Clauses clauses{cx, node, comprehension_scope(cx, node), element};
    emit_object_items(cx, iterator, first.is_async, [&](Expr* item, uint32_t label) {
      const Enter inside(cx, clauses.scope);
      assign(cx, *first.target, item);
      clauses.emit_inside(0, label);
    });
  });
  return result;
}

}  // namespace

void emit_comprehension(Context& cx, const syntax::Comprehension& node, const std::function<void()>& element) {
  const Clauses clauses{cx, node, comprehension_scope(cx, node), element};
  emit_scoped(cx, *clauses.scope, node.loc, [&] { clauses.emit_clause(0); });
}

void emit_stoppable_comprehension(Context& cx, const syntax::Comprehension& node, uint32_t end,
                                  const std::function<void()>& on_item, const std::function<void()>& element) {
  const Clauses clauses{cx, node, comprehension_scope(cx, node), element, on_item};
  emit_scoped(cx, *clauses.scope, node.loc, [&] {
    Stmt* loops = emit(cx, StmtKind::Block, node.loc);
    loops->number = end;
    loops->body = collect(cx, [&] { clauses.emit_clause(0); });
  });
}

Expr* resolve_comprehension(Context& cx, const syntax::Comprehension& node) {
  if (node.result == Result::Generator) return generator_expression(cx, node);
  const Loc loc = node.loc;
  const bool is_list = node.result == Result::List;
  const bool is_set = node.result == Result::Set;
  return block(cx, [&] {
    Expr* result = once(cx, primitive(cx, is_list ? "build_list" : is_set ? "build_set" : "build_dict", {}, loc));
    emit_comprehension(cx, node, [&] {
      Exprs arguments{result, resolve_object(cx, *node.element)};
      if (node.value != nullptr) arguments.push_back(resolve_object(cx, *node.value));
      emit_evaluate(cx, primitive(cx,
                                  is_list  ? "display_append"
                                  : is_set ? "display_add"
                                           : "display_set_item",
                                  arguments, loc));
    });
    return result;
  });
}

}  // namespace pyxc::sema
