# test: compiled-only
# test: flags --strict
"""Kernels that take their types from declared.kernels.

>>> shifted(2**63 - 1), shifted(np.float32(0.5), 2)
(-9223372036854775808, 2.5)
>>> multiplier(3, True)(2**62), multiplier(5, True)(2**62)
(4611686018427387904, -4611686018427387904)
>>> apply(shifted, 2**63 - 1), with_unknown(2**63 - 1)
(-9223372036854775808, -9223372036854775802)
>>> halved(np.array([3, 5])), uses_overload(7, 0.5)
(array([1, 2]), (3, 0.25))
>>> average(np.arange(5.0) ** 2)
array([ 0.,  2.,  5., 10.,  0.])
"""

import json

import numba
import numpy as np
from numba import njit
from numba.extending import overload

UNKNOWN = json.loads("7")


@njit
def shifted(x, by=1):
    return x + by


def multiplier(factor, negates):
    def multiply(x):
        return -factor * x if negates else factor * x

    return njit(multiply)


@njit
def apply(function, x):
    return function(x)


@njit
def with_unknown(x):
    return x + UNKNOWN


@numba.vectorize
def halved(x):
    return x // 2


@numba.stencil
def average(a):
    return (a[-1] + a[1]) / 2


def half(x):
    raise NotImplementedError


@overload(half)
def choose_half(x):
    def of_integer(x):
        return x // 2

    def of_float(x):
        return x / 2

    return of_integer if isinstance(x, numba.types.Integer) else of_float


@njit
def uses_overload(a, b):
    return half(a), half(b)
