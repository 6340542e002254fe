# distutils: language = c++
"""A call in the middle of a statement may move the items of an array that grows."""
from libc.stdlib cimport calloc, free
from libcpp.string cimport string
from libcpp.vector cimport vector

cdef struct Node:
    int left

ctypedef fused item:
    int
    Node


cdef int grown(vector[item]& items):
    items.resize(items.size() + 1000)
    return 5


def updated_elements():
    """
    >>> updated_elements()
    (7, 10, 8)
    """
    cdef vector[int] numbers = [1, 2]
    cdef vector[Node] nodes = vector[Node](1)
    cdef vector[vector[int]] rows = [[3]]
    numbers[1] += grown[int](numbers)
    nodes[0].left = grown[Node](nodes)
    nodes[0].left += grown[Node](nodes)
    rows[0][0] += grown[int](rows[0])
    return numbers[1], nodes[0].left, rows[0][0]


def grown_while_iterated():
    """
    >>> grown_while_iterated()
    ([1, 2, 3, 4, 5, 6, 7], [97], [b'a', b'b'])
    """
    cdef vector[int] queue = [1]
    cdef string text = b"abc"
    cdef vector[string] words = [b"a", b"b"]
    visited, letters = [], []
    for node in queue:
        visited.append(node)
        if node < 4:
            queue.push_back(2 * node)
            queue.push_back(2 * node + 1)
    for letter in text:
        letters.append(letter)
        text.clear()
    return visited, letters, [word for word in words]


cdef class Table:
    """
    >>> Table().use()
    (4, 4)
    """

    cdef int* items

    def __cinit__(self):
        self.items = <int*>calloc(2, sizeof(int))

    def __dealloc__(self):
        free(self.items)

    cdef int moved(self):
        cdef int* old = self.items
        self.items = <int*>calloc(2, sizeof(int))
        self.items[1] = old[1]
        old[1] = -1
        free(old)
        return 1

    def use(self):
        self.items[self.moved()] = 3
        self.items[1] += self.moved()
        return self.items[self.moved()], self.items[1]
