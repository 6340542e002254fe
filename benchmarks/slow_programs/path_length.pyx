"""A function of NumPy, called on one number at a time. Suggestion: python-mathematics."""

import numpy as np


def path_length(double[::1] x, double[::1] y):
    cdef double total = 0, dx, dy
    for i in range(1, x.shape[0]):
        dx = x[i] - x[i - 1]
        dy = y[i] - y[i - 1]
        total += np.sqrt(dx * dx + dy * dy)
    return total


def example(size):
    return path_length, tuple(np.random.default_rng(1).random((2, size * size)))
