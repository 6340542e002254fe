// Attributes: fields of C values and extension types, members of cimported modules, and Python's own.
#include "sema/members.h"

#include "sema/cpp.h"
#include "sema/extension.h"
#include "sema/misspellings.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

Expr* record_member(Context& cx, Expr* record, bool is_through_pointer, const std::string& name, Loc loc) {
  const types::Record& fields = *record->type->record;
  if (const types::Field* found = fields.field(name)) {
    Expr* result = field(cx, record, *found, loc);
    if (record->type->is_const) result->type = cx.types.qualified(result->type, true);
    return result;
  }
  // The methods of the dict or tuple that it converts to.
  static const std::set<std::string> kPythonMethods = {"keys", "values", "items", "get", "count", "index"};
  const bool converts = !is_through_pointer && has_python_form(record->type);
  if (converts && (kPythonMethods.contains(name) || record->type->is_cpp_class())) return nullptr;
  std::string names;
  for (const types::Field& each : fields.fields) names += (names.empty() ? "" : ", ") + each.name;
  const Spelling spelling = spelling_of_field(cx, record->type, name);
  cx.error(Diag::Member, loc, "'{}' has no {} '{}'", record->type->name,
           record->type->is_cpp_class() ? "member" : "field", name)
      .with_hint(spelling.hint(record->type->is_cpp_class()
                                   ? "a member must be declared, and a method can only be called"
                               : names.empty() ? "none of its fields is declared"
                                               : "its fields are " + names));
  return cx.failed(loc);
}

}  // namespace

Expr* c_member(Context& cx, Expr* object, const std::string& name, Loc loc) {
  const TypeRef type = object->type;
  if (is_error(object)) return object;
  if (type->is_view()) return view_attribute(cx, object, name, loc);
  if (Expr* member = view_array_field(cx, object, name, loc)) return member;
  if (type->is_extension()) return extension_field(cx, object, name, loc);
  if (type->is(Kind::Record)) return record_member(cx, object, false, name, loc);
  if ((type->is(Kind::Pointer) || type->is(Kind::Array)) && type->element->is(Kind::Record)) {
    return record_member(cx, deref(cx, decay(cx, object), loc), type->is(Kind::Pointer), name, loc);
  }
  if (type->is(Kind::Complex) && (name == "real" || name == "imag")) {
    return make(cx, name == "real" ? ExprKind::Real : ExprKind::Imaginary, type->element, loc, {object});
  }
  return nullptr;
}

Expr* load_attribute(Context& cx, Expr* object, const std::string& name, Loc loc) {
  if (Expr* member = c_member(cx, object, name, loc)) return member;
  return overloaded(cx, "operator getattr", {to_object(cx, object), str_constant(cx, name, loc)}, loc);
}

Expr* c_method_pointer(Context& cx, const syntax::Expr& expr) {
  const auto* attribute = expr.as<syntax::Attribute>();
  if (attribute == nullptr) return nullptr;
  const syntax::Expr* root = attribute->value;
  while (root->is<syntax::Attribute>()) root = root->get<syntax::Attribute>().value;
  if (!root->is<syntax::Name>()) return nullptr;
  Expr* object = nullptr;
  {
    const Enter quietly(cx);
    ++cx.muted;
    object = resolve(cx, *attribute->value);
  }
  const std::string& name = attribute->attribute.text;
  Callable* method = object->type->is_extension() ? find_c_method(cx, object->type, name) : nullptr;
  if (method == nullptr || !method->instances.empty()) return nullptr;
  return block(cx, [&] {
    Expr* self = once(cx, checked_not_none(cx, object, name));
    return decay(cx, c_method_value(cx, object->type, self, *method, expr.loc));
  });
}

Expr* resolve_attribute(Context& cx, const syntax::Attribute& attribute) {
  const Loc loc = attribute.loc;
  if (Entity* entity = static_entity(cx, attribute)) return load_entity(cx, *entity, loc);
  if (Expr* member = cpp_static_member(cx, attribute)) return member;
  const std::string name = mangle(cx, attribute.attribute.text);
  if (const Entity* owner = static_entity(cx, *attribute.value)) {
    if (owner->form == Entity::Form::Module && !owner->is_also_global && attribute.value->is<syntax::Name>()) {
      cx.error(Diag::Member, attribute.attribute.loc, "the cimported module '{}' declares no '{}'", owner->name, name)
          .with_hint(
              spelling_of_member(owner->members, name).hint("to reach its Python attributes, import it as well"));
      return cx.failed(loc);
    }
    if (owner->form == Entity::Form::Module && attribute.value->is<syntax::Attribute>()) {
      const auto& inner = attribute.value->get<syntax::Attribute>();
      return load_attribute(cx, load_attribute(cx, resolve(cx, *inner.value), inner.attribute.text, loc), name, loc);
    }
    Callable* method = owner->form == Entity::Form::Type && owner->type->is_extension()
                           ? find_c_method(cx, owner->type, name)
                           : nullptr;
    if (method != nullptr && !method->is_overridable && method->instances.empty()) {
      return c_method_value(cx, owner->type, nullptr, *method, loc);
    }
  }
  Expr* object = resolve(cx, *attribute.value);
  if (name != attribute.attribute.text && !object->type->is_object())
    return load_attribute(cx, object, attribute.attribute.text, loc);
  if (Callable* method = object->type->is_extension() ? find_c_method(cx, object->type, name) : nullptr;
      method != nullptr && !method->is_overridable) {
    return bound_c_method(cx, object, *method, loc);
  }
  return load_attribute(cx, object, name, loc);
}

}  // namespace pyxc::sema
