// Rewrites that change floating-point results in their last bits, for array expressions and for `fastmath`.
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

// Calls each mathematical function by the name that loops can vectorise, which for a CPU with fused multiplication
// and addition ends in `_fma`.
void use_vector_forms(types::Context& types, ir::Function& function, bool has_fma);

// The same, if the function has `fastmath`. The C compiler does the rest.
void apply_fastmath(types::Context& types, ir::Function& function);

// Makes `a * b + c` one operation. Only for a CPU that has it.
void contract_products(types::Context& types, ir::Function& function);

}  // namespace pyxc::passes
