"""Products of vectors and matrices. Those of float and complex matrices go to BLAS."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    DType,
    Integer,
    Number,
    cast,
    data_pointer,
    elementwise,
    fail,
    implements,
    layout,
    outlined,
    requires,
    static_range,
)
from kernels.elementwise import operand
from kernels.promotion import ArrayLike, is_inexact, kind_rank, promote_types
from kernels.shapes import product as count_of

from runtime import blas_product


def blas_kind(dtype: DType) -> int:
    """As in pyxc/linear_algebra.h."""
    return (2 if dtype.kind == "c" else 0) + (0 if dtype == np.float32 or dtype == np.complex64 else 1)


@outlined
def multiply_integers(a: Array, b: Array, out: Array) -> None:
    out[...] = 0
    for row in range(a.shape[0]):
        for inner in range(a.shape[1]):
            factor = a[row, inner]
            for column in range(b.shape[1]):
                out[row, column] = np.add(out[row, column], np.multiply(factor, b[inner, column]))


def multiply_matrices(a: Array, b: Array, out: Array) -> None:
    """All three have one dtype, and `out` is new and in C order."""
    if is_inexact(out.dtype):
        sizes = (a.shape[0], b.shape[1], a.shape[1])
        blas_product(
            blas_kind(out.dtype), *sizes, data_pointer(a), *a.strides, data_pointer(b), *b.strides, data_pointer(out)
        )
    else:
        multiply_integers(a, b, out)


def multiply_stacks(a: Array, b: Array) -> Any:
    stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    out = np.empty((*stack, a.shape[-2], b.shape[-1]), a.dtype)
    if b.ndim == 2 and layout(a) == "C":
        rows = count_of(a.shape[:-1])
        multiply_matrices(a.reshape(rows, a.shape[-1]), b, out.reshape(rows, b.shape[1]))
        return out
    a, b = np.broadcast_to(a, stack + a.shape[-2:]), np.broadcast_to(b, stack + b.shape[-2:])
    for index in np.ndindex(stack):
        multiply_matrices(a[index], b[index], out[index])
    return out


def product(a: Array, b: Array) -> Any:
    if a.ndim == 0 or b.ndim == 0:
        fail("matmul: an operand does not have enough dimensions")
    inner = 0 if b.ndim == 1 else b.ndim - 2
    if a.shape[-1] != b.shape[inner]:
        raise ValueError(
            f"shapes {a.shape} and {b.shape} not aligned: "
            f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[inner]} (dim {inner})"
        )
    dtype = promote_types(a.dtype, b.dtype)
    if a.ndim == 1 and b.ndim == 1:
        # A loop of our own fuses with whatever made the vectors.
        return np.sum(np.multiply(a, b, dtype=dtype), dtype=dtype)
    left, right = np.asarray(a, dtype), np.asarray(b, dtype)
    left, right = left[None] if a.ndim == 1 else left, right[:, None] if b.ndim == 1 else right
    if a.ndim > 2 or b.ndim > 2:
        out = multiply_stacks(left, right)
    else:
        out = np.empty((left.shape[0], right.shape[1]), dtype)
        multiply_matrices(left, right, out)
    if a.ndim == 1 or b.ndim == 1:
        return out.reshape(out.shape[:-1] if b.ndim == 1 else (*out.shape[:-2], out.shape[-1]))
    return out


def delivered(result: Any, out: Array | None) -> Any:
    if out is None:
        return result
    if np.ndim(result) != out.ndim or np.shape(result) != out.shape:
        raise ValueError("output array has wrong dimensions")
    out[...] = result
    return out


@implements("numpy.matmul", "operator.matmul")
def matmul(x1: Array, x2: Array, out: Array | None = None) -> Any:
    return delivered(product(x1, x2), out)


@implements("operator.imatmul")
def matmul_in_place(a: Array, b: Array) -> Any:
    requires(kind_rank(b.dtype) <= kind_rank(a.dtype))
    return matmul(a, b, a)


@implements("numpy.dot", "array.dot")
def dot(a: ArrayLike, b: ArrayLike, out: Array | None = None) -> Any:
    a, b = operand(a), operand(b)
    if isinstance(a, Number) or isinstance(b, Number) or a.ndim == 0 or b.ndim == 0:
        return delivered(elementwise(np.multiply, a, b), out)
    requires(a.ndim == 1 or b.ndim <= 2)
    return matmul(a, b, out)


@implements("numpy.vdot")
def vdot(a: ArrayLike, b: ArrayLike) -> Any:
    return product(flattened(a).conj(), flattened(b))


@implements("numpy.inner")
def inner(a: Array, b: Array) -> Any:
    requires(b.ndim <= 2)
    return dot(a, b.T)


def flattened(a: ArrayLike) -> Any:
    """Unlike `ravel`, this never copies a vector."""
    a = np.asarray(a)
    return a if a.ndim == 1 else a.ravel()


@implements("numpy.outer")
def outer(a: ArrayLike, b: ArrayLike, out: Array | None = None) -> Any:
    a, b = flattened(a), flattened(b)
    return np.multiply(a[:, None], b, out=out)


def with_rank(a: Array, rank: int) -> Any:
    return a[(*tuple(None for _ in static_range(rank - a.ndim)), ...)]


@implements("numpy.kron")
def kron(a: ArrayLike, b: ArrayLike) -> Any:
    a, b = operand(a), operand(b)
    if isinstance(a, Number) or isinstance(b, Number):
        return elementwise(np.multiply, a, b)
    rank = max(a.ndim, b.ndim)
    requires(0 < rank <= 4)
    a, b = with_rank(a, rank), with_rank(b, rank)
    # The axes of the two alternate, and each pair is then merged.
    blocks = np.empty(tuple((a, b)[k % 2].shape[k // 2] for k in static_range(2 * rank)), np.result_type(a, b))
    outside = a[tuple(None if k % 2 == 1 else slice(None) for k in static_range(2 * rank))]
    inside = b[tuple(None if k % 2 == 0 else slice(None) for k in static_range(2 * rank))]
    np.multiply(outside, inside, out=blocks, dtype=blocks.dtype)
    return blocks.reshape(tuple(a.shape[k] * b.shape[k] for k in static_range(rank)))


def coordinate(vectors: Array, index: Any, axis: int, dtype: DType) -> Any:
    return cast(vectors[(*index, axis)] if axis < vectors.shape[-1] else 0, dtype)


@implements("numpy.cross")
def cross(a: ArrayLike, b: ArrayLike) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if not (2 <= a.shape[-1] <= 3 and 2 <= b.shape[-1] <= 3):
        raise ValueError("incompatible dimensions for cross product (dimension must be 2 or 3)")
    if a.shape[-1] == 2 and b.shape[-1] == 2:
        raise ValueError("in a kernel, one operand of a cross product must have 3 components")
    stack = np.broadcast_shapes(a.shape[:-1], b.shape[:-1])
    out = np.empty((*stack, 3), promote_types(a.dtype, b.dtype))
    a, b = np.broadcast_to(a, (*stack, a.shape[-1])), np.broadcast_to(b, (*stack, b.shape[-1]))
    for index in np.ndindex(stack):
        u = tuple(coordinate(a, index, k, out.dtype) for k in static_range(3))
        v = tuple(coordinate(b, index, k, out.dtype) for k in static_range(3))
        for k in static_range(3):
            out[(*index, k)] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]
    return out


@implements("numpy.trace", "array.trace")
def trace(a: Array, offset: Integer = 0) -> Any:
    return np.sum(np.diagonal(a, offset), -1)
