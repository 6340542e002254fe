// What the library's code for arrays stands on: allocation, views, and the fields of an array.
#include <algorithm>
#include <numeric>

#include "sema/aliasing.h"
#include "sema/kernels/arrays.h"
#include "sema/kernels/intrinsics.h"
#include "sema/kernels/values.h"
#include "sema/view_calls.h"

namespace pyxc::sema::kernels {
namespace array_intrinsics {
namespace {

// One value for each name; null for one that is not given, or is None.
Exprs by_name(Context& cx, const Call& call, const std::vector<std::string_view>& names) {
  Exprs values = call.arguments;
  values.resize(names.size());
  for (const auto& [name, value] : call.keywords) {
    values.at(static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin())) = value;
  }
  for (Expr*& value : values) value = value != nullptr && is_none_value(cx, value) ? nullptr : value;
  return values;
}

TypeRef element_named(Context& cx, const Expr* value, Loc loc) {
  const TypeRef type = named_type(cx, value);
  if (type == nullptr || !type->is_numeric()) {
    reject_unsupported(loc, fmt::format("a kernel has no arrays whose dtype is {}", describe(cx, value->type)));
  }
  return type;
}

Layout layout_named(Context& cx, const Expr* value, Layout otherwise, Loc loc) {
  if (value == nullptr) return otherwise;
  const std::string* name = text_of(cx, value);
  if (name != nullptr && (*name == "C" || *name == "F")) return *name == "C" ? Layout::C : Layout::Fortran;
  if (name == nullptr || *name != "A" || otherwise != Layout::Any) reject(loc, "the order must be 'C' or 'F'");
  return Layout::Any;
}

bool is_set(const Expr* flag) { return flag != nullptr && flag->kind == ExprKind::Integer && flag->integer != 0; }

TypeRef type_in_layout(Context& cx, TypeRef element, size_t rank, Layout layout, Loc loc) {
  return array_type_with(cx, element, array_type(cx, element, rank, layout)->axes, loc);
}

Expr* allocate(Context& cx, const Call& call) {
  const Exprs given = by_name(cx, call, {"shape", "dtype", "order", "zeroed"});
  const Exprs extents = members_of(cx, given[0]);
  const TypeRef type = type_in_layout(cx, element_named(cx, given[1], call.loc), extents.size(),
                                      layout_named(cx, given[2], Layout::C, call.loc), call.loc);
  return allocate_array(cx, type, extents, is_set(given[3]), call.loc);
}

Expr* strided_view(Context& cx, const Call& call) {
  const Exprs given = by_name(cx, call, {"base", "offset", "shape", "strides", "layout", "dtype", "readonly"});
  const TypeRef own = given[0]->type->element;
  const TypeRef element = given[5] == nullptr ? own->unqualified : element_named(cx, given[5], call.loc);
  if (element != own->unqualified && element != own->element) allow_loose_aliasing(cx);
  const Exprs extents = members_of(cx, given[2]);
  const Exprs strides = members_of(cx, given[3]);
  if (extents.size() != strides.size()) reject(call.loc, "the shape and the strides differ in length");
  const TypeRef type = type_in_layout(cx, cx.types.qualified(element, own->is_const || is_set(given[6])),
                                      extents.size(), layout_named(cx, given[4], Layout::Any, call.loc), call.loc);
  return strided_array(cx, type, given[0], given[1], extents, strides, call.loc);
}

Expr* permuted(Context& cx, Expr* array, const Call& call) {
  std::vector<size_t> order(array->type->axes.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (call.arguments.size() == 1) return permuted_array(cx, array, order, call.loc);
  std::vector<size_t> given;
  for (const Expr* axis : members_of(cx, call.arguments[1])) given.push_back(static_cast<size_t>(axis->integer));
  if (!std::is_permutation(given.begin(), given.end(), order.begin(), order.end())) {
    reject(call.loc, "axes don't match array");
  }
  return permuted_array(cx, array, given, call.loc);
}

Expr* layout(Context& cx, Expr* array, const Call& call) {
  const Layout found = layout_of(array->type);
  return text_value(cx, found == Layout::C ? "C" : found == Layout::Fortran ? "F" : "A", call.loc);
}

Expr* assume_layout(Context& cx, Expr* array, const Call& call) {
  const Layout assumed = layout_named(cx, call.arguments.at(1), Layout::Any, call.loc);
  return cast(cx, array, array_type(cx, array->type->element, array->type->axes.size(), assumed));
}

Expr* is_readonly(Context& cx, Expr* array, const Call& call) {
  return bool_value(cx, array->type->element->is_const, call.loc);
}

Expr* data_pointer(Context& cx, Expr* array, const Call& call) {
  return cast(cx, view_field(cx, array, "data", call.loc), cx.types.pointer(array->type->element->unqualified));
}

Expr* data_address(Context& cx, Expr* array, const Call& call) {
  return cast(cx, view_field(cx, array, "data", call.loc), cx.types.long_);
}

Expr* keep_alive(Context& cx, Expr* array, const Call& call) {
  emit_evaluate(cx, array);
  return none_value(cx, call.loc);
}

Expr* copy_into(Context& cx, Expr* target, const Call& call) {
  Expr* source = call.arguments.at(1);
  if (target->type->element->is_const) reject(call.loc, "assignment destination is read-only");
  if (!is_array(source->type) || source->type->axes.size() != target->type->axes.size() ||
      source->type->element->unqualified != target->type->element) {
    return nullptr;
  }
  Expr* item_size = cast(cx, size_of(cx, target->type->element, call.loc), cx.types.ssize);
  emit_evaluate(cx, view_call(cx, "ndarray_copy", {target, source, item_size}, call.loc));
  return none_value(cx, call.loc);
}

template <auto Size>
Expr* sizes(Context& cx, Expr* array, const Call& call) {
  Exprs members;
  for (size_t axis = 0; axis < array->type->axes.size(); ++axis) {
    members.push_back(stable(cx, Size(cx, array, axis, call.loc)));
  }
  return tuple_value(cx, members, call.loc);
}

Expr* rank(Context& cx, Expr* array, const Call& call) {
  return int_value(cx, static_cast<int64_t>(array->type->axes.size()), call.loc);
}

Expr* dtype(Context& cx, Expr* array, const Call& call) { return type_value(cx, array->type->element, call.loc); }

Expr* as_dtype(Context& cx, const Call& call) {
  if (call.arguments.size() != 1 || !call.keywords.empty()) return nullptr;
  return type_value(cx, element_named(cx, call.arguments[0], call.loc), call.loc);
}

Intrinsic on_array(Expr* (*operation)(Context&, Expr* array, const Call&)) {
  return [operation](Context& cx, const Call& call) {
    const bool has_array = !call.arguments.empty() && is_array(call.arguments[0]->type);
    return has_array ? operation(cx, call.arguments[0], call) : nullptr;
  };
}

void add_all(Intrinsics& intrinsics) {
  intrinsics.functions.insert({{"intrinsics.allocate", allocate},
                               {"intrinsics.strided_view", strided_view},
                               {"intrinsics.as_dtype", as_dtype},
                               {"numpy.dtype", as_dtype},
                               {"intrinsics.permuted", on_array(permuted)},
                               {"intrinsics.layout", on_array(layout)},
                               {"intrinsics.assume_layout", on_array(assume_layout)},
                               {"intrinsics.is_readonly", on_array(is_readonly)},
                               {"intrinsics.data_pointer", on_array(data_pointer)},
                               {"intrinsics.data_address", on_array(data_address)},
                               {"intrinsics.keep_alive", on_array(keep_alive)},
                               {"intrinsics.copy_into", on_array(copy_into)}});
  intrinsics.attributes.insert({{"array.shape", on_array(sizes<array_extent>)},
                                {"array.strides", on_array(sizes<array_stride>)},
                                {"array.ndim", on_array(rank)},
                                {"array.dtype", on_array(dtype)},
                                {"array.T", on_array(permuted)}});
  for (const std::string name :
       {"bool",   "bool_",  "int8",     "int16",     "int32",     "int64",      "uint8",   "uint16",
        "uint32", "uint64", "float32",  "float64",   "complex64", "complex128", "byte",    "ubyte",
        "short",  "ushort", "intc",     "uintc",     "int_",      "uint",       "intp",    "uintp",
        "long",   "ulong",  "longlong", "ulonglong", "single",    "double",     "csingle", "cdouble"}) {
    intrinsics.attributes.emplace("numpy." + name, [name](Context& cx, const Call& call) {
      return type_value(cx, number_type(cx, name), call.loc);
    });
  }
  intrinsics.attributes.emplace("numpy.newaxis",
                                [](Context& cx, const Call& call) { return none_value(cx, call.loc); });
}

}  // namespace
}  // namespace array_intrinsics

void add_array_intrinsics(Intrinsics& intrinsics) { array_intrinsics::add_all(intrinsics); }

}  // namespace pyxc::sema::kernels
