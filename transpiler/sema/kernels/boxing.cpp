// The values of kernels to Python objects, and back.
#include "sema/kernels/boxing.h"
#include "sema/kernels/arrays.h"

#include "sema/kernels/static_values.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/kernels/values.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels {
namespace {

Expr* box_number(Context& cx, Expr* value) {
  const TypeRef type = value->type->unqualified;
  const Loc loc = value->loc;
  if (type->is(Kind::Bool)) return primitive(cx, "bint_to_object", {cast(cx, value, cx.types.bint)}, loc);
  if (type->is(Kind::Float)) return primitive(cx, "double_to_object", {cast(cx, value, cx.types.double_)}, loc);
  if (type->is(Kind::Complex))
    return primitive(cx, "complex_to_object", {cast(cx, value, cx.types.double_complex)}, loc);
  return to_object(cx, cast(cx, value, type->is_signed ? cx.types.long_ : cx.types.ulong));
}

Expr* unbox_number(Context& cx, Expr* object, TypeRef type) {
  const char* name = type->is(Kind::Bool)      ? "kernel_unbox_bool"
                     : type->is(Kind::Float)   ? "double_from_object"
                     : type->is(Kind::Complex) ? "complex_from_object"
                                               : "kernel_unbox_integer";
  return cast(cx, primitive(cx, name, {object}, object->loc), type);
}

Expr* field_names_constant(Context& cx, const Structure& named, Loc loc) {
  checked::Constant names{.kind = checked::Constant::Kind::Tuple};
  for (const std::string& each : named.names)
    names.items.push_back({.kind = checked::Constant::Kind::Str, .text = each});
  return constant(cx, std::move(names), loc);
}

Expr* box_named_class(Context& cx, const Structure& named, Loc loc) {
  return primitive(cx, "kernel_named_class", {str_constant(cx, named.text, loc), field_names_constant(cx, named, loc)},
                   loc);
}

Exprs boxed_members(Context& cx, Expr* structure) {
  Exprs items;
  for (Expr* member : members_of(cx, structure)) items.push_back(once(cx, box(cx, member)));
  return items;
}

Expr* box_optional(Context& cx, Expr* optional) {
  const Loc loc = optional->loc;
  Expr* present = block(cx, [&] { return box(cx, member_of(cx, optional, 1)); });
  return conditional(cx, member_of(cx, optional, 0), present, cast(cx, none(cx, loc), cx.types.object), loc);
}

Expr* box_structure(Context& cx, Expr* value, const Structure& known) {
  const Loc loc = value->loc;
  const std::string& family = known.family;
  const auto imported = [&](const std::string& dotted) {
    return primitive(cx, "kernel_import_name", {str_constant(cx, dotted, loc)}, loc);
  };
  if (family == "none") return none(cx, loc);
  if (family == "ellipsis") return constant(cx, {.kind = checked::Constant::Kind::Ellipsis}, loc);
  if (family == "text") return str_constant(cx, known.text, loc);
  if (family == "literal") return box_number(cx, static_value(cx, value->type, loc));
  if (family == "name" || family == "module" || family == "enumeration") return imported(known.text);
  if (family == "member" || family == "int_member")
    return call_object(cx, once(cx, imported(known.text)), boxed_members(cx, value), loc);
  if (family == "dtype")
    return call_object(cx, imported("numpy.dtype"), {str_constant(cx, number_name(known.argument), loc)}, loc);
  if (family == "named_class") return box_named_class(cx, known, loc);
  if (family == "optional") return box_optional(cx, value);
  if (family == "slice") return primitive(cx, "build_slice", boxed_members(cx, value), loc);
  if (family == "tuple" && known.text.empty()) return tuple_of(cx, boxed_members(cx, value), loc);
  if (family == "tuple") {
    const Exprs items = boxed_members(cx, value);
    return call_object(cx, box_named_class(cx, known, loc), items, loc);
  }
  if (Expr* boxed = try_library(cx, "conversion.box", {{value}, {}, loc})) return boxed;
  reject_unsupported(loc, fmt::format("a kernel cannot give Python a value of type {}", describe(cx, value->type)));
}

Expr* unbox_optional(Context& cx, Expr* object, TypeRef type, TypeRef held) {
  const Loc loc = object->loc;
  Expr* present = block(cx, [&] { return convert(cx, stable(cx, unbox(cx, object, held)), type); });
  Expr* absent = block(cx, [&] { return convert(cx, none_value(cx, loc), type); });
  return conditional(cx, is_identical(cx, object, none(cx, loc), loc), absent, present, loc);
}

Expr* unbox_structure(Context& cx, Expr* object, TypeRef type, const Structure& known) {
  const Loc loc = object->loc;
  const std::string& family = known.family;
  const auto from_members = [&](const std::function<Expr*(size_t)>& member) {
    return assembled(cx, type, loc, [&](size_t index, TypeRef held) { return unbox(cx, member(index), held); });
  };
  const auto name_of = [&](size_t index) { return str_constant(cx, known.names[index], loc); };
  if (Expr* value = taichi::from_python(cx, object, type)) return value;
  if (family == "optional") return unbox_optional(cx, object, type, known.members[1]);
  if (family == "int_member") return from_members([&](size_t) { return object; });
  if (family == "member") return from_members([&](size_t) { return load_attribute(cx, object, "_value_", loc); });
  if (family == "vectorized" || family == "stencil") return from_members([&](size_t) { return object; });
  if (family == "function")
    return from_members([&](size_t index) { return primitive(cx, "kernel_captured", {object, name_of(index)}, loc); });
  if (family == "slice") {
    return assembled(cx, type, loc, [&](size_t index, TypeRef held) {
      Expr* which = integer_literal(cx, static_cast<int64_t>(index), loc);
      return convert(cx, stable(cx, cast(cx, primitive(cx, "kernel_slice_part", {object, which}, loc), cx.types.long_)),
                     held);
    });
  }
  if (family == "tuple") {
    emit_evaluate(
        cx, primitive(cx, "kernel_check_tuple", {object, integer_literal(cx, std::ssize(known.members), loc)}, loc));
    return from_members([&](size_t index) {
      return primitive(cx, "kernel_tuple_item", {object, integer_literal(cx, static_cast<int64_t>(index), loc)}, loc);
    });
  }
  if (Expr* value = try_library(cx, "conversion.unbox", {{object, type_value(cx, type, loc)}, {}, loc})) return value;
  reject_unsupported(loc, fmt::format("a kernel cannot take a value of type {} from Python", describe(cx, type)));
}

}  // namespace

