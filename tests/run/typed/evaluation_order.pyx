"""Operands are evaluated from left to right, in C as in Python."""

cdef int ticket = 0
cdef int[8] table

ctypedef struct Triple:
    int a, b, c


cdef int take() noexcept nogil:
    global ticket
    ticket += 1
    return ticket


cdef int digits(int a, int b, int c=9) noexcept nogil:
    return 100 * a + 10 * b + c


cdef int three(int a, int b, int c) noexcept:
    return 100 * a + 10 * b + c


cdef int bump(int* value) noexcept:
    value[0] += 1
    return value[0]


cdef void reset() noexcept:
    global ticket
    ticket = 0


def arguments():
    """
    >>> arguments()
    [123, 129, 231, 11, 123]
    """
    cdef int (*pointer)(int, int, int) noexcept
    pointer = three
    results = []
    reset(); results.append(digits(take(), take(), take()))
    reset(); results.append(digits(take(), take()))
    reset(); results.append(digits(c=take(), a=take(), b=take()))
    reset(); results.append(digits(ticket, take(), ticket))
    reset(); results.append(pointer(take(), take(), take()))
    return results


def operators():
    """
    >>> operators()
    [-1, 1, True, 122]
    """
    cdef int local = 1
    results = []
    reset(); results.append(take() - take())
    reset(); results.append(ticket + take())
    reset(); results.append(take() < take() < take())
    results.append(three(local, bump(&local), local))
    return results


def stores():
    """The value comes before the target, and the target of `+=` is located once.

    >>> stores()
    (1, 3, 2, {'a': 2, 'b': 3, 'c': 1})
    """
    reset()
    table[take()] = take()
    first = table[2]
    reset()
    table[1] = 1
    table[take()] += take()
    calls = ticket
    reset()
    cdef Triple made = Triple(c=take(), a=take(), b=take())
    return first, table[1], calls, made


def swaps(int a, double b):
    """
    >>> swaps(1, 2.0)
    (2, 1.0, 7, 7.0)
    """
    cdef int c
    cdef double d
    a, b = <int>b, a
    c = d = 7
    return a, b, c, d


def swapped_arrays():
    """
    >>> swapped_arrays()
    ([3, 4], [1, 2], [[7, 8], [5, 6]])
    """
    cdef int[2] a = [1, 2], b = [3, 4]
    cdef int[2][2] rows = [[5, 6], [7, 8]]
    a, b = b, a
    rows[0], rows[1] = rows[1], rows[0]
    return a, b, rows
