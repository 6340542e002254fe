"""Overrides with other signatures, generic methods, views as fields, and unusual bases."""
cimport cython

import abc
import array
import gc
import sys

ctypedef fused number:
    int
    double


cdef class Reader:
    cdef int read(self, int size) except -1:
        return size

    cdef object make(self):
        return None

    cpdef int locked(self) noexcept nogil:
        return 1

    cpdef describe(self, number value):
        return "reader", cython.typeof(value)


cdef class Padded(Reader):
    cpdef int read(self, int size, int padding=2) except? -2:
        if size < 0:
            raise ValueError("negative size")
        return size + padding

    cdef Padded make(self):
        return self

    cpdef describe(self, number value):
        return "padded", cython.typeof(value)


cdef class Doubled(Padded):
    cpdef int read(self, int size, int padding=3, int factor=2) except? -2:
        return factor * Padded.read(self, size, padding)


def through_base(Reader reader, int size):
    """
    >>> through_base(Reader(), 5), through_base(Padded(), 5), through_base(Doubled(), 5)
    ((5, False, 1, ('reader', 'int')), (7, True, 1, ('padded', 'int')), (16, True, 1, ('padded', 'int')))
    >>> through_base(Doubled(), -1)
    Traceback (most recent call last):
    ValueError: negative size
    >>> class Replaced(Padded):
    ...     def read(self, size, padding):
    ...         return 100 + padding
    ...     def locked(self):
    ...         return 9
    >>> through_base(Replaced(), 5), Padded().describe(1.5)
    ((102, True, 9, ('padded', 'int')), ('padded', 'double'))
    """
    cdef int locked
    with nogil:
        locked = reader.locked()
    return reader.read(size), reader.make() is reader, locked, reader.describe(size)


cdef class Window:
    """
    >>> data = array.array("d", [1, 2, 3])
    >>> before = sys.getrefcount(data)
    >>> window = Window(data)
    >>> window.total(), list(window.values)
    (6.0, [1.0, 2.0, 3.0])
    >>> del window
    >>> sys.getrefcount(data) - before
    0
    """
    cdef public double[:] values

    def __init__(self, values):
        self.values = values

    def total(self):
        return sum([self.values[index] for index in range(self.values.shape[0])])


cdef class Counting(type):
    """
    >>> class Counted(metaclass=Counting):
    ...     __slots__ = ("slot",)
    >>> first, second = Counted(), Counted()
    >>> first.slot = 4
    >>> Counted.instances, first.slot
    (2, 4)
    >>> del Counted, first, second
    >>> _ = gc.collect()
    """
    cdef readonly int instances
    cdef object unused

    def __call__(cls, *arguments):
        cls.instances += 1
        return type.__call__(cls, *arguments)


cdef class Concrete:
    """
    >>> class Abstract(Concrete, abc.ABC):
    ...     @abc.abstractmethod
    ...     def missing(self): pass
    >>> Abstract()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: Can't instantiate abstract class Abstract...
    >>> class Chain(Concrete): pass
    >>> link = Chain()
    >>> link.itself = link
    >>> del link
    >>> gc.collect() > 0
    True
    """


cdef class Whole(int):
    """
    >>> Whole(1 << 70).halved() == 1 << 69
    True
    """
    def halved(self):
        return self // 2


cdef class Text(str):
    """
    >>> text = Text("abc")
    >>> text.tag = text
    >>> text.upper(), hash(text) == hash("abc")
    ('ABC', True)
    """
    cdef public object tag


cdef class Private:
    """
    >>> Private().reveal(), Private._Private__shared
    ((0, 1, 2), 2)
    """
    cdef int __field
    __shared = 2

    cdef int __method(self):
        return 1

    def reveal(self):
        return self.__field, self.__method(), self.__shared


try:
    TooEarly(1)
except RuntimeError as error:
    too_early = str(error)


cdef class TooEarly:
    """
    A default that has to be evaluated keeps a method from existing before its class statement.

    >>> too_early, TooEarly().value
    ("'unusual_classes.TooEarly' is used before its class statement has run", [])
    """
    cdef readonly object value

    def __init__(self, value=[]):
        self.value = value
