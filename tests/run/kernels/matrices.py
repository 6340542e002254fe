# test: compiled-only
"""What the property tests cannot ask of NumPy, and the leaks of LAPACK's workspaces.

>>> a = np.array([[4.0, 1.0], [1.0, 3.0]])
>>> [round(each, 9) for each in factorised(a)]
[11.0, 7.0, 7.0, 2.0, 0.181818182, 0.181818182]
>>> eigenvalues(np.array([[0.0, -1.0], [1.0, 0.0]]))
Traceback (most recent call last):
ValueError: eigvals() argument must not cause a domain change.
>>> eigenvalues(np.array([[np.inf]]))
Traceback (most recent call last):
numpy.linalg.LinAlgError: Array must not contain infs or NaNs
>>> factorised(np.ones((2, 3)))
Traceback (most recent call last):
numpy.linalg.LinAlgError: Last 2 dimensions of the array must be square

A partial product of the pivots may be out of range.

>>> round(factorised(np.diag([1e200, 1e200, 1e-200, 1e-200]))[0], 9)
1.0

Results have the layouts that signatures written for Numba name, and a float32 norm does not overflow.

>>> len(laid_out(a)), round(length(np.array([3e30, 4e30], np.float32)) / 1e30, 5)
(7, 5.0)

An axis of stride 0 is copied for BLAS.

>>> product(np.broadcast_to(2.0, (2, 3)), np.broadcast_to([1.0, 2.0], (3, 2))).tolist()
[[6.0, 12.0], [6.0, 12.0]]
>>> product(a, np.ones((3, 2)))
Traceback (most recent call last):
ValueError: shapes (2, 2) and (3, 2) not aligned: 2 (dim 1) != 3 (dim 0)
"""

import numpy as np
from numba import njit


@njit("(float64[:, :],)")
def factorised(a):
    ones = np.ones(len(a))
    return (
        np.linalg.det(a),
        np.linalg.svd(a)[1].sum(),
        np.linalg.eigh(a)[0].sum(),
        np.linalg.cholesky(a)[0, 0],
        np.linalg.solve(a, ones)[0],
        np.linalg.lstsq(a, ones)[0][0],
    )


@njit("(float64[:, :],)")
def eigenvalues(a):
    return np.linalg.eigvals(a)


@njit("(Array(float64, 2, 'A', readonly=True), Array(float64, 2, 'A', readonly=True))")
def product(a, b):
    return a @ b


@njit("Tuple((f8[::1, :], f8[::1, :], f8[::1, :], f8[::1, :], f8[::1, :], f8[:, ::1], f8[:, ::1]))(f8[:, ::1])")
def laid_out(a):
    return (
        np.linalg.inv(a),
        np.linalg.pinv(a),
        np.linalg.solve(a, a),
        np.linalg.svd(a)[0],
        np.linalg.qr(a)[1],
        np.linalg.cholesky(a),
        np.linalg.lstsq(a, a)[0],
    )


@njit("float32(float32[::1])")
def length(a):
    return np.linalg.norm(a)
