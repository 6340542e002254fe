// The C spelling of types/operators.h, mostly as macros of pyxc/arithmetic.h. Another C dialect needs only its own
// definitions of those.
#pragma once

#include "emit/literals.h"

namespace pyxc::emit {

// The value of a Unary or Binary instruction that is not a checked one.
Code unary_code(const ir::Instruction& instruction, types::TypeRef result, const Code& operand);
Code binary_code(const ir::Instruction& instruction, types::TypeRef result, const Code& left, const Code& right);

// For an instruction that can fail: a condition that sets `target`, or else raises and is true. The operands may be
// evaluated more than once.
std::string checked_operation(const ir::Instruction& instruction, types::TypeRef result, const std::string& target,
                              const Code& left, const Code& right);

}  // namespace pyxc::emit
