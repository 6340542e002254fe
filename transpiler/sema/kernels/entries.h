// Finds the kernels of the module being compiled, and lists what is compiled of them in its table of entries, which
// pyxc/kernel_entries.h describes.
#pragma once

#include "sema/context.h"

namespace pyxc::sema::kernels {

// Call this in the module's body once that is resolved: the table is made before its first statement runs.
void compile_entries(Context& cx, const syntax::Module& source);

}  // namespace pyxc::sema::kernels
