// What a name that a kernel lacks may have been meant to be.
#pragma once

#include "base/spelling.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {

// Among the kernel's locals, its module's globals and the builtins.
Spelling spelling_in_kernel(Context& cx, const Frame& frame, const std::string& name);
// Among what the library has beneath `owner`, as "array". Defined beside the library's tables.
Spelling spelling_in_library(Context& cx, const std::string& owner, const std::string& name);

}  // namespace pyxc::sema::kernels
