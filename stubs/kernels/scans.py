"""Running totals and their inverse, differences."""

from typing import Any

import numpy as np
from intrinsics import Array, Integer, Number, cast, fail, implements, outlined, static_range
from kernels.axes import checked_axis
from kernels.promotion import ArrayLike, mean_type
from kernels.reductions import accumulator_type, divided, without_nan


@outlined
def scan_line(combine: Any, line: Array, out: Array) -> None:
    if len(line) > 0:
        running = cast(line[0], out.dtype)
        out[0] = running
        for index in range(1, len(line)):
            running = combine(running, cast(line[index], out.dtype))
            out[index] = running


@outlined
def scan_blocks(combine: Any, blocks: Array) -> None:
    """Along the middle of three axes, in place."""
    for block in blocks:
        if block.shape[1] == 1:
            scan_line(combine, block[:, 0], block[:, 0])
            continue
        for row in range(1, block.shape[0]):
            for column in range(block.shape[1]):
                block[row, column] = combine(block[row - 1, column], block[row, column])


def scan(combine: Any, a: Array, axis: Integer | None, dtype: Any) -> Any:
    if axis is None or a.ndim == 0:
        a = a.ravel()
    along = checked_axis(0 if axis is None else axis, a.ndim)
    out = np.empty(a.shape, dtype)
    if a.ndim == 1:
        scan_line(combine, a, out)
        return out
    before, after = 1, 1
    for index in static_range(a.ndim):
        before *= a.shape[index] if index < along else 1
        after *= a.shape[index] if index > along else 1
    out[...] = a
    scan_blocks(combine, out.reshape(before, a.shape[along], after))
    return out


def running_total(combine: Any, a: ArrayLike, axis: Integer | None, dtype: Any) -> Any:
    a = np.asarray(a)
    return scan(combine, a, axis, accumulator_type(a, dtype))


@implements("numpy.cumsum", "array.cumsum")
def cumsum(a: ArrayLike, axis: Integer | None = None, dtype: Any = None) -> Any:
    return running_total(np.add, a, axis, dtype)


@implements("numpy.cumprod", "array.cumprod")
def cumprod(a: ArrayLike, axis: Integer | None = None, dtype: Any = None) -> Any:
    return running_total(np.multiply, a, axis, dtype)


@implements("numpy.nancumsum")
def nancumsum(a: ArrayLike, axis: Integer | None = None, dtype: Any = None) -> Any:
    return running_total(np.add, without_nan(a, 0), axis, dtype)


@implements("numpy.nancumprod")
def nancumprod(a: ArrayLike, axis: Integer | None = None, dtype: Any = None) -> Any:
    return running_total(np.multiply, without_nan(a, 1), axis, dtype)


@implements("numpy.add.accumulate")
def accumulate_add(a: Array, axis: Integer = 0, dtype: Any = None) -> Any:
    return running_total(np.add, a, axis, dtype)


@implements("numpy.multiply.accumulate")
def accumulate_multiply(a: Array, axis: Integer = 0, dtype: Any = None) -> Any:
    return running_total(np.multiply, a, axis, dtype)


@implements("numpy.minimum.accumulate")
def accumulate_minimum(a: Array, axis: Integer = 0) -> Any:
    return scan(np.minimum, a, axis, a.dtype)


@implements("numpy.maximum.accumulate")
def accumulate_maximum(a: Array, axis: Integer = 0) -> Any:
    return scan(np.maximum, a, axis, a.dtype)


def neighbours(a: Array, axis: int) -> Any:
    """Two views: without the last element along the axis, and without the first."""
    extent = a.shape[axis]
    earlier = tuple(slice(0, extent - 1 if k == axis else a.shape[k]) for k in static_range(a.ndim))
    later = tuple(slice(1 if k == axis else 0, None) for k in static_range(a.ndim))
    return a[earlier], a[later]


def differences(a: Array, axis: int) -> Any:
    earlier, later = neighbours(a, axis)
    return np.not_equal(later, earlier) if a.dtype.kind == "b" else np.subtract(later, earlier)


@implements("numpy.diff")
def diff(a: ArrayLike, n: Integer = 1, axis: Integer = -1) -> Any:
    a = np.asarray(a)
    if a.ndim == 0:
        fail("diff requires input that is at least one dimensional")
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if n == 0:
        return a.copy()
    along = checked_axis(axis, a.ndim)
    result = differences(a, along)
    if n > 1:
        for _ in range(n - 1):
            result = differences(result, along)
    return result


@implements("numpy.ediff1d")
def ediff1d(ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> Any:
    result = differences(np.ravel(ary), 0)
    if to_begin is not None:
        result = np.concatenate((np.ravel(to_begin).astype(result.dtype), result))
    if to_end is not None:
        result = np.concatenate((result, np.ravel(to_end).astype(result.dtype)))
    return result


@implements("numpy.trapezoid", "numpy.trapz")
def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: Number = 1.0, axis: Integer = -1) -> Any:
    y = np.asarray(y)
    along = checked_axis(axis, y.ndim)
    if x is None:
        widths = dx
    else:
        x = np.asarray(x)
        widths = differences(x, 0) if x.ndim == 1 else np.moveaxis(diff(x, 1, axis), axis, -1)
    dtype = mean_type(np.result_type(y, widths))
    lines = np.moveaxis(y, along, -1)
    areas = np.multiply(np.add(lines[..., :-1], lines[..., 1:], dtype=dtype), widths, dtype=dtype)
    return divided(areas.sum(axis=-1), 2)
