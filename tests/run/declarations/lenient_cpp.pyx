# distutils: language = c++
from libcpp.deque cimport deque


cdef size_t length(vector[const int*]* items):
    cdef vector[const int*].iterator start = items.begin()
    return items.end() - start


def use():
    """
    >>> use()
    (2.5, 0)
    """
    cdef deque queue[double]
    cdef vector[int*] pointers
    queue.push_back(2.5)
    return queue.front(), length(&pointers)
