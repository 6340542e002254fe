"""A kernel whose sum must keep its order. Suggestion: fastmath."""

import numpy as np
from numba import njit


@njit("float64(float64[::1], float64[::1])")
def dot(a, b):
    total = 0.0
    for i in range(a.shape[0]):
        total += a[i] * b[i]
    return total


def example(size):
    return dot, tuple(np.random.default_rng(1).random((2, 100 * size)))
