cimport cython


class Plain:
    pass


cdef class FromPython(Plain):  # error: must be an extension type
    pass


cdef class FromTuple(tuple):  # error: vary in size
    pass


@cython.final
cdef class Sealed:
    pass


cdef class FromSealed(Sealed):  # error: is final
    pass


cdef class NeverDefined  # error: declared but not defined


cdef class Fields:
    cdef int twice
    cdef int twice  # error: already declared
    cdef int initial = 3  # error: cannot have a default value
    cdef int __weakref__  # error: must be a Python object
    cdef public int* pointer  # error: convert


cdef class Parent:
    cdef int method(self, int a):
        return a

    cdef int hidden(self):
        return 0

    @cython.final
    cdef int last(self):
        return 0


cdef class Child(Parent):
    cdef int method(self, double a):  # error: not compatible
        return 0

    def hidden(self):  # error: cannot override
        return 1

    cdef int last(self):  # error: final method
        return 1


cdef class Specials:  # error: both __richcmp__
    def __new__(cls):  # error: cannot define __new__
        pass

    def __len__(self, extra):  # error: must take 1 argument
        return 0

    cpdef __neg__(self):  # error: must be defined with 'def'
        return 0

    def __eq__(self, other):
        return True

    def __richcmp__(self, other, operation):
        return True

    @property
    def value(self, extra):  # error: only 'self'
        return 0


@Plain  # error: arbitrary decorator
cdef class Decorated:
    pass


@cython.dataclasses.dataclass
cdef class Unordered:
    a: int = 1
    b: int  # error: follows default argument
