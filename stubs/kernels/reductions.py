"""Sums, extremes and moments, over all of an array or along axes."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Complex,
    Constant,
    Integer,
    Number,
    Tuple,
    as_dtype,
    cast,
    elementwise,
    implements,
    operation,
    outlined,
    requires,
    setting,
)
from kernels.axes import count_along, reduce_lines
from kernels.elementwise import operand
from kernels.maps import raise_for_no_elements, reduce
from kernels.promotion import ArrayLike, double_type, dtype_of, is_inexact, like, mean_type, real_type, sum_type


def reduced(op: str, a: Any, axis: Any, keepdims: bool, dtype: Any) -> Any:
    if isinstance(a, Number):
        return cast(a, dtype)
    if dtype.kind == "b" and (op == "add" or op == "multiply"):
        op = "or" if op == "add" else "and"
    return reduce(op, a, axis, keepdims, dtype)


def accumulator_type(a: Any, dtype: Any) -> Any:
    return sum_type(dtype_of(a)) if dtype is None else as_dtype(dtype)


def total(op: str, a: ArrayLike, axis: Any, dtype: Any, keepdims: bool) -> Any:
    a = operand(a)
    return reduced(op, a, axis, keepdims, accumulator_type(a, dtype))


def without_nan(a: ArrayLike, replacement: Number) -> Any:
    a = operand(a)
    return elementwise(lambda x: like(replacement, x) if np.isnan(x) else x, a) if is_inexact(dtype_of(a)) else a


def truths(a: ArrayLike) -> Any:
    a = operand(a)
    return a if dtype_of(a).kind == "b" else elementwise(lambda x: bool(x), a)


@outlined
def complex_extreme_place(line: Array, is_greatest: bool, skips_nan: bool) -> int:
    best = 0
    for place in range(len(line)):
        if np.isnan(line[place]) and not skips_nan:
            return place
        is_better = np.greater(line[place], line[best]) if is_greatest else np.less(line[place], line[best])
        if is_better or np.isnan(line[best]):
            best = place
    return best


def extreme(op: str, a: ArrayLike, axis: Any, keepdims: bool) -> Any:
    a = operand(a)
    if dtype_of(a).kind != "c" or isinstance(a, Number):
        return reduced(op, a, axis, keepdims, dtype_of(a))
    requires(not isinstance(axis, Tuple))
    if count_along(a, axis) == 0:
        raise_for_no_elements(op)
    is_greatest, skips_nan = op == "maximum" or op == "fmax", op == "fmin" or op == "fmax"
    return reduce_lines(
        lambda line: line[complex_extreme_place(line, is_greatest, skips_nan)], a.dtype, a, axis, keepdims
    )


def extreme_place(op: str, a: ArrayLike, axis: Integer | None, keepdims: bool) -> Any:
    a = np.asarray(a)
    if a.dtype.kind != "c":
        return reduce(op, a, axis, keepdims)
    if count_along(a, axis) == 0:
        raise_for_no_elements(op)
    return reduce_lines(lambda line: complex_extreme_place(line, op == "argmax", False), np.int64, a, axis, keepdims)


def require_a_number(a: ArrayLike, axis: Integer | None) -> None:
    a = np.asarray(a)
    if is_inexact(a.dtype) and a.size > 0 and np.any(np.all(np.isnan(a), axis)):
        raise ValueError("All-NaN slice encountered")


def statistic_type(a: Any, axis: Any, dtype: Any) -> Any:
    """Numba has these without an axis, and works in double precision. With one, they are as NumPy's."""
    if dtype is not None:
        return as_dtype(dtype)
    return double_type(dtype_of(a)) if axis is None and not setting("numpy_dialect") else mean_type(dtype_of(a))


def divided(totals: Any, counts: Any) -> Any:
    """Keeps the type of the totals."""

    def divide(x: Number, count: Number) -> Any:
        if isinstance(x, Complex):
            return like(complex(x.real / count, x.imag / count), x)
        return like(x / count, x)

    return elementwise(divide, totals, counts)


