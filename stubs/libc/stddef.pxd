# <stddef.h>. `size_t` and `ptrdiff_t` are also built in.

cdef extern from "<stddef.h>":
    ctypedef long ptrdiff_t
    ctypedef int wchar_t
