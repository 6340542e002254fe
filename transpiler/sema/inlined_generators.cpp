#include "sema/inlined_generators.h"

#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

// Only a real generator can suspend.
bool needs_generator_object(const syntax::Expr& expr) {
  if (expr.is<syntax::Await>() || expr.is<syntax::Yield>() || expr.is<syntax::YieldFrom>()) return true;
  bool needed = false;
  if (const auto* comprehension = expr.as<syntax::Comprehension>()) {
    for (const auto& clause : comprehension->clauses) needed = needed || clause.is_async;
  }
  syntax::for_each_child(expr, [&](const syntax::Expr& child) { needed = needed || needs_generator_object(child); });
  return needed;
}

void set_outside(Context& cx, Variable* is_outside, bool value) {
  emit_assign(cx, variable(cx, is_outside, is_outside->loc), boolean(cx, value, is_outside->loc));
}

}  // namespace

void InlinedItem::consume(const std::function<void()>& fill) const {
  set_outside(cx, is_outside, true);
  fill();
  set_outside(cx, is_outside, false);
}

void InlinedItem::stop() const { emit_jump(cx, StmtKind::Break, end, element.loc); }

const syntax::Comprehension* inlinable_generator(const Context& cx, const syntax::Expr& expr) {
  const auto* generator = expr.as<syntax::Comprehension>();
  if (generator == nullptr || generator->result != syntax::Comprehension::Result::Generator) return nullptr;
  // At language level 2 a StopIteration ends a generator.
  if (!cx.directives.on("optimize.inline_generators") || cx.scope->module().language_level < 3) return nullptr;
  return needs_generator_object(expr) ? nullptr : generator;
}

// A Try with no handlers, whose `value` says that the failure is not the generator's.
void emit_inlined_generator(Context& cx, const syntax::Comprehension& generator,
                            const std::function<void(const InlinedItem&)>& take) {
  const Loc loc = generator.loc;
  const InlinedItem item{cx, *generator.element, hidden_local(cx, cx.types.bint, "is_outside", loc), cx.next_number++};
  set_outside(cx, item.is_outside, true);
  Stmt* attempt = emit(cx, StmtKind::Try, loc, variable(cx, item.is_outside, loc));
  attempt->body = collect(cx, [&] {
    emit_stoppable_comprehension(
        cx, generator, item.end, [&] { set_outside(cx, item.is_outside, false); }, [&] { take(item); });
  });
}

}  // namespace pyxc::sema
