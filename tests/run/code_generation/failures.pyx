"""How each kind of C function reports an exception, and what the traceback shows."""
import sys
import traceback

from cpython.exc cimport PyErr_SetNone
from libc.math cimport NAN

cdef extern from *:
    """
    static CYTHON_INLINE int on_cpython(CYTHON_UNUSED int n) { return likely(CYTHON_COMPILING_IN_CPYTHON); }
    """
    bint on_cpython(int n)


def shown(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        entries = traceback.extract_tb(error.__traceback__)[1:]
        return [(entry.name.rpartition(".")[2], entry.line.partition("# ")[2]) for entry in entries]


cdef int by_value(int n) except -1 nogil:
    return 6 // n  # divides


cdef int by_value_or_check(int n) except? -1 nogil:
    return by_value(n) - 7  # subtracts


cdef void by_check(int n) except * nogil:
    by_value_or_check(n)  # checks


cdef double by_nan(int n) except? NAN:
    with nogil:
        by_check(n)  # drops the GIL
    return NAN


def through_every_convention(int n):
    """
    >>> through_every_convention(1)
    nan
    >>> for entry in shown(through_every_convention, 0): print(*entry)
    through_every_convention starts
    by_nan drops the GIL
    by_check checks
    by_value_or_check subtracts
    by_value divides
    """
    try:
        return by_nan(n)  # starts
    finally:
        n = 0


cdef void sets_through_the_api() except *:
    if on_cpython(0):
        PyErr_SetNone(KeyError)


def exception_without_a_raise():
    """
    >>> exception_without_a_raise()
    Traceback (most recent call last):
    KeyError
    """
    sets_through_the_api()


cdef int swallows(int n) noexcept nogil:
    return 6 // n


cdef int swallows_with_gil(int n) noexcept with gil:
    items = [n]
    return 6 // items[0]


def unraisable(int n):
    """
    >>> unraisable(2)
    (6, [])
    >>> unraisable(0)
    (0, ['ZeroDivisionError', 'ZeroDivisionError'])
    """
    cdef int total
    seen = []
    hook, sys.unraisablehook = sys.unraisablehook, lambda report: seen.append(report.exc_type.__name__)
    with nogil:
        total = swallows(n) + swallows_with_gil(n)
    sys.unraisablehook = hook
    return total, seen


cdef int drops_the_gil_if_held() noexcept nogil:
    with nogil:
        with gil:
            return 1


def nested_gil_states():
    """
    >>> nested_gil_states()
    2
    """
    cdef int total = drops_the_gil_if_held()
    with nogil:
        total += drops_the_gil_if_held()
    return total


def unbound_number(bint bind):
    """
    >>> unbound_number(True)
    1.5
    >>> unbound_number(False)
    Traceback (most recent call last):
    UnboundLocalError: local variable 'number' referenced before assignment
    """
    if bind:
        number = 1.5
    return number
