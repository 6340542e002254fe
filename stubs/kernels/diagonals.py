"""Matrices by their diagonals."""

from typing import Any

import numpy as np
from intrinsics import Array, Integer, allocate, cast, fail, implements, requires, strided_view, tabulate_into, zero
from kernels.creation import dtype_or


def diagonal_view(a: Any, offset: Any) -> Any:
    """A diagonal over the first two axes, as the last axis of a view that can be written."""
    row = max(-cast(offset, np.int64), 0)
    column = max(cast(offset, np.int64), 0)
    length = max(min(a.shape[0] - row, a.shape[1] - column), 0)
    start = row * a.strides[0] + column * a.strides[1] if length > 0 else 0
    return strided_view(a, start, (*a.shape[2:], length), (*a.strides[2:], a.strides[0] + a.strides[1]))


def fill_line(line: Any, value: Any) -> None:
    for i in range(len(line)):
        line[i] = value


@implements("numpy.eye")
def eye(N: Integer, M: Any = None, k: Integer = 0, dtype: Any = None) -> Any:
    result = np.zeros((N, N if M is None else M), dtype)
    fill_line(diagonal_view(result, k), 1)
    return result


@implements("numpy.identity")
def identity(n: Integer, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


@implements("numpy.diagonal", "array.diagonal")
def diagonal(a: Array, offset: Integer = 0) -> Any:
    if a.ndim < 2:
        fail("diag requires an array of at least two dimensions")
    return diagonal_view(a, offset)


@implements("numpy.diagflat")
def diagflat(v: Any, k: Integer = 0) -> Any:
    values = np.ravel(v)
    size = len(values) + abs(cast(k, np.int64))
    result = np.zeros((size, size), values.dtype)
    line = diagonal_view(result, k)
    for i in range(len(values)):
        line[i] = values[i]
    return result


@implements("numpy.diag")
def diag(v: Any, k: Integer = 0) -> Any:
    a = np.asarray(v)
    if a.ndim == 1:
        return diagflat(a, k)
    if a.ndim != 2:
        fail("Input must be 1- or 2-d.")
    return diagonal_view(a, k).copy()


@implements("numpy.fill_diagonal")
def fill_diagonal(a: Array, val: Any) -> None:
    requires(a.ndim == 2)
    values = np.ravel(val).copy()
    line = diagonal_view(a, 0)
    for i in range(len(line) if len(values) > 0 else 0):
        line[i] = values[i % len(values)]


@implements("numpy.tri")
def tri(N: Integer, M: Any = None, k: Integer = 0, dtype: Any = None) -> Any:
    result = np.empty((max(N, 0), max(N if M is None else M, 0)), dtype_or(dtype, np.float64))
    tabulate_into(result, lambda i, j: j - i <= k)
    return result


def triangle(m: Any, k: Any, is_upper: Any) -> Any:
    if m.ndim == 1:
        return triangle(np.broadcast_to(m, (len(m), len(m))), k, is_upper)
    result = allocate(m.shape, m.dtype)
    for index in np.ndindex(m.shape):
        offset = index[-1] - index[-2]
        result[index] = m[index] if (offset >= k if is_upper else offset <= k) else zero(m.dtype)
    return result


@implements("numpy.triu")
def triu(m: Any, k: Integer = 0) -> Any:
    return triangle(np.asarray(m), k, True)


@implements("numpy.tril")
def tril(m: Any, k: Integer = 0) -> Any:
    return triangle(np.asarray(m), k, False)


@implements("numpy.triu_indices")
def triu_indices(n: Integer, k: Integer = 0, m: Any = None) -> Any:
    return np.nonzero(~tri(n, m, k - 1, np.bool_))


@implements("numpy.tril_indices")
def tril_indices(n: Integer, k: Integer = 0, m: Any = None) -> Any:
    return np.nonzero(tri(n, m, k, np.bool_))


@implements("numpy.triu_indices_from")
def triu_indices_from(arr: Array, k: Integer = 0) -> Any:
    requires(arr.ndim == 2)
    return triu_indices(arr.shape[0], k, arr.shape[1])


@implements("numpy.tril_indices_from")
def tril_indices_from(arr: Array, k: Integer = 0) -> Any:
    requires(arr.ndim == 2)
    return tril_indices(arr.shape[0], k, arr.shape[1])
