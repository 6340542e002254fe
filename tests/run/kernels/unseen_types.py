# test: compiled-only
"""A kernel that runs as Python still widens narrow scalars, and other code does not.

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
