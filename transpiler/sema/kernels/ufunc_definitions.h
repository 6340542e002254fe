// The library's `@ufunc`, which makes a function of numbers serve as a ufunc, its `outer`, and operators on arrays.
// stubs/kernels/ufuncs.py says what each of those does.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// An implementation for each name that the decorator lists, and for those that follow from them.
std::multimap<std::string, Intrinsic> ufunc_entry_points(Context& cx, const Source& element,
                                                         const syntax::Call& decorator);

void add_non_finite_constants(Intrinsics& intrinsics);  // `inf` and `nan`, which no literal spells

}  // namespace pyxc::sema::kernels
