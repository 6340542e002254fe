"""The types in which NumPy's functions work on mixed operands.

Numba's rules are NumPy's, except that a number counts with its full type, that an integer beside a float takes the
float's type in a ufunc, and that float32 stands in for float16.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    DType,
    List,
    Number,
    Tuple,
    as_dtype,
    cast,
    implements,
    setting,
    static_range,
    type_of,
    unsupported,
)

ArrayLike = Array | Number | Tuple | List


def is_inexact(dtype: DType) -> bool:
    return dtype.kind == "f" or dtype.kind == "c"


def is_integer(dtype: DType) -> bool:
    return dtype.kind == "i" or dtype.kind == "u"


def kind_rank(dtype: DType) -> int:
    if is_inexact(dtype):
        return 2 if dtype.kind == "f" else 3
    return 0 if dtype.kind == "b" else 1


def fits_single(dtype: DType) -> bool:
    return dtype.itemsize <= (8 if dtype.kind == "c" else 4 if dtype.kind == "f" else 2)


def real_type(dtype: DType) -> Any:
    if dtype.kind != "c":
        return dtype
    return np.float32 if dtype.itemsize == 8 else np.float64


def double_type(dtype: DType) -> Any:
    return np.complex128 if dtype.kind == "c" else np.float64


def mean_type(dtype: DType) -> Any:
    return dtype if is_inexact(dtype) else np.float64


def sum_type(dtype: DType) -> Any:
    if is_inexact(dtype):
        return dtype
    return np.uint64 if dtype.kind == "u" else np.int64


def inexact_type(a: DType, b: DType) -> Any:
    """The smallest float or complex type that holds both."""
    if a.kind == "c" or b.kind == "c":
        return np.complex64 if fits_single(a) and fits_single(b) else np.complex128
    return np.float32 if fits_single(a) and fits_single(b) else np.float64


def holding_both_signs(signed: DType, unsigned: DType) -> Any:
    if signed.itemsize > unsigned.itemsize:
        return signed
    if unsigned.itemsize <= 2:
        return np.int16 if unsigned.itemsize == 1 else np.int32
    return np.int64 if unsigned.itemsize == 4 else np.float64


def promote_types(a: DType, b: DType) -> Any:
    if a == b or b.kind == "b":
        return a
    if a.kind == "b":
        return b
    if a.kind == b.kind:
        return a if a.itemsize > b.itemsize else b
    if is_inexact(a) or is_inexact(b):
        return inexact_type(a, b)
    return holding_both_signs(a, b) if a.kind == "i" else holding_both_signs(b, a)


def loop_type(a: DType, b: DType) -> Any:
    """Of a ufunc that has a loop for every type."""
    if is_inexact(a) == is_inexact(b) or setting("numpy_dialect"):
        return promote_types(a, b)
    return a if is_inexact(a) else b


def inexact_loop_type(a: DType, b: DType) -> Any:
    """Of a ufunc that has no loops for integers."""
    if is_inexact(a) or is_inexact(b):
        return loop_type(a, b)
    if setting("numpy_dialect") and a.itemsize == 1 and b.itemsize == 1:
        unsupported("a result of type float16")
    return inexact_type(a, b)


def dtype_of(x: Any) -> Any:
    if isinstance(x, Array):
        return x.dtype
    return type_of(x) if isinstance(x, Number) else as_dtype(x)


def is_weak(x: Any) -> bool:
    """Whether `x` is a Python number where NumPy's rules hold, so that it takes the type of the other operand."""
    if not (setting("numpy_dialect") and isinstance(x, Number)):
        return False
    return type_of(x) == np.int64 or type_of(x) == np.float64 or type_of(x) == np.complex128


def type_beside(x: Any, other: Any) -> Any:
    """The type with which `x` enters promotion."""
    own = dtype_of(x)
    if not is_weak(x) or is_weak(other):
        return own
    beside = dtype_of(other)
    if kind_rank(own) <= kind_rank(beside):
        return beside
    return np.complex64 if beside == np.float32 else own


@implements("numpy.promote_types")
def promote_named_types(type1: Any, type2: Any) -> Any:
    return promote_types(as_dtype(type1), as_dtype(type2))


@implements("numpy.result_type")
def result_type(first: Any, *rest: Any) -> Any:
    for index in static_range(len(rest)):
        other = rest[index]
        common = promote_types(type_beside(first, other), type_beside(other, first))
        first = cast(0, common) if is_weak(first) and is_weak(other) else common
    return dtype_of(first)


# ---- Numbers, brought to the type of a ufunc's loop


def like(value: Number, model: Number) -> Any:
    return cast(value, type_of(model))


def alike(x: Number, y: Number) -> Any:
    if type_of(x) == type_of(y):
        return x, y
    dtype = loop_type(type_of(x), type_of(y))
    return cast(x, dtype), cast(y, dtype)


def counted(x: Number) -> Any:
    """For a ufunc that has no loop for booleans."""
    return cast(x, np.int8) if type_of(x).kind == "b" else x


def counted_alike(x: Number, y: Number) -> Any:
    x, y = alike(x, y)
    return counted(x), counted(y)


def inexact(x: Number) -> Any:
    return x if is_inexact(type_of(x)) else cast(x, inexact_loop_type(type_of(x), type_of(x)))


def inexact_alike(x: Number, y: Number) -> Any:
    dtype = inexact_loop_type(type_of(x), type_of(y))
    return cast(x, dtype), cast(y, dtype)
