// Where the resolver of kernels hands over to Taichi's dialect. docs/taichi.md describes the language.
#pragma once

#include "sema/kernels/frames.h"
#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels::taichi {

// ---- types.cpp. Each of the first three gives null or "" for a type that is not Taichi's.
TypeRef read_spelling(Context& cx, const std::string& word, const StaticCall& call, const std::string& home);
std::string spelling(Context& cx, TypeRef type);
Expr* from_python(Context& cx, Expr* object, TypeRef type);
bool is_function(Context& cx, TypeRef type);
// With one more member, for what Python tells each call of a kernel. Any other type is given back.
TypeRef with_call_state(Context& cx, TypeRef kernel);
// With each constant integer that it captures or has as an attribute a run-time value, if that is at least `least`.
TypeRef generalised(Context& cx, TypeRef type, int64_t least);

// Whether this is the code of a Taichi kernel, of what it calls, or of stubs/kernels/taichi_*.py.
bool governs(Context& cx, const Frame& frame);

// ---- expressions.cpp. Null where the common rules hold.
Expr* evaluate_specially(Context& cx, Frame& frame, const syntax::Expr& expr);

// ---- functions.cpp. As `run_function`, for a `def` of the user's.
void run_definition(Context& cx, Frame& frame, Expr* function, const Exprs& arguments);

// ---- intrinsics.cpp
void add_intrinsics(Intrinsics& intrinsics);

}  // namespace pyxc::sema::kernels::taichi
