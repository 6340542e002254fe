ctypedef double length

cdef struct Extent:
    length low
    length high

cdef int created

cdef length span(const Extent* extent, int scale=*)

cdef class Animal:
    cdef public object name
    cdef int legs
    cdef str sound(self)
    cpdef str speak(self, int times=*)
