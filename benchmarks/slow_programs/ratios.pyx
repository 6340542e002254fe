"""A division that is checked for zero. Suggestion: division-check."""

import numpy as np


def contrast(float[::1] a, float[::1] b, float[::1] out):
    for i in range(a.shape[0]):
        out[i] = (a[i] - b[i]) / (a[i] + b[i])
    return out.base


def example(size):
    return contrast, tuple(1 + np.random.default_rng(1).random((3, 40 * size), np.float32))
