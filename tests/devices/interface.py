"""Compiled, so that what it imports is pyxc's interface."""

from numba import cuda, njit, typeof

__all__ = ["cuda", "first", "typeof"]


@njit("float64(float64[:])")
def first(values):
    return values[0]
