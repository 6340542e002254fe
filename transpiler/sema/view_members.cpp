// The attributes and methods of a view that compiled code answers itself.
#include "sema/kernels/array_expressions.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema {
namespace {

// The same as a number that stands for a Python int, as these attributes are in Cython.
Expr* as_weak_count(Expr* count) {
  count->exactness = Exactness::Weak;
  return count;
}

Expr* product_of_extents(Context& cx, Expr* view, Expr* factor, Loc loc) {
  return as_weak_count(block(cx, [&] {
    Expr* held = view->kind == ExprKind::Variable ? view : once(cx, view);
    for (size_t axis = 0; axis < view->type->axes.size(); ++axis) {
      factor = binary(cx, types::Binary::Multiply, cx.types.ssize, factor, view_extent(cx, held, axis, loc), loc);
    }
    return factor;
  }));
}

Expr* constant_of_view(Context& cx, Expr* view, Expr* value) {
  if (view->kind == ExprKind::Variable) return as_weak_count(value);
  return as_weak_count(block(cx, [&] {
    emit_evaluate(cx, view);
    return value;
  }));
}

Expr* transposed(Context& cx, Expr* view, Loc loc) {
  static const checked::ViewOperation kTranspose{.kind = checked::ViewOperation::Kind::Transpose};
  const std::vector<types::Axis> axes(view->type->axes.rbegin(), view->type->axes.rend());
  Expr* result = make(cx, ExprKind::View, part_type(cx, view->type, axes), loc, {view});
  result->view = &kTranspose;
  return result;
}

Expr* sizes_as_tuple(Context& cx, Expr* array, const std::string& name, Loc loc) {
  const size_t rank = array->type->axes.size();
  return block(cx, [&] {
    Expr* held = once(cx, array);
    Expr* tuple = make(cx, ExprKind::Aggregate, cx.types.tuple(std::vector<TypeRef>(rank, cx.types.ssize)), loc);
    for (size_t axis = 0; axis < rank; ++axis) {
      tuple->operands.push_back(view_extent(cx, held, axis, loc));
      tuple->operands.back()->operands[0] = view_field(cx, held, name, loc);
    }
    return tuple;
  });
}

}  // namespace

Expr* view_field(Context& cx, Expr* view, const std::string& name, Loc loc) {
  const TypeRef type = name == "owner"  ? cx.types.void_pointer
                       : name == "data" ? cx.types.pointer(cx.types.char_)
                                        : cx.types.array(cx.types.ssize, static_cast<int64_t>(view->type->axes.size()));
  Expr* member = make(cx, ExprKind::Field, type, loc, {view});
  member->text = name;
  return member;
}

Expr* view_extent(Context& cx, Expr* view, size_t axis, Loc loc) {
  return make(cx, ExprKind::Index, cx.types.ssize, loc,
              {view_field(cx, view, "shape", loc), integer(cx, cx.types.ssize, static_cast<int64_t>(axis), loc)});
}

Expr* view_length(Context& cx, Expr* view, Loc loc) { return as_weak_count(view_extent(cx, view, 0, loc)); }

Expr* view_attribute(Context& cx, Expr* view, const std::string& name, Loc loc) {
  const TypeRef ssize = cx.types.ssize;
  const auto item_size = [&] { return cast(cx, size_of(cx, view->type->element, loc), ssize); };
  if (name == "shape" || name == "strides") {
    return view->type->is_ndarray ? sizes_as_tuple(cx, view, name, loc) : view_field(cx, view, name, loc);
  }
  if (name == "flags" || name == "setflags" || name == "resize") kernels::keep_array_object(cx, view);
  if (name == "_data") return view_field(cx, view, "data", loc);
  if (name == "T") return transposed(cx, view, loc);
  if (name == "size") return product_of_extents(cx, view, integer(cx, ssize, 1, loc), loc);
  if (name == "nbytes") return product_of_extents(cx, view, item_size(), loc);
  if (name == "itemsize") return constant_of_view(cx, view, item_size());
  if (name == "ndim") {
    return constant_of_view(cx, view, integer(cx, ssize, static_cast<int64_t>(view->type->axes.size()), loc));
  }
  return nullptr;
}

Expr* view_method(Context& cx, Expr* view, const std::string& name, const syntax::Call& call) {
  if (view->type->is_ndarray) return nullptr;
  const bool copies = name == "copy" || name == "copy_fortran";
  if (!copies && name != "is_c_contig" && name != "is_f_contig") return nullptr;
  const Loc loc = call.loc;
  if (!call.arguments.empty() || !call.keywords.empty()) {
    return cx.fail(Diag::Arguments, loc, "{}() of a memoryview takes no arguments", name);
  }
  const ViewDemand order = name == "copy" || name == "is_c_contig" ? kViewCOrder : kViewFortranOrder;
  Expr* order_argument = integer(cx, cx.types.int_, order, loc);
  const TypeRef element = view->type->element;
  Expr* source = cast(cx, view, cx.types.view(cx.types.qualified(element, true), view->type->axes));
  if (!copies) return view_call(cx, "view_is_contiguous", {source, size_of(cx, element, loc), order_argument}, loc);
  if (!require_gil(cx, loc, "copying a memoryview")) return cx.failed(loc);
  const TypeRef type = cx.types.view(element->unqualified, contiguous_axes(view->type->axes.size(), order));
  return view_call(cx, "view_duplicate",
                   {type_argument(cx, type, loc), source, describe_element(cx, element, loc), order_argument}, loc,
                   type);
}

}  // namespace pyxc::sema
