"""The GIL, released in each turn. Suggestion: gil-in-loop."""

import numpy as np


def running_sum(double[::1] values, double[::1] out):
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(values.shape[0]):
        with nogil:
            total += values[i]
            out[i] = total
    return np.asarray(out)


def example(size):
    return running_sum, (np.random.default_rng(1).random(size * size), np.empty(size * size))
