// A record is counted member by member, in line, so that the C compiler can keep it in registers.
#include "emit/references.h"

#include "ir/handles.h"
#include "types/tagged.h"

namespace pyxc::emit {
namespace {

std::string retain_function(const ir::Instruction& instruction, types::TypeRef type, bool may_be_null) {
  if (ir::has_owner(type)) return "pyxc_view_retain";
  if (types::is_tagged(type)) return "pyxc_tagged_retain";
  if ((instruction.flags & ir::kWithoutGil) != 0) return "pyxc_retain_nogil";
  return may_be_null ? "Py_XINCREF" : "Py_INCREF";
}

using CountingFunction = std::string (*)(const ir::Instruction&, types::TypeRef, bool);

std::string counting_text(CountingFunction function, const ir::Instruction& instruction, types::TypeRef type,
                          const Code& value, bool may_be_null) {
  if (!ir::is_managed_structure(type))
    return concatenate({function(instruction, type, may_be_null), "(", value.text, ")"});
  std::string text;
  for (const types::Field& field : type->record->fields) {
    if (!field.type->is_managed()) continue;
    if (!text.empty()) text += "; ";
    text += counting_text(function, instruction, field.type, {value.as_postfix() + "." + field.cname}, true);
  }
  return text;
}

}  // namespace

std::string release_function(const ir::Instruction& instruction, types::TypeRef type, bool may_be_null) {
  if (types::is_tagged(type)) return "pyxc_tagged_release";
  const std::string name = ir::has_owner(type) ? "pyxc_view_release" : "pyxc_release";
  if ((instruction.flags & ir::kWithoutGil) != 0) return name + "_nogil";
  if (ir::has_owner(type) || (instruction.flags & ir::kFrequent) == 0) return name;
  return may_be_null ? "Py_XDECREF" : "Py_DECREF";
}

std::string retain_text(const ir::Instruction& instruction, types::TypeRef type, const Code& value) {
  return counting_text(retain_function, instruction, type, value, (instruction.flags & ir::kMaybeNull) != 0);
}

std::string release_text(const ir::Instruction& instruction, types::TypeRef type, const Code& value) {
  return counting_text(release_function, instruction, type, value, (instruction.flags & ir::kMaybeNull) != 0);
}

}  // namespace pyxc::emit
