cdef class Shape:
    cdef public str label
    cdef readonly double area
    cdef int hidden
    cpdef double scaled(self, double factor=*)

cpdef enum Corner:
    ROUND, SQUARE

cdef int shared(int x)
