// The array expressions that only compiled code gives a meaning, as values and as targets.
#include "sema/kernels/array_expressions.h"

#include "sema/kernels/array_trees.h"
#include "sema/kernels/arrays.h"
#include "sema/kernels/frames.h"
#include "sema/view_calls.h"

namespace pyxc::sema::kernels {
namespace {

// An operand that is a Python object stays one, and leaves its operation to NumPy.
class NativeTree : public ArrayTree {
 public:
  using ArrayTree::ArrayTree;

  Expr* adopt(Expr* value, Use use) {
    value = prefer_c(value);
    const TypeRef type = value->type;
    if (is_error(value)) throw TypingError{value->loc};
    if (type->is_view() && kernel_number(cx, type->element) != nullptr)
      return view_as_array(cx, value, use == Use::Written);
    if (type->is_numeric()) return as_python_number(cx, value);
    if (!type->is_tuple()) return stable(cx, cast(cx, to_object(cx, value), cx.types.object));
    value = once(cx, value);
    Exprs members;
    for (const types::Field& each : type->record->fields)
      members.push_back(adopt(field(cx, value, each, value->loc), use));
    return tuple_value(cx, members, value->loc);
  }

 private:
  Value leaf(const syntax::Expr& expr, const ArraySurvey& /*survey*/, Use use) override {
    return {adopt(resolve(cx, expr), use)};
  }
};

Expr* outside_value(Context& cx, Expr* value) {
  if (is_array(value->type) && value->type->axes.empty()) {
    value = cast(cx, array_element(cx, value, {}, value->loc), value->type->element->unqualified);
  }
  if (value->type->is(Kind::Bool)) return cast(cx, value, cx.types.bint);
  if (value->type->is_numeric() || is_array(value->type)) return value;
  return is_none_value(cx, value) || is_never(cx, value->type) ? none(cx, value->loc) : as_object(cx, value);
}

// Runs `fill` as a kernel, and gives its value as other code has it. A typing error is reported.
Expr* natively(Context& cx, Loc loc, const std::function<Expr*(NativeTree&)>& fill) {
  try {
    const Enter enter(cx);
    return block(cx, [&] {
      Expr* result = nullptr;
      as_kernel(cx, array_settings(cx), [&] {
        top_frame(cx).site = loc;
        NativeTree tree(cx);
        result = outside_value(cx, fill(tree));
      });
      return result;
    });
  } catch (const TypingError& error) {
    // With no message, an operand has an error of its own.
    return error.message.empty() ? cx.failed(loc) : cx.fail(Diag::Typing, loc, "{}", error.message);
  }
}

void emit_natively(Context& cx, Loc loc, const std::function<void(NativeTree&)>& fill) {
  emit_evaluate(cx, natively(cx, loc, [&](NativeTree& tree) {
                  fill(tree);
                  return bool_value(cx, false, loc);
                }));
}

// In `view += operand`, NumPy takes an operand that is an object, and the name is bound to its result.
bool is_native_update(Context& cx, const syntax::AugAssign& update, const ArraySurvey& target) {
  if (target.form == ArraySurvey::Form::Object || target.form == ArraySurvey::Form::General) return false;
  return target.form != ArraySurvey::Form::Other &&
         is_native_pair(cx, *update.target, target, *update.value, survey_arrays(cx, *update.value));
}

}  // namespace

Expr* resolve_array_expression(Context& cx, const syntax::Expr& expr) {
  if (expr.is<syntax::Name>()) return nullptr;
  const ArraySurvey survey = survey_arrays(cx, expr);
  if (survey.form == ArraySurvey::Form::General) return guarded_array_expression(cx, expr, survey);
  if (survey.form != ArraySurvey::Form::Native) return nullptr;
  return natively(cx, expr.loc, [&](NativeTree& tree) { return tree.evaluate(expr, ArrayTree::Use::Written).expr; });
}

std::optional<Target> array_target(Context& cx, const syntax::Subscript& subscript) {
  if (survey_arrays(cx, subscript).form != ArraySurvey::Form::Native) return std::nullopt;
  const Loc loc = subscript.loc;
  const auto store = [&cx, &subscript, loc](Expr* value) {
    emit_natively(cx, loc, [&](NativeTree& tree) {
      Expr* stored = tree.adopt(value, ArrayTree::Use::Read);
      Expr* whole = tree.evaluate(*subscript.value, ArrayTree::Use::Written).expr;
      Expr* key = tree.evaluate(*subscript.index, ArrayTree::Use::Index).expr;
      call_library(cx, "operator.setitem", {{whole, key, stored}, {}, loc});
    });
  };
  return Target{.load = [&cx, &subscript] { return resolve(cx, subscript); },
                .store = store,
                .remove = [&cx, loc] { cx.error(Diag::View, loc, "cannot delete elements of an array"); }};
}

bool update_array(Context& cx, const syntax::AugAssign& update) {
  const ArraySurvey target = survey_arrays(cx, *update.target);
  if (!is_native_update(cx, update, target)) return false;
  const Loc loc = update.loc;
  const auto* subscript = target.form == ArraySurvey::Form::Native ? update.target->as<syntax::Subscript>() : nullptr;
  emit_natively(cx, loc, [&](NativeTree& tree) {
    Call access{
        {tree.evaluate(subscript != nullptr ? *subscript->value : *update.target, ArrayTree::Use::Written).expr},
        {},
        loc};
    if (subscript != nullptr) access.arguments.push_back(tree.evaluate(*subscript->index, ArrayTree::Use::Index).expr);
    Expr* current = subscript != nullptr ? call_library(cx, "operator.getitem", access) : access.arguments[0];
    const std::string name = operator_name(update.op);
    const std::string in_place = current->type->is_numeric() ? name : "i" + name.substr(0, name.find('_'));
    access.arguments.push_back(
        tree.apply("operator." + in_place, {{current, true}, tree.evaluate(*update.value, ArrayTree::Use::Read)}, loc)
            .expr);
    if (subscript != nullptr && (!is_array(current->type) || !is_basic_index(cx, access.arguments[1]->type))) {
      call_library(cx, "operator.setitem", access);
    }
  });
  return true;
}

void assign_array(Context& cx, Expr* view, Expr* value, Loc loc) {
  emit_natively(cx, loc, [&](NativeTree& tree) {
    Expr* stored = tree.adopt(value, ArrayTree::Use::Read);
    Expr* everything = static_value(cx, structure_type(cx, {.family = "ellipsis"}), loc);
    call_library(cx, "operator.setitem", {{tree.adopt(view, ArrayTree::Use::Written), everything, stored}, {}, loc});
  });
}

void keep_array_object(Context& cx, const Expr* value) {
  if (!value->type->is_ndarray || value->kind != ExprKind::Variable || !cx.is_trial()) return;
  for (Entity* local : cx.state->inferring) {
    if (local->variable != value->variable) continue;
    local->variable->type = cx.types.object;
    local->stays_object = cx.state->types_changed = true;
  }
}

TypeRef common_array_type(Context& cx, TypeRef a, TypeRef b) {
  if (!a->is_view() || !b->is_view()) return cx.types.object;
  if (!a->is_ndarray) std::swap(a, b);
  if (!b->is_ndarray) {
    // A local that starts as a memoryview stays one, and takes the array as a buffer.
    const bool is_alike = a->axes.size() == b->axes.size() && a->element->unqualified == kernel_number(cx, b->element);
    return is_alike ? cx.types.view(b->element,
                                    view_converts(a, b) ? b->axes : std::vector(b->axes.size(), types::Axis::Strided))
                    : cx.types.object;
  }
  const TypeRef both = unify(cx, a, b);
  return both == nullptr ? cx.types.object : both;
}

Expr* convert_array(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  if (value->type->is_ndarray && type->is_ndarray) return cast(cx, value, type);
  if (type->is_ndarray) return unbox_array(cx, to_object(cx, value), type);
  if (!type->is_view()) {
    if (!require_gil(cx, loc, "converting an array to a Python object")) return cx.failed(loc);
    return coerce(cx, box_array(cx, value), type);
  }
  // The owner of a memoryview is always an object, and acquiring it checks the type and the layout.
  const auto through_object = [&](Expr* held) { return acquire_view(cx, box_array(cx, held), type); };
  if (cx.has_gil) return through_object(value);
  return block(cx, [&] {
    Expr* held = once(cx, value);
    Expr* result = variable(cx, hidden_local(cx, type, "view", loc), loc);
    Stmt* holding = emit(cx, StmtKind::Gil, loc);
    holding->flag = true;
    const Enter with_gil(cx);
    cx.has_gil = true;
    holding->body = collect(cx, [&] { emit_assign(cx, result, through_object(held)); });
    return result;
  });
}

}  // namespace pyxc::sema::kernels
