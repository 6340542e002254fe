cimport cython
from libc.math cimport no_such_function  # error: declares no 'no_such_function'
cimport no_such_module  # error: cannot find 'no_such_module.pxd'

cdef int twice
cdef double twice  # error: 'twice' is already declared

cdef int needs_gil():
    return 0

def without_gil(items):
    cdef int n
    with nogil:
        n = needs_gil()  # error: this function needs the GIL
        n = items  # error: needs the GIL
        items = None  # error: needs the GIL

def misplaced():
    nonlocal nowhere  # error: no enclosing function binds
    break  # error: 'break' outside a loop
    await nowhere  # error: 'await' outside an async function

cdef generator():  # error: a C function cannot be a generator
    yield 1

@cython.boundscheck("sometimes")  # error: takes one of: True False
def directive():
    pass

return  # error: 'return' outside a function
