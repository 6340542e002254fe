// Builtins that use up a generator expression at once become a loop in the calling function, with no generator object:
//
//     any(x > 0 for x in items)    ->    result = False
//                                        for x in items:
//                                            if x > 0: result = True; break
#include "sema/builtin_forms.h"
#include "sema/inlined_generators.h"

namespace pyxc::sema {
namespace {

using Generator = syntax::Comprehension;

// `parts` gives the expressions whose values go to `add`, after the container.
Expr* gather_items(Context& cx, const Generator& generator, const char* start, const char* add,
                   const syntax::Exprs& parts) {
  return block(cx, [&] {
    Expr* container = once(cx, primitive(cx, start, {}, generator.loc));
    emit_inlined_generator(cx, generator, [&](const InlinedItem& item) {
      Exprs arguments{container};
      for (const syntax::Expr* part : parts) arguments.push_back(once(cx, resolve_object(cx, *part)));
      item.consume([&] { emit_evaluate(cx, primitive(cx, add, arguments, generator.loc)); });
    });
    return container;
  });
}

Expr* gather_list(Context& cx, const Generator& generator) {
  return gather_items(cx, generator, "empty_list", "display_append", {generator.element});
}

Expr* consumer_variable(Context& cx, const char* name, Expr* initial) {
  Expr* made = variable(cx, hidden_local(cx, initial->type, name, initial->loc), initial->loc);
  emit_assign(cx, made, initial);
  return made;
}

Expr* none_as_object(Context& cx, Loc loc) { return cast(cx, none(cx, loc), cx.types.object); }

// The value of a hidden variable, which then no longer keeps it alive.
Expr* moved_out(Context& cx, Expr* place) {
  Expr* value = once(cx, place);
  emit_assign(cx, place, none_as_object(cx, place->loc));
  return value;
}

// `any` if `wanted`, else `all`.
Expr* search_truth(Context& cx, const Generator& generator, bool wanted) {
  const Loc loc = generator.loc;
  return as_weak(cx, block(cx, [&] {
                   Expr* result = consumer_variable(cx, "found", boolean(cx, !wanted, loc));
                   emit_inlined_generator(cx, generator, [&](const InlinedItem& item) {
                     Expr* truth = resolve_condition(cx, item.element);
                     emit_if(cx, wanted ? truth : logical_not(cx, truth), [&] {
                       emit_assign(cx, result, boolean(cx, wanted, loc));
                       item.stop();
                     });
                   });
                   return result;
                 }));
}

// `start` may be null.
Expr* add_up(Context& cx, const Generator& generator, const syntax::Expr* start) {
  const Loc loc = generator.loc;
  return block(cx, [&] {
    Expr* initial = start != nullptr ? resolve(cx, *start) : integer_literal(cx, 0, loc);
    Expr* total = consumer_variable(cx, "total", coerce(cx, initial, cx.types.object));
    Expr* error = consumer_variable(cx, "rounding", real(cx, cx.types.double_, 0, loc));
    emit_inlined_generator(cx, generator, [&](const InlinedItem& item) {
      Expr* term = once(cx, resolve_object(cx, item.element));
      item.consume([&] {
        emit_assign(cx, total, primitive(cx, "sum_add", {total, term, address_of(cx, error, loc)}, loc));
      });
    });
    Expr* result = once(cx, primitive(cx, "sum_finish", {total, error}, loc));
    emit_assign(cx, total, none_as_object(cx, loc));
    return result;
  });
}

// `min`, `max` or `next`. With no item it is `fallback`, or if that is null whatever the builtin itself then raises.
Expr* choose_item(Context& cx, const Generator& generator, const std::string& name, const syntax::Call& call,
                  const syntax::Expr* fallback) {
  const Loc loc = generator.loc;
  return block(cx, [&] {
    Expr* chosen = consumer_variable(cx, "chosen", none_as_object(cx, loc));
    Expr* found = consumer_variable(cx, "found", boolean(cx, false, loc));
    emit_inlined_generator(cx, generator, [&](const InlinedItem& item) {
      Expr* value = once(cx, coerce(cx, resolve_object(cx, item.element), cx.types.object));
      const auto keep_first = [&] {
        emit_assign(cx, chosen, value);
        emit_assign(cx, found, boolean(cx, true, loc));
      };
      const auto keep_better = [&] {
        item.consume([&] { emit_assign(cx, chosen, primitive(cx, "builtin_" + name, {chosen, value}, loc)); });
      };
      if (name == "next") {
        keep_first();
        item.stop();
      } else {
        emit_if(cx, found, keep_better, keep_first);
      }
    });
    emit_if(cx, logical_not(cx, found), [&] {
      if (fallback != nullptr) return emit_assign(cx, chosen, resolve_as(cx, *fallback, cx.types.object));
      Expr* nothing = primitive(cx, "builtin_iter", {constant(cx, {.kind = checked::Constant::Kind::Tuple}, loc)}, loc);
      emit_assign(cx, chosen, call_object(cx, resolve_object(cx, *call.function), {nothing}, loc));
    });
    return moved_out(cx, chosen);
  });
}

bool is_number_literal(const syntax::Expr& expr) {
  if (const auto* signed_number = expr.as<syntax::UnaryOp>()) {
    return signed_number->op == syntax::UnaryOperator::Minus && is_number_literal(*signed_number->operand);
  }
  return expr.is<syntax::IntLiteral>() || expr.is<syntax::FloatLiteral>();
}

// Such an argument may be evaluated out of turn.
bool is_literal_argument(const syntax::Expr& expr) {
  return is_number_literal(expr) || expr.is<syntax::Constant>() || expr.is<syntax::StringLiteral>();
}

Expr* expand_with_option(Context& cx, const Generator& generator, const std::string& name, const syntax::Call& call) {
  const bool is_named = !call.keywords.empty();
  const syntax::Expr& option = is_named ? *call.keywords[0].value : *call.arguments[1];
  const std::string keyword = is_named ? call.keywords[0].name.text : "";
  if (name == "sum" && (!is_named || keyword == "start") && is_number_literal(option)) {
    return add_up(cx, generator, &option);
  }
  const bool is_fallback = is_named ? (name == "min" || name == "max") && keyword == "default" : name == "next";
  return is_fallback && is_literal_argument(option) ? choose_item(cx, generator, name, call, &option) : nullptr;
}

}  // namespace

Expr* expand_generator_list(Context& cx, const syntax::Expr& expr) {
  const Generator* generator = inlinable_generator(cx, expr);
  return generator == nullptr ? nullptr : gather_list(cx, *generator);
}

Expr* expand_generator_consumer(Context& cx, const std::string& name, const syntax::Call& call) {
  const size_t count = call.arguments.size() + call.keywords.size();
  const Generator* generator =
      !call.arguments.empty() && count <= 2 ? inlinable_generator(cx, *call.arguments[0]) : nullptr;
  if (generator == nullptr) return nullptr;
  if (count == 2) return expand_with_option(cx, *generator, name, call);
  if (name == "any" || name == "all") return search_truth(cx, *generator, name == "any");
  if (name == "sum") return add_up(cx, *generator, nullptr);
  if (name == "min" || name == "max" || name == "next") return choose_item(cx, *generator, name, call, nullptr);
  if (name == "set") return gather_items(cx, *generator, "empty_set", "display_add", {generator->element});
  if (name == "list") return gather_list(cx, *generator);
  if (name == "tuple") return primitive(cx, "list_to_tuple", {gather_list(cx, *generator)}, call.loc);
  if (name == "dict") {
    const syntax::Exprs* pair = plain_elements(*generator->element);
    return pair != nullptr && pair->size() == 2 ? gather_items(cx, *generator, "empty_dict", "display_set_item", *pair)
                                                : nullptr;
  }
  if (name != "sorted") return nullptr;
  return block(cx, [&] {
    Expr* items = once(cx, gather_list(cx, *generator));
    emit_evaluate(cx, primitive(cx, "sort_list", {items}, call.loc));
    return items;
  });
}

}  // namespace pyxc::sema
