# distutils: libraries = tally

cdef extern from "tally.h" nogil:
    ctypedef struct tally:
        size_t count
        double mean

    void tally_start(tally* state)
    void tally_add(tally* state, const double* values, size_t count)
