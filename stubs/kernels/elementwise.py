"""NumPy's functions that work element by element and are not ufuncs."""

import math
from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Boolean,
    Complex,
    DType,
    Floating,
    Integer,
    List,
    Number,
    Text,
    Tuple,
    cast,
    elementwise,
    elementwise_into,
    fail,
    implements,
    is_constant,
    requires,
    setting,
    static_range,
    type_of,
)
from kernels.promotion import (
    ArrayLike,
    dtype_of,
    inexact,
    is_weak,
    kind_rank,
    like,
    mean_type,
    promote_types,
    real_type,
    type_beside,
)

from runtime import kernel_reinterpret


def operand(x: ArrayLike) -> Any:
    return x if isinstance(x, Number) else np.asarray(x)


def mapped(out: Array | None, function: Any, *operands: Any) -> Any:
    if out is None:
        return elementwise(function, *operands)
    elementwise_into(out, function, *operands)
    return out


@implements("numpy.where")
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike) -> Any:
    x, y = operand(x), operand(y)
    dtype = np.result_type(x, y)
    return elementwise(lambda test, a, b: cast(a, dtype) if test else cast(b, dtype), operand(condition), x, y)


@implements("numpy.select")
def select(condlist: Tuple, choicelist: Tuple, default: Number = 0) -> Any:
    requires(len(condlist) == len(choicelist) and len(condlist) > 0)
    # The default widens the result only if it is of a higher kind.
    dtype = np.result_type(*choicelist)
    if kind_rank(type_of(default)) > kind_rank(dtype):
        dtype = promote_types(dtype, type_of(default))
    result = cast(default, dtype)
    for index in static_range(len(condlist)):
        result = where(condlist[-1 - index], choicelist[-1 - index], result)
    return result


@implements("numpy.select")
def select_from_lists(condlist: List, choicelist: List, default: Number = 0) -> Any:
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("list of cases must be same length as list of conditions, and not empty")
    last = len(condlist) - 1
    result = select((condlist[last],), (choicelist[last],), default)
    for index in range(last - 1, -1, -1):
        result = where(condlist[index], choicelist[index], result)
    return result


def clipped_type(dtype: Any, limit: Any) -> Any:
    """Numba keeps the type of the array. A limit of a higher kind widens it here, as in NumPy."""
    if limit is None or (kind_rank(dtype_of(limit)) <= kind_rank(dtype) and not setting("numpy_dialect")):
        return dtype
    return promote_types(dtype, type_beside(limit, dtype))


def limited(x: Number, limit: Number | None, is_beyond: Any, dtype: Any) -> Any:
    if limit is None:
        return x
    if isinstance(x, Floating | Complex):
        limit = cast(limit, dtype)
    return cast(limit, dtype) if is_beyond(x, limit) | np.isnan(limit) else x


@implements("numpy.clip", "array.clip")
def clip(
    a: ArrayLike,
    a_min: Array | Number | None = None,
    a_max: Array | Number | None = None,
    out: Array | None = None,
    *,
    min: Array | Number | None = None,
    max: Array | Number | None = None,
) -> Any:
    a = operand(a)
    lowest = min if a_min is None else a_min
    highest = max if a_max is None else a_max
    requires(not is_weak(a))
    dtype = clipped_type(clipped_type(dtype_of(a), lowest), highest)

    def clip_one(x: Number, low: Any, high: Any) -> Any:
        return limited(limited(cast(x, dtype), low, np.less, dtype), high, np.greater, dtype)

    return mapped(out, clip_one, a, lowest, highest)


def rounded(x: Number, decimals: Integer, scale: float) -> Any:
    if isinstance(x, Complex):
        return like(complex(rounded(x.real, decimals, scale), rounded(x.imag, decimals, scale)), x)
    if isinstance(x, Integer):
        return x if decimals >= 0 else like(cast(rounded(cast(x, np.float64), decimals, scale), np.int64), x)
    if is_constant(decimals) and decimals == 0:
        return np.rint(x)
    factor = like(scale, x)
    result = np.rint(x * factor) / factor if decimals >= 0 else np.rint(x / factor) * factor
    return result if np.isfinite(result) else x if decimals >= 0 or not np.isfinite(x) else like(0, x)


@implements("numpy.round", "numpy.around", "array.round")
def around(a: ArrayLike, decimals: Integer = 0, out: Array | None = None) -> Any:
    scale = math.pow(10.0, abs(decimals))
    return mapped(out, lambda x: rounded(x, decimals, scale), operand(a))


def is_close(x: Number, y: Number, rtol: Number, atol: Number, equal_nan: Boolean) -> bool:
    dtype = mean_type(promote_types(type_of(x), type_of(y)))
    x, y = cast(x, dtype), cast(y, dtype)
    tolerance = cast(atol, real_type(dtype)) + cast(rtol, real_type(dtype)) * np.absolute(y)
    return ((np.absolute(x - y) <= tolerance) & np.isfinite(y)) | (x == y) | (equal_nan & np.isnan(x) & np.isnan(y))


