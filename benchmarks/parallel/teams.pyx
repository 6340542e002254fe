# cython: show_performance_hints=False
"""Parallel loops: some that only compute, and some so short that starting the team is all they do."""
cimport cython
from cython.parallel import prange
from libc.math cimport exp, log, sqrt

import numpy as np


def escape_times(int[:, ::1] counts, int threads):
    cdef int row, col, turn
    cdef double cr, ci, zr, zi
    for row in prange(counts.shape[0], nogil=True, schedule="dynamic", num_threads=threads):
        for col in range(counts.shape[1]):
            cr = -2.0 + 2.6 * col / counts.shape[1]
            ci = -1.2 + 2.4 * row / counts.shape[0]
            zr = zi = 0.0
            turn = 0
            while turn < 500 and zr * zr + zi * zi <= 4.0:
                zr, zi = zr * zr - zi * zi + cr, 2.0 * zr * zi + ci
                turn = turn + 1
            counts[row, col] = turn


def potentials(const double[:, ::1] points, double[::1] out, int threads):
    cdef Py_ssize_t i, j
    cdef double total, dx, dy
    for i in prange(points.shape[0], nogil=True, num_threads=threads):
        total = 0.0
        for j in range(points.shape[0]):
            dx = points[i, 0] - points[j, 0]
            dy = points[i, 1] - points[j, 1]
            total = total + 1.0 / sqrt(dx * dx + dy * dy + 0.01)
        out[i] = total


def integral(Py_ssize_t steps, int threads):
    cdef Py_ssize_t i
    cdef double x, total = 0.0
    for i in prange(steps, nogil=True, num_threads=threads):
        x = (i + 0.5) / steps
        total += exp(-x) * log(1.0 + x)
    return total / steps


def tiny_update(double[::1] values, int repeats, int threads):
    cdef Py_ssize_t i
    for _ in range(repeats):
        for i in prange(values.shape[0], nogil=True, num_threads=threads):
            values[i] += 1.0


@cython.boundscheck(False)
@cython.wraparound(False)
def tiny_unchecked(double[::1] values, const double[::1] steps, int repeats, int threads):
    cdef Py_ssize_t i
    for _ in range(repeats):
        for i in prange(values.shape[0], nogil=True, num_threads=threads):
            values[i] += steps[i]


def tiny_sum(const double[::1] values, int repeats, int threads):
    cdef Py_ssize_t i
    cdef double total = 0.0
    for _ in range(repeats):
        for i in prange(values.shape[0], nogil=True, num_threads=threads):
            total += values[i]
    return total


def long_loops():
    points = np.random.default_rng(31).normal(size=(7000, 2))
    return {
        "escape_times": (np.empty((1000, 1400), np.intc),),
        "potentials": (points, np.empty(len(points))),
        "integral": (6_000_000,),
    }


def tiny_loops():
    return {
        "tiny_update": (np.zeros(16),),
        "tiny_unchecked": (np.zeros(16), np.ones(16)),
        "tiny_sum": (np.ones(16),),
    }
