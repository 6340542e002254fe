// What the files that lower extension types share.
#pragma once

#include "lower/context.h"
#include "sema/extension_type.h"

namespace pyxc::lower {

// A function that goes into a type object.
struct TypeSlot {
  std::string member;  // of PyHeapTypeObject
  std::string function;
};

// extension_slots.cpp: adds the slot functions of a type that the module defines.
std::vector<TypeSlot> add_slot_functions(ModuleContext& module, const checked::ExtensionType& type);

// extension_signatures.cpp: the name of the capsule in `__pyx_capi__`, which Cython's modules compare with their own.
std::string shared_signature(const checked::SharedSymbol& shared);

// The address of a function or variable, as a `void*`.
inline Operand untyped_address(const ModuleContext& module, const std::string& expression) {
  return ir::symbol(module.types.void_pointer, "(void *)" + expression);
}

}  // namespace pyxc::lower
