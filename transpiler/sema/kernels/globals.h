// The globals that kernels read. Each instance freezes its own at its first use, as each of Numba's does when it is
// compiled. The dispatcher first checks that each has the type that the instance was compiled for.
#pragma once

#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels {

struct GlobalUse {
  std::string module;
  std::string name;
  TypeRef type = nullptr;
  Variable* storage = nullptr;  // null if the type is static
  Loc loc;
};

// Null if the module has no such name. Throws TypingError if it has, and a kernel cannot use it.
TypeRef global_type(Context& cx, const std::string& module, const std::string& name, Loc loc);
std::vector<const Instance*> instances_reached(const Instance& first);             // itself, and all that it may call
const std::deque<GlobalUse>& globals_read(Context& cx, const Instance& instance);  // by its own body
// `lambda: value`, or with parameters, as a kernel that sees the names of `module`.
TypeRef synthetic_kernel(Context& cx, const Source& source, const Settings& settings);

}  // namespace pyxc::sema::kernels
