"""Kernels that allocate in many ways. See allocation_runner.py."""

import numpy as np
from numba import njit, prange


@njit("(f8[:, ::1],)")
def arrays(a):
    b = np.zeros((20, 20))
    b[:3, :4] = a * 2
    b[1:] += b[:-1]
    b += b.T
    return b.sum(axis=0)[:3], np.sort(a.ravel()), a[a > 2], (a.T, a.copy())


@njit("(i8,)", nogil=True)
def containers(n):
    items = [np.full(2, i) for i in range(n)]
    table = {i: str(i) + "th" for i in range(n)}
    seen = {len(each) for each in table.values()}
    return items[::2], sorted(seen), "-".join([table[1], table[2]]).split("t")


@njit("(i8,)", parallel=True)
def in_parallel(n):
    total = 0.0
    for i in prange(n):
        total += np.sort(np.ones(i + 1))[0]
    return total


CALLS = [(arrays, np.arange(12.0).reshape(3, 4)), (containers, 12), (in_parallel, 6)]
