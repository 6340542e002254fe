# OpenMP's settings; see pyxc/numba.h.

cdef extern from *:
    int thread_limit "pyxc_thread_limit"(int count) noexcept nogil
    int thread_in_team "pyxc_thread_in_team"() noexcept nogil
