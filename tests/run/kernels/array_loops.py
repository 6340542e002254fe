# test: compiled-only
# test: flags --strict
"""Loops over whole arrays: NumPy's errors, and reductions at each length where their loops change form.

>>> add(np.ones((2, 3)), np.ones(4))  # doctest: +ELLIPSIS
Traceback (most recent call last):
ValueError: operands could not be broadcast together with shapes (2,3) (4,)...
>>> assign(np.ones((2, 3)), np.ones(4))
Traceback (most recent call last):
ValueError: could not broadcast input array from shape (4,) into shape (2,3)
>>> add_to(np.ones(3), np.ones((2, 3)))
Traceback (most recent call last):
ValueError: non-broadcastable output operand with shape (3,) doesn't match the broadcast shape (2,3)
>>> count_ones(3)
3.0
>>> count_ones(-1)
Traceback (most recent call last):
ValueError: negative dimensions are not allowed
>>> extremes(np.ones((2, 0)), 1)
Traceback (most recent call last):
ValueError: zero-size array to reduction operation minimum which has no identity

Ties go to the first, and so do NaNs.

>>> generator = np.random.default_rng(0)
>>> for columns in (1, 7, 8, 9, 16, 17, 63, 64, 65, 513, 1024, 1027, 2100):
...     a = generator.integers(0, columns // 2 + 1, (19, columns)).astype(np.float64)
...     a[1], a[2], a[3, -1], a[4, -1] = np.inf, -np.inf, -1, columns
...     for has_nan in (False, True):
...         for axis in (0, 1):
...             agree(extremes, a, axis)
...         agree(places, a.astype(np.float32), np.nan_to_num(a).clip(-9, 99).astype(np.int8))
...         a[5:9, columns // 2 :: 3] = np.nan

A short loop stages its output too.

>>> for length in (2, 9, 10, 5000):
...     shift(x := np.arange(float(length)))
...     shift.py_func(y := np.arange(float(length)))
...     assert (x == y).all()

An array is computed before what it reads is changed.

>>> read_then_written(np.arange(3.0))
array([0., 2., 4.])
>>> written_before_failure(np.arange(3.0), 1)
array([0., 2., 4.])

A variable keeps the value that it had at a jump.

>>> left_early(np.arange(3.0), 1), left_early(np.arange(3.0), 5)
(6.0, 9.0)

Operands that are read across their rows, and a function of the module's own.

>>> agree(transposed, generator.random((600, 600)))
>>> agree(ramps, np.arange(-20.0, 20.0))
"""

import numpy as np
from numba import njit, vectorize


def agree(kernel, *arguments):
    for got, wanted in zip(kernel(*arguments), kernel.py_func(*arguments), strict=True):
        np.testing.assert_array_equal(got, wanted)


@njit("(f8[:, ::1], f8[::1])")
def add(a, b):
    return a + b


@njit("(f8[:, ::1], f8[::1])")
def assign(a, b):
    a[:] = b


@njit("(f8[::1], f8[:, ::1])")
def add_to(a, b):
    a += b


@njit("f8(i8)")
def count_ones(n):
    return np.ones(n).sum()


@njit("(f8[:, ::1], i8)")
def extremes(a, axis):
    return a.min(axis=axis), a.argmax(axis=axis)


@njit("(f4[:, ::1], i1[:, ::1])")
def places(a, b):
    return a[3:, :].argmin(), b[:, ::1].argmax(axis=1), np.nanmax(a[3:]), (b == 99).any(axis=1)


@njit("void(f8[::1])")
def shift(x):
    x[1:] = x[:-1] * 2


@njit("f8[::1](f8[::1])")
def read_then_written(a):
    doubled = a * 2
    a[1] = 100
    return doubled + 0


@njit("f8[::1](f8[::1], i8)")
def written_before_failure(a, n):
    doubled = a * 2
    try:
        if n > 0:
            a[1] = 100
            raise ValueError("caught")
    except Exception:
        pass
    return doubled + 0


@njit("f8(f8[::1], i8)")
def left_early(a, n):
    t = a
    for _ in range(2):
        t = a * 2
        try:
            a[n - 5]
        except Exception:
            break
        t = a * 3
    return t.sum()


@njit("(f8[:, ::1],)")
def transposed(a):
    return (a - a.T,)


@vectorize(["f8(f8, f8)"])
def ramp(x, knee):
    if x < knee:
        return 0.0
    return x - knee


@njit("(f8[::1],)")
def ramps(x):
    return (ramp(x, 2.0) + ramp(-x, 3.0),)
