cdef class Base:
    cdef int answer(self)

cdef class Derived(Base):
    cdef int answer(self)

cdef int twice_declared
cdef int twice_declared

@cython.locals(narrow=cython.uchar)
cdef int wrapped(int value)
