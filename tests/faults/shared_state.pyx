"""What callers on several threads share, what is alive at exit, and what takes huge arrays."""
import sys

from cython.parallel import prange

ctypedef fused number:
    long
    double


cdef class Holder:
    cdef const double[:] view
    cdef object cycle

    def __cinit__(self):
        self.cycle = self

    def replace(self, const double[:] view):
        self.view = view

    def first(self):
        cdef const double[:] own = self.view
        cdef double value
        with nogil:
            value = own[0]
        return value


shared = Holder()


cdef double halves(const double[:] view) noexcept nogil:
    cdef Py_ssize_t middle = view.shape[0] // 2
    return view[0] if middle == 0 else halves(view[:middle]) + halves(view[middle:])


def slices_without_gil(const double[:] view):
    cdef double total
    with nogil:
        total = halves(view)
    return total


def in_parallel(const double[:] view):
    cdef Py_ssize_t i
    cdef double total = 0
    for i in prange(0, view.shape[0], 10, nogil=True):
        total += halves(view[i : i + 10])
    return total


def retaking_gil(const double[:] view):
    cdef int i
    with nogil:
        for i in range(100):
            with gil:
                str(view[i])


def element(const double[:] view, Py_ssize_t index):
    cdef double value
    with nogil:
        value = view[index]
    return value


def handling(mark):
    try:
        raise KeyError(mark)
    except KeyError:
        with nogil:
            pass
        return sys.exception().args[0]


def generic(number x):
    return sizeof(number), x


def counting(const double[:] view):
    for each in view:
        yield each


def far_end(unsigned char[::1] flat, unsigned char[:, ::1] table):
    cdef Py_ssize_t i
    flat[-8:-4] = 5
    for i in range(flat.shape[0] - 4, flat.shape[0]):
        flat[i] = 5
    table[table.shape[0] - 1, -1] += 2
    return len(flat), table.size, table.nbytes, len(flat[4294967296:]), flat[::-1][0], table.T[-2, -1]


def tail(unsigned char[::1] flat, Py_ssize_t start):
    return flat[start:]


def every_page(const unsigned char[:] view):
    cdef Py_ssize_t i, total = 0
    for i in prange(0, view.shape[0], 4096, nogil=True):
        total += view[i]
    return total
