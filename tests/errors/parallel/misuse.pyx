from cython.parallel cimport parallel, prange


def options(int n, bint flag):
    cdef int i
    for i in prange(n, nogil=True, schedule='fast'):  # error: 'schedule' must be
        pass
    for i in prange(n, nogil=True, chunksize=0):  # error: 'chunksize' must be positive
        pass
    for i in prange(n, nogil=True, threads=2):  # error: has no option 'threads'
        pass
    for i in prange(n, nogil=flag):  # error: 'nogil' must be a constant
        pass
    for i in prange(nogil=True):  # error: takes 1 to 3 positional arguments
        pass
    for i in prange(n):  # warning: holds the GIL, so it runs on one thread
        pass
    with nogil, parallel():
        with parallel():  # error: cannot stand inside another parallel section
            pass
        for i in prange(n, num_threads=2):  # error: belongs on the enclosing parallel() block
            pass


def variables(double[:] v):
    cdef int i
    cdef double total = 0, mixed = 1, previous = 0
    for i in prange(v.shape[0], nogil=True):
        total += v[i]
        v[i] = total  # error: cannot read the reduction 'total'
        mixed += 1
        mixed *= 2  # error: combined by two different operators
    for i in prange(v.shape[0], nogil=True):
        v[i] = previous  # warning: 'previous' is read before this iteration assigns it
        previous = v[i]
    for i in prange(v.shape[0], nogil=True):
        v[0] += v[i]  # warning: writes this same element
    with nogil, parallel():
        for i in prange(v.shape[0]):
            total += v[i]
        v[1] = total  # warning: the reduction 'total' is not complete here
