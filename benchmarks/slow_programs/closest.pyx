"""A search whose best so far starts as None. Suggestion: none-start."""

import numpy as np


def smallest_gap(double[::1] points):
    best = None
    for i in range(points.shape[0]):
        for j in range(i):
            gap = abs(points[i] - points[j])
            if best is None or gap < best:
                best = gap
    return best


def example(size):
    return smallest_gap, (np.random.default_rng(1).random(3 * size),)
