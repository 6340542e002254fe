"""The kernels that go with shared_state.pyx."""

import numpy as np
from numba import njit, prange


@njit(["f8(f8[::1])", "f8(f4[::1])"], nogil=True)
def total(a):
    result = 0.0
    for x in a:
        result += x
    return result


@njit("(f8[::1],)", nogil=True)
def with_arrays(a):
    parts = [a[:500].copy(), a[500:].copy()]
    return parts[0].sum() + parts[1].sum()


@njit("(f8[::1], i8)", nogil=True)
def element(a, index):
    return a[index]


@njit("(u1[::1], u1[:, ::1])")
def far_end(flat, table):
    flat[-8:-4] = 5
    for i in range(len(flat) - 4, len(flat)):
        flat[i] = 5
    table[len(table) - 1, -1] += 2
    return len(flat), table.size, table.nbytes, len(flat[2**32 :]), flat[np.array([-1])][0], table.ravel()[-2]


@njit("(u1[:],)", parallel=True)
def every_page(a):
    result = 0
    for page in prange(len(a) // 4096):
        result += a[page * 4096]
    return result


@njit("(u1[:, :],)")
def grand_total(a):
    return a.sum()
