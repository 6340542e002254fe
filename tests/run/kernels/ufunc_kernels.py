# test: compiled-only
# test: flags --strict
"""The loops of `vectorize` and `guvectorize`, and stencils.

>>> a = np.arange(6.0).reshape(2, 3)
>>> blend(a[0], 2.0), blend(a[:, 1], a[:, 2]), blend.reduce(a[1])
(array([4., 5., 6.]), array([ 5., 14.]), np.float64(21.0))
>>> blend(np.int8(100), np.int8(100))
np.int8(44)
>>> ratio(np.array([1, 7]), np.array([0, 2]))
array([0, 3])
>>> positive(np.array([1.0, -1.0]))
Traceback (most recent call last):
ValueError: negative
>>> running(a, 10.0).tolist(), running(a.T, 0.0).tolist()
([[10.0, 11.0, 13.0], [13.0, 17.0, 22.0]], [[0.0, 3.0], [1.0, 5.0], [2.0, 7.0]])
>>> weighted(a, np.array([1.0, 10.0, 100.0]))
np.float64(753.0)
>>> last(a)
array([2., 5.])
>>> last(a.T)
Traceback (most recent call last):
ValueError: this ufunc needs contiguous operands
>>> in_kernel(a[0])
(array([2., 3., 4.]), 5.0)
>>> generalized_in_kernel(a, np.array([1.0, 10.0, 100.0]))
(array([ 3., 12.]), array([753.]))
>>> generalized_in_kernel(a, np.ones(2))
Traceback (most recent call last):
ValueError: the operands of a ufunc differ in a core dimension
>>> differences(a[1] ** 2)
array([0.5, 7. , 9. ])
>>> laplacian(np.arange(12.0).reshape(3, 4) ** 2).tolist()
[[0.0, 0.0, 0.0, 0.0], [0.0, 34.0, 34.0, 0.0], [0.0, 0.0, 0.0, 0.0]]
>>> windows(np.arange(5.0), np.array([1.0, 10.0, 100.0])), windows(np.arange(1.0), np.ones(3))
(array([ -1.,  -1., 210., 321., 432.]), array([-1.]))
"""

import numpy as np
from numba import float64, guvectorize, njit, stencil, vectorize


@vectorize(["i1(i1, i1)", float64(float64, float64)])
def blend(a, b):
    return a + 2 * b


@vectorize(["i8(i8, i8)"])
def ratio(a, b):
    return a // b


@vectorize("f8(f8)")
def positive(x):
    if x < 0:
        raise ValueError("negative")
    return x


@guvectorize([(float64[::1], float64, float64[::1])], "(n), () -> (n)")
def running(x, start, out):
    for i in range(len(x)):
        start += x[i]
        out[i] = start


@guvectorize(["void(f8[:, :], f8[:], f8[:])"], "(m,n),(n)->()")
def weighted(a, weights, out):
    out[0] = 0
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            out[0] += a[i, j] * weights[j]


@njit("f8(f8[::1])")
def last_of_contiguous(x):
    return x[-1]


@guvectorize(["(f8[::1], f8[:])"], "(n)->()")
def last(x, out):
    out[0] = last_of_contiguous(x)


@njit("(f8[::1],)")
def in_kernel(x):
    return blend(x, 1), blend(1.0, 2.0)


@njit("(f8[:, ::1], f8[::1])")
def generalized_in_kernel(a, weights):
    sums, total = np.empty_like(a), np.empty(1)
    running(a, 0.0, sums)
    weighted(a, weights, total)
    return sums[:, -1].copy(), total


@njit("(f8[::1],)")
def differences(x):
    return stencil(lambda a: a[0] - a[-1], cval=0.5)(x)


@stencil
def five_points(u):
    return u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4 * u[0, 0]


@njit("(f8[:, ::1],)")
def laplacian(u):
    return five_points(u)


@stencil(neighborhood=((-2, 0),), cval=-1.0, standard_indexing=("weights",))
def window(a, weights):
    total = 0.0
    for offset in range(-2, 1):
        total += a[offset] * weights[offset + 2]
    return total


@njit("(f8[::1], f8[::1])")
def windows(a, weights):
    return window(a, weights)
