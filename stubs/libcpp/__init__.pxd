# The C++ standard library, one module for each header. A function without `except +` is taken not to throw.

cdef extern from "<cstddef>":
    ctypedef bint bool
    ctypedef void* nullptr_t "std::nullptr_t"
    nullptr_t nullptr
