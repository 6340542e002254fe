# test: compiled-only
# test: flags --strict
"""Ufuncs whose loops threads share.

>>> numba.set_num_threads(numba.config.NUMBA_NUM_THREADS)
>>> threads = numba.get_num_threads()
>>> len(set(worker(np.zeros(1000)))) == len(set(row_worker(np.zeros((1000, 2))))) == threads
True

A turn that reads what another wrote keeps its place.

>>> values = np.arange(10000)
>>> int(plus.reduce(values)), bool((plus.accumulate(values) == values.cumsum()).all())
(49995000, True)
>>> bool((plus(values[1:], values[:-1], out=values[:-1]) == np.arange(1, 19999, 2)).all())
True
>>> plus(np.arange(3), 1, out=np.arange(3)), twice(np.arange(3))
(array([1, 2, 3]), array([0, 2, 4]))

NumPy holds the GIL around a short loop, and not around a long one.

>>> plus(np.array([1, -1]), 0)
Traceback (most recent call last):
ValueError: negative
>>> plus(np.arange(5000, -2, -1), 0)
Traceback (most recent call last):
ValueError: negative
"""

import numba
import numpy as np


@numba.vectorize(["int64(float64)"], target="parallel")
def worker(x):
    return numba.get_thread_id()


@numba.guvectorize(["void(float64[:], int64[:])"], "(n)->()", target="parallel")
def row_worker(row, out):
    out[0] = numba.get_thread_id()


@numba.vectorize(["int64(int64, int64)"], target="parallel")
def plus(a, b):
    if a < 0:
        raise ValueError("negative")
    return a + b


@numba.njit("int64[:](int64[:])")
def twice(values):
    return plus(values, values)
