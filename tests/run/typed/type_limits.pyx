"""Loops, literals and slices at the very ends of C's integer types."""
from array import array

from cython.parallel import prange
from libc.limits cimport INT_MAX, INT_MIN, LONG_MAX, LONG_MIN


def reversed_to_the_limit(int low, long high):
    """
    >>> reversed_to_the_limit(-2**31, 2**63 - 1)
    [-2147483647, -2147483648, 9223372036854775806, 9223372036854775807, -9223372036854775807, -9223372036854775808, -128]
    """
    cdef int i
    cdef long j
    cdef signed char c
    seen = []
    for i in reversed(range(low, low + 2)):
        seen.append(i)
    for j in reversed(range(high, high - 2, -1)):
        seen.append(j)
    for k in reversed(range(LONG_MIN, LONG_MIN + 2)):
        seen.append(k)
    for c in reversed(range(-128, -127)):
        seen.append(c)
    return seen


def parallel_to_the_limit(long end):
    """
    >>> parallel_to_the_limit(2**31)
    (256, 255, 8, 2147483647)
    """
    cdef unsigned char c
    cdef int i, small = 0, large = 0
    for c in prange(256, nogil=True):
        small += 1
    for i in prange(end - 8, end, nogil=True):
        large += 1
    return small, c, large, i


def for_from_to_the_limit(int step):
    """
    >>> for_from_to_the_limit(5)
    [254, 255, 254, 255, 2147483640, 2147483645, 9223372036854775807, -2147483647, -2147483648]
    """
    cdef unsigned char c
    cdef int i
    cdef long j
    seen = []
    for c from 254 <= c <= 255:
        seen.append(c)
    for c from 254 <= c < 256:
        seen.append(c)
    for i from INT_MAX - 7 <= i < INT_MAX by step:
        seen.append(i)
    for j from LONG_MAX <= j <= LONG_MAX:
        seen.append(j)
    for i from INT_MIN + 1 >= i >= INT_MIN:
        seen.append(i)
    return seen


def lowest_literal(int n):
    """
    >>> lowest_literal(5)
    (-2147483653, -10737418240)
    """
    return -2147483648 - n, n * -2147483648


def huge_bounds(size_t bound):
    """
    >>> huge_bounds(2**64 - 1), huge_bounds(1)
    ((3, 0, 1), (1, 2, 3))
    """
    cdef double[:] view = array("d", [1, 2, 3])
    return len(view[:bound]), len(view[bound:]), len(view[::bound])


cdef struct Tagged:
    char tag[4]
    char rest[4]


def full_char_array():
    """
    >>> full_char_array()
    ({'tag': b'RIFF', 'rest': b'ab'}, b'RIFF')
    """
    cdef Tagged header = {"tag": b"RIFF", "rest": b"ab\0c"}
    return header, header.tag


def brought_back(long long h, unsigned long long u):
    """A literal of more than 32 bits is a Python int, so no part of these may overflow.

    >>> h, u = 2**40 + 3, 2**63 + 9
    >>> brought_back(h, u) == (
    ...     (h * 0x100000001B3) & 0xFFFFFFFFFFFF,
    ...     (-h * 6364136223846793005 + 1442695040888963407 ^ h) & 0xFFFFFFFFFFFFFFFF,
    ...     (u * 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF,
    ...     (h * 0x100000001B3 + 1) % 1000003,
    ...     (h * 0x100000001B3) >> 40,
    ...     (h * h) % 1000003,
    ...     float(h * 0x100000001B3),
    ...     3 * 4611686018427387904,
    ... )
    True
    """
    inferred = h
    cdef long long masked = (h * 0x100000001B3) & 0xFFFFFFFFFFFF
    cdef unsigned long long mixed = (-h * 6364136223846793005 + 1442695040888963407 ^ h) & 0xFFFFFFFFFFFFFFFF
    cdef unsigned long long hashed = (u * 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
    cdef long long remainder = (h * 0x100000001B3 + 1) % 1000003, shifted = (h * 0x100000001B3) >> 40
    cdef int square = (inferred * inferred) % 1000003
    cdef double real = h * 0x100000001B3
    cdef unsigned long long top = (h & 3) * 4611686018427387904
    return masked, mixed, hashed, remainder, shifted, square, real, top


def truths(int flags):
    """
    >>> truths(6), truths(2)
    ((True, False, True), (False, True, True))
    """
    cdef bint first = flags & 2, second = flags & 4
    return first & second, first ^ second, first | second
