"""The module whose declaration file is fuzzed: one kernel of each kind, all small."""

import enum
import json

import numba
from numba import njit
from numba.extending import overload

UNKNOWN = json.loads("7")


class Light(enum.Enum):
    RED = 1


@njit
def same(x, y=1):
    return x


@njit
def first(a):
    return a[0] + UNKNOWN


@njit
def apply(function, x):
    return function(x)


def multiplier(factor):
    def multiply(x):
        return factor * x

    return njit(multiply)


@numba.vectorize
def halved(x):
    return x // 2


@numba.guvectorize("(n)->(n)")
def copied(a, out):
    out[0] = a[0]


@numba.stencil
def before(a):
    return a[-1]


def half(x):
    raise NotImplementedError


@overload(half)
def choose_half(x):
    def of_integer(x):
        return x // 2

    return of_integer


@njit
def uses_overload(a):
    return half(a)
