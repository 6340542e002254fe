// Spells the type of a shared C function or variable as Cython's generated C does, since that text names its capsule.
#include <fmt/core.h>

#include "lower/extension_slots.h"

namespace pyxc::lower {
namespace {

using types::Kind;

// "a.bc" gives "1a_2bc_".
std::string module_prefix(std::string_view module) {
  std::string prefix;
  for (size_t start = 0; start <= module.size();) {
    const size_t end = std::min(module.find('.', start), module.size());
    prefix += fmt::format("{}{}_", end - start, module.substr(start, end - start));
    start = end + 1;
  }
  return prefix;
}

std::string joined(const std::string& base, const std::string& declarator) {
  return declarator.empty() ? base : base + " " + declarator;
}

std::string shared_declaration(TypeRef type, const std::string& declarator, const std::string& function = {});

std::string shared_parameters(const types::Signature& signature, const std::string& function) {
  std::string text;
  const auto add = [&text](const std::string& item) { text += text.empty() ? item : ", " + item; };
  for (size_t index = 0; index + signature.optional_count < signature.parameters.size(); ++index) {
    add(shared_declaration(signature.parameters[index].type, ""));
  }
  if (signature.has_dispatch_flag) add("int __pyx_skip_dispatch");
  if (signature.optional_count != 0) add("struct __pyx_opt_args_" + function + " *__pyx_optional_args");
  if (signature.variadic) add("...");
  return text.empty() ? "void" : text;
}

std::string tuple_name(TypeRef type) {
  std::string name;
  for (const TypeRef member : type->members) {
    name += name.empty() ? "__pyx_ctuple_" : "__and_";
    for (const char letter : shared_declaration(member, "")) {
      name += letter == ' ' ? "__space_" : letter == '*' ? "__ptr_" : std::string(1, letter);
    }
  }
  return name;
}

std::string shared_declaration(TypeRef type, const std::string& declarator, const std::string& function) {
  if (type != type->unqualified) {
    const std::string qualifiers = type->is_const ? (type->is_volatile ? "const volatile" : "const") : "volatile";
    return shared_declaration(type->unqualified, qualifiers + " " + declarator);
  }
  // Cython drops its own typedefs of complex types.
  if (!type->module.empty() && !type->is(Kind::Complex)) {
    const char* keyword = "";
    if (!type->is_typedef) {
      keyword = type->is(Kind::Enum)                               ? "enum "
                : type->record->form == types::Record::Form::Union ? "union "
                                                                   : "struct ";
    }
    return joined(fmt::format("{}__pyx_t_{}{}", keyword, module_prefix(type->module), type->name), declarator);
  }
  if (type->is_extension()) {
    const types::Class& cls = *type->cls;
    if (cls.is_extern) return cls.layout->cname + " *" + declarator;
    return fmt::format("struct __pyx_obj_{}{} *{}", module_prefix(cls.module), cls.name, declarator);
  }
  if (type->is_object()) return (type->is_builtin("type") ? "PyTypeObject *" : "PyObject *") + declarator;
  if (type->is_tuple()) return joined(tuple_name(type), declarator);
  // Cython's views have another layout, so the names must differ, and each side then refuses the other.
  if (type->is_view()) return joined("pyxc view of " + type->name, declarator);
  if (type->is(Kind::Complex) && !type->is_approximate) {
    std::string part = type->element->name;
    if (part == "long double") part = "long__double";
    return joined("__pyx_t_" + part + "_complex", declarator);
  }
  if (type->cname == "long long") return joined("PY_LONG_LONG", declarator);
  if (type->cname == "unsigned long long") return joined("unsigned PY_LONG_LONG", declarator);
  if (!type->cname.empty()) return joined(type->cname, declarator);
  if (type->is(Kind::Function)) {
    const std::string called = declarator.starts_with('*') ? "(" + declarator + ")" : declarator;
    return shared_declaration(type->signature->result,
                              called + "(" + shared_parameters(*type->signature, function) + ")");
  }
  if (type->is(Kind::Array)) {
    const std::string indexed = declarator.starts_with('*') ? "(" + declarator + ")" : declarator;
    return shared_declaration(type->element, indexed + "[" + type->length_text + "]");
  }
  if (type->element == nullptr) return joined("int", declarator);
  return shared_declaration(type->element, (type->is(Kind::Pointer) ? "*" : "&") + declarator);
}

}  // namespace

std::string shared_signature(const checked::SharedSymbol& shared) {
  return shared_declaration(shared.type, "", module_prefix(shared.module) + shared.name);
}

}  // namespace pyxc::lower
