"""Loops whose inner turns run a copy without their tests for an edge give what their source does, at every size.

>>> for kernel in neighbours, clamped, wrapped, unguarded:
...     print(kernel.__name__, sorted({agrees(kernel, *each) for each in SETTINGS}))
neighbours ['raises', 'returns']
clamped ['raises', 'returns']
wrapped ['raises', 'returns']
unguarded ['raises', 'returns']

A sum that wraps is not taken for a large one.

>>> count_positive(np.ones(40), 2**63 - 10)
10.0
"""

# test: compiled-only
import itertools

import numpy as np
from numba import njit

SETTINGS = list(itertools.product([1, 2, 3, 40], [-2, 0, 5], [-3, 0, 1, 50]))


def agrees(kernel, width, excess, shift):
    """What is written before an exception counts too."""
    values = np.arange(3.0 * width).reshape(3, width) ** 2
    outcomes = []
    for function in kernel, kernel.py_func:
        out = np.zeros((3, 50))
        try:
            function(values, out, width + excess, shift)
            outcomes.append(("returns", out.tolist()))
        except IndexError:
            outcomes.append(("raises", out.tolist()))
    return outcomes[0][0] if outcomes[0] == outcomes[1] else f"differs for {width, excess, shift}"


@njit("(float64[:, ::1], float64[:, ::1], int64, int64)", fastmath=True)
def neighbours(values, out, n, shift):
    for i in range(3):
        for j in range(n):
            total = 0.0
            if min(i - 1, j + shift) >= 0 and j + shift < n:
                total += values[i - 1, j + shift]
            if j == 0 or j == n - 1:
                total -= 1
            if j > 30:
                continue
            out[i, j] = total


@njit("(float64[:, ::1], float64[:, ::1], int64, int64)", fastmath=True)
def clamped(values, out, n, shift):
    for j in range(n):
        out[0, j] = values[1, max(j - 1, 0)] + values[2, min(max(j + shift, 0), n - 1)]


@njit("(float64[:, ::1], float64[:, ::1], int64, int64)", fastmath=True)
def wrapped(values, out, n, shift):
    for j in range(max(shift, 0), n):
        before = j - 1 if j > 0 else n - 1
        out[0, j] = values[0, before] - values[0, j + 1 if j + 1 != n else 0]


@njit("(float64[:, ::1], float64[:, ::1], int64, int64)", fastmath=True)
def unguarded(values, out, n, shift):
    for j in range(n):
        out[1, j] = values[0, j + shift] if j >= 1 else -1


@njit("(float64[::1], int64)", fastmath=True)
def count_positive(values, start):
    total = 0.0
    for j in range(len(values)):
        if j + start > 0:
            total += values[j]
    return total
