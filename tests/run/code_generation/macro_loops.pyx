"""A loop that one macro opens and another closes carries variables from round to round.

>>> running_totals(500)
([1000, 1000, 1000, 2000], 4000)

>>> out = array("d", [0] * 64)
>>> rescaled_sums(array("d", [1] * 83), out, 20)
>>> set(out)
{41.0}

>>> far_items(array("d", [1, 2, 3]))
Traceback (most recent call last):
IndexError: Out of bounds on buffer access (axis 0)
"""
from array import array

cdef extern from *:
    """
    #define FOR_EACH(i, n) for (i = 0; i < (n); i++) {
    #define END_EACH() }
    """
    void FOR_EACH(int, int)
    void END_EACH()


def running_totals(start):
    cdef int turn
    total = start * 2
    seen = [total]
    FOR_EACH(turn, 3)
    seen.append(total)
    total = total + turn * 1000
    END_EACH()
    return seen, total


def rescaled_sums(const double[::1] values, double[::1] out, int width):
    cdef int turn, i, k
    cdef double total = 0, scale = 1
    FOR_EACH(turn, 3)
    for i in range(out.shape[0]):
        total = 0
        for k in range(width):
            total += values[i + k] / scale
        out[i] += total
    scale = total
    END_EACH()


def far_items(const double[::1] values):
    cdef int turn, i, first = 0
    cdef double total = 0
    FOR_EACH(turn, 3)
    for i in range(2):
        total += values[first + i]
    first += 100_000_000
    END_EACH()
    return total
