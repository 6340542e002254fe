"""The operations on C numbers that C lacks or leaves undefined, against Python's own arithmetic."""
cimport cython
import itertools
import math

cdef extern from *:
    """
    typedef signed char narrow;
    typedef unsigned long long wide;
    """
    # Both declarations are wrong about the width, and the second about the sign.
    ctypedef int narrow
    ctypedef int wide


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except ArithmeticError as error:
        return type(error)


def wrapped(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


INTS = [-2**31, -2**31 + 1, -7, -2, -1, 0, 1, 2, 7, 46341, 2**31 - 1]
PAIRS = list(itertools.product(INTS, INTS))
FLOATS = [-math.inf, -1e300, -7.5, -1.0, -0.1, -0.0, 0.0, 0.1, 1.0, 6.0, 1e300, math.inf, math.nan]


def wrapping(int a, int b):
    """
    >>> all(wrapping(a, b) == tuple(wrapped(x, 32) for x in (a + b, a - b, a * b, -a, a << 3)) for a, b in PAIRS)
    True
    """
    return a + b, a - b, a * b, -a, a << 3


def successor_is_greater(long a):
    """
    >>> successor_is_greater(2**63 - 1)
    False
    """
    return a + 1 > a


def floor_divide(int a, int b):
    """
    >>> [(a, b) for a, b in PAIRS if outcome(floor_divide, a, b) != outcome(lambda: a // b)]
    [(-2147483648, -1)]
    >>> floor_divide(-2**31, -1)
    Traceback (most recent call last):
    OverflowError: value too large to perform division
    >>> floor_divide(1, 0)
    Traceback (most recent call last):
    ZeroDivisionError: integer division or modulo by zero
    """
    return a // b


def modulo(int a, int b):
    """
    >>> [(a, b) for a, b in PAIRS if outcome(modulo, a, b) != outcome(lambda: a % b)]
    []
    """
    return a % b


def by_literals(long a):
    """
    >>> all(by_literals(a) == (a // 4, a % 4, a // -3, a % -3, a % -1) for a in INTS + [-2**63, 2**63 - 1])
    True
    """
    return a // 4, a % 4, a // -3, a % -3, a % -1


def unsigned_division(unsigned long a, unsigned long b):
    """
    >>> unsigned_division(2**63, 2**64 - 1), unsigned_division(2**64 - 1, 10)
    ((0, 9223372036854775808), (1844674407370955161, 5))
    """
    return a // b, a % b


def true_types(narrow a, wide b):
    """
    >>> true_types(-7, 2**64 - 1)
    (-4, 1, 9223372036854775807, 0)
    """
    cdef narrow two = 2
    cdef wide one = 1
    return a // two, a % two, b // (one + one), b + one


@cython.cdivision(True)
def truncating(int a, int b, double x, double y):
    """
    >>> truncating(-7, 2, -7.5, 2)
    (-3, -1, -4.0, -1.5)
    """
    return a // b, a % b, x // y, x % y


@cython.overflowcheck(True)
def checked(str operator, int a, int b):
    """
    >>> def exact(operator, a, b):
    ...     value = {"+": a + b, "-": a - b, "*": a * b}[operator]
    ...     return value if value == wrapped(value, 32) else OverflowError
    >>> all(outcome(checked, operator, a, b) == exact(operator, a, b) for operator in "+-*" for a, b in PAIRS)
    True
    >>> checked("<<", 1, 30), outcome(checked, "<<", 1, 31), outcome(checked, "<<", 1, 32)
    (1073741824, <class 'OverflowError'>, <class 'OverflowError'>)
    """
    if operator == "+":
        return a + b
    if operator == "-":
        return a - b
    if operator == "*":
        return a * b
    return a << b


def float_division(double a, double b):
    """
    >>> [(a, b) for a in FLOATS for b in FLOATS
    ...  if repr(outcome(float_division, a, b)) != repr(outcome(lambda: (a / b, a // b, a % b)))]
    []
    """
    return a / b, a // b, a % b


def unfused(double a, double b, double c):
    """
    >>> unfused(1 + 2**-30, 1 - 2**-30, -1)
    0.0
    """
    return a * b + c


@cython.cpow(True)
def powers(long a, long b, double x):
    """
    >>> powers(3, 39, 4.0), powers(2, -1, 0.25)
    ((4052555153018976267, 2.0), (0, 0.5))
    """
    return a ** b, x ** 0.5


def complex_operations(double complex a, double complex b):
    """
    >>> complex_operations(1j, 2)
    (2j, 0.5j, (-1+0j), -1j)
    >>> outcome(complex_operations, 1j, 0)
    <class 'ZeroDivisionError'>
    """
    return a * b, a / b, a ** b, a.conjugate()


def loops_at_the_limits():
    """
    >>> loops_at_the_limits()
    [2147483645, 2147483646, 2147483640, 2147483645, 2, 1, -2147483647]
    """
    cdef int i, top = 2147483647
    cdef unsigned int u, two = 2
    seen = []
    for i in range(top - 2, top):
        seen.append(i)
    for i in range(top - 7, top, 5):
        seen.append(i)
    for u in range(two, 0, -1):
        seen.append(u)
    for i in range(-top, -top - 1, -1):
        seen.append(i)
    return seen


def by_powers_of_two(signed char small, int middle, long long large, unsigned int plain):
    """
    >>> by_powers_of_two(-128, -1, -2**63, 2**32 - 1)
    [(-2, 0), (-1, 0), (-1, 7), (-2, 0), (1, 2147483647)]
    >>> by_powers_of_two(-65, 9, 2**62 + 5, 3)
    [(-2, 63), (9, 0), (1, 1), (1, 5), (0, 3)]
    """
    return [(small // 64, small % 64), (middle // 1, middle % 1), (middle // 8, middle % 8),
            (large // 0x4000000000000000LL, large % 0x4000000000000000LL), (plain // 0x80000000U, plain % 0x80000000U)]
