# test: compiled-only
"""A kernel that runs as Python keeps the types of its arithmetic, and other code is as it was.

>>> import warnings
>>> def quietly(kernel, *arguments):
...     with warnings.catch_warnings(action="ignore"):
...         return [float(each) for each in kernel(*arguments)]
>>> quietly(sums, np.array([200, 100], np.uint8))
[300.0, 50000.0, 50000.0, 51200.0]
>>> quietly(sums, np.array([-30000, -30000], np.int16))
[-60000.0, 1800000000.0, 1800000000.0, -7680000.0]
>>> quietly(scaled, np.float32(0.1))
[0.30000000447034836, 0.010000000707805157]
>>> quietly(sums.py_func, np.array([200, 100], np.uint8))
[44.0, 80.0, 80.0, 0.0]
>>> def exactly(kernel, *arguments):
...     with warnings.catch_warnings(action="ignore"):
...         return [np.asarray(each).tolist() for each in kernel(*arguments)]
>>> exactly(mixed, 2**62 + 1, np.uint64(2**63 + 5), np.array([200], np.uint8), np.array([0.1], np.float32))
[4, 0.25, -2434343235958965227, -2434343235958965227, -4611686018427387898, 4611686018427387906, 8, [400], [0.30000000447034836], [0.30000001192092896]]
>>> outside(2**62 + 1, np.array([0.5], np.float32))
(18446744073709551620, array([1.5], dtype=float32))
>>> entry(np.array([200, 100]))
((300, 50000, 50000, 51200), (3.0, 1.0))
"""
import numpy as np
from numba import njit


@njit
def sums(a):
    total = products = squares = 0
    for x in a:
        total += x
        products += x * x
        squares += x**2
    return total, products, squares, a[0] << 8


@njit
def scaled(x):
    return x * 3.0, x**2


@njit("(i8[:],)")
def entry(a):
    return sums(a), scaled(1.0)


@njit
def mixed(n, large, small, reals):
    signed = np.int64(n)
    return (
        n * 4,
        n / (2**64 - 1),
        n * 0x9E3779B97F4A7C15,
        signed * 0x9E3779B97F4A7C15,
        large + signed,
        large >> np.int64(1),
        n << 3,
        small * 2,
        reals * 3.0,
        reals * 3,
    )


def outside(n, reals):
    return n * 4, reals * 3.0
