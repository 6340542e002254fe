"""Axes that are given as arguments, and functions that work along them."""

from typing import Any

import numpy as np
from intrinsics import Array, Integer, Tuple, cast, is_constant, static_range
from kernels.shapes import filled

from runtime import raise_axis_error


def checked_axis(axis: Integer, rank: int) -> int:
    """From 0, and a constant if `axis` is."""
    axis = cast(axis, np.int64)
    if axis < -rank or axis >= rank:
        raise_axis_error(axis, rank)
        if is_constant(axis):
            return 0
    return axis + rank if axis < 0 else axis


def count_along(a: Array, axis: Any) -> int:
    """How many elements go into each result of a reduction."""
    if axis is None:
        return a.size
    if not isinstance(axis, Tuple):
        return a.shape[checked_axis(axis, a.ndim)]
    count = 1
    for index in static_range(len(axis)):
        count *= count_along(a, axis[index])
    return count


def reduce_lines(statistic: Any, dtype: Any, a: Array, axis: Integer | None, keepdims: bool) -> Any:
    """Applies a function of a one-dimensional array as a reduction."""
    if axis is None:
        value = cast(statistic(a.ravel()), dtype)
        return np.full(filled(1, a.ndim), value, dtype) if keepdims else value
    lines = np.moveaxis(a, checked_axis(axis, a.ndim), -1)
    if a.ndim == 1:
        return reduce_lines(statistic, dtype, lines, None, keepdims)
    out = np.empty(lines.shape[:-1], dtype)
    for index in np.ndindex(out.shape):
        out[index] = statistic(lines[index])
    return np.expand_dims(out, axis) if keepdims else out
