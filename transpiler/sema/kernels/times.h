// NumPy's datetime64 and timedelta64 in kernels. stubs/kernels/times.py has their operations.
//
// | Family              | Members                                                                  |
// | datetime, timedelta | `ticks`, an int64; `unit`, a text such as "ns", or "" if it has none      |
// | time_array          | `ticks`, an array of int64; `dtype`, the type of an element, as a value |
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// Null if NumPy has no such unit.
TypeRef time_type(Context& cx, const std::string& family, const std::string& unit);
bool is_time(Context& cx, TypeRef type);
// The array of `element`s that has the axes of `ticks`, and is read-only if that is.
TypeRef time_array_type(Context& cx, TypeRef element, TypeRef ticks);
// Of an array of numbers or of times; null for any other type.
TypeRef read_only_array(Context& cx, TypeRef type);

// Whether a time is any part of the type, or of the type that it stands for.
bool involves_time(Context& cx, TypeRef type);
bool involves_time(Context& cx, const Call& call);

void add_time_intrinsics(Intrinsics& intrinsics);

}  // namespace pyxc::sema::kernels
