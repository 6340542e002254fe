// The parts of lowering that concern extension types (extension*.cpp) and arrays (view*, maps, parallel*, fused*.cpp).
#pragma once

#include "lower/context.h"

namespace pyxc::lower {

// Before any function is lowered: adds the type objects, their slots, and the pointers to imported C symbols.
void declare_extensions(ModuleContext& module);
// In the module's body, before its first statement: makes the types ready, and exports and imports C symbols.
void lower_extension_setup(FunctionContext& cx);

// Evaluates and checks the indices.
ir::Place lower_view_element(FunctionContext& cx, const checked::Expr& expr);
ir::Operand lower_view(FunctionContext& cx, const checked::Expr& expr);
ir::Operand lower_map(FunctionContext& cx, const checked::Expr& expr);
ir::Operand lower_make_fused(FunctionContext& cx, const checked::Expr& expr);
void lower_parallel(FunctionContext& cx, const checked::Stmt& stmt);

}  // namespace pyxc::lower
