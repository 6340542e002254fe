# <queue>: first in, first out; and largest first.

from libcpp._shapes cimport _Adaptor, _Ordered

cdef extern from "<queue>" namespace "std" nogil:
    cppclass queue[T, CONTAINER=*](_Adaptor[queue, T], _Ordered[queue]):
        T& front()
        T& back()

    cppclass priority_queue[T, CONTAINER=*, COMPARE=*](_Adaptor[priority_queue, T]):
        priority_queue() except +
        priority_queue(const COMPARE& compare) except +
        const T& top()
