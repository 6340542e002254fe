# test: compiled-only
# test: flags --strict
"""Members of enumerations.

>>> after(Light.RED), after(Light.AMBER), after(Light.GREEN)
((<Light.GREEN: 6>, 6), (<Light.RED: 1>, 1), (<Light.AMBER: 5>, 5))
>>> along(np.arange(3.0), Axis.Z)
(array([0., 2., 2.]), True, True, 2, 3, <Axis.Y: 1>, 2.0, True)
"""

import enum

import numpy as np
from numba import njit


class Light(enum.Enum):
    RED = 1
    AMBER = 5
    GREEN = enum.auto()


class Axis(enum.IntEnum):
    X = 0
    Y = 1
    Z = 2


FIRST = Light.RED
LAST = Axis.Z


@njit
def after(light):
    following = FIRST
    if light is Light.RED:
        following = Light.GREEN
    elif light != Light.AMBER:
        following = Light.AMBER
    return following, following.value


@njit
def along(a, axis):
    a[Axis.Y] = Axis.Z
    return a, axis == LAST, Axis.X < axis, axis.value, Axis.Z + int(a[Axis.Y]) // 2, Axis.Y, a[None][Axis.X, Axis.Z], not Axis.X
