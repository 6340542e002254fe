# <stack>: last in, first out.

from libcpp._shapes cimport _Adaptor, _Ordered

cdef extern from "<stack>" namespace "std" nogil:
    cppclass stack[T, CONTAINER=*](_Adaptor[stack, T], _Ordered[stack]):
        T& top()
