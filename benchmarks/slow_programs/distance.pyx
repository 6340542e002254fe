"""A sum of floats that starts at an int. Suggestion: integer-start."""

import numpy as np


def squared_distance(double[::1] a, double[::1] b):
    total = 0
    for i in range(a.shape[0]):
        total += (a[i] - b[i]) * (a[i] - b[i])
    return total


def example(size):
    return squared_distance, tuple(np.random.default_rng(1).random((2, size * size)))
