// Elements and slices of views, as values and as the targets of assignment, and iteration over the first axis.
#include <algorithm>
#include <utility>

#include "sema/kernels/array_expressions.h"
#include "sema/numbers.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema {
namespace {

using checked::Subscript;
using types::Axis;

struct ViewSelection {
  std::vector<Subscript> subscripts;
  Exprs operands;
  Expr* object_key = nullptr;  // a slice or tuple object, which only the view's Python object can interpret
  bool failed = false;

  bool is_element() const {
    return std::all_of(subscripts.begin(), subscripts.end(),
                       [](const Subscript& each) { return each.kind == Subscript::Kind::Index; });
  }
};

bool is_literal(const syntax::Expr* expr, syntax::Constant::Value value) {
  return expr->is<syntax::Constant>() && expr->get<syntax::Constant>().value == value;
}

Expr* view_index(Context& cx, Expr* index) {
  index = prefer_c(index);
  if (!is_error(index) && !index->type->is_integral() && !index->type->is_object()) {
    return cx.fail(Diag::View, index->loc, "a memoryview cannot be indexed with '{}'", index->type->name);
  }
  return to_index(cx, index);
}

void add_range(Context& cx, const syntax::Slice& slice, ViewSelection& selection) {
  const auto add_bound = [&](const syntax::Expr* bound, bool is_step) {
    if (bound == nullptr || is_literal(bound, syntax::Constant::Value::None)) return false;
    Expr* value = view_index(cx, resolve(cx, *bound));
    if (is_step && value->kind == ExprKind::Integer && value->integer == 1) return false;
    if (!is_error(value) && !value->type->is_signed && !always_fits(value, cx.types.ssize)) {
      value = binary(cx, types::Binary::Minimum, cx.types.size, cast(cx, value, cx.types.size),
                     integer(cx, cx.types.size, INT64_MAX, value->loc), value->loc);
    }
    selection.operands.push_back(is_error(value) ? value : cast(cx, value, cx.types.ssize));
    return true;
  };
  Subscript range;
  range.has_start = add_bound(slice.lower, false);
  range.has_stop = add_bound(slice.upper, false);
  range.has_step = add_bound(slice.step, true);
  selection.subscripts.push_back(range);
}

ViewSelection select_from_view(Context& cx, TypeRef view, const syntax::Subscript& subscript) {
  using Value = syntax::Constant::Value;
  const auto* tuple = subscript.index->as<syntax::Tuple>();
  const syntax::Exprs entries = tuple != nullptr ? tuple->elements : syntax::Exprs{subscript.index};
  const auto named = static_cast<size_t>(std::count_if(entries.begin(), entries.end(), [](const syntax::Expr* entry) {
    return !is_literal(entry, Value::None) && !is_literal(entry, Value::Ellipsis);
  }));
  ViewSelection selection;
  if (named > view->axes.size()) {
    cx.error(Diag::View, subscript.index->loc, "too many indices for '{}': {}", view->name, named);
    return {.failed = true};
  }
  size_t unnamed = view->axes.size() - named;
  const auto keep_unnamed_axes = [&] {
    selection.subscripts.resize(selection.subscripts.size() + std::exchange(unnamed, 0));
  };
  for (const syntax::Expr* entry : entries) {
    if (is_literal(entry, Value::Ellipsis)) {
      keep_unnamed_axes();
    } else if (is_literal(entry, Value::None)) {
      selection.subscripts.push_back({.kind = Subscript::Kind::NewAxis});
    } else if (const auto* slice = entry->as<syntax::Slice>()) {
      add_range(cx, *slice, selection);
    } else {
      Expr* index = resolve(cx, *entry);
      const TypeRef type = index->type;
      if (tuple == nullptr && (type->is_builtin("slice") || type->is_builtin("tuple") || type->is_tuple())) {
        return {.object_key = to_object(cx, index)};
      }
      selection.subscripts.push_back({.kind = Subscript::Kind::Index});
      selection.operands.push_back(view_index(cx, index));
    }
  }
  keep_unnamed_axes();
  selection.failed = any_error(selection.operands);
  return selection;
}

std::vector<Axis> sliced_axes(TypeRef view, const std::vector<Subscript>& subscripts) {
  std::vector<Axis> axes;
  size_t source = 0;
  for (const Subscript& each : subscripts) {
    if (each.kind == Subscript::Kind::NewAxis) {
      axes.push_back(Axis::Strided);
      continue;
    }
    const Axis axis = view->axes[source++];
    if (each.kind == Subscript::Kind::Range) axes.push_back(each.has_step ? Axis::Strided : axis);
  }
  if (std::count(axes.begin(), axes.end(), Axis::Strided) > 0 ||
      std::count(axes.begin(), axes.end(), Axis::Contiguous) == 0) {
    std::replace(axes.begin(), axes.end(), Axis::Follow, Axis::Strided);
  }
  return axes;
}

Expr* slice_view(Context& cx, Expr* view, const ViewSelection& selection, Loc loc) {
  const std::vector<Axis> axes = sliced_axes(view->type, selection.subscripts);
  if (axes.size() > kMaxViewAxes) return cx.fail(Diag::View, loc, "a memoryview has at most {} axes", kMaxViewAxes);
  Expr* slice = make(cx, ExprKind::View, part_type(cx, view->type, axes), loc, {view});
  slice->operands.insert(slice->operands.end(), selection.operands.begin(), selection.operands.end());
  slice->view = cx.module.own(
      checked::ViewOperation{.kind = checked::ViewOperation::Kind::Slice, .subscripts = selection.subscripts});
  slice->wraps = cx.directives.on("wraparound");
  slice->checks = cx.directives.on("boundscheck");
  return slice;
}

// The same view, in a form that can be evaluated again. A variable or a field stays a place, and costs no reference.
Expr* repeatable_view(Context& cx, Expr* view) {
  if (view->kind == ExprKind::Variable) return view;
  if (view->kind != ExprKind::Field || view->operands[0]->kind != ExprKind::Instance) return once(cx, view);
  Expr* instance = copy_of(cx, view->operands[0]);
  if (instance->operands[0]->kind != ExprKind::Variable) instance->operands[0] = once(cx, instance->operands[0]);
  Expr* repeatable = copy_of(cx, view);
  repeatable->operands[0] = instance;
  return repeatable;
}

void make_repeatable(Context& cx, Expr* element) {
  element->operands[0] = repeatable_view(cx, element->operands[0]);
  for (size_t position = 1; position < element->operands.size(); ++position) {
    element->operands[position] = once(cx, element->operands[position]);
  }
}

// A buffer of objects may hold null pointers, which stand for None.
Expr* load_element(Context& cx, Expr* element) {
  if (!element->type->is_object()) return element;
  if (!require_gil(cx, element->loc, "reading an object from a memoryview")) return cx.failed(element->loc);
  return block(cx, [&] {
    Expr* place = copy_of(cx, element);
    make_repeatable(cx, place);
    return conditional(cx, make(cx, ExprKind::IsNull, cx.types.bint, place->loc, {place}),
                       cast(cx, none(cx, place->loc), place->type), place, place->loc);
  });
}

void copy_into(Context& cx, Expr* target, Expr* source, Loc loc) {
  const TypeRef element = target->type->element;
  const TypeRef readable =
      cx.types.view(cx.types.qualified(element, true), std::vector<Axis>(source->type->axes.size(), Axis::Strided));
  emit_evaluate(cx, view_call(cx, "view_assign",
                              {target, coerce(cx, source, readable), describe_element(cx, element, loc)}, loc));
}

void fill_with(Context& cx, Expr* target, Expr* item, Loc loc) {
  const TypeRef element = target->type->element->unqualified;
  emit_evaluate(cx,
                view_call(cx, "view_fill",
                          {target, type_argument(cx, element, loc), item, describe_element(cx, element, loc)}, loc));
}

void assign_to_slice(Context& cx, Expr* target, Expr* value, Loc loc) {
  const TypeRef element = target->type->element;
  if (element->is_object() && !require_gil(cx, loc, "assigning to a memoryview of objects")) return;
  if (!element->is_object()) value = prefer_c(value);
  const auto strided = [&](size_t axes) {
    return cx.types.view(cx.types.qualified(element, true), std::vector<Axis>(axes, Axis::Strided));
  };
  if (value->type->is(Kind::Array) && !element->is(Kind::Pointer)) {
    size_t axes = 0;
    for (TypeRef level = value->type; level->is(Kind::Array); level = level->element) ++axes;
    value = coerce(cx, value, strided(std::min(axes, kMaxViewAxes)));
  }
  if (is_error(value)) return;
  if (value->type->is_ndarray || target->type->is_ndarray) return kernels::assign_array(cx, target, value, loc);
  if (value->type->is_view()) return copy_into(cx, target, once(cx, value), loc);
  if (!value->type->is_object() || element->is_object() ||
      (value->kind == ExprKind::Constant && !value->type->is_builtin("bytes"))) {
    value = coerce(cx, value, element);
    if (!is_error(value)) fill_with(cx, target, once(cx, value), loc);
    return;
  }
  if (!require_gil(cx, loc, "assigning a Python object to a memoryview")) return;
  Expr* object = once(cx, cast(cx, value, cx.types.object));
  Expr* slice = once(cx, target);
  emit_if(
      cx, primitive(cx, "view_has_axes", {object}, loc),
      [&] { copy_into(cx, slice, acquire_view(cx, object, strided(slice->type->axes.size()), kViewBroadcast), loc); },
      [&] { fill_with(cx, slice, coerce(cx, object, element), loc); });
}

Target failed_target(Context& cx, Loc loc) {
  return {
      .type = cx.types.error, .load = [&cx, loc] { return cx.failed(loc); }, .store = [](Expr*) {}, .remove = [] {}};
}

Target object_item_target(Context& cx, Expr* view, Expr* key, Loc loc) {
  Expr* object = to_object(cx, view);
  Target target = failed_target(cx, loc);
  target.type = cx.types.object;
  target.load = [&cx, loc] {
    return cx.unsupported(loc, "updating a memoryview in place through a tuple or slice object");
  };
  target.store = [&cx, object, key, loc](Expr* value) {
    Expr* stored = once(cx, to_object(cx, value));
    emit_evaluate(cx, call_method(cx, object, "__setitem__", {key, stored}, loc));
  };
  return target;
}

}  // namespace

