// Comprehensions in kernels. A generator expression is a tuple, where its length is known when compiling.
#include "sema/definitions.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

using Result = syntax::Comprehension::Result;

struct ComprehensionRun {
  Context& cx;
  Frame& frame;
  const syntax::Comprehension& node;
  Loc loc;
  Expr* container = nullptr;
  Exprs items;  // of a generator

  void add_element() {
    if (node.result == Result::Generator) return items.push_back(evaluate(cx, frame, *node.element));
    Call call{{container, evaluate(cx, frame, *node.element)}, {}, loc};
    if (node.value != nullptr) call.arguments.push_back(evaluate(cx, frame, *node.value));
    if (node.result == Result::Dict) {
      call_library(cx, "operator.setitem", call);
    } else {
      Expr* method = attribute_of(cx, container, node.result == Result::List ? "append" : "add", loc);
      call_value(cx, method, {{call.arguments[1]}, {}, loc});
    }
  }

  void require_static(bool is_static) const {
    if (!is_static) reject_unsupported(loc, "a generator expression in a kernel must have a constant length");
  }

  void filter(size_t clause, size_t condition) {
    const syntax::Exprs& conditions = node.clauses[clause].conditions;
    if (condition == conditions.size()) return loop(clause + 1);
    Expr* test = evaluate_test(cx, frame, *conditions[condition]);
    if (node.result == Result::Generator) require_static(test->kind == ExprKind::Integer);
    static const Names kNone;
    branch(
        cx, frame, test, &kNone, [&] { filter(clause, condition + 1); }, [] {});
  }

  void loop(size_t clause, Expr* iterable = nullptr) {
    if (clause == node.clauses.size()) return add_element();
    if (iterable == nullptr) iterable = evaluate(cx, frame, *node.clauses[clause].iterable);
    const auto turn = [&](Expr* item) {
      assign_target(cx, frame, *node.clauses[clause].target, item);
      filter(clause, 0);
    };
    if (node.result == Result::Generator) {
      require_static(structure_of(cx, iterable->type, "tuple") != nullptr);
      for (Expr* item : members_of(cx, iterable)) turn(item);
      return;
    }
    static const StatementFacts kNothingCarried;
    run_loop(cx, frame, iterable, {.facts = &kNothingCarried, .turn = turn, .loc = loc});
  }
};

}  // namespace

Expr* evaluate_comprehension(Context& cx, Frame& frame, const syntax::Comprehension& node) {
  const Loc loc = frame.at(node.loc);
  Expr* iterable = evaluate(cx, frame, *node.clauses[0].iterable);
  NameFacts* facts = cx.module.own(NameFacts{});
  for (const syntax::Comprehension::Clause& clause : node.clauses) {
    for_each_target_name(*clause.target, [&](const syntax::Name& name) { facts->locals.insert(name.id); });
  }
  facts->assigned = facts->locals;
  Frame scope{.source = frame.source, .facts = facts, .parent = &frame, .settings = frame.settings};
  scope.settings.locals.clear();
  scope.is_library = frame.is_library;
  scope.site = loc;
  scope.called_name = frame.called_name;
  const ActiveFrame inner(cx, std::move(scope));
  ComprehensionRun run{cx, *inner, node, loc};
  if (node.result != Result::Generator) {
    const char* display = node.result == Result::List  ? "display.list"
                          : node.result == Result::Set ? "display.set"
                                                       : "display.dict";
    run.container = call_library(cx, display, {{}, {}, loc});
  }
  run.loop(0, iterable);
  if (inner->deferred) throw TypingError(*inner->deferred);
  frame.uses_pointers |= inner->uses_pointers;
  return run.container != nullptr ? run.container : tuple_value(cx, run.items, loc);
}

}  // namespace pyxc::sema::kernels
