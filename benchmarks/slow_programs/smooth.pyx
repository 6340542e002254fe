"""NumPy arrays, indexed element by element. Suggestion: untyped-array."""

import numpy as np


def smooth(image):
    out = np.zeros((image.shape[0], image.shape[1]))
    for i in range(1, image.shape[0] - 1):
        for j in range(1, image.shape[1] - 1):
            out[i, j] = 0.25 * (image[i - 1, j] + image[i + 1, j] + image[i, j - 1] + image[i, j + 1])
    return out


def example(size):
    return smooth, (np.random.default_rng(1).random((size, size)),)
