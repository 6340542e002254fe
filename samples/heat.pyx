"""Typed memoryviews and a parallel loop. Bounds checks stay on, and pyxc adds the OpenMP flags itself."""
from cython.parallel import prange

import numpy as np


cdef void step(const double[:, ::1] old, double[:, ::1] new, double rate) nogil:
    cdef Py_ssize_t i, j
    for i in prange(1, old.shape[0] - 1):
        for j in range(1, old.shape[1] - 1):
            new[i, j] = old[i, j] + rate * (
                old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1] - 4 * old[i, j])


def diffuse(plate, int steps, double rate=0.25):
    """The temperatures of `plate` after heat has spread for `steps` steps. Its edges keep theirs.

    >>> diffuse([[0, 0, 0, 0], [0, 8, 0, 0], [0, 0, 0, 0]], 1)[1].tolist()
    [0.0, 0.0, 2.0, 0.0]
    """
    cdef double[:, ::1] old = np.array(plate, dtype=np.float64, order="C")
    cdef double[:, ::1] new = old.copy()
    for _ in range(steps):
        step(old, new, rate)
        old, new = new, old
    return np.asarray(old)
