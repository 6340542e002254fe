from libc.stdlib cimport free

def free(): pass  # error: cannot assign to 'free'

cdef enum Size:
    LARGE = (_ for _ in ())  # error: a declaration needs a constant here
    SMALL = (y := 1)  # error: a declaration needs a constant here

cdef int[(yield)] a  # error: a declaration needs a constant here
cdef int[(lambda: 1)()] b  # error: a declaration needs a constant here

cdef struct Inner
cdef struct Outer:
    Inner inner
cdef struct Inner:
    Outer outers[2]  # error: a field cannot have the type
