"""Most kinds of definition that a .pyx file has."""
cimport cython
from libc.math cimport sqrt
from libcpp.map cimport map
from libcpp.string cimport string
from libcpp.vector cimport vector

import dataclasses
from os import sep

DEF WIDE = True
LIMIT = 10
cdef int counter = 0
cache = None
scratch = [1]
del scratch

cdef struct Point:
    double x, y

ctypedef fused number:
    int
    double

cpdef enum Colour:
    RED = 1
    GREEN

cdef int shared(int x):
    return x

def root(double x, int digits=3, *, bint exact=False, double bias=1):
    """Examples are kept too.

    >>> root(4)
    3.0
    """
    return sqrt(x) + bias

def total(const double[:] values not None, list seen, /, *rest, **named):
    seen.append(values[0])

def twice(number x):
    return x + x

cpdef Point middle(Point a, (int, double) weights, const char* name=NULL):
    return a

def lengths(vector[string] words, Py_UCS4 separator):
    cdef map[string, int] result
    return result

def maybe(int x):
    if x > 0:
        return x
    return None

def paint(Colour colour=RED):
    return colour

def items(n):
    yield n

async def fetch(url: str, timeout: cython.double = 1.5) -> bytes:
    return b""

IF WIDE:
    def wide(): pass
ELSE:
    def narrow(): pass

cdef class Shape:
    """A base."""

    SIDES = 0

    def __cinit__(self, str label="shape"):
        self.label = label

    cpdef double scaled(self, double factor=2.0):
        return self.area * factor

    def __add__(self, Shape other):
        return self

    def __pow__(self, exponent, modulus):
        return self

    def __lt__(self, other):
        return True

    def __len__(self):
        return self.hidden

    def __getitem__(self, int index):
        return index

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        raise BufferError

    def __dealloc__(self):
        pass

    @property
    def size(self):
        return self.hidden

    @size.setter
    def size(self, int value):
        self.hidden = value

    property old:
        def __get__(self):
            return self.area

    @staticmethod
    def unit():
        return Shape()

    @classmethod
    def named(cls, name):
        return cls(name)

    def bytes(self, bytes prefix not None):
        return prefix

@cython.final
cdef class Square(Shape):
    def __init__(self, label="square"):
        pass

    def __richcmp__(self, other, int op):
        return False

cdef class Slotted:
    __slots__ = ("size",)
    cdef public int size

@cython.internal
cdef class Secret:
    pass

@dataclasses.dataclass(order=True)
cdef class Pair:
    first: cython.int
    second: str = "b"

class Failure(ValueError):
    def __init__(self, code: int):
        self.code = code
