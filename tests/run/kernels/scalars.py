# test: compiled-only
"""Numbers in kernels follow Numba's typing."""
import numpy as np
from numba import float32, njit


@njit("(u1, u1)")
def small_integers_widen(a, b):
    """
    >>> small_integers_widen(200, 100)
    (300, 20000, 18446744073709551516, 56, 55, 3200, 2.0)
    """
    return a + b, a * b, b - a, -a, ~a, a << 4, a / b


@njit("(i8, i8)")
def integer_division(a, b):
    """
    >>> [integer_division(a, b) for a, b in [(7, 2), (-7, 2), (7, -2), (-7, -2), (5, -1)]]
    [(3, 1, (3, 1)), (-4, 1, (-4, 1)), (-4, -1, (-4, -1)), (3, -1, (3, -1)), (-5, 0, (-5, 0))]
    >>> integer_division(1, 0)
    Traceback (most recent call last):
    ZeroDivisionError: integer division or modulo by zero
    """
    return a // b, a % b, divmod(a, b)


@njit("(f8, f8)")
def float_division(a, b):
    """
    >>> float_division(7.5, -2.0)
    (-3.75, -4.0, -0.5)
    >>> float_division(1.0, 0.1)
    (10.0, 9.0, 0.09999999999999995)
    >>> float_division(1.0, 0.0)
    Traceback (most recent call last):
    ZeroDivisionError: division by zero
    """
    return a / b, a // b, a % b


@njit("(i8, i8, f8)", error_model="numpy")
def unchecked_division(a, b, x):
    """
    >>> unchecked_division(7, 0, 1.0)
    (0, 0, inf)
    >>> unchecked_division(-7, 2, -1.0)
    (-4, 1, -0.5)
    """
    return a // b, a % b, x / b


@njit("(f4, i2, i8)")
def float32_stays_only_with_small_types(x, small, large):
    """
    >>> float32_stays_only_with_small_types(0.1, 3, 3)
    (0.010000000707805157, 0.30000001192092896, 0.30000000447034836, 0.20000000298023224, 0.010000000707805157)
    """
    return x * x, x * small, x * large, x * 2.0, x**2


@njit("(i8, i8, f8)")
def powers(a, n, x):
    """
    >>> powers(3, 5, 1.5)
    (243, 27, 7.59375, 0.4444444444444444, 1.0, 1.224744871391589)
    >>> powers(-1, -3, 2.0)
    (-1, -1, 0.125, 0.25, 1.0, 1.4142135623730951)
    >>> powers(2, -1, -4.0)
    (0, 8, -0.25, 0.0625, 1.0, 2.0)
    >>> powers(0, -1, 1.0)
    Traceback (most recent call last):
    ZeroDivisionError: 0 cannot be raised to a negative power
    """
    return a**n, a**3, x**n, x**-2, x**0, abs(x) ** 0.5


@njit("(i8,)")
def integers_wrap(a):
    """
    >>> integers_wrap(2**63 - 1)
    (-9223372036854775808, 1, -1, 4294967295, -9223372036854775808)
    """
    return a + 1, a * a, np.int8(a), np.uint32(a), -9223372036854775808


@njit("(u8, i8)")
def mixed_signs_compare_by_value(a, b):
    """
    >>> mixed_signs_compare_by_value(1, -1)
    (False, True, False, True)
    >>> mixed_signs_compare_by_value(2**63, 5)
    (False, True, False, True)
    """
    return a < b, b < a, a == b, a > 0


@njit("(b1, b1)")
def booleans(p, q):
    """
    >>> booleans(True, False)
    (False, True, True, False, 2, True, False, True, True)
    """
    return p & q, p | q, p ^ q, ~p, p + p, not q, p and q, q or p, p is True


@njit("(c16, c16)")
def complex_numbers(z, w):
    """
    >>> complex_numbers(3 + 4j, 1 - 2j)
    ((11-2j), (-1+2j), (4+4j), (-7+24j), 5.0, (3-4j), 3.0, -2.0, False, (-4+2j))
    """
    return z * w, z / w, z + 1, z**2, abs(z), z.conjugate(), z.real, w.imag, z == w, complex(1, 2) * 2j


@njit("(f8, i4)")
def builtins(x, n):
    """
    >>> builtins(-2.5, -3)
    (2.5, 3, -2, -3.0, True, -2, -2.5, -3.0, 1, 6.25)
    >>> builtins(1234.5678, 2)
    (1234.5678, 2, 1234, 2.0, True, 1235, 1234.57, 2.0, 2, 1524157.65279684)
    """
    return abs(x), abs(n), int(x), float(n), bool(n), round(x), round(x, 2), min(x, n), max(n, 1, 0), pow(x, 2)


@njit("(f8, f8)")
def logic_gives_an_operand(a, b):
    """
    >>> logic_gives_an_operand(0.0, 2.0), logic_gives_an_operand(1.0, 2.0)
    ((2.0, 0.0, False, 1.0), (1.0, 2.0, True, 1.0))
    """
    return a or b, a and b, 0 < a < b, a if a > b else 1


@njit("(f8,)", locals={"narrow": float32})
def declared_local(x):
    """
    >>> declared_local(0.1)
    0.20000000298023224
    """
    narrow = x
    narrow += x
    return narrow


@njit("(f4, i8, u8)")
def builtins_of_other_types(x, n, large):
    """
    >>> builtins_of_other_types(2.35, 1250, 2**63)
    (2.4000000953674316, 1200.0, (7378697629483820.0, 808.0))
    """
    return round(x, 1), round(n, -2), divmod(large, n)
