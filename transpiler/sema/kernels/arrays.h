// The arrays of kernels: views that behave as NumPy's arrays. Each `array` is a stable expression of such a type.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// ---- array_indexing.cpp
// Whether indexing an array with this gives a view of it, or one element.
bool is_basic_index(Context& cx, TypeRef index);

// ---- array_values.cpp
// An integer as the operand of a view, in which a constant stays one.
Expr* view_operand(Context& cx, Expr* number);
Expr* array_extent(Context& cx, Expr* array, size_t axis, Loc loc);  // an int64
Expr* array_stride(Context& cx, Expr* array, size_t axis, Loc loc);  // an int64, in bytes
// The place of an element. Its indices neither wrap nor are checked.
Expr* array_element(Context& cx, Expr* array, const Exprs& indices, Loc loc);
Expr* allocate_array(Context& cx, TypeRef type, const Exprs& extents, bool is_zeroed, Loc loc);
// A view of the memory of `base`. The offset and the strides are in bytes.
Expr* strided_array(Context& cx, TypeRef type, Expr* base, Expr* offset, const Exprs& extents, const Exprs& strides,
                    Loc loc);
// A view whose axis N is axis `order[N]` of the array.
Expr* permuted_array(Context& cx, Expr* array, const std::vector<size_t>& order, Loc loc);
// The type with these axes, of which none follows unless the whole is contiguous.
TypeRef array_type_with(Context& cx, TypeRef element, std::vector<types::Axis> axes, Loc loc);

// These two need the GIL, and copy nothing. The operand need not be stable.
Expr* box_array(Context& cx, Expr* array);
Expr* unbox_array(Context& cx, Expr* object, TypeRef type);

}  // namespace pyxc::sema::kernels
