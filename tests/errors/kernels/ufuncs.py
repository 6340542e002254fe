import math

import numpy as np
from numba import njit


@njit("(int32[:],)")
def lowers_the_kind(a):
    a /= 2  # error: cannot cast the output of ufunc 'divide' from float64 to int32


@njit("(float64[:],)")
def has_no_loop(a):
    return a & 1  # error: ufunc 'bitwise_and' does not take (float64, int64)


@njit("(int64[:], uint64[:])")
def has_no_integer_type(a, b):
    return np.gcd(a, b)  # error: no integer type holds both uint64 and a signed integer


@njit("(Array(float64, 1, 'C', readonly=True),)")
def writes_what_is_read_only(a):
    np.sqrt(a, a)  # error: the output of ufunc 'sqrt' is read-only


@njit("(float64[:],)")
def takes_no_array(a):
    return math.sqrt(a)  # error: cannot call math.sqrt(float64[:])
