// Sizes, signs and offsets are left to the C compiler, since a declaration may only approximate its header.
#include "lower/view_elements.h"

#include <algorithm>

#include "base/diagnostics.h"

namespace pyxc::lower {
namespace {

using types::Kind;

std::string element_kind(TypeRef type) {
  switch (type->kind) {
    case Kind::Bool: return "PYXC_ELEMENT_TRUTH";
    case Kind::Float: return "PYXC_ELEMENT_FLOAT";
    case Kind::Complex: return "PYXC_ELEMENT_COMPLEX";
    case Kind::Object: return "PYXC_ELEMENT_OBJECT";
    case Kind::Pointer: return "PYXC_ELEMENT_POINTER";
    case Kind::Record: return "PYXC_ELEMENT_STRUCT";
    case Kind::Array: return "PYXC_ELEMENT_ARRAY";
    default: break;
  }
  if (type->canonical->name == "char" && !type->is_approximate) return "PYXC_ELEMENT_CHAR";
  return type->is(Kind::Enum) ? "PYXC_ELEMENT_ENUM"
                              : fmt::format("PYXC_ELEMENT_INTEGER({})", types::c_declaration(type));
}

// Distinct for any two types that the runtime could tell apart.
std::string description_name(TypeRef type) {
  std::string name = "pyxc_element_";
  for (const char letter : type->name + " " + types::c_declaration(type)) {
    const auto byte = static_cast<unsigned char>(letter);
    name += std::isalnum(byte) != 0 ? std::string(1, letter) : letter == ' ' ? "_S" : fmt::format("_{:02x}", byte);
  }
  return name;
}

ir::Initialiser describe_member(ModuleContext& module, const std::string& name, const std::string& offset,
                                TypeRef type) {
  return {.items = {{ir::string(module.types.c_string, name)},
                    {ir::symbol(module.types.ssize, offset)},
                    {element_description(module, type)}}};
}

}  // namespace

Operand element_description(ModuleContext& module, TypeRef type) {
  types::Context& types = module.types;
  type = type->unqualified;
  const TypeRef description = types.qualified(types.opaque("pyxc_element"), true);
  const std::string cname = description_name(type);
  Operand address = ir::symbol(types.pointer(description), "(&" + cname + ")");
  if (std::any_of(module.ir.globals.begin(), module.ir.globals.end(),
                  [&](const ir::Global& global) { return global.cname == cname; })) {
    return address;
  }

  ir::Initialiser members;
  std::string count = "0";
  if (type->is(Kind::Array)) {
    members.items.push_back(describe_member(module, "", "0", type->element));
    count =
        fmt::format("(int)(sizeof({}) / sizeof({}))", types::c_declaration(type), types::c_declaration(type->element));
  } else if (type->is(Kind::Record)) {
    for (const types::Field& field : type->record->fields) {
      const std::string offset = fmt::format("offsetof({}, {})", types::c_declaration(type), field.cname);
      members.items.push_back(describe_member(module, field.name, offset, field.type));
      if (type->record->form == types::Record::Form::Union) break;
    }
    count = std::to_string(members.items.size());
  }
  const auto length = static_cast<int64_t>(members.items.size());
  if (length > 0) {
    module.ir.globals.push_back({.cname = cname + "_members",
                                 .type = types.array(types.qualified(types.opaque("pyxc_member"), true), length),
                                 .initialiser = std::move(members)});
  }
  module.ir.globals.push_back(
      {.cname = cname,
       .type = description,
       .initialiser =
           ir::Initialiser{.items = {{ir::string(types.c_string, type->is_object() ? "Python object" : type->name)},
                                     {ir::size_of(types.ssize, type)},
                                     {ir::symbol(types.int_, element_kind(type))},
                                     {ir::symbol(types.int_, count)},
                                     {ir::symbol(types.void_pointer, length > 0 ? cname + "_members" : "NULL")}}}});
  return address;
}

}  // namespace pyxc::lower
