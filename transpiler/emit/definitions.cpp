#include "emit/definitions.h"

#include <fmt/core.h>

#include <unordered_set>

#include "emit/literals.h"

namespace pyxc::emit {
namespace {

using types::Kind;

// The spelling of a type by its tag. A type that is spelled as a typedef has a tag of the same name.
std::string tagged(const char* keyword, const std::string& cname) {
  return cname.find(' ') != std::string::npos ? cname : fmt::format("{} {}", keyword, cname);
}

std::string record_tag(const types::Record& record) {
  return tagged(record.form == types::Record::Form::Union ? "union" : "struct", record.cname);
}

void print_enumeration(const types::Enumeration& enumeration, Writer& out) {
  const std::string& cname = enumeration.cname;
  const bool is_typedef = !cname.empty() && cname.find(' ') == std::string::npos;
  if (cname.empty() && enumeration.members.empty()) return;
  out.open(cname.empty() ? "enum" : (is_typedef ? "typedef " : "") + tagged("enum", cname));
  for (const types::Enumerator& member : enumeration.members) {
    out.line(member.cname + (member.value.empty() ? "" : " = " + member.value) + ",");
  }
  // C has no empty enumerations.
  if (enumeration.members.empty()) out.line(cname.substr(cname.find(' ') + 1) + "_placeholder");
  out.close(is_typedef ? "} " + cname + ";" : "};");
}

void print_record(types::TypeRef type, std::unordered_set<const types::Record*>& printed, Writer& out) {
  while (type->is(Kind::Array)) type = type->element;
  if (!type->is(Kind::Record)) return;
  const types::Record& record = *type->record;
  if (!record.is_complete || !printed.insert(&record).second) return;
  for (const auto* needed : {&record.arguments, &record.bases}) {
    for (const types::TypeRef each : *needed) print_record(each, printed, out);
  }
  if (record.is_extern) return;
  for (const types::Field& field : record.fields) print_record(field.type, printed, out);
  for (const auto& member : record.member_functions) out.line(member.prototype);
  std::string bases;
  for (const types::TypeRef base : record.bases) bases += (bases.empty() ? " : " : ", ") + base->cname;
  out.open(record_tag(record) + bases);
  for (const types::Field& field : record.fields)
    out.line(variable_declaration(field.type, field.cname) + ";", {field.loc});
  for (const auto& member : record.member_functions) out.line(member.definition);
  // An empty struct has different sizes in C and in C++.
  if (record.fields.empty()) out.line("char placeholder;");
  out.close(record.is_packed ? "} __attribute__((packed));" : "};");
}

// `type` is null where it is not known, as inside a struct of the runtime.
std::string initialiser_text(const ir::Initialiser& initialiser, types::TypeRef type) {
  if (initialiser.scalar) {
    const ir::Operand& operand = *initialiser.scalar;
    const bool is_zero = operand.kind == ir::Operand::Kind::Zero;
    if (is_zero && (operand.type->is(Kind::Record) || operand.type->is(Kind::Array) || operand.type->is_view()))
      return "{}";
    if (operand.kind == ir::Operand::Kind::String && type != nullptr && type->is(Kind::Array)) {
      return string_literal(operand.text);
    }
    const Code code = constant_code(operand);
    // C++ converts neither pointers nor, in braces, numbers; and a symbol may have another type than it claims.
    const bool is_scalar = type != nullptr && (type->is(Kind::Pointer) || type->is_numeric());
    const bool may_differ =
        is_scalar && (operand.kind == ir::Operand::Kind::Symbol || !types::same(operand.type, type));
    return may_differ ? cast_code(type_name(type), code).text : code.text;
  }
  std::string text;
  for (size_t index = 0; index < initialiser.items.size(); ++index) {
    types::TypeRef item = nullptr;
    if (type != nullptr && type->is(Kind::Array)) item = type->element;
    if (type != nullptr && type->is(Kind::Record) && index < type->record->fields.size()) {
      item = type->record->fields[index].type;
    }
    text += (index == 0 ? "" : ", ") + initialiser_text(initialiser.items[index], item);
  }
  return "{" + text + "}";
}

}  // namespace

void print_type_definitions(const types::Context& types, Writer& out) {
  for (const types::TypeRef type : types.definitions()) {
    if (!type->is(Kind::Record) || type->record->is_extern) continue;
    const std::string tag = record_tag(*type->record);
    out.line(tag == type->record->cname ? tag + ";" : fmt::format("typedef {} {};", tag, type->record->cname));
  }
  for (const types::TypeRef type : types.definitions()) {
    if (type->is(Kind::Enum) && !type->enumeration->is_extern) print_enumeration(*type->enumeration, out);
  }
  std::unordered_set<const types::Record*> printed;
  for (const types::TypeRef type : types.definitions()) print_record(type, printed, out);
}

void print_global(const ir::Global& global, Writer& out) {
  if (global.is_declaration)
    return out.line(fmt::format("PYXC_EXTERN_C {};", types::c_declaration(global.type, global.cname)));
  const bool stays_const = global.initialiser && !global.is_exported;
  std::string text =
      stays_const ? types::c_declaration(global.type, global.cname) : variable_declaration(global.type, global.cname);
  if (global.initialiser) text += " = " + initialiser_text(*global.initialiser, global.type);
  out.line(global.is_exported ? fmt::format("PYXC_BEGIN_C PYXC_EXPORTED {}; PYXC_END_C", text)
                              : fmt::format("static {};", text));
}

}  // namespace pyxc::emit
