// The operators that look at types and storage: `<T>x`, `&x` and `sizeof`.
#include "sema/cpp.h"
#include "sema/members.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

Expr* cast_object(Context& cx, Expr* value, TypeRef type, bool checked, Loc loc) {
  if (!checked || type == cx.types.object) return cast(cx, value, type);
  return block(cx, [&] {
    Expr* object = once(cx, value);
    emit_evaluate(cx, primitive(cx, type->cls->is_exact ? "check_exact_type" : "check_instance",
                                {object, type_object(cx, type, loc), boolean(cx, false, loc)}, loc));
    Expr* result = copy_of(cx, cast(cx, object, type));
    result->never_none = true;
    return result;
  });
}

// Whatever it stood for, a value that was cast behaves as its new type says.
Expr* as_declared(Context& cx, Expr* value) {
  if (value->exactness == Exactness::Declared && value->c_version == nullptr) return value;
  Expr* result = copy_of(cx, value);
  result->exactness = Exactness::Declared;
  result->c_version = nullptr;
  return result;
}

}  // namespace

Expr* explicit_cast(Context& cx, Expr* value, TypeRef type, bool checked, Loc loc) {
  if (type->is(Kind::Error)) return cx.failed(loc);
  if (type->is(Kind::Reference)) type = type->element;
  if (type->is(Kind::Array)) type = cx.types.pointer(type->element);
  type = type->unqualified;
  if (is_error(value)) return make(cx, ExprKind::Cast, type, loc, {value});  // inference still needs the type
  if (type->is_numeric()) value = prefer_c(value);
  const TypeRef from = value->type;
  if (type->is(Kind::Void)) {
    return block(cx, [&] {
      emit_evaluate(cx, value);
      return nullptr;
    });
  }
  if (type->is_object()) {
    if (from->is_object()) return as_declared(cx, cast_object(cx, value, type, checked, loc));
    if (from->is(Kind::Null)) return zero(cx, type, loc);  // for a C function that takes NULL in place of an object
    if (from->is(Kind::Pointer) && !from->is_c_string())
      return cast_object(cx, cast(cx, value, type), type, checked, loc);
    return coerce(cx, value, type);
  }
  // Cython takes `<PyObject>x` for `<PyObject*>x`.
  if (from->is_object() && type->is(Kind::Record) && type->record->cname == "PyObject")
    return cast(cx, value, cx.types.pointer(type));
  if (from->is_object() && type->is(Kind::Pointer) && !type->is_c_string()) return cast(cx, value, type);
  if (from->is_managed() || type->is_view() || type->is(Kind::Record)) return as_declared(cx, coerce(cx, value, type));
  if (type->is(Kind::Bool)) return as_declared(cx, cast(cx, to_condition(cx, as_declared(cx, value)), type));
  value = decay(cx, value);
  const bool from_address = value->type->is_pointer_like();
  const bool is_valid = type->is(Kind::Pointer)
                            ? from_address || from->is_integral()
                            : type->is_numeric() && (from->is_numeric() || (from_address && type->is_integral()));
  if (!is_valid) return cx.fail(Diag::Conversion, loc, "cannot cast '{}' to '{}'", from->name, type->name);
  if (is_literal_of(value, type)) {
    return integer(cx, type, value->integer, loc);
  }
  return make(cx, ExprKind::Cast, type, loc, {value});
}

Expr* resolve_cast(Context& cx, const syntax::Cast& cast) {
  if (cast.type->is<syntax::ViewType>()) return cast_to_view(cx, cast);
  const TypeRef type = resolve_type(cx, *cast.type);
  if (Expr* method = type->is(Kind::Pointer) ? c_method_pointer(cx, *cast.operand) : nullptr)
    return explicit_cast(cx, method, type, false, cast.loc);
  const bool guides = type->is(Kind::Record) || (type->is_builtin() && cast.operand->is<syntax::Subscript>()) ||
                      (type->is(Kind::Pointer) && cast.operand->is<syntax::StringLiteral>());
  return explicit_cast(cx, resolve(cx, *cast.operand, guides ? type : nullptr), type, cast.checked, cast.loc);
}

Expr* resolve_address(Context& cx, const syntax::Expr& operand, Loc loc) {
  if (Expr* result = overridden_operator(cx, "&", {&operand}, loc)) return result;
  if (Expr* method = c_method_pointer(cx, operand)) return method;
  Expr* place = resolve(cx, operand);
  if (is_error(place)) return place;
  if (place->type->is(Kind::Function)) return decay(cx, place);
  if (place->type->is_managed()) {
    cx.error(Diag::Operand, loc, "cannot take the address of a {}",
             place->type->is_view() ? "memoryview" : "Python object")
        .with_hint(place->type->is_view() ? "take that of an element: &view[0]" : "cast it: <PyObject*>value");
    return cx.failed(loc);
  }
  if (!is_place(place)) return cx.fail(Diag::Operand, loc, "cannot take the address of a value that is not stored");
  // What is written through the pointer would go unnoticed by the check.
  if (place->kind == ExprKind::Variable) place->variable->is_checked = false;
  return address_of(cx, place, loc);
}

TypeRef type_of(Context& cx, const syntax::Expr& expr) {
  const Enter unevaluated(cx);
  cx.has_gil = true;
  TypeRef type = nullptr;
  collect(cx, [&] { type = resolve(cx, expr)->type; });
  return type;
}

Expr* resolve_sizeof(Context& cx, const syntax::TypeOrExpr& operand, Loc loc) {
  TypeRef type = nullptr;
  bool names_type = true;
  if (operand.type != nullptr) {
    const Enter attempt(cx);
    if (operand.expr != nullptr) ++cx.muted;
    type = resolve_type(cx, *operand.type);
  }
  if (operand.expr != nullptr && (type == nullptr || type->is(Kind::Error))) {
    type = as_type(cx, *operand.expr);
    const auto* member = operand.expr->as<syntax::Attribute>();
    const TypeRef owner = member != nullptr ? as_type(cx, *member->value) : nullptr;
    if (type == nullptr && owner != nullptr && (owner->is(Kind::Record) || owner->is_extension())) {
      if (Expr* part = c_member(cx, zero(cx, owner, loc), member->attribute.text, loc))
        return size_of(cx, part->type, loc);
    }
    names_type = type != nullptr;
    if (type == nullptr) type = type_of(cx, *operand.expr);
  }
  if (type == nullptr || type->is(Kind::Error)) return make(cx, ExprKind::Cast, cx.types.size, loc, {cx.failed(loc)});
  if (type->is(Kind::Void)) return cx.fail(Diag::Operand, loc, "'void' has no size");
  return size_of(cx, names_type && type->is_extension() ? type->cls->layout : type, loc);
}

}  // namespace pyxc::sema
