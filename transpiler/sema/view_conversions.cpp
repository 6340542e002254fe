// Conversions to, from and between views, and `<T[:n]>pointer`.
#include <algorithm>

#include "sema/kernels/array_expressions.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema {
namespace {

// An extern typedef only approximates its type, so two of them agree if they may be the same.
bool same_elements(TypeRef a, TypeRef b) {
  if (types::same(a, b)) return true;
  return (a->is_approximate || b->is_approximate) && a->kind == b->kind && a->bits == b->bits &&
         a->is_signed == b->is_signed;
}

Expr* array_over(Context& cx, Expr* pointer, const Exprs& extents, TypeRef element, ViewDemand order, Loc loc) {
  if (!require_gil(cx, loc, "making a memoryview of C memory")) return cx.failed(loc);
  Exprs items;
  for (Expr* extent : extents) items.push_back(to_object(cx, extent));
  Expr* array = primitive(cx, "array_from_pointer",
                          {cast(cx, pointer, cx.types.void_pointer), primitive(cx, "build_tuple", items, loc),
                           describe_element(cx, element, loc), integer(cx, cx.types.int_, order, loc)},
                          loc);
  return is_error(array) ? array : cast(cx, array, view_magic_type(cx, "array"));
}

Expr* array_extent(Context& cx, TypeRef array, Loc loc) {
  if (array->length >= 0) return integer(cx, cx.types.ssize, array->length, loc);
  if (!array->length_text.empty()) return symbol(cx, cx.types.ssize, "(" + array->length_text + ")", loc);
  return cx.fail(Diag::View, loc, "a memoryview needs the size of the array '{}'", array->name);
}

Expr* view_of_c_array(Context& cx, Expr* value, TypeRef type) {
  Exprs extents;
  TypeRef element = value->type;
  for (; element->is(Kind::Array); element = element->element) extents.push_back(array_extent(cx, element, value->loc));
  if (any_error(extents)) return cx.failed(value->loc);
  if (extents.size() != type->axes.size() || !same_elements(element, type->element)) {
    return cx.fail(Diag::View, value->loc, "cannot view the array '{}' as '{}'", value->type->name, type->name);
  }
  Expr* array = array_over(cx, value, extents, element, kViewCOrder, value->loc);
  return is_error(array) ? array : acquire_view(cx, array, type);
}

Expr* between_views(Context& cx, Expr* value, TypeRef type) {
  if (view_converts(value->type, type)) return cast(cx, value, type);
  const TypeRef from = value->type;
  Diagnostic& error =
      cx.error(Diag::View, value->loc, "cannot convert the memoryview '{}' to '{}'", from->name, type->name);
  if (from->axes.size() == type->axes.size() && same_elements(from->element, type->element)) {
    error.with_hint(from->element->is_const && !type->element->is_const
                        ? "the source is read-only; declare the target 'const', or take a copy()"
                        : "the source is not known to be contiguous along that axis; take a copy()");
  }
  return cx.failed(value->loc);
}

}  // namespace

Expr* view_call(Context& cx, std::string_view name, Exprs arguments, Loc loc, TypeRef result) {
  if (any_error(arguments)) return cx.failed(loc);
  const auto found = cx.module.primitives.find(name);
  if (found == cx.module.primitives.end()) throw InternalError("no stub declares " + std::string(name));
  types::Signature signature = *found->second.type->signature;
  for (size_t position = 0; position < signature.parameters.size(); ++position) {
    signature.parameters[position].type = arguments[position]->type;
  }
  if (result != nullptr) signature.result = result;
  return raw_call(cx, symbol(cx, cx.types.function(std::move(signature)), found->second.cname, loc),
                  std::move(arguments), loc);
}

Expr* describe_element(Context& cx, TypeRef element, Loc loc) {
  static const checked::ViewOperation kDescribe{.kind = checked::ViewOperation::Kind::Describe};
  Expr* description = make(cx, ExprKind::View, cx.types.pointer(cx.types.qualified(cx.types.void_, true)), loc);
  description->view = &kDescribe;
  description->named_type = element;
  return description;
}

int64_t view_demands(TypeRef view) {
  int64_t demands = view->element->is_const ? 0 : int64_t{kViewWritable};
  for (size_t axis = 0; axis < view->axes.size(); ++axis) {
    if (view->axes[axis] == types::Axis::Contiguous) demands |= kViewUnitAxes << axis;
  }
  if (view->axes == contiguous_axes(view->axes.size(), kViewCOrder)) return demands | kViewCOrder;
  if (view->axes == contiguous_axes(view->axes.size(), kViewFortranOrder)) return demands | kViewFortranOrder;
  return demands;
}

