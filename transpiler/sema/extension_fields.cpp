// The fields of extension types: reaching them from compiled code, and the accessors through which Python code and
// pickling reach them.
#include <algorithm>

#include "sema/extension_class.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using syntax::Visibility;

// Accessors are given the field's offset, so one pair serves all fields of a type.
Expr* field_at(Context& cx, Expr* object, Expr* offset, TypeRef type, Loc loc) {
  return deref(cx, cast(cx, primitive(cx, "field_address", {object, offset}, loc), cx.types.pointer(type)), loc);
}

checked::Function* field_getter(Context& cx, TypeRef type, Loc loc) {
  if (type->is_object()) return nullptr;
  checked::Function*& getter = cx.part<Extensions>().getters[type];
  if (getter != nullptr) return getter;
  const types::Signature signature{.result = cx.types.object,
                                   .parameters = {{"self", cx.types.object}, {"offset", cx.types.void_pointer}},
                                   .failure = types::Failure::Value,
                                   .error_value = "NULL"};
  return getter = make_helper(cx, "get_field", signature, loc, [&](const Exprs& parameters) {
           emit(cx, StmtKind::Return, loc,
                coerce(cx, field_at(cx, parameters[0], parameters[1], type, loc), cx.types.object));
         });
}

checked::Function* field_setter(Context& cx, TypeRef type, Loc loc) {
  if (type->is_object() && type->cls->form == types::Class::Form::Any) return nullptr;
  checked::Function*& setter = cx.part<Extensions>().setters[type];
  if (setter != nullptr) return setter;
  const types::Signature signature{
      .result = cx.types.int_,
      .parameters = {{"self", cx.types.object}, {"value", cx.types.raw_object}, {"offset", cx.types.void_pointer}},
      .failure = types::Failure::Value,
      .error_value = "-1"};
  return setter = make_helper(cx, "set_field", signature, loc, [&](const Exprs& parameters) {
           const auto store = [&](Expr* value) {
             place_target(cx, field_at(cx, parameters[0], parameters[2], type, loc), false).store(value);
           };
           const auto remove = [&] {
             if (type->is_object()) return store(none(cx, loc));
             emit_evaluate(cx, primitive(cx, "field_refuse_deletion", {}, loc));
           };
           emit_if(cx, make(cx, ExprKind::IsNull, cx.types.bint, loc, {parameters[1]}), remove,
                   [&] { store(cast(cx, parameters[1], cx.types.object)); });
           emit(cx, StmtKind::Return, loc, integer(cx, cx.types.int_, 0, loc));
         });
}

// Whether a value survives the trip to an object and back. A pointer would be left pointing into that object.
bool is_picklable(TypeRef type) {
  if (type->is(Kind::Array)) return type->element->character != types::Character::Byte && is_picklable(type->element);
  if (!type->is(Kind::Record)) return type->is_object() || (type->is_numeric() && !type->is_const);
  const std::vector<types::Field>& fields = type->record->fields;
  return (type->record->form == types::Record::Form::Struct || type->is_tuple()) && !fields.empty() &&
         std::all_of(fields.begin(), fields.end(), [](const types::Field& each) { return is_picklable(each.type); });
}

bool is_state(const ExtensionField& field) {
  return field.is_stored && field.name != "__weakref__" && field.name != "__dict__";
}

checked::ExposedField exposed_field(const ExtensionClass& owner, const ExtensionField& field) {
  return {.name = field.name,
          .layout = owner.type->cls->layout,
          .cname = field.cname,
          .type = field.type,
          .doc = field.doc};
}

// Why instances cannot be pickled; empty if they can.
std::string pickling_obstacle(const ExtensionClass& cls, const std::vector<checked::ExposedField>& state,
                              bool is_requested) {
  for (const ExtensionClass* level = &cls; level != nullptr; level = level->base) {
    if (level->checked->special("__cinit__") >= 0) return "no default __reduce__ due to non-trivial __cinit__";
  }
  std::string opaque;
  std::string structs;
  for (const checked::ExposedField& field : state) {
    const bool is_struct = field.type->is(Kind::Record) && !field.type->is_tuple();
    std::string* list = !is_picklable(field.type) ? &opaque : is_struct ? &structs : nullptr;
    if (list != nullptr) *list += (list->empty() ? "self." : ",self.") + field.name;
  }
  if (!opaque.empty()) return opaque + " cannot be converted to a Python object for pickling";
  if (structs.empty() || is_requested) return {};
  return fmt::format("Pickling of struct members such as {} must be explicitly requested with @auto_pickle(True)",
                     structs);
}

