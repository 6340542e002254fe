# These always raise; see pyxc/numpy_errors.h.

cdef extern from *:
    int raise_axis_error "pyxc_raise_axis_error"(long axis, int rank) except -1 nogil
    int raise_matrix_fault "pyxc_raise_matrix_fault"(int fault) except -1 nogil
