// The types of views, from the axes that the source spells, and the classes of `cython.view`.
#include <algorithm>

#include "sema/view_calls.h"

namespace pyxc::sema {
namespace {

using types::Axis;

enum class AxisStep : uint8_t { Strided, One, Contiguous, Invalid };

AxisStep read_axis_step(Context& cx, const syntax::Slice& axis) {
  if (axis.lower != nullptr || axis.upper != nullptr) {
    cx.error(Diag::View, axis.loc, "an axis of a memoryview type takes no {}",
             axis.lower != nullptr ? "start" : "stop");
    return AxisStep::Invalid;
  }
  if (axis.step == nullptr) return AxisStep::Strided;
  if (const auto* literal = axis.step->as<syntax::IntLiteral>(); literal != nullptr && literal->value == 1U) {
    return AxisStep::One;
  }
  const std::string name = magic_name(cx, *axis.step).value_or("");
  // A generic axis may also be indirect. Such a buffer is refused when the view is acquired.
  if (name == "view.strided" || name == "view.generic") return AxisStep::Strided;
  if (name == "view.contiguous") return AxisStep::Contiguous;
  if (name == "view.indirect" || name == "view.indirect_contiguous") {
    cx.unsupported(axis.step->loc, "an indirect axis of a memoryview");
  } else {
    cx.error(Diag::View, axis.step->loc, "the step of a memoryview axis must be 1 or a layout from 'cython.view'");
  }
  return AxisStep::Invalid;
}

bool can_be_element(TypeRef type, bool is_member) {
  if (type->is(Kind::Array)) return can_be_element(type->element, true);
  if (type->is(Kind::Fused) || type->is(Kind::Pointer) || type->is_numeric()) return true;
  if (type->is_object()) return !is_member;
  if (!type->is(Kind::Record) || type->is_cpp_class() || !type->record->is_complete) return false;
  return std::all_of(type->record->fields.begin(), type->record->fields.end(),
                     [](const types::Field& member) { return can_be_element(member.type, true); });
}

struct ViewClasses {
  TypeRef array = nullptr;
  TypeRef memoryview = nullptr;
};

TypeRef make_array_class(Context& cx) {
  types::Context& types = cx.types;
  const TypeRef text = types.pointer(types.char_);
  const TypeRef release = types.pointer(
      types.function({.result = types.void_, .parameters = {{.name = "data", .type = types.void_pointer}}}));
  const TypeRef layout = types.record({.name = "array",
                                       .cname = "pyxc_array",
                                       .fields = {{"data", "slice.data", text},
                                                  {"len", "len", types.ssize},
                                                  {"format", "format", text},
                                                  {"ndim", "slice.axes", types.int_},
                                                  {"itemsize", "itemsize", types.ssize},
                                                  {"callback_free_data", "callback_free_data", release},
                                                  {"free_data", "free_data", types.bint},
                                                  {"dtype_is_object", "dtype_is_object", types.bint}},
                                       .is_extern = true,
                                       .is_complete = true});
  return types.instance({.form = types::Class::Form::Builtin,
                         .name = "array",
                         .module = "cython.view",
                         .type_object = "pyxc_array_class()",
                         .layout = layout});
}

}  // namespace

std::vector<Axis> contiguous_axes(size_t count, ViewDemand order) {
  std::vector<Axis> axes(count, Axis::Follow);
  (order == kViewCOrder ? axes.back() : axes.front()) = Axis::Contiguous;
  return axes;
}

TypeRef part_type(Context& cx, TypeRef whole, std::vector<Axis> axes) {
  if (!whole->is_ndarray) return cx.types.view(whole->element, axes);
  std::replace(axes.begin(), axes.end(), Axis::Follow, Axis::Strided);
  return cx.types.ndarray(whole->element, axes);
}

bool check_view_element(Context& cx, TypeRef element, Loc loc) {
  if (element->is(Kind::Error)) return false;
  if (can_be_element(element, false)) return true;
  cx.error(Diag::View, loc, "a memoryview cannot hold elements of type '{}'", element->name);
  return false;
}

TypeRef view_type(Context& cx, TypeRef element, const std::vector<const syntax::Slice*>& axes, Loc loc) {
  if (!check_view_element(cx, element, loc)) return cx.types.error;
  if (axes.size() > kMaxViewAxes) {
    return cx.fail(Diag::View, loc, "a memoryview has at most {} axes, not {}", kMaxViewAxes, axes.size())->type;
  }
  std::vector<Axis> layout(axes.size(), Axis::Strided);
  bool has_contiguous_axis = false;
  for (size_t position = 0; position < axes.size(); ++position) {
    const AxisStep step = read_axis_step(cx, *axes[position]);
    if (step == AxisStep::Invalid) return cx.types.error;
    if (step == AxisStep::Strided) continue;
    const bool is_last = position + 1 == axes.size();
    if (has_contiguous_axis || (position != 0 && !is_last)) {
      return cx
          .fail(Diag::View, axes[position]->loc,
                "only one axis of a memoryview can be contiguous: the first or the last")
          ->type;
    }
    has_contiguous_axis = true;
    if (step == AxisStep::One) layout = contiguous_axes(axes.size(), is_last ? kViewCOrder : kViewFortranOrder);
    layout[position] = Axis::Contiguous;
  }
  return cx.types.view(element, layout);
}

TypeRef view_magic_type(Context& cx, const std::string& name) {
  auto& classes = cx.part<ViewClasses>();
  if (name == "array" || name == "view.array") {
    if (classes.array == nullptr) classes.array = make_array_class(cx);
    return classes.array;
  }
  if (name != "memoryview" && name != "view.memoryview") return nullptr;
  if (classes.memoryview == nullptr) {
    classes.memoryview = cx.types.instance({.form = types::Class::Form::Builtin,
                                            .name = "cython.view.memoryview",
                                            .module = "cython.view",
                                            .type_object = "pyxc_view_class()"});
  }
  return classes.memoryview;
}

Expr* view_array_field(Context& cx, Expr* object, const std::string& name, Loc loc) {
  const TypeRef array = cx.part<ViewClasses>().array;
  if (array == nullptr || object->type->cls != array->cls) return nullptr;
  const TypeRef layout = array->cls->layout;
  const types::Field* found = layout->record->field(name);
  if (found == nullptr) return nullptr;
  return field(cx, make(cx, ExprKind::Instance, layout, loc, {checked_not_none(cx, object, name)}), *found, loc);
}

Expr* view_magic_value(Context& cx, const std::string& name, Loc loc) {
  if (const TypeRef cls = view_magic_type(cx, name)) return type_object(cx, cls, loc);
  static const std::map<std::string, std::string, std::less<>> kLayouts = {
      {"generic", "<strided and direct or indirect>"},
      {"strided", "<strided and direct>"},
      {"indirect", "<strided and indirect>"},
      {"contiguous", "<contiguous and direct>"},
      {"indirect_contiguous", "<contiguous and indirect>"},
  };
  const auto found = kLayouts.find(name.substr(name.find('.') + 1));
  return found == kLayouts.end() ? nullptr : str_constant(cx, found->second, loc);
}

}  // namespace pyxc::sema
