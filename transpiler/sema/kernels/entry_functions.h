// The C functions through which Python enters kernels. pyxc/kernel_entries.h gives their types.
#pragma once

#include "sema/kernels/declaration_file.h"
#include "sema/kernels/globals.h"

namespace pyxc::sema::kernels {

struct CompiledEntry {
  checked::Function* function = nullptr;
  const Instance* instance = nullptr;
  TypeRef result = nullptr;
};

// ---- entry_functions.cpp. These throw TypingError.
types::Signature call_entry_signature(Context& cx);
CompiledEntry compile_call_entry(Context& cx, const EntryRequest& request);
checked::Function* compile_freezer(Context& cx, const GlobalUse& global);
// As `make_helper`, with `fill` as the code of a kernel. If that throws, no function is left.
checked::Function* make_entry_helper(Context& cx, const std::string& name, types::Signature signature, Loc loc,
                                     const std::function<void(const Exprs&)>& fill);
Expr* call_with_any_arguments(Context& cx, const std::string& primitive_name, Exprs arguments, TypeRef result, Loc loc);

// ---- ufunc_loops.cpp
CompiledEntry compile_ufunc_loop(Context& cx, EntryRequest request);
Expr* call_generalized(Context& cx, Expr* ufunc, const Call& call);  // from a kernel
// `function` as ufuncs and stencils call it: inlined, and with `error_model="numpy"`. `signatures` may be null.
TypeRef inlined_kernel(Context& cx, TypeRef function, TypeRef signatures);
Expr* with_function_type(Context& cx, Expr* function, TypeRef type);  // that captures the same

}  // namespace pyxc::sema::kernels
