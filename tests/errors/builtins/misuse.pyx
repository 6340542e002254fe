cimport cython
from cython.operator cimport dereference


def f(int number):
    cdef int* pointer = &number
    for item in pointer:  # error: whose length is unknown
        pass
    for item in pointer[1:]:  # error: whose length is unknown
        pass
    for item in pointer[:3:number]:  # error: needs both bounds
        pass
    cython.cast(number, number)  # error: must be a type
    cython.cdiv(number)  # error: takes 2 positional arguments
    dereference(number)  # error: cannot dereference 'int'
