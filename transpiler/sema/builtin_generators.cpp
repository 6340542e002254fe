// Builtins that use up a generator expression at once become a loop in the calling function, with no generator object:
//
//     any(x > 0 for x in items)    ->    result = False
//                                        for x in items:
//                                            if x > 0: result = True; break
#include "sema/builtin_forms.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

// A real generator suspends at `await`, and turns the StopIteration of a `next` into RuntimeError.
bool needs_generator_object(const syntax::Expr& expr) {
  if (expr.is<syntax::Await>() || expr.is<syntax::Yield>() || expr.is<syntax::YieldFrom>()) return true;
  if (const auto* name = expr.as<syntax::Name>()) return name->id == "next";
  if (expr.is<syntax::Attribute>() && expr.get<syntax::Attribute>().attribute.text == "__next__") return true;
  bool needed = false;
  if (const auto* comprehension = expr.as<syntax::Comprehension>()) {
    for (const auto& clause : comprehension->clauses) needed = needed || clause.is_async;
  }
  syntax::for_each_child(expr, [&](const syntax::Expr& child) { needed = needed || needs_generator_object(child); });
  return needed;
}

const syntax::Comprehension* inlinable_generator(const syntax::Expr& expr) {
  const auto* generator = expr.as<syntax::Comprehension>();
  if (generator == nullptr || generator->result != syntax::Comprehension::Result::Generator) return nullptr;
  return needs_generator_object(expr) ? nullptr : generator;
}

Expr* gather_items(Context& cx, const syntax::Comprehension& generator, const char* start, const char* add) {
  return block(cx, [&] {
    Expr* container = once(cx, primitive(cx, start, {}, generator.loc));
    emit_comprehension(cx, generator, [&] {
      emit_evaluate(cx,
                    primitive(cx, add, {container, resolve_object(cx, *generator.element)}, generator.element->loc));
    });
    return container;
  });
}

// `any` if `wanted`, else `all`.
Expr* search_truth(Context& cx, const syntax::Comprehension& generator, bool wanted) {
  Loc loc = generator.loc;
  return as_weak(cx, block(cx, [&] {
                   Variable* result = hidden_local(cx, cx.types.bint, "found", loc);
                   emit_assign(cx, variable(cx, result, loc), boolean(cx, !wanted, loc));
                   uint32_t label = cx.next_number++;
                   Body search = collect(cx, [&] {
                     emit_comprehension(cx, generator, [&] {
                       Expr* truth = resolve_condition(cx, *generator.element);
                       emit_if(cx, wanted ? truth : logical_not(cx, truth), [&] {
                         emit_assign(cx, variable(cx, result, loc), boolean(cx, wanted, loc));
                         emit_jump(cx, StmtKind::Break, label, loc);
                       });
                     });
                   });
                   Stmt* scope = emit(cx, StmtKind::Block, loc);
                   scope->number = label;
                   scope->body = std::move(search);
                   return variable(cx, result, loc);
                 }));
}

Expr* add_up(Context& cx, const syntax::Comprehension& generator) {
  Loc loc = generator.loc;
  return block(cx, [&] {
    Expr* total = variable(cx, hidden_local(cx, cx.types.object, "total", loc), loc);
    Expr* error = variable(cx, hidden_local(cx, cx.types.double_, "rounding", loc), loc);
    emit_assign(cx, total, coerce(cx, integer_literal(cx, 0, loc), cx.types.object));
    emit_assign(cx, error, real(cx, cx.types.double_, 0, loc));
    emit_comprehension(cx, generator, [&] {
      Expr* item = resolve_object(cx, *generator.element);
      emit_assign(cx, total, primitive(cx, "sum_add", {total, item, address_of(cx, error, loc)}, loc));
    });
    Expr* result = once(cx, primitive(cx, "sum_finish", {total, error}, loc));
    emit_assign(cx, total, coerce(cx, none(cx, loc), cx.types.object));
    return result;
  });
}

}  // namespace

Expr* expand_generator_list(Context& cx, const syntax::Expr& expr) {
  const syntax::Comprehension* generator = inlinable_generator(expr);
  return generator == nullptr ? nullptr : gather_items(cx, *generator, "empty_list", "display_append");
}

Expr* expand_generator_consumer(Context& cx, const std::string& name, const syntax::Call& call) {
  const syntax::Comprehension* generator =
      call.arguments.size() == 1 ? inlinable_generator(*call.arguments[0]) : nullptr;
  if (generator == nullptr) return nullptr;
  if (name == "any" || name == "all") return search_truth(cx, *generator, name == "any");
  if (name == "sum") return add_up(cx, *generator);
  if (name == "set") return gather_items(cx, *generator, "empty_set", "display_add");
  if (name == "list") return expand_generator_list(cx, *generator);
  if (name == "tuple") return primitive(cx, "list_to_tuple", {expand_generator_list(cx, *generator)}, call.loc);
  if (name != "sorted") return nullptr;
  return block(cx, [&] {
    Expr* items = once(cx, expand_generator_list(cx, *generator));
    emit_evaluate(cx, primitive(cx, "sort_list", {items}, call.loc));
    return items;
  });
}

}  // namespace pyxc::sema