@implements("numpy.isclose")
def isclose(a: ArrayLike, b: ArrayLike, rtol: Number = 1e-5, atol: Number = 1e-8, equal_nan: Boolean = False) -> Any:
    return elementwise(is_close, operand(a), operand(b), rtol, atol, equal_nan)


@implements("numpy.allclose")
def allclose(a: ArrayLike, b: ArrayLike, rtol: Number = 1e-5, atol: Number = 1e-8, equal_nan: Boolean = False) -> bool:
    return np.all(isclose(a, b, rtol, atol, equal_nan))


@implements("numpy.array_equal")
def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: Boolean = False) -> bool:
    def is_same(x: Number, y: Number) -> bool:
        return np.equal(x, y) | (equal_nan & np.isnan(x) & np.isnan(y))

    a, b = np.asarray(a1), np.asarray(a2)
    return a.ndim == b.ndim and a.shape == b.shape and np.all(elementwise(is_same, a, b))


@implements("numpy.nan_to_num")
def nan_to_num(
    x: ArrayLike, copy: Boolean = True, nan: Number = 0.0, posinf: Number | None = None, neginf: Number | None = None
) -> Any:
    def finite_real(value: Floating) -> Any:
        largest = np.finfo(type_of(value)).max
        above = like(largest if posinf is None else posinf, value)
        below = like(-largest if neginf is None else neginf, value)
        return value if np.isfinite(value) else above if value > 0 else below if value < 0 else like(nan, value)

    def finite(value: Number) -> Any:
        if isinstance(value, Complex):
            return like(complex(finite_real(value.real), finite_real(value.imag)), value)
        return finite_real(value) if isinstance(value, Floating) else value

    x = operand(x)
    return elementwise(finite, x) if isinstance(x, Number) or copy else mapped(x, finite, x)


@implements("numpy.real")
def real(val: ArrayLike) -> Any:
    return operand(val).real


@implements("numpy.imag")
def imag(val: ArrayLike) -> Any:
    return operand(val).imag


@implements("array.conj", "array.conjugate")
def conjugate(a: Array) -> Any:
    return np.conjugate(a) if a.dtype.kind == "c" else a


@implements("numpy.angle")
def angle(z: ArrayLike, deg: Boolean = False) -> Any:
    def of_one(x: Number) -> Any:
        radians = np.arctan2(x.imag, x.real) if isinstance(x, Complex) else np.arctan2(like(0, inexact(x)), inexact(x))
        return np.degrees(radians) if deg else radians

    return elementwise(of_one, operand(z))


@implements("numpy.sinc")
def sinc(x: ArrayLike) -> Any:
    def of_one(value: Number) -> Any:
        dtype = mean_type(type_of(value))
        turned = cast(value, dtype) * cast(math.pi, dtype)
        return cast(1, dtype) if value == 0 else np.sin(turned) / turned

    return elementwise(of_one, operand(x))


@implements("numpy.isposinf")
def isposinf(x: ArrayLike, out: Array | None = None) -> Any:
    return mapped(out, lambda value: np.isinf(value) & (value > 0), operand(x))


@implements("numpy.isneginf")
def isneginf(x: ArrayLike, out: Array | None = None) -> Any:
    return mapped(out, lambda value: np.isinf(value) & (value < 0), operand(x))


@implements("numpy.iscomplex")
def iscomplex(x: ArrayLike) -> Any:
    return elementwise(lambda value: isinstance(value, Complex) and value.imag != 0, operand(x))


@implements("numpy.isreal")
def isreal(x: ArrayLike) -> Any:
    return np.logical_not(iscomplex(x))


@implements("numpy.iscomplexobj")
def iscomplexobj(x: ArrayLike) -> bool:
    return dtype_of(operand(x)).kind == "c"


@implements("numpy.isrealobj")
def isrealobj(x: ArrayLike) -> bool:
    return not iscomplexobj(x)


@implements("numpy.isscalar")
def isscalar(element: ArrayLike | Text | None) -> bool:
    return isinstance(element, Number | Text)


@implements("number.view")
def reinterpreted(x: Number, dtype: DType) -> Any:
    if dtype.itemsize != type_of(x).itemsize:
        fail("a number can be viewed only as a type of the same size")
    return kernel_reinterpret(np.uint8, x) != 0 if dtype.kind == "b" else kernel_reinterpret(dtype, x)


@implements("number.astype")
def converted(x: Number, dtype: DType) -> Any:
    return cast(x, dtype)


@implements("builtins.divmod")
def divide_with_remainder(a: Array | Number, b: Array | Number) -> Any:
    requires(isinstance(a, Array) or isinstance(b, Array))
    return np.divmod(a, b)


@implements("operator.contains")
def contains(a: Array, item: Array | Number) -> bool:
    return np.any(np.equal(a, item))


@implements("operator.truth")
def truth(a: Array) -> bool:
    if a.size == 0:
        raise ValueError(
            "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty."
        )
    if a.size > 1:
        raise ValueError("The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()")
    return bool(a.item())
