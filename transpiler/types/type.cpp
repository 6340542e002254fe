#include "types/type.h"

#include <algorithm>

namespace pyxc::types {
namespace {

bool same_signature(const Signature& a, const Signature& b) {
  const auto same_parameter = [](const Parameter& x, const Parameter& y) { return same(x.type, y.type); };
  return same(a.result, b.result) && a.variadic == b.variadic && a.optional_count == b.optional_count &&
         a.has_dispatch_flag == b.has_dispatch_flag &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), same_parameter);
}

// `Py_ssize_t` and `int64_t` are `long` to C++, so containers of them are one type.
bool same_argument(TypeRef a, TypeRef b) {
  if (a->is_const != b->is_const) return false;
  const bool both_integers = a->is(Kind::Integer) && b->is(Kind::Integer) && a->character == b->character;
  return both_integers ? a->bits == b->bits && a->is_signed == b->is_signed : same(a, b);
}

std::string parameter_list(const Signature& signature) {
  std::string text;
  const auto add = [&text](const std::string& item) { text += text.empty() ? item : ", " + item; };
  for (size_t index = 0; index + signature.optional_count < signature.parameters.size(); ++index) {
    add(c_declaration(signature.parameters[index].type));
  }
  if (signature.has_dispatch_flag) add("int");
  if (signature.optional_pointer != nullptr) add(c_declaration(signature.optional_pointer));
  if (signature.failure == Failure::Status && !signature.result->is(Kind::Void))
    add(c_declaration(signature.result->unqualified, "*"));
  if (signature.variadic) add("...");
  return text.empty() ? "void" : text;
}

}  // namespace

const Field* Record::field(std::string_view field_name) const {
  for (const Field& each : fields) {
    if (each.name == field_name) return &each;
  }
  for (const TypeRef base : bases) {
    if (const Field* inherited = base->record->field(field_name)) return inherited;
  }
  return nullptr;
}

bool Class::derives_from(const Class* ancestor) const {
  for (const Class* each = this; each != nullptr; each = each->base) {
    if (each == ancestor) return true;
  }
  return ancestor->form == Form::Any;
}

bool same(TypeRef a, TypeRef b) {
  if (a->canonical == b->canonical) return true;
  if (a->kind != b->kind) return false;
  switch (a->kind) {
    case Kind::Array:
      if (a->length_text != b->length_text) return false;
      [[fallthrough]];
    case Kind::Pointer:
    case Kind::Reference:
    case Kind::View:
      return a->is_ndarray == b->is_ndarray && a->axes == b->axes && a->element->is_const == b->element->is_const &&
             same(a->element, b->element);
    case Kind::Function: return same_signature(*a->signature, *b->signature);
    case Kind::Record:
      if (const Record& x = *a->record, &y = *b->record; !x.template_name.empty()) {
        return x.template_name == y.template_name && std::equal(x.arguments.begin(), x.arguments.end(),
                                                                y.arguments.begin(), y.arguments.end(), same_argument);
      }
      return a->is_tuple() && b->is_tuple() &&
             std::equal(a->members.begin(), a->members.end(), b->members.begin(), b->members.end(), same);
    default: return false;
  }
}

bool holds_cpp_object(TypeRef type) {
  while (type->is(Kind::Array)) type = type->element;
  if (!type->is(Kind::Record)) return false;
  const auto& fields = type->record->fields;
  return type->is_cpp_class() ||
         std::any_of(fields.begin(), fields.end(), [](const Field& each) { return holds_cpp_object(each.type); });
}

int derivation_depth(TypeRef derived, TypeRef base) {
  if (!derived->is(Kind::Record) || !base->is(Kind::Record)) return -1;
  if (derived->record->cname == base->record->cname || same(derived, base)) return 0;
  for (const TypeRef each : derived->record->bases) {
    if (const int depth = derivation_depth(each, base); depth >= 0) return depth + 1;
  }
  return -1;
}

std::vector<Parameter> c_parameters(const Signature& signature, TypeRef int_type) {
  std::vector<Parameter> result = signature.parameters;
  result.resize(result.size() - signature.optional_count);
  if (signature.has_dispatch_flag) result.push_back({"skip_dispatch", int_type});
  if (signature.optional_pointer != nullptr) result.push_back({"optional", signature.optional_pointer});
  return result;
}

std::string c_declaration(TypeRef type, const std::string& declarator) {
  const std::string qualifiers = std::string(type->is_const ? "const " : "") + (type->is_volatile ? "volatile " : "");
  if (type->is_object()) return "PyObject *" + declarator;
  if (!type->cname.empty()) return qualifiers + type->cname + (declarator.empty() ? "" : " " + declarator);
  switch (type->kind) {
    case Kind::Pointer:
    case Kind::Reference: {
      const std::string inner = (type->is(Kind::Pointer) ? "*"
                                 : type->is_rvalue       ? "&&"
                                                         : "&") +
                                qualifiers + declarator;
      const bool binds_tighter =
          type->element->cname.empty() && (type->element->is(Kind::Array) || type->element->is(Kind::Function));
      return c_declaration(type->element, binds_tighter ? "(" + inner + ")" : inner);
    }
    case Kind::Array: return c_declaration(type->element, declarator + "[" + type->length_text + "]");
    case Kind::Function: {
      const std::string called = declarator + "(" + parameter_list(*type->signature) + ")";
      return type->signature->failure == Failure::Status ? "int " + called
                                                         : c_declaration(type->signature->result, called);
    }
    default: return qualifiers + "int " + declarator;  // an anonymous enumeration
  }
}

}  // namespace pyxc::types
