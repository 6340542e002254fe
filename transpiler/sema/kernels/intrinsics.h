// The parts of the library that are written in C++. library.cpp lists them.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// Whether the code being resolved is the library's, which has no checks of bounds or of division.
bool in_library(Context& cx);

void add_grid_intrinsics(Intrinsics& intrinsics);
void add_core_intrinsics(Intrinsics& intrinsics);
void add_scalar_intrinsics(Intrinsics& intrinsics);
void add_tuple_intrinsics(Intrinsics& intrinsics);
void add_array_intrinsics(Intrinsics& intrinsics);
void add_array_indexing_intrinsics(Intrinsics& intrinsics);
void add_map_intrinsics(Intrinsics& intrinsics);
void add_range_intrinsics(Intrinsics& intrinsics);
void add_numba_value_intrinsics(Intrinsics& intrinsics);
void add_stencil_intrinsics(Intrinsics& intrinsics);
void add_container_intrinsics(Intrinsics& intrinsics);
void add_item_inference_intrinsics(Intrinsics& intrinsics);

}  // namespace pyxc::sema::kernels
