# cython: boundcheck=False
# warning -1: there is no directive 'boundcheck' (did you mean 'boundscheck'?)
cimport cython
cimport libc.stdint as stdint
from cython.parallel import prange
from libc cimport math
from libc.math cimport sqtr  # error: did you mean 'sqrt'?
from libcpp.vector cimport vector

cdef struct Point:
    double width
    double height

cdef double scaled(double value, double factor):
    return value * factor

cdef dobule a  # error: did you mean 'double'?
cdef Piont b  # error: did you mean 'Point'?
cdef py_ssize_t c  # error: did you mean 'Py_ssize_t'?
cdef stdint.uitn64_t d  # error: did you mean 'uint64_t'?
cdef Matrix e  # error: declare it first, or cimport it

LIMIT = 3


@cython.wraparond(False)  # error: did you mean 'wraparound'?
def values(count, n, Point p):
    print(cuont)  # error: did you mean 'count'?
    print(limit)  # error: did you mean 'LIMIT'?
    print(lenght)  # error: check its spelling, or import or cimport it
    print(enumarate)  # error: did you mean 'enumerate'?
    print(N)  # error: did you mean 'n'?
    print(m)  # error: check its spelling, or import or cimport it
    print(p.widht)  # error: did you mean 'width'?
    print(p.depth)  # error: its fields are width, height
    p = Point(width=1, hieght=2)  # error: did you mean 'height'?
    print(math.flor(1.0))  # error: did you mean 'floor'?
    print(scaled(1, facter=2))  # error: there is no parameter 'facter' (did you mean 'factor'?)


class Shape:
    corners = 4

    def count(self):
        return corner  # error: check its spelling, or import or cimport it


def threads(double[::1] a):
    cdef Py_ssize_t i
    for i in prange(a.shape[0], nogil=True, num_thread=2):  # error: did you mean 'num_threads'?
        a[i] = 0


cdef void grow(vector[int]* items):
    items.push_bakc(1)  # error: did you mean 'push_back'?