bool is_leading_part(const Expr* view) {
  if (view->kind != ExprKind::View || view->view->kind != checked::ViewOperation::Kind::Slice) return false;
  const std::vector<Subscript>& subscripts = view->view->subscripts;
  const size_t indices = view->operands.size() - 1;
  for (size_t position = 0; position < subscripts.size(); ++position) {
    const Subscript::Kind expected = position < indices ? Subscript::Kind::Index : Subscript::Kind::Range;
    if (subscripts[position].kind != expected) return false;
  }
  return indices <= subscripts.size();
}

Expr* view_element(Context& cx, Expr* view, const Exprs& indices, Loc loc) {
  Expr* element =
      make(cx, ExprKind::ViewElement, view->type->element, loc, is_leading_part(view) ? view->operands : Exprs{view});
  element->operands.insert(element->operands.end(), indices.begin(), indices.end());
  element->wraps = cx.directives.on("wraparound");
  element->checks = cx.directives.on("boundscheck");
  return element;
}

Expr* view_subscript(Context& cx, Expr* view, const syntax::Subscript& subscript) {
  const ViewSelection selection = select_from_view(cx, view->type, subscript);
  if (selection.failed) return cx.failed(subscript.loc);
  if (selection.object_key != nullptr) return load_item(cx, to_object(cx, view), selection.object_key, subscript.loc);
  if (selection.is_element()) return load_element(cx, view_element(cx, view, selection.operands, subscript.loc));
  return slice_view(cx, view, selection, subscript.loc);
}

