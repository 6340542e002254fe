"""`numpy.linalg` on single matrices, by LAPACK.

Each result has the layout that Numba gives it, which a signature may name.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Constant,
    Integer,
    Real,
    Text,
    Tuple,
    allocate,
    cast,
    data_pointer,
    elementwise,
    fail,
    implements,
    outlined,
    requires,
    setting,
    unsupported,
)
from kernels.products import blas_kind
from kernels.promotion import ArrayLike, double_type, like, mean_type, promote_types, real_type
from kernels.ufunc_maths import times_power_of_two

import runtime

# The faults of pyxc/numpy_errors.h, and the jobs of pyxc/linear_algebra.h.
NOT_SQUARE = 0
INCOMPATIBLE = 1
EMPTY = 2
VALUES_ONLY = 0
REDUCED = 1
FULL = 2


def fortran_matrix(rows: int, columns: int, dtype: Any) -> Any:
    return allocate((rows, columns), dtype, "F")


def working_copy(a: Array, dtype: Any = None) -> Any:
    copy = fortran_matrix(*a.shape, mean_type(a.dtype) if dtype is None else dtype)
    if setting("numpy_dialect") and real_type(copy.dtype) == np.float32:
        unsupported("a factorisation of single precision, which NumPy does in double")
    copy[...] = a
    return copy


def order_of(a: Array) -> int:
    if a.shape[0] != a.shape[1]:
        runtime.raise_matrix_fault(NOT_SQUARE)
    return a.shape[0]


def common_type(a: Array, b: Array) -> Any:
    return promote_types(mean_type(a.dtype), mean_type(b.dtype))


def as_columns(b: Array) -> Any:
    return b[:, None] if b.ndim == 1 else b


def solve_in_place(a: Array, columns: Array) -> None:
    factors = working_copy(a, columns.dtype)
    runtime.lapack_solve(blas_kind(columns.dtype), *columns.shape, data_pointer(factors), data_pointer(columns))


@implements("numpy.linalg.solve")
def solve(a: Array, b: Array) -> Any:
    requires(a.ndim == 2 and 1 <= b.ndim <= 2)
    if order_of(a) != b.shape[0]:
        runtime.raise_matrix_fault(INCOMPATIBLE)
    solution = working_copy(as_columns(b), common_type(a, b))
    solve_in_place(a, solution)
    return solution.T.ravel() if b.ndim == 1 else solution


@implements("numpy.linalg.inv")
def inv(a: Array) -> Any:
    requires(a.ndim == 2)
    inverse = np.eye(order_of(a), dtype=mean_type(a.dtype)).T
    solve_in_place(a, inverse)
    return inverse


def pivots_and_sign(a: Array) -> Any:
    factors = working_copy(a)
    exchanges = runtime.lapack_factorise(blas_kind(factors.dtype), order_of(a), data_pointer(factors))
    return np.diagonal(factors), cast(-1 if exchanges % 2 == 1 else 1, factors.dtype)


@implements("numpy.linalg.slogdet")
def slogdet(a: Array) -> Any:
    requires(a.ndim == 2)
    pivots, sign = pivots_and_sign(a)
    logarithm = 0.0
    for pivot in pivots:
        sign *= np.sign(pivot)
        logarithm += np.log(np.absolute(pivot))
    return like(0, sign) if sign == 0 else sign, cast(logarithm, real_type(pivots.dtype))


@implements("numpy.linalg.det")
def det(a: Array) -> Any:
    requires(a.ndim == 2)
    pivots, product = pivots_and_sign(a)
    # The exponent is kept apart, so that a partial product cannot overflow.
    exponent = 0
    for pivot in pivots:
        shift = np.frexp(np.absolute(product))[1], np.frexp(np.absolute(pivot))[1]
        product = times_power_of_two(product, -shift[0]) * times_power_of_two(pivot, -shift[1])
        exponent += shift[0] + shift[1]
    return times_power_of_two(product, exponent) + like(0, product)


@implements("numpy.linalg.cholesky")
def cholesky(a: Array) -> Any:
    requires(a.ndim == 2)
    factor = working_copy(a)
    runtime.lapack_cholesky(blas_kind(factor.dtype), order_of(a), data_pointer(factor))
    return np.ascontiguousarray(np.tril(factor))


@implements("numpy.linalg.qr")
def qr(a: Array) -> Any:
    requires(a.ndim == 2)
    r = working_copy(a)
    q = fortran_matrix(a.shape[0], min(*a.shape), r.dtype)
    runtime.lapack_qr(blas_kind(r.dtype), *a.shape, data_pointer(r), data_pointer(q))
    return q, np.asfortranarray(np.triu(r[: q.shape[1]]))


def decompose(a: Array, job: int) -> Any:
    work = working_copy(a)
    rows, columns = a.shape
    values = np.empty(min(rows, columns), real_type(work.dtype))
    kept = 0 if job == VALUES_ONLY else len(values)
    u = fortran_matrix(rows, rows if job == FULL else kept, work.dtype)
    vt = fortran_matrix(columns if job == FULL else kept, columns, work.dtype)
    results = data_pointer(values), data_pointer(u), data_pointer(vt)
    runtime.lapack_svd(blas_kind(work.dtype), job, rows, columns, data_pointer(work), *results)
    return u, values, vt


@implements("numpy.linalg.svdvals")
def svdvals(a: Array) -> Any:
    requires(a.ndim == 2)
    return decompose(a, VALUES_ONLY)[1]


@implements("numpy.linalg.svd")
def svd(a: Array, full_matrices: Integer = True, compute_uv: Constant = True) -> Any:
    requires(a.ndim == 2)
    return decompose(a, FULL if full_matrices else REDUCED) if compute_uv else svdvals(a)


def hermitian_eigen(a: Array, triangle: Text, wants_vectors: bool) -> Any:
    if triangle != "L" and triangle != "U":
        fail("UPLO argument must be 'L' or 'U'")
    vectors = working_copy(a)
    values = np.empty(order_of(a), real_type(vectors.dtype))
    runtime.lapack_hermitian_eigen(
        blas_kind(vectors.dtype), wants_vectors, triangle == "U", len(a), data_pointer(vectors), data_pointer(values)
    )
    return values, vectors


@implements("numpy.linalg.eigh")
def eigh(a: Array, UPLO: Text = "L") -> Any:
    requires(a.ndim == 2)
    return hermitian_eigen(a, UPLO, True)


@implements("numpy.linalg.eigvalsh")
def eigvalsh(a: Array, UPLO: Text = "L") -> Any:
    requires(a.ndim == 2)
    return hermitian_eigen(a, UPLO, False)[0]


def general_eigen(a: Array, wants_vectors: bool) -> Any:
    work = working_copy(a)
    values = np.empty(order_of(a), work.dtype)
    vectors = fortran_matrix(len(a), len(a) if wants_vectors else 0, work.dtype)
    runtime.lapack_eigen(
        blas_kind(work.dtype), wants_vectors, len(a), data_pointer(work), data_pointer(values), data_pointer(vectors)
    )
    return values, vectors


# Outside kernels these two are left to NumPy, whose result is complex only for some values.
@implements("numpy.linalg.eig")
def eig(a: Array) -> Any:
    requires(a.ndim == 2 and not setting("numpy_dialect"))
    return general_eigen(a, True)


@implements("numpy.linalg.eigvals")
def eigvals(a: Array) -> Any:
    requires(a.ndim == 2 and not setting("numpy_dialect"))
    return general_eigen(a, False)[0]


@implements("numpy.linalg.lstsq")
def lstsq(a: Array, b: Array, rcond: Real | None = None) -> Any:
    requires(a.ndim == 2 and 1 <= b.ndim <= 2)
    rows, columns = a.shape
    if rows != len(b):
        runtime.raise_matrix_fault(INCOMPATIBLE)
    work = working_copy(a, common_type(a, b))
    count = as_columns(b).shape[1]
    # LAPACK needs a right-hand side, even if there is none.
    sides = allocate((max(rows, columns), max(count, 1)), work.dtype, "F", zeroed=True)
    sides[:rows, :count] = as_columns(b)
    values = np.empty(min(rows, columns), real_type(work.dtype))
    cutoff = np.finfo(values.dtype).eps * max(rows, columns) if rcond is None else rcond
    arrays = data_pointer(work), data_pointer(sides), data_pointer(values)
    rank = runtime.lapack_least_squares(blas_kind(work.dtype), rows, columns, sides.shape[1], *arrays, cutoff)
    residuals = squared_sizes(sides[columns:, : count if rank == columns and rows > columns else 0]).sum(axis=0)
    return (sides[:columns, 0] if b.ndim == 1 else sides[:columns, :count]).copy(), residuals, rank, values


@implements("numpy.linalg.pinv")
def pinv(a: Array, rcond: Real = 1e-15) -> Any:
    requires(a.ndim == 2)
    u, values, vt = decompose(a, REDUCED)
    cutoff = rcond * values[0] if len(values) > 0 else 0.0
    inverses = elementwise(lambda value: like(1.0 / value if value > cutoff else 0.0, value), values)
    return ((u.conj() * inverses) @ vt.conj()).T


@implements("numpy.linalg.matrix_rank")
def matrix_rank(A: Array, tol: Real | None = None) -> int:
    requires(A.ndim <= 2)
    if A.ndim < 2:
        return cast(np.any(A), np.int64)
    values = svdvals(A)
    if tol is None:
        tol = values[0] * max(*A.shape) * np.finfo(values.dtype).eps if len(values) > 0 else 0.0
    return np.count_nonzero(values > tol)


@implements("numpy.linalg.matrix_power")
def matrix_power(a: Array, n: Integer) -> Any:
    requires(a.ndim == 2)
    square = a.copy()
    if n < 0:
        if a.dtype != mean_type(a.dtype):
            raise ValueError("in a kernel, a negative power needs a float or complex matrix")
        else:
            square = inv(a)
    return power_by_squaring(square, order_of(a), abs(cast(n, np.int64)))


@outlined
def power_by_squaring(square: Array, order: int, count: int) -> Any:
    if count == 0:
        return np.eye(order, dtype=square.dtype)
    if count == 1:
        return square
    even = power_by_squaring(square @ square, order, count // 2)
    return even if count % 2 == 0 else even @ square


def squared_sizes(x: Array) -> Any:
    if x.dtype.kind == "c":
        return elementwise(lambda z: z.real * z.real + z.imag * z.imag, x)
    return np.square(x, dtype=mean_type(x.dtype))


def sizes(x: Array) -> Any:
    return elementwise(lambda each: np.absolute(cast(each, mean_type(x.dtype))), x)


def greatest(x: Array, axis: Any, keepdims: bool) -> Any:
    """Of numbers that are not negative, so 0 if there are none."""
    return x.sum(axis, keepdims=keepdims) if x.size == 0 else x.max(axis, keepdims=keepdims)


def vector_norm(x: Array, order: Any, axis: Any, keepdims: bool) -> Any:
    dtype = real_type(mean_type(x.dtype))
    if order is None or order == 2:
        # In double precision, the square of a float32 is never out of range.
        squares = squared_sizes(np.asarray(x, x.dtype if setting("numpy_dialect") else double_type(x.dtype)))
        return elementwise(lambda total: cast(np.sqrt(total), dtype), squares.sum(axis, keepdims=keepdims))
    if order == np.inf:
        return greatest(sizes(x), axis, keepdims)
    if order == -np.inf:
        return sizes(x).min(axis, keepdims=keepdims)
    if order == 0:
        return np.sum(x != 0, axis, dtype, keepdims=keepdims)
    if order == 1:
        return sizes(x).sum(axis, keepdims=keepdims)
    return np.power(np.power(sizes(x), cast(order, dtype)).sum(axis, keepdims=keepdims), cast(1.0 / order, dtype))


def matrix_norm(x: Array, order: Any) -> Any:
    if isinstance(order, Text):
        if order != "fro" and order != "nuc":
            fail("Invalid norm order for matrices.")
        return vector_norm(x, None, None, False) if order == "fro" else svdvals(x).sum()
    if abs(order) == 2:
        values = svdvals(x)
    elif abs(order) == 1 or abs(order) == np.inf:
        values = sizes(x).sum(axis=0 if abs(order) == 1 else 1)
    else:
        raise ValueError("Invalid norm order for matrices.")
    return greatest(values, None, False) if order > 0 else values.min()


@implements("numpy.linalg.norm")
def norm(
    x: ArrayLike,
    ord: Real | Text | None = None,
    axis: Integer | Tuple | None = None,
    keepdims: Constant = False,
) -> Any:
    x = np.asarray(x)
    if ord is None or isinstance(axis, Integer) or (axis is None and x.ndim == 1):
        requires(not isinstance(ord, Text))
        return vector_norm(x, ord, axis, keepdims)
    requires(x.ndim == 2 and axis is None and not keepdims)
    return matrix_norm(x, ord)


@implements("numpy.linalg.cond")
def cond(x: Array, p: Real | Text | None = None) -> Any:
    requires(x.ndim == 2)
    if x.size == 0:
        runtime.raise_matrix_fault(EMPTY)
    if p is None or (not isinstance(p, Text) and abs(p) == 2):
        values = svdvals(x)
        first, last = values[0], values[len(values) - 1]
        ratio = first / last if p is None or p > 0 else last / first
    elif slogdet(x)[0] == 0:
        ratio = cast(np.inf, real_type(mean_type(x.dtype)))
    else:
        ratio = matrix_norm(x, p) * matrix_norm(inv(x), p)
    return like(np.inf, ratio) if np.isnan(ratio) and not np.any(np.isnan(x)) else ratio
