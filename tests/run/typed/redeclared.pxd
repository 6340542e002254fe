cdef class Base:
    cdef int answer(self)

cdef class Derived(Base):
    cdef int answer(self)
