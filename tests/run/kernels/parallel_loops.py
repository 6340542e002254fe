# test: compiled-only
"""`prange` gives the result of `range`, whether or not threads can share the loop."""
import numpy as np
from numba import njit, pndindex, prange


@njit("(i8[:],)", parallel=True)
def reductions(a):
    """
    >>> reductions(np.arange(1, 1001))
    (500010, 250250.0, 1024.0, 1, 1000)
    """
    total = 10
    halves = 0
    product = 1.0
    low, high = 500, 0
    for i in prange(len(a)):
        x = a[i]
        total += x
        if x % 2:
            total -= 1
        halves = halves + x / 2
        product *= 2.0 if x <= 10 else 1.0
        low = min(low, x)
        high = max(x, high)
    return total, halves, product, low, high


@njit("(i8,)", parallel=True)
def private_arrays(n):
    """
    >>> private_arrays(5).tolist()
    [0, 1, 0, 6, 10]
    """
    out = np.zeros(n, np.int64)
    for i in prange(n):
        if i == 2:
            continue
        row = np.zeros(i + 1, np.int64)
        for j in prange(i + 1):
            row[j] = j
        count = 0
        for x in row:
            count += x
        out[i] = count
    return out


@njit("(i8[:],)", parallel=True)
def depends_on_order(a):
    """
    >>> depends_on_order(np.arange(1000))
    (499500, 166666500, 7, 993)
    """
    running = 0
    total = 0
    for i in prange(len(a)):
        running += a[i]
        total += running
    first = last = -1
    for i in prange(len(a)):
        if a[i] and a[i] % 7 == 0:
            first = i
            break
    for i in prange(len(a)):
        if a[i] % 993 == 0:
            last = i
    return running, total, first, last


@njit("(i8[:],)", parallel=True)
def raises(a):
    """
    >>> raises(np.arange(100))
    Traceback (most recent call last):
    ValueError: 77 is too large
    """
    for i in prange(len(a)):
        if a[i] == 77:
            raise ValueError(f"{a[i]} is too large")


@njit("(i8, i8)", parallel=True)
def over_a_shape(rows, columns):
    """
    >>> over_a_shape(2, 3).tolist(), over_a_shape(2, 0).tolist()
    ([[0, 1, 2], [10, 11, 12]], [[], []])
    """
    out = np.empty((rows, columns), np.int64)
    for y, x in pndindex(out.shape):
        out[y, x] = 10 * y + x
    return out


@njit("(i8,)", parallel=True)
def changed_by_every_turn(n):
    """
    >>> changed_by_every_turn(100_000)
    (100001, 1000, 100000, 100000.0, 100000.0)
    """
    items = [0]
    for i in prange(n):
        items.append(i)
    table = {0: 0}
    for i in prange(n):
        table[i % 1000] = i
    seen = {0}
    for i in prange(n):
        seen.add(i)
    totals = np.zeros((2, 2))
    for _ in prange(n):
        totals[0, 1] += 1
    for _ in prange(n):
        totals[1, :] += 1
    return len(items), len(table), len(seen), totals[0, 1], totals[1, 0]


@njit("(f8[:, ::1], f8[::1])", parallel=True)
def after_a_product(square, line):
    """Loops that give way to the threads of BLAS have the same results.

    >>> line = np.random.default_rng(0).random(400_000)
    >>> small, large = line.copy(), line.copy()
    >>> after_a_product(np.eye(2), small)[1] == after_a_product(np.eye(200), large)[1]
    True
    >>> np.array_equal(small, large), np.array_equal(large[1:-1], line[:-2] + line[2:])
    (True, True)
    """
    product = square @ square
    line[1:-1] = line[:-2] + line[2:]
    return product[0, 0], line.sum()
