cimport libc.math as math
import math
from os.path import basename as leaf
import collections.abc

ctypedef fused number:
    float
    (float complex)

cdef class OnlyDeclared:
    cdef public int count

    @staticmethod
    cdef inline int twice(int x) noexcept:
        return 2 * x

cdef class Summer:
    cdef double total(self, double[:] values)

cdef int first(char* text)
cpdef scaled(int x)

cdef inline object uses_imports(path):
    return math.comb(5, 2), math.sqrt(4), leaf(path), isinstance(path, collections.abc.Sized)
