"""Typed code that allocates in many ways. See allocation_runner.py."""
cimport cython
from cython cimport view

from array import array

cdef struct Point:
    long x
    double[2] y


cdef class Node:
    cdef public Node next
    cdef public list items
    cdef double[:] values
    cdef dict __dict__

    def __cinit__(self, *arguments, **named):
        self.items = [arguments, named]

    cpdef list doubled(self, long times=2):
        return self.items * times

    def __add__(self, other):
        return [other, len(self.items)]

    def __getitem__(self, Py_ssize_t index):
        return index + 1000


def instances(values):
    cdef Node node = Node(1, two=2)
    node.next = Node.__new__(Node)
    node.values = values
    node.extra = node + 1
    return node.doubled(), (<object>node).doubled(times=3), node[5], node.extra, node.values[1]


def conversions(dict given, bytes word):
    cdef Point point = given
    cdef long[3] row = [point.x, 2000, 3000]
    cdef (long, double) pair = (row[1], 0.5)
    cdef char *letters = word
    cdef double complex z = 1 + 2j
    cdef Py_UCS4 letter = 0x20AC
    return point, row, pair, letters, letters[1:4].decode(), z * z, letter, f"{point.x:5} {pair[1]}"


def views(double[:] values):
    cdef double[:, ::1] table = view.array((3, 4), sizeof(double), "d")
    table[:, :] = values
    table[1:] = table[:-1]
    cdef double[::1, :] copied = table.copy_fortran()
    boxed = <object>copied[::-1]
    return boxed.shape, boxed[1, 2], list(boxed[0]), memoryview(boxed.T).tolist()


def each_of(double[:] values):
    for value in values[1:]:
        yield value


def generators(values):
    return list(each_of(values))


def fused(cython.floating[:] values, cython.integral n):
    return [values[0] * n]


def failing(double[:] values, Py_ssize_t index):
    cdef double value
    with nogil:
        value = values[index]


VALUES = array("d", [1, 2, 3, 4])
CALLS = [
    (instances, VALUES),
    (conversions, {"x": 1000, "y": [1.0, 2.0]}, b"letters"),
    (views, VALUES),
    (generators, VALUES),
    (fused, VALUES, 3),
    (failing, VALUES, 4),
]
