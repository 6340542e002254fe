// The types of lists, sets, dicts and run-time strings, which kernels do not have yet.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

struct Container {
  std::string family;
  bool is_typed = false;
  std::vector<TypeRef> arguments;
};

inline std::optional<Container> container_of(Context&, TypeRef) { return std::nullopt; }
inline TypeRef list_type(Context&, TypeRef, bool) { return nullptr; }
inline TypeRef set_type(Context&, TypeRef, bool) { return nullptr; }
inline TypeRef dict_type(Context&, TypeRef, TypeRef) { return nullptr; }
inline TypeRef str_type(Context&) { return nullptr; }

}  // namespace pyxc::sema::kernels