Expr* acquire_view(Context& cx, Expr* object, TypeRef type, int64_t more_demands) {
  const Loc loc = object->loc;
  Expr* demands = integer(cx, cx.types.int_, view_demands(type) | more_demands, loc);
  cx.part<ViewNotes>().demands.insert(demands);
  return view_call(
      cx, "view_acquire",
      {type_argument(cx, type->unqualified, loc), object, describe_element(cx, type->element, loc), demands}, loc,
      type);
}

// Only the unit stride is relied on. A part of a contiguous view therefore still converts to a contiguous type, as
// programs written for Cython expect.
bool view_converts(TypeRef from, TypeRef to) {
  if (from->axes.size() != to->axes.size() || !same_elements(from->element, to->element)) return false;
  if (from->element->is_const && !to->element->is_const) return false;
  return std::equal(from->axes.begin(), from->axes.end(), to->axes.begin(),
                    [](types::Axis have, types::Axis need) { return need != types::Axis::Contiguous || have == need; });
}

Expr* convert_view(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  const TypeRef from = value->type;
  if (from->is_ndarray || type->is_ndarray) return kernels::convert_array(cx, value, type);
  if (from->is_view() && type->is_view()) return between_views(cx, value, type);
  if (from->is_view() && (type->is_object() || type->is(Kind::Array) || type->is(Kind::Bool))) {
    if (!require_gil(cx, loc, "converting a memoryview to a Python object")) return cx.failed(loc);
    Expr* object =
        view_call(cx, "view_to_object",
                  {value, describe_element(cx, from->element, loc), boolean(cx, from->element->is_const, loc)}, loc);
    return coerce(cx, object, type);
  }
  if (is_none(value)) return view_call(cx, "view_none", {type_argument(cx, type->unqualified, loc)}, loc, type);
  if (from->is(Kind::Array)) return view_of_c_array(cx, value, type);
  if (from->is_object()) {
    if (!require_gil(cx, loc, "making a memoryview of a Python object")) return cx.failed(loc);
    return acquire_view(cx, value, type);
  }
  Diagnostic& error = cx.error(Diag::Conversion, loc, "cannot convert '{}' to '{}'", from->name, type->name);
  if (from->is(Kind::Pointer)) error.with_hint(fmt::format("give its length: <{}[:n]> pointer", from->element->name));
  if (type->is(Kind::Pointer)) error.with_hint("take the address of the first element: &view[0]");
  return cx.failed(loc);
}

Expr* view_is_none(Context& cx, Expr* view) {
  const Loc loc = view->loc;
  return binary(cx, types::Binary::Equal, cx.types.bint, view_field(cx, view, "owner", loc),
                symbol(cx, cx.types.void_pointer, "PYXC_NONE_OWNER", loc), loc);
}

Expr* cast_to_view(Context& cx, const syntax::Cast& cast) {
  const auto& written = cast.type->get<syntax::ViewType>();
  Expr* operand = resolve(cx, *cast.operand);
  if (is_error(operand)) return operand;
  if (!operand->type->is_pointer_like()) return coerce(cx, operand, resolve_type(cx, written));

  const TypeRef element = resolve_type(cx, *written.element);
  if (!check_view_element(cx, element, cast.loc)) return cx.failed(cast.loc);
  ViewDemand order = kViewCOrder;
  Exprs extents;
  TypeRef level = operand->type;
  for (size_t position = 0; position < written.axes.size(); ++position) {
    const syntax::Slice& axis = *written.axes[position];
    const bool is_last = position + 1 == written.axes.size();
    const auto* step = axis.step == nullptr ? nullptr : axis.step->as<syntax::IntLiteral>();
    if (axis.lower != nullptr || (axis.step != nullptr && (step == nullptr || step->value != 1U)) ||
        (step != nullptr && position != 0 && !is_last)) {
      return cx.fail(Diag::View, axis.loc, "an axis of this cast is ':extent', with ':1' after the first or the last");
    }
    if (step != nullptr && !is_last) order = kViewFortranOrder;
    if (axis.upper == nullptr && !level->is(Kind::Array)) {
      return cx.fail(Diag::View, axis.loc, "a pointer has no extents, so the cast must give each one");
    }
    extents.push_back(axis.upper != nullptr ? resolve_as(cx, *axis.upper, cx.types.ssize)
                                            : array_extent(cx, level, axis.loc));
    if (level->is(Kind::Array)) level = level->element;
  }
  TypeRef pointee = operand->type->is(Kind::Null) ? element : operand->type->element;
  while (pointee->is(Kind::Array)) pointee = pointee->element;
  if (!pointee->is(Kind::Void) && !same_elements(pointee, element)) {
    return cx.fail(Diag::View, cast.loc, "cannot view '{}' as elements of type '{}'", operand->type->name,
                   element->name);
  }
  if (any_error(extents)) return cx.failed(cast.loc);
  return array_over(cx, operand, extents, element, order, cast.loc);
}

}  // namespace pyxc::sema
