# See pyxc/ndarray.h.

cdef extern from *:
    # The last argument is a number of the type `source`, which is as large as `target`.
    @pure
    ctype reinterpret_bits "pyxc_reinterpret_bits"(ctype target, ctype source, ...) noexcept nogil
