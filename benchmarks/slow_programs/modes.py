"""A kernel that makes a scratch array for each row. Suggestion: allocation-in-loop."""

import numpy as np
from numba import njit


@njit("int64(uint8[:, ::1], int64)")
def count_repeats(rows, kinds):
    repeats = 0
    for i in range(rows.shape[0]):
        seen = np.zeros(kinds, np.int64)
        for j in range(rows.shape[1]):
            repeats += seen[rows[i, j]]
            seen[rows[i, j]] += 1
    return repeats


def example(size):
    return count_repeats, (np.random.default_rng(1).integers(0, 6, (size * size, 4), np.uint8), 6)