def count_of_numbers(a: Any, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    if skips_nan and is_inexact(dtype_of(a)):
        return count_nonzero(np.logical_not(np.isnan(a)), axis, keepdims=keepdims)
    return 1 if isinstance(a, Number) else count_along(a, axis)


def average_in(dtype: Any, a: Any, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    totals = reduced("add", without_nan(a, 0) if skips_nan else a, axis, keepdims, dtype)
    return divided(totals, count_of_numbers(a, axis, keepdims, skips_nan))


def variance(a: ArrayLike, axis: Any, dtype: Any, ddof: Number, keepdims: bool, skips_nan: bool) -> Any:
    a = operand(a)
    dtype = statistic_type(a, axis, dtype)

    def squared_distance(x: Number, centre: Number) -> Any:
        difference = operation("sub", cast(x, dtype), centre)
        square = np.square(difference.real)
        if isinstance(difference, Complex):
            square += np.square(difference.imag)
        return like(0, square) if skips_nan and np.isnan(x) else square

    squares = elementwise(squared_distance, a, average_in(dtype, a, axis, axis is not None, skips_nan))
    freedom = count_of_numbers(a, axis, keepdims, skips_nan) - ddof
    if skips_nan and is_inexact(dtype_of(a)):
        freedom = elementwise(lambda count: count if count > 0 else np.nan, freedom)
    else:
        freedom = max(freedom, 0)
    return divided(reduced("add", squares, axis, keepdims, real_type(dtype)), freedom)


@implements("numpy.sum", "array.sum")
def add_up(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    return total("add", a, axis, dtype, keepdims)


@implements("numpy.prod", "array.prod")
def prod(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    return total("multiply", a, axis, dtype, keepdims)


@implements("numpy.nansum")
def nansum(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    return total("add", without_nan(a, 0), axis, dtype, keepdims)


@implements("numpy.nanprod")
def nanprod(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    return total("multiply", without_nan(a, 1), axis, dtype, keepdims)


@implements("numpy.count_nonzero")
def count_nonzero(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return reduced("add", truths(a), axis, keepdims, np.int64)


@implements("numpy.any", "array.any")
def has_any(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return reduced("or", truths(a), axis, keepdims, np.bool_)


@implements("numpy.all", "array.all")
def has_all(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return reduced("and", truths(a), axis, keepdims, np.bool_)


@implements("numpy.min", "numpy.amin", "array.min")
def amin(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return extreme("minimum", a, axis, keepdims)


@implements("numpy.nanmin")
def nanmin(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return extreme("fmin", a, axis, keepdims)


@implements("numpy.argmin", "array.argmin")
def argmin(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return extreme_place("argmin", a, axis, keepdims)


@implements("numpy.nanargmin")
def nanargmin(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    require_a_number(a, axis)
    return extreme_place("argmin", without_nan(a, np.inf), axis, keepdims)


@implements("numpy.max", "numpy.amax", "array.max")
def amax(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return extreme("maximum", a, axis, keepdims)


@implements("numpy.nanmax")
def nanmax(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return extreme("fmax", a, axis, keepdims)


@implements("numpy.argmax", "array.argmax")
def argmax(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return extreme_place("argmax", a, axis, keepdims)


@implements("numpy.nanargmax")
def nanargmax(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    require_a_number(a, axis)
    return extreme_place("argmax", without_nan(a, -np.inf), axis, keepdims)


@implements("numpy.ptp", "array.ptp")
def ptp(a: ArrayLike, axis: Integer | Tuple | None = None, *, keepdims: Constant = False) -> Any:
    return np.subtract(amax(a, axis, keepdims=keepdims), amin(a, axis, keepdims=keepdims))


@implements("numpy.mean", "array.mean")
def mean(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    a = operand(a)
    return average_in(mean_type(dtype_of(a)) if dtype is None else as_dtype(dtype), a, axis, keepdims, False)


@implements("numpy.nanmean")
def nanmean(a: ArrayLike, axis: Integer | Tuple | None = None, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    a = operand(a)
    return average_in(statistic_type(a, axis, dtype), a, axis, keepdims, True)


@implements("numpy.var", "array.var")
def var(
    a: ArrayLike,
    axis: Integer | Tuple | None = None,
    dtype: Any = None,
    *,
    ddof: Number = 0,
    keepdims: Constant = False,
) -> Any:
    return variance(a, axis, dtype, ddof, keepdims, False)


@implements("numpy.std", "array.std")
def std(
    a: ArrayLike,
    axis: Integer | Tuple | None = None,
    dtype: Any = None,
    *,
    ddof: Number = 0,
    keepdims: Constant = False,
) -> Any:
    return np.sqrt(variance(a, axis, dtype, ddof, keepdims, False))


@implements("numpy.nanvar")
def nanvar(
    a: ArrayLike,
    axis: Integer | Tuple | None = None,
    dtype: Any = None,
    *,
    ddof: Number = 0,
    keepdims: Constant = False,
) -> Any:
    return variance(a, axis, dtype, ddof, keepdims, True)


@implements("numpy.nanstd")
def nanstd(
    a: ArrayLike,
    axis: Integer | Tuple | None = None,
    dtype: Any = None,
    *,
    ddof: Number = 0,
    keepdims: Constant = False,
) -> Any:
    return np.sqrt(variance(a, axis, dtype, ddof, keepdims, True))


# ---- The `reduce` of ufuncs, whose axis is the first unless it is given


@implements("numpy.add.reduce")
def reduce_add(a: ArrayLike, axis: Integer | Tuple | None = 0, dtype: Any = None, *, keepdims: Constant = False) -> Any:
    return total("add", a, axis, dtype, keepdims)


@implements("numpy.multiply.reduce")
def reduce_multiply(
    a: ArrayLike, axis: Integer | Tuple | None = 0, dtype: Any = None, *, keepdims: Constant = False
) -> Any:
    return total("multiply", a, axis, dtype, keepdims)


@implements("numpy.minimum.reduce")
def reduce_minimum(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return extreme("minimum", a, axis, keepdims)


@implements("numpy.maximum.reduce")
def reduce_maximum(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return extreme("maximum", a, axis, keepdims)


@implements("numpy.fmin.reduce")
def reduce_fmin(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return extreme("fmin", a, axis, keepdims)


@implements("numpy.fmax.reduce")
def reduce_fmax(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return extreme("fmax", a, axis, keepdims)


@implements("numpy.logical_and.reduce")
def reduce_logical_and(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return reduced("and", truths(a), axis, keepdims, np.bool_)


@implements("numpy.logical_or.reduce")
def reduce_logical_or(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return reduced("or", truths(a), axis, keepdims, np.bool_)


@implements("numpy.logical_xor.reduce")
def reduce_logical_xor(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    return reduced("xor", truths(a), axis, keepdims, np.bool_)


@implements("numpy.bitwise_and.reduce")
def reduce_bitwise_and(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    a = operand(a)
    requires(not is_inexact(dtype_of(a)))
    return reduced("and", a, axis, keepdims, dtype_of(a))


@implements("numpy.bitwise_or.reduce")
def reduce_bitwise_or(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    a = operand(a)
    requires(not is_inexact(dtype_of(a)))
    return reduced("or", a, axis, keepdims, dtype_of(a))


@implements("numpy.bitwise_xor.reduce")
def reduce_bitwise_xor(a: ArrayLike, axis: Integer | Tuple | None = 0, *, keepdims: Constant = False) -> Any:
    a = operand(a)
    requires(not is_inexact(dtype_of(a)))
    return reduced("xor", a, axis, keepdims, dtype_of(a))
