# test: compiled-only
# test: flags --strict
# test: needs other_kernels.py
"""Globals, other modules, factories, functions as arguments and named tuples.

A global is frozen when its kernel is made:

>>> scaled(2.0), rescaled(2.0), looked_up(2), pick((1, 2.5)), filled(2)
(5.0, 20.0, 2.0, 2.5, array([3., 3.], dtype=float32))
>>> WEIGHTS[2] = 100
>>> looked_up(2)
2.0
>>> across(2**31)
-9223372036854775805

One instance serves every value that a factory captures:

>>> add_two(2**63 - 1), adder(5)(2**63 - 1), factorial_from(1)(21)
(-9223372036854775807, -9223372036854775804, -4249290049419214848)
>>> applied(2**16)
0
>>> moved(1.0), reach(Span(1, 3)), spanned(4)
(Point(x=2.0, y=1), 2, Span(start=4, stop=10))
>>> type(moved(1.0)) is Vector
True
"""

import math
from collections import namedtuple
from typing import NamedTuple

import numpy as np
import other_kernels
from numba import int64, njit, types
from other_kernels import square

SCALE = 2.5
WEIGHTS = np.arange(4.0)
WHICH = 2 - 1
SIDE = math.sqrt(9)
PRECISION = np.float32
Vector = namedtuple("Point", "x, y")


class Span(NamedTuple):
    start: int
    stop: int = 10


@njit("f8(f8)")
def scaled(x):
    return SCALE * x


SCALE = 10.0


@njit("f8(f8)")
def rescaled(x):
    return SCALE * x


@njit("f8(i8)")
def looked_up(i):
    return WEIGHTS[i]


@njit("f8(Tuple((i8, f8)))")
def pick(pair):
    return pair[WHICH]


@njit("(i8,)")
def filled(n):
    result = np.empty(n, PRECISION)
    for i in range(n):
        result[i] = SIDE
    return result


@njit("i8(i8)")
def across(x):
    return square(x) + other_kernels.square(x) + other_kernels.OFFSET


def adder(step):
    @njit("i8(i8)")
    def add(x):
        return x + step

    return add


def factorial_from(first):
    @njit("i8(i8)")
    def factorial(n):
        return first if n == 0 else n * factorial(n - 1)

    return factorial


add_two = adder(2)
factorial = factorial_from(1)


@njit
def two_times(function, x):
    return function(function(x))


@njit("i8(i8)")
def applied(x):
    return two_times(square, x)


@njit("(f8,)")
def moved(x):
    point = Vector(y=1, x=x)
    return Vector(point.x + point[1], point.y)


@njit(int64(types.NamedUniTuple(int64, 2, Span)))
def reach(span):
    return span.stop - span.start


@njit("(i8,)")
def spanned(start):
    return Span(start)
