// Makes arrays and views of them, reads their fields, and passes them to and from Python.
#include <algorithm>

#include "sema/kernels/arrays.h"
#include "sema/kernels/grids.h"
#include "sema/kernels/outer_loops.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema::kernels {
namespace {

Expr* kind_argument(Context& cx, TypeRef array, Loc loc) {
  const TypeRef number = array->element;
  const char kind = number->is(Kind::Bool)      ? 'b'
                    : number->is(Kind::Float)   ? 'f'
                    : number->is(Kind::Complex) ? 'c'
                    : number->is_signed         ? 'i'
                                                : 'u';
  return integer(cx, cx.types.int_, kind, loc);
}

Expr* item_size_argument(Context& cx, TypeRef array, Loc loc) {
  return cast(cx, size_of(cx, array->element, loc), cx.types.int_);
}

}  // namespace

Expr* view_operand(Context& cx, Expr* number) {
  number = convert(cx, number, cx.types.long_);
  return number->kind == ExprKind::Integer ? integer(cx, cx.types.ssize, number->integer, number->loc)
                                           : cast(cx, number, cx.types.ssize);
}

Expr* array_extent(Context& cx, Expr* array, size_t axis, Loc loc) {
  return cast(cx, view_extent(cx, array, axis, loc), cx.types.long_);
}

Expr* array_stride(Context& cx, Expr* array, size_t axis, Loc loc) {
  Expr* stride = view_extent(cx, array, axis, loc);
  stride->operands[0] = view_field(cx, array, "strides", loc);
  return cast(cx, stride, cx.types.long_);
}

Expr* array_element(Context& cx, Expr* array, const Exprs& indices, Loc loc) {
  Expr* element = make(cx, ExprKind::ViewElement, array->type->element, loc, {array});
  element->operands.insert(element->operands.end(), indices.begin(), indices.end());
  return element;
}

Expr* allocate_array(Context& cx, TypeRef type, const Exprs& extents, bool is_zeroed, Loc loc) {
  Expr* array = make(cx, ExprKind::View, type, loc);
  for (Expr* extent : extents) array->operands.push_back(view_operand(cx, extent));
  array->view =
      cx.module.own(checked::ViewOperation{.kind = checked::ViewOperation::Kind::Allocate, .is_zeroed = is_zeroed});
  return array;
}

TypeRef array_type_with(Context& cx, TypeRef element, std::vector<types::Axis> axes, Loc loc) {
  if (axes.size() > kMaxViewAxes) reject_unsupported(loc, fmt::format("an array of more than {} axes", kMaxViewAxes));
  for (const Layout layout : {Layout::C, Layout::Fortran}) {
    const TypeRef whole = array_type(cx, element, axes.size(), layout);
    if (whole->axes == axes) return whole;
  }
  std::replace(axes.begin(), axes.end(), types::Axis::Follow, types::Axis::Strided);
  return cx.types.ndarray(element, axes);
}

Expr* strided_array(Context& cx, TypeRef type, Expr* base, Expr* offset, const Exprs& extents, const Exprs& strides,
                    Loc loc) {
  static const checked::ViewOperation kStrided{.kind = checked::ViewOperation::Kind::Strided};
  Expr* view = make(cx, ExprKind::View, type, loc, {base, view_operand(cx, offset)});
  view->view = &kStrided;
  for (const Exprs* sizes : {&extents, &strides}) {
    for (Expr* size : *sizes) view->operands.push_back(view_operand(cx, size));
  }
  return view;
}

Expr* permuted_array(Context& cx, Expr* array, const std::vector<size_t>& order, Loc loc) {
  if (std::is_sorted(order.begin(), order.end())) return array;
  const bool is_reversed = std::is_sorted(order.rbegin(), order.rend());
  std::vector<types::Axis> axes;
  Exprs extents, strides;
  for (const size_t axis : order) {
    const types::Axis kind = array->type->axes[axis];
    axes.push_back(kind == types::Axis::Follow && !is_reversed ? types::Axis::Strided : kind);
    extents.push_back(array_extent(cx, array, axis, loc));
    strides.push_back(array_stride(cx, array, axis, loc));
  }
  const TypeRef type = array_type_with(cx, array->type->element, axes, loc);
  if (!is_reversed) return strided_array(cx, type, array, int_value(cx, 0, loc), extents, strides, loc);
  static const checked::ViewOperation kTranspose{.kind = checked::ViewOperation::Kind::Transpose};
  Expr* view = make(cx, ExprKind::View, type, loc, {array});
  view->view = &kTranspose;
  return view;
}

Expr* box_array(Context& cx, Expr* array) {
  const Loc loc = array->loc;
  const TypeRef type = array->type;
  return view_call(cx, "ndarray_to_object",
                   {array, kind_argument(cx, type, loc), item_size_argument(cx, type, loc),
                    boolean(cx, type->element->is_const, loc)},
                   loc);
}

Expr* unbox_array(Context& cx, Expr* object, TypeRef type) {
  const Loc loc = object->loc;
  const int64_t demands =
      type->axes.empty() ? (type->element->is_const ? 0 : int64_t{kViewWritable}) : view_demands(type);
  Expr* demanded = integer(cx, cx.types.int_, demands, loc);
  cx.part<ViewNotes>().demands.insert(demanded);
  return view_call(
      cx, is_on_grid(cx) || is_offloading_entry(cx) ? "device_array_acquire" : "ndarray_acquire",
      {type_argument(cx, type, loc), object, kind_argument(cx, type, loc), item_size_argument(cx, type, loc), demanded},
      loc, type);
}

}  // namespace pyxc::sema::kernels
