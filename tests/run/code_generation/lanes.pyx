"""Nests whose turns run side by side in vectors, beside the same arithmetic on Python's numbers.

>>> starts = array("d", [step / 40 - 0.9 for step in range(75)])
>>> list(escapes(starts, 30)) == [python_escape(x, 30) for x in starts]
True

An exception comes at its own turn, after the stores of all those before it.

>>> out = array("d", [-1] * 700)
>>> harmonics(out, 650)
Traceback (most recent call last):
ZeroDivisionError: float division
>>> out[641] != -1, out[642:].count(-1)
(True, 58)

A later turn that would never end does not hold it up.

>>> halvings(array("l", [1] + [0] * 99))
Traceback (most recent call last):
ZeroDivisionError: integer division or modulo by zero

A turn sees what an earlier one wrote, even through another view.

>>> cells = array("i", [1] * 60)
>>> windows(cells, memoryview(cells)[2:], 2)
>>> list(cells[:8])
[1, 1, 2, 3, 5, 8, 13, 21]
"""
from array import array


cdef int escape(double x, int limit) noexcept:
    cdef double start = x
    cdef int turn
    for turn in range(limit):
        x = x * x - 3 * start
        if x > 2:
            return turn
        if x < -1.5:
            break
    return -1


def python_escape(x, limit):
    start = x
    for turn in range(limit):
        x = x * x - 3 * start
        if x > 2:
            return turn
        if x < -1.5:
            break
    return -1


def escapes(const double[::1] starts, int limit):
    result = array("i", [0] * len(starts))
    cdef int[::1] out = result
    cdef Py_ssize_t i
    for i in range(starts.shape[0]):
        out[i] = escape(starts[i], limit)
    return result


def harmonics(double[::1] out, int pole, int terms=9):
    cdef int i, k
    cdef double total
    for i in range(out.shape[0]):
        total = 0
        for k in range(terms):
            total += 1.0 / (i + k - pole)
        out[i] = total


def windows(const int[::1] cells, int[::1] out, int width):
    cdef Py_ssize_t i, k
    cdef int total
    for i in range(out.shape[0]):
        total = 0
        for k in range(width):
            total += cells[i + k]
        out[i] = total


def halvings(long[::1] values):
    cdef Py_ssize_t i
    cdef long value, steps, total = 0
    for i in range(values.shape[0]):
        value = values[i]
        steps = 0
        while value != 1:
            value = 3 * value + 1 if value & 1 else value >> 1
            steps += 1
        total += total // steps
    return total
