# test: compiled-only
# test: flags --strict
"""The latitude of floats in array expressions: functions within 4 ULP, and sums as accurate as pairwise ones.

>>> errors = {(name, dtype): worst_error(name, dtype) for name in FUNCTIONS for dtype in ("f4", "f8")}
>>> {name: error for name, error in errors.items() if error > 4}
{}
>>> worst_error("exp", "f4") <= 1, worst_error("exp", "f8") <= 1
(True, True)

Inputs that are strided or broadcast are packed for those functions.

>>> grid = np.random.default_rng(2).random((300, 200))
>>> for a, b in [(grid, grid[:, :1]), (grid[:, ::2], grid[:1, 1::2]), (grid.T, grid.reshape(200, 300))]:
...     for got, wanted in zip(scaled(a, b), scaled.py_func(a, b)):
...         np.testing.assert_allclose(got, wanted, rtol=1e-13)

Ten million tenths, which a serial sum of float32 misses by 9%.

>>> tenths = np.broadcast_to(np.float32(0.1), (10_000_000, 2))
>>> for a in (tenths, tenths[:300_000].copy()):
...     np.testing.assert_allclose(sums(a), (a.size / 10, len(a) / 10), rtol=3e-7)
>>> numbers = np.random.default_rng(0).random((200_001, 2))
>>> exact = math.fsum(numbers.flat), math.fsum(numbers[:, 0])
>>> [abs(got - wanted) <= math.ulp(wanted) for got, wanted in zip(sums(numbers), exact)]
[True, True]
>>> numbers[7] = np.inf
>>> sums(numbers)
(inf, inf)

A named array has one value, though it is computed twice and could be contracted with the subtraction.

>>> a, b = np.random.default_rng(1).random((2, 1000))
>>> float(below_maximum(a, b).min())
0.0

A loop that is written out keeps its order unless it has `fastmath`.

>>> in_order(a) == sum([math.exp(each) for each in a], np.float64(0)).item(), math.isclose(any_order(a), in_order(a))
(True, True)
"""

import math

import numpy as np
from numba import njit

FUNCTIONS = ["exp", "log", "sin", "tanh", "arcsin", "cbrt", "power"]


@njit(["f4[::1](f4[::1], i8)", "f8[::1](f8[::1], i8)"])
def apply(x, which):
    if which == 0:
        return np.exp(x)
    if which == 1:
        return np.log(x)
    if which == 2:
        return np.sin(x)
    if which == 3:
        return np.tanh(x)
    if which == 4:
        return np.arcsin(x)
    return np.cbrt(x) if which == 5 else np.power(x, x)


def worst_error(name, dtype):
    generator = np.random.default_rng(0)
    special = [0.0, -0.0, 1.0, np.inf, -np.inf, np.nan, 1e-40, 1e30, -1e30]
    x = np.concatenate([special, *(generator.uniform(-limit, limit, 3000) for limit in (1, 110, 750))]).astype(dtype)
    with np.errstate(all="ignore"):
        function = getattr(np, name)
        exact = function(*[x.astype(np.longdouble)] * function.nin)
        wanted, got = exact.astype(dtype), apply(x, FUNCTIONS.index(name))
        finite = np.isfinite(wanted)
        np.testing.assert_array_equal(got[~finite], wanted[~finite])
        return float(np.max(abs(got - exact)[finite] / np.spacing(abs(wanted[finite]))))


@njit("(f8[:, :], f8[:, :])")
def scaled(a, b):
    return np.exp(a * b) + a % 0.25, np.exp(a - b).sum(axis=1)


@njit(["(f8[:, :],)", "(Array(f4, 2, 'A', readonly=True),)"])
def sums(a):
    return a.sum(), a.sum(axis=0)[0]


@njit("f8[::1](f8[::1], f8[::1])")
def below_maximum(a, b):
    product = a * b
    return product.max() - product


@njit("f8(f8[::1])")
def in_order(a):
    total = 0.0
    for each in a:
        total += math.exp(each)
    return total


@njit("f8(f8[::1])", fastmath=True)
def any_order(a):
    total = 0.0
    for each in a:
        total += math.exp(each)
    return total
