"""Choosing an instance of a function with fused types at run time."""
cimport cython

import numpy as np


cdef class Shape:
    pass

cdef class Circle(Shape):
    pass

ctypedef fused real:
    float
    double

ctypedef fused anything:
    object
    int
    long
    bint
    float
    double
    double complex
    str
    Shape
    Circle

ctypedef fused array:
    int[:]
    int[:, :]
    double[:]


def kind(anything value):
    """
    The widest number and the nearest class are preferred.

    >>> [kind(each) for each in (1, True, 1.0, 1j, 'a', Shape(), Circle(), [])]
    ['long', 'bint', 'double', 'double complex', 'str object', 'Shape', 'Circle', 'Python object']
    """
    return cython.typeof(value)


def pair(cython.integral count, real[:] values=None, *rest, real scale=1):
    """
    >>> pair(1, np.zeros(1, 'f4')), pair(values=np.zeros(1), count=2), pair(3), pair(1, np.zeros(1), 5, scale=2)
    (('long', 4), ('long', 8), ('long', 4), ('long', 8))
    >>> pair['short', 'double'](1), pair[int, float](1), pair['long|double'](1)
    (('short', 8), ('int', 4), ('long', 8))
    >>> sorted(pair.__signatures__)
    ['int|double', 'int|float', 'long|double', 'long|float', 'short|double', 'short|float']
    >>> pair()
    Traceback (most recent call last):
    TypeError: Expected at least 1 argument, got 0
    >>> pair(1.5)
    Traceback (most recent call last):
    TypeError: Function call with ambiguous argument types
    >>> pair['char', 'float']
    Traceback (most recent call last):
    KeyError: 'char|float'
    """
    return cython.typeof(count), sizeof(real)


def by_keyword(*rest, real value):
    """
    >>> by_keyword(1, 2, value=3.0)
    'double'
    >>> by_keyword(3.0)
    Traceback (most recent call last):
    TypeError: Missing keyword-only argument: 'value'
    """
    return cython.typeof(value)


def layout(array values):
    """
    >>> import array
    >>> layout(np.zeros(1, 'i4')), layout(np.zeros((1, 1), 'i4')), layout(array.array('d'))
    ('int[:]', 'int[:, :]', 'double[:]')
    >>> layout(np.zeros(1, 'f4'))
    Traceback (most recent call last):
    TypeError: No matching signature found
    """
    return cython.typeof(values)


def first(const real[::1] values):
    """
    >>> frozen = np.broadcast_to(np.float32(0.1), (1,))
    >>> first(frozen) == float(frozen[0]), first(np.array([0.1]))
    (True, 0.1)
    >>> import inspect, pickle
    >>> first.__name__, str(inspect.signature(first)), pickle.loads(pickle.dumps(first)) is first
    ('first', '(values)', True)
    """
    return values[0]


def older_syntax(object[real, ndim=1] values):
    """
    >>> older_syntax(np.ones(1, 'f4')), older_syntax(np.ones(1))
    ((4, 1.0), (8, 1.0))
    """
    return sizeof(real), values[0]


class Plain:
    """
    >>> plain = Plain()
    >>> plain.size(1.0), Plain.size(plain, value=1.0), plain.size['float'](1.0), plain.size == plain.size
    (8, 8, 4, True)
    """
    def size(self, real value):
        return sizeof(value)


cdef class Typed:
    """
    >>> Typed().size(np.zeros(1, 'f4')), Typed().size['double'](np.zeros(1)), Typed.alone(1.0)
    (4, 8, 8)
    """
    cpdef size(self, real[:] values):
        return sizeof(real)

    @staticmethod
    def alone(real value):
        return sizeof(value)
