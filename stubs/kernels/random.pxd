# The generators of random numbers; see pyxc/random.h.

cdef extern from *:
    void random_seed "pyxc_random_seed"(int stream, unsigned int seed) noexcept nogil
    double random_uniform "pyxc_random_uniform"(int stream) noexcept nogil
    double random_normal "pyxc_random_normal"(int stream) noexcept nogil
    unsigned long random_bits "pyxc_random_bits"(int stream, int count) noexcept nogil
    unsigned long random_below "pyxc_random_below"(int stream, unsigned long limit) noexcept nogil
    void random_fill_uniform "pyxc_random_fill_uniform"(double* out, long count) noexcept nogil
    void random_fill_below "pyxc_random_fill_below"(unsigned long* out, long count, unsigned long limit) noexcept nogil
