from libc.math cimport sqrt


def deviation(const double[:] values):
    """The standard deviation of a buffer of doubles."""
    cdef double total = 0, squares = 0
    cdef Py_ssize_t i, count = values.shape[0]
    for i in range(count):
        total += values[i]
    for i in range(count):
        squares += (values[i] - total / count) ** 2
    return sqrt(squares / count)