Expr* assembled(Context& cx, TypeRef type, Loc loc, const std::function<Expr*(size_t, TypeRef)>& member) {
  if (is_static(cx, type)) return static_value(cx, type, loc);
  const Types& members = structure_of(cx, type)->members;
  Exprs fields;
  for (size_t index = 0; index < members.size(); ++index) {
    if (!is_static(cx, members[index])) fields.push_back(stable(cx, member(index, members[index])));
  }
  return make(cx, ExprKind::Aggregate, type, loc, std::move(fields));
}

Expr* box(Context& cx, Expr* value) {
  const TypeRef type = value->type;
  if (type->is_object()) return cast(cx, value, cx.types.object);
  if (type->is_numeric()) return cast(cx, box_number(cx, value), cx.types.object);
  if (is_array(type)) return cast(cx, box_array(cx, value), cx.types.object);
  value = stable(cx, value);
  if (is_never(cx, value->type)) return cast(cx, none(cx, value->loc), cx.types.object);
  const Structure* known = structure_of(cx, value->type);
  return cast(cx, known != nullptr ? box_structure(cx, value, *known) : to_object(cx, value), cx.types.object);
}

Expr* unbox(Context& cx, Expr* object, TypeRef type) {
  if (is_static(cx, type)) return static_value(cx, type, object->loc);
  if (type->is_numeric()) return unbox_number(cx, object, type);
  if (is_array(type)) return unbox_array(cx, object, type);
  const Structure* known = structure_of(cx, type);
  return known != nullptr ? unbox_structure(cx, once(cx, object), type, *known) : coerce(cx, object, type);
}

}  // namespace pyxc::sema::kernels
