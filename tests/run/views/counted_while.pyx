"""A `while` loop that only counts becomes a counted loop, and must leave its counter as it did.

>>> from array import array
>>> values = array("i", range(10))
>>> up(values, 2, 5), up(values, 7, 3), up(values, -2, 1)
((9, 5), (0, 7), (17, 1))
>>> up(values, 8, 12)
(-1, 10)
>>> down(values, 4), down(values, -1)
((10, -1), (0, -1))
>>> down_unsigned(values, 3), down_unsigned(values, 0)
((3, 0), (0, 0))
>>> search(values, 6), search(values, 60)
(6, 10)
>>> shrinking(values)
(5, 5)
"""


def up(int[::1] values, int i, long stop):
    cdef int total = 0
    try:
        while i < stop:
            total += values[i]
            i += 1
    except IndexError:
        total = -1
    return total, i


def down(int[::1] values, Py_ssize_t i):
    cdef int total = 0
    while i >= 0:
        total += values[i]
        i -= 1
    return total, i


def down_unsigned(int[::1] values, size_t i):
    cdef int total = 0
    while i > 0:
        total += values[i - 1]
        i -= 1
    return total, i


def search(int[::1] values, int wanted):
    cdef Py_ssize_t i = 0
    while i < values.shape[0]:
        if values[i] == wanted:
            break
        i += 1
    return i


def shrinking(int[::1] values):
    cdef Py_ssize_t i = 0
    while i < values.shape[0]:
        values = values[1:]
        i += 1
    return i, values.shape[0]
