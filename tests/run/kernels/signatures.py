# test: compiled-only
# test: flags --strict
"""Each spelling of a signature, and the conversions at the edge of a kernel.

The values are those of compiled code: an integer wraps, and a float32 rounds.

>>> total(np.arange(4.0))
6.0
>>> wrapped(200, 100), single(0.1)
(44, 0.10000000149011612)
>>> twice(2**62), twice(1.5)
(-9223372036854775808, 3.0)
>>> inferred(np.array([2**31 - 1], np.int32))
2147483648
>>> listed(np.float32(0.1)), listed(0.1)
(0.10000000149011612, 0.1)
>>> swapped((1, 2.5)), corner(np.asfortranarray(np.arange(6.0).reshape(2, 3)))
((2.5, 1), 5.0)
>>> or_zero(None), or_zero(2**62)
(0, -9223372036854775808)
>>> raised(2**62), raised(2**62, 2)
(0, -9223372036854775808)
>>> negated(True), conjugate(1 + 2j), answer()
(False, (1-2j), -9223372036854775808)
>>> rounded(0.1), quotient(1.0, 0.0)
(0.10000000149011612, inf)
>>> released(2**62), wrapped_by_hand(2**62), helper(2**62)
(-9223372036854775808, -9223372036854775808, -9223372036854775808)
>>> wrapped_by_hand.py_func(2**62)
9223372036854775808
>>> total(np.arange(4))
Traceback (most recent call last):
TypeError: No matching definition for argument type(s) int64[::1]
"""

import functools

import numba as nb
import numpy as np
from numba import float32, float64, int32, njit, types

OPTIONS = {"nogil": True, "cache": False}
fast = functools.partial(nb.njit, fastmath=True)


@njit("f8(f8[::1])")
def total(a):
    result = 0.0
    for i in range(len(a)):
        result += a[i]
    return result


@njit(nb.uint8(nb.uint8, nb.uint8))
def wrapped(a, b):
    return a + b


@nb.jit(float32(float32), nopython=True)
def single(x):
    return x


@njit(["int64(int64)", float64(float64)])
def twice(x):
    return x + x


@njit((int32[:],))
def inferred(a):
    return a[0] + 1


@njit([each(each) for each in (float32, float64)])
def listed(x):
    return x


@fast("Tuple((f8, i8))(Tuple((i8, f8)))")
def swapped(pair):
    return pair[1], pair[0]


@njit(float64(types.Array(float64, 2, "F", readonly=True)))
def corner(a):
    return a[-1, -1]


@njit(types.int64(types.Optional(types.int64)))
def or_zero(x):
    if x is None:
        return 0
    return 2 * x


@njit(["i8(i8, Omitted(4))", "i8(i8, i8)"])
def raised(x, factor=4):
    return x * factor


@njit("b1(boolean)")
def negated(x):
    return not x


@njit("(c16,)")
def conjugate(z):
    return z.conjugate()


@njit
def helper(x):
    return 2 * x


@njit
def answer():
    return helper(2**62)


@njit("f8(f8)", locals={"y": float32})
def rounded(x):
    y = x
    return y


@njit("f8(f8, f8)", error_model="numpy")
def quotient(a, b):
    return a / b


@njit("i8(i8)", **OPTIONS)
def released(x):
    return helper(x)


def plain(x):
    return 2 * x


wrapped_by_hand = njit("i8(i8)")(plain)
