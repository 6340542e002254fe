// The C name by which Python finds a module in its shared library.
#pragma once

#include <string>

namespace pyxc::lower {

// `PyInit_` and the last part of the dotted name; for one that is not ASCII, `PyInitU_` and its Punycode (PEP 489).
std::string init_symbol(const std::string& module_name);

}  // namespace pyxc::lower
