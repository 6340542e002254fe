// The names that exist at run time without any module binding them.
#pragma once

#include <string_view>

namespace pyxc::sema {

// Whether some supported Python has this builtin, or gives every module this attribute.
bool is_predefined_in_python(std::string_view name);
// The builtins among them, separated by spaces.
std::string_view builtin_names();

}  // namespace pyxc::sema
