from libc.stdlib cimport free

def free(): pass  # error: cannot assign to 'free'

cdef int twice(int x): return 2 * x

cdef enum Size:
    LARGE = (_ for _ in ())  # error: a declaration needs a constant here
    SMALL = (y := 1)  # error: a declaration needs a constant here

cdef int[(yield)] a  # error: a declaration needs a constant here
cdef int[(lambda: 1)()] b  # error: a declaration needs a constant here

cdef int[locals()] c  # error: the size of an array must be a constant
cdef int[<object>twice] d  # error: the size of an array must be a constant

cdef struct Inner
cdef struct Outer:
    Inner inner
cdef struct Inner:
    Outer outers[2]  # error: a field cannot have the type
