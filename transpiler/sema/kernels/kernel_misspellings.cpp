#include "sema/kernels/kernel_misspellings.h"

#include "sema/kernels/user_modules.h"
#include "sema/python_names.h"

namespace pyxc::sema::kernels {

Spelling spelling_in_kernel(Context& cx, const Frame& frame, const std::string& name) {
  Spelling spelling(name);
  for (const Frame* each = &frame; each != nullptr; each = each->parent)
    spelling.consider_all(each->state.names).consider_all(each->pinned);
  if (const UserFunction* function = frame.source != nullptr ? user_function(cx, frame.source) : nullptr)
    spelling.consider_all(function->module->names.bindings);
  return spelling.consider_words(builtin_names());
}

}  // namespace pyxc::sema::kernels
