from cython cimport view

cdef double[::1, ::1] twice  # error: only one axis of a memoryview can be contiguous
cdef double[:, ::1, :] middle  # error: only one axis of a memoryview can be contiguous
cdef double[::2] stepped  # error: the step of a memoryview axis must be 1
cdef double[1:] started  # error: takes no start
cdef double[:, :, :, :, :, :, :, :, :] nine  # error: at most 8 axes
cdef double[::view.indirect, :] pointers  # error: an indirect axis of a memoryview is not supported yet
cdef void[:] nothing  # error: cannot hold elements of type 'void'


cdef void assignments(double[:] strided, const double[::1] constant, float[:] narrow, double* pointer):
    cdef double[::1] dense = strided  # error: cannot convert the memoryview
    dense = constant  # error: cannot convert the memoryview
    dense = dense[::2]  # error: cannot convert the memoryview
    dense = pointer  # error: cannot convert
    pointer = dense  # error: cannot convert
    strided[:] = narrow  # error: cannot convert the memoryview
    constant[0] = 1  # error: cannot assign to an element of a 'const' memoryview
    constant[:] = 1  # error: cannot assign to a slice of a 'const' memoryview
    strided[0, 0] = 1  # error: too many indices
    strided[1.5] = 1  # error: cannot be indexed with
    del strided[0]  # error: cannot delete an element
    dense = <double[:]> pointer  # error: a pointer has no extents
    narrow = <float[:3]> pointer  # error: cannot view


def without_gil(double[:] v, object[:] things, source):
    with nogil:
        v = source  # error: GIL
        v = v.copy()  # error: GIL
        things[:] = things  # error: GIL
