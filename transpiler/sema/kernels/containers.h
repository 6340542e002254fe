// The types of lists, sets, dicts and run-time strings in kernels. What they do is written in stubs/kernels.
#pragma once

#include <optional>

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

struct Container {
  std::string family;              // "list", "set" or "dict"
  bool is_typed = false;           // it is a class of numba.typed in Python, and is shared rather than copied
  std::vector<TypeRef> arguments;  // the type of an item, or those of a key and a value
};

TypeRef container_type(Context& cx, const Container& container);
std::optional<Container> container_of(Context& cx, TypeRef type);
inline TypeRef list_type(Context& cx, TypeRef item, bool is_typed) {
  return container_type(cx, {"list", is_typed, {item}});
}
inline TypeRef set_type(Context& cx, TypeRef item, bool is_typed) {
  return container_type(cx, {"set", is_typed, {item}});
}
inline TypeRef dict_type(Context& cx, TypeRef key, TypeRef value) {
  return container_type(cx, {"dict", true, {key, value}});
}
TypeRef str_type(Context& cx);

// The type in which a container keeps values of this one: without constants, and with a plain layout.
TypeRef stored_type(Context& cx, TypeRef type);
Expr* new_container(Context& cx, TypeRef type, Loc loc);  // stable

// Runs `fill`, which unboxes values of these types and calls a kernel. Whatever that changes in Python's own lists and
// sets is written back to them, even if it raises. Needs the GIL.
void with_reflection(Context& cx, const std::vector<TypeRef>& types, Loc loc, const std::function<void()>& fill);

}  // namespace pyxc::sema::kernels
