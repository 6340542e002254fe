cdef unsigned double a  # error: these words do not make a C type
cdef int b[2, 3]  # error: expected ']'
cdef double c[:]  # error: expected ']'
cdef double[:, 2] d  # error: each axis of a memoryview needs a ':'
cdef const const int e  # error: duplicate 'const'
cdef public extern int g  # error: conflicts with the visibility
cdef int f(*args): pass  # error: a C function cannot have a '*' parameter
cdef int f(a=*): pass  # error: only in a .pxd file
cdef int f() except: pass  # error: expected an exception value
cdef int f() except -1 noexcept: pass  # error: only one exception specification
def int f(): pass  # error: expected '('
def f() nogil: pass  # error: a 'def' function cannot be declared 'nogil'
a = <int 1  # error: expected '>'
a = c'ab'  # error: exactly one byte
include "absent.pxi"  # error: cannot find the included file 'absent.pxi'

if a:
    cdef int inner  # error: a 'cdef' statement is not allowed here

for i from 0 <= j < 3: pass  # error: must be the loop's target
for i from 0 <= i > 3: pass  # error: must point the same way

cdef extern from header:  # error: a header's name in quotes
    int f()

cdef struct S:
    int first second  # error: expected the end of the statement
    return 1  # error: expected a C declaration

cdef enum E:
    A = ,  # error: expected an expression
    B

cdef class package.A:  # error: only an extern class can name its module
    pass

ctypedef fused nothing:  # error: a fused type needs at least one type
    pass
