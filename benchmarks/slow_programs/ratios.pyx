"""A division that is checked for zero. Suggestion: division-check."""

import numpy as np


def contrast(float[::1] a, float[::1] b, float[::1] out):
    for i in range(a.shape[0]):
        both = a[i] + b[i]
        out[i] = (a[i] - b[i]) / both if both > 0 else 0.0
    return out.base


def example(size):
    return contrast, tuple(np.random.default_rng(1).random((3, 40 * size), np.float32))
