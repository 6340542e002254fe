# test: compiled-only
"""Kernels that another module calls.

>>> square(2**32)
0
"""

from numba import njit

OFFSET = 3


@njit("i8(i8)")
def square(x):
    return x * x