Target view_element_target(Context& cx, Expr* element, bool reused) {
  const Loc loc = element->loc;
  if (reused) make_repeatable(cx, element);
  return {.type = element->type,
          .load = [&cx, element] { return load_element(cx, element); },
          .store =
              [&cx, element, loc](Expr* value) {
                if (element->type->is_const) {
                  cx.error(Diag::Assignment, loc, "cannot assign to an element of a 'const' memoryview");
                } else if (!element->type->is_object() || require_gil(cx, loc, "storing an object in a memoryview")) {
                  value = coerce(cx, value, element->type);
                  if (!is_error(value)) emit_assign(cx, element, value);
                }
              },
          .remove = [&cx, loc] { cx.error(Diag::View, loc, "cannot delete an element of a memoryview"); }};
}

Target view_target(Context& cx, Expr* view, const syntax::Subscript& subscript, bool reused) {
  const Loc loc = subscript.loc;
  const ViewSelection selection = select_from_view(cx, view->type, subscript);
  if (selection.failed) return failed_target(cx, loc);
  if (selection.object_key != nullptr) return object_item_target(cx, view, selection.object_key, loc);
  if (selection.is_element()) return view_element_target(cx, view_element(cx, view, selection.operands, loc), reused);

  Expr* slice = slice_view(cx, view, selection, loc);
  if (is_error(slice)) return failed_target(cx, loc);
  if (reused) slice = once(cx, slice);
  return {.load = [slice] { return slice; },
          .store =
              [&cx, slice, loc](Expr* value) {
                if (slice->type->element->is_const) {
                  cx.error(Diag::Assignment, loc, "cannot assign to a slice of a 'const' memoryview");
                } else if (!is_error(value)) {
                  assign_to_slice(cx, slice, value, loc);
                }
              },
          .remove = [&cx, loc] { cx.error(Diag::View, loc, "cannot delete a slice of a memoryview"); }};
}

void emit_view_items(Context& cx, Expr* view, const ItemBody& body) {
  const Loc loc = view->loc;
  view = once(cx, view);
  emit_if(cx, view_is_none(cx, view), [&] {
    emit_evaluate(cx, primitive(cx, "view_raise_none", {c_string(cx, "'NoneType' object is not iterable", loc)}, loc));
  });
  const RangeOperands range = range_operands(cx, {view_extent(cx, view, 0, loc)}, cx.types.ssize, loc);
  emit_range(cx, range, loc, [&](Expr* position, uint32_t label) {
    ViewSelection selection{.subscripts = std::vector<Subscript>(view->type->axes.size()), .operands = {position}};
    selection.subscripts[0].kind = Subscript::Kind::Index;
    Expr* item =
        selection.is_element() ? view_element(cx, view, {position}, loc) : slice_view(cx, view, selection, loc);
    item->wraps = item->checks = false;
    body(selection.is_element() ? load_element(cx, item) : item, label);
  });
}

}  // namespace pyxc::sema