// Gives the fields that pickles hold.
std::vector<checked::ExposedField> emit_pickling(Context& cx, ExtensionClass& cls,
                                                 const std::set<std::string>& defined_names) {
  const std::optional<bool> option = class_option(cx, cls.decorators, "auto_pickle");
  if (option == false || defined_names.contains("__reduce__") || defined_names.contains("__reduce_ex__")) return {};
  std::vector<checked::ExposedField> state;
  for (const ExtensionClass* level = &cls; level != nullptr; level = level->base) {
    for (const ExtensionField& field : level->fields) {
      if (is_state(field)) state.push_back(exposed_field(*level, field));
    }
  }
  std::stable_sort(state.begin(), state.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  const Loc loc = cls.checked->loc;
  Expr* type = type_object(cx, cls.type, loc);
  const std::string obstacle = pickling_obstacle(cls, state, option == true);
  if (!obstacle.empty()) {
    if (option == true) cx.error(Diag::Declaration, loc, "'{}' cannot be pickled: {}", cls.type->name, obstacle);
    emit_evaluate(cx, primitive(cx, "type_refuse_pickling", {type, str_constant(cx, obstacle, loc)}, loc));
    return {};
  }
  Expr* globals = make(cx, ExprKind::Globals, cx.types.dict, loc);
  emit_evaluate(cx, primitive(cx, "type_enable_pickling", {type, globals}, loc));
  for (checked::ExposedField& field : state) field.is_pickled = true;
  return state;
}

}  // namespace

void expose_fields(Context& cx, ExtensionClass& cls, const std::set<std::string>& defined_names) {
  std::vector<checked::ExposedField>& exposed = cls.checked->exposed = emit_pickling(cx, cls, defined_names);
  for (const ExtensionField& field : cls.fields) {
    if (!is_state(field) || field.type->is(Kind::Error)) continue;
    const bool is_public = field.visibility == Visibility::Public;
    if (!is_public && field.visibility != Visibility::Readonly) continue;
    auto found = std::find_if(exposed.begin(), exposed.end(), [&](const checked::ExposedField& each) {
      return each.name == field.name && each.layout == cls.type->cls->layout;
    });
    if (found == exposed.end()) found = exposed.insert(found, exposed_field(cls, field));
    found->is_readable = true;
    found->is_writable = is_public;
    if (!has_python_form(field.type)) {
      cx.error(Diag::Conversion, field.loc, "a field of type '{}' cannot be converted for Python code",
               field.type->name)
          .with_hint("remove 'public' or 'readonly'");
      exposed.erase(found);
      continue;
    }
    // Made here first, so that any other problem is reported at the field's own line.
    field_getter(cx, field.type, field.loc);
    if (is_public) field_setter(cx, field.type, field.loc);
  }
  for (checked::ExposedField& field : exposed) {
    field.getter = field_getter(cx, field.type, cls.checked->loc);
    if (field.is_writable || field.is_pickled) field.setter = field_setter(cx, field.type, cls.checked->loc);
  }
}

Expr* extension_field(Context& cx, Expr* object, const std::string& name, Loc loc) {
  const std::vector<std::string> spellings = member_spellings(cx, object->type, name);
  for (const ExtensionClass* level = extension_class(cx, object->type); level != nullptr; level = level->base) {
    if (!level->has_layout) continue;
    const TypeRef layout = level->type->cls->layout;
    const types::Field* found = nullptr;
    for (const std::string& spelling : spellings) found = found != nullptr ? found : layout->record->field(spelling);
    if (found == nullptr || name == "__weakref__") continue;
    return field(cx, make(cx, ExprKind::Instance, layout, loc, {checked_not_none(cx, object, name)}), *found, loc);
  }
  Callable* property = find_c_property(cx, object->type, name);
  return property == nullptr ? nullptr : call_callable(cx, *property, {checked_not_none(cx, object, name)}, loc, true);
}

}  // namespace pyxc::sema
