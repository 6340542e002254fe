"""Spellings that Cython lets pass, and that published packages use."""
cimport cython
from cpython cimport Py_buffer
from cpython.frozendict cimport PyAnyDict_Check, PyFrozenDict_New, PyFrozenDict_NewEmpty

from numpy.math cimport INFINITY, NZERO, isinf, signbit
cimport cpython

cdef enum:
    SPARE = 4


@cython.freelist(SPARE)
cdef class Base:
    cdef int answer(self):
        return 42


cdef class Derived(Base):
    pass


cdef int failing() except +:
    raise KeyError("inside")


def use():
    """
    >>> use()
    (42, True, True, {1: 2}, 0)
    """
    return (Derived().answer(), sizeof(Py_buffer) > 0, PyAnyDict_Check({}), dict(PyFrozenDict_New([(1, 2)])),
            len(PyFrozenDict_NewEmpty()))


def older_names():
    """
    >>> older_names()
    (-1, True, 0)
    """
    cdef cpython.Py_buffer buffer
    cdef cython.list none = []
    buffer.len = len(none)
    return isinf(-INFINITY), signbit(NZERO), buffer.len


def fail():
    """
    >>> fail()
    Traceback (most recent call last):
    KeyError: 'inside'
    """
    return failing()


cdef int wrapped(int value):
    narrow = value
    return narrow


def declared_in_the_pxd():
    """
    >>> declared_in_the_pxd()
    (1, 0)
    """
    return wrapped(257), twice_declared


cdef class Reducing:
    cdef void* handle

    def __reduce__(self):
        return type(self), ()

    alias = __reduce__


cdef class Inheriting(Reducing):
    """
    >>> import copy
    >>> type(copy.copy(Inheriting())).__name__
    'Inheriting'
    """
