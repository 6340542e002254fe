"""Conversions between objects and C values, and the type tests of declared Python types."""

cdef extern from *:
    """
    typedef unsigned char narrow_t;
    """
    ctypedef long narrow_t
    ctypedef long long wide_t "__int128"

cdef struct Point:
    int x
    double y

cdef union Either:
    int whole
    double part


def signed_char(signed char value):
    """
    >>> signed_char(-128), signed_char(127), signed_char(-1), signed_char(True)
    (-128, 127, -1, 1)
    >>> signed_char(128)
    Traceback (most recent call last):
    OverflowError: value too large to convert to signed char
    >>> signed_char("1")
    Traceback (most recent call last):
    TypeError: an integer is required
    """
    return value


def unsigned_long(unsigned long value):
    """
    >>> unsigned_long(2**64 - 1)
    18446744073709551615
    >>> unsigned_long(-2**70)
    Traceback (most recent call last):
    OverflowError: can't convert negative value to unsigned long
    >>> unsigned_long(2**64)
    Traceback (most recent call last):
    OverflowError: Python int too large to convert to C unsigned long
    """
    return value


def true_widths(narrow_t narrow, wide_t wide):
    """
    >>> true_widths(255, -2**127) == (255, -2**127), true_widths(0, 2**100 + 1) == (0, 2**100 + 1)
    (True, True)
    >>> true_widths(256, 0)
    Traceback (most recent call last):
    OverflowError: value too large to convert to narrow_t
    >>> true_widths(0, 2**127)
    Traceback (most recent call last):
    OverflowError: value too large to convert to wide_t
    """
    return narrow, wide


def scalars(Py_ssize_t index, double complex number, Py_UCS4 character):
    """
    >>> scalars(-1, 2, 65), scalars(2**62, 1 - 1j, "z")
    ((-1, (2+0j), 'A'), (4611686018427387904, (1-1j), 'z'))
    >>> scalars(1.0, 0, 0)
    Traceback (most recent call last):
    TypeError: 'float' object cannot be interpreted as an integer
    >>> scalars(0, 0, "ab")
    Traceback (most recent call last):
    ValueError: only single character unicode strings can be converted to Py_UCS4, got length 2
    """
    return index, number, character


def c_strings(char* text):
    """
    >>> c_strings(b"caf\\xc3\\xa9")
    (5, b'af', 'caf\xe9', 'ca', 'caf', 'caf')
    >>> c_strings("text")
    Traceback (most recent call last):
    TypeError: expected bytes, str found
    """
    return (len(text), text[1:3], text.decode("utf8"), text[:2].decode("ascii"), text[:-2].decode("ascii"),
            text.decode(errors="ignore", encoding="ascii"))


def null_string():
    """
    >>> null_string()
    Traceback (most recent call last):
    ValueError: cannot convert a NULL pointer to a Python string
    """
    cdef char* text = NULL
    return text


def exact_types(list items, other):
    """
    >>> exact_types(None, None)
    (None, None)
    >>> exact_types((), {})
    Traceback (most recent call last):
    TypeError: Argument 'items' has incorrect type (expected list, got tuple)
    >>> import collections
    >>> exact_types([], collections.Counter())
    Traceback (most recent call last):
    TypeError: Expected dict, got Counter
    """
    cdef dict table = other
    return items, table


def aggregates(Point point, Either either, triple, (int, double) pair):
    """
    >>> aggregates({"x": 1, "y": 2}, {"whole": 3}, iter([4, 5, 6]), [7, 8])
    ({'x': 1, 'y': 2.0}, 3, [4, 5, 6], (7, 8.0))
    >>> aggregates({"x": 1}, {"whole": 3}, (), (7, 8))
    Traceback (most recent call last):
    ValueError: No value specified for struct attribute 'y'
    >>> aggregates({"x": 1, "y": 2}, {"whole": 3, "part": 1}, (), (7, 8))
    Traceback (most recent call last):
    ValueError: More than one union attribute passed: 'whole' and 'part'
    >>> import itertools
    >>> aggregates({"x": 1, "y": 2}, {"whole": 3}, itertools.count(), (7, 8))
    Traceback (most recent call last):
    IndexError: too many values found during array assignment, expected 3
    >>> aggregates({"x": 1, "y": 2}, {"whole": 3}, (), (7,))
    Traceback (most recent call last):
    TypeError: Expected a sequence of size 2, got size 1
    """
    cdef int[3] numbers = triple
    return point, either.whole, numbers, pair
