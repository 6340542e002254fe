// The shapes of the special methods of extension types.
#pragma once

#include <string>

#include "syntax/ast.h"

namespace pyxc::sema {

inline constexpr int kAnyCount = -1;

// How many parameters a special method has, `self` included; 0 for any other name.
int special_parameter_count(const std::string& name);
// `__add__` and its kin, but not their reflected or in-place forms.
bool is_forward_operator(const std::string& name);
bool takes_count(const syntax::FunctionDef& source, int count);

}  // namespace pyxc::sema
