// Where a managed value keeps its references, and the C that counts them.
#pragma once

#include "emit/literals.h"

namespace pyxc::emit {

// The function or macro for an object or a view.
std::string release_function(const ir::Instruction& instruction, types::TypeRef type, bool may_be_null);

// Statements that count each reference of `value`, which may be printed many times. Those of a record may be null.
std::string retain_text(const ir::Instruction& instruction, types::TypeRef type, const Code& value);
std::string release_text(const ir::Instruction& instruction, types::TypeRef type, const Code& value);

}  // namespace pyxc::emit
