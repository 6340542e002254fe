# test: compiled-only
"""Types follow the flow of control."""
import numpy as np
from numba import njit


@njit("(i8,)")
def widens_in_a_loop(n):
    """
    >>> widens_in_a_loop(0), widens_in_a_loop(4)
    (0.0, 2.0)
    """
    total = 0
    for i in range(n):
        for j in range(i):
            total += j / 2
    return total


@njit("(i8,)")
def changes_type_in_a_line(n):
    """
    >>> changes_type_in_a_line(3)
    (3, 1.5, (1.5, 3))
    """
    x = n
    first = x
    x = x / 2
    second = x
    x = (x, n)
    return first, second, x


@njit("(f8[:],)")
def reads_what_an_earlier_turn_assigned(a):
    """
    >>> reads_what_an_earlier_turn_assigned(np.array([1.0, 3.0, 2.0, 5.0]))
    2
    """
    rises = 0
    for i in range(len(a)):
        if i > 0 and a[i] > previous:
            rises += 1
        previous = a[i]
    return rises


@njit("(f8[:],)")
def starts_as_none(a):
    """
    >>> starts_as_none(np.array([3.0, 1.0, 2.0])), starts_as_none(np.zeros(0))
    (1.0, None)
    """
    best = None
    for x in a:
        if best is None or x < best:
            best = x
    return best


@njit("(i8,)")
def uses_none(n):
    """
    >>> uses_none(1)
    2
    >>> uses_none(0)
    Traceback (most recent call last):
    TypeError: expected int64, got None
    """
    x = n if n else None
    return x + 1


@njit("(i8,)")
def jumps(n):
    """
    >>> jumps(5), jumps(20)
    ((6, -0.5, 2), (30, 12.0, 2))
    """
    seen = 0
    for i in range(n):
        if i % 2:
            continue
        if i > 10:
            found = i
            break
        seen += i
    else:
        found = -0.5
    while n > 0:
        n -= 3
        if n == 2:
            break
    else:
        seen = -seen
    return seen, found, n


@njit("(i8,)")
def endless_loop(n):
    """
    >>> endless_loop(27)
    111
    """
    steps = 0
    while True:
        if n == 1:
            return steps
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1


@njit("(i8, i8, i8)")
def ranges(start, stop, step):
    """
    >>> ranges(10, 0, -3), ranges(0, 10, 4), ranges(0, 0, 1)
    ((10070401, 4, True), (408, 3, True), (0, 0, False))
    >>> ranges(0, 1, 0)
    Traceback (most recent call last):
    ValueError: range() arg 3 must not be zero
    """
    digits = 0
    for i in range(start, stop, step):
        digits = digits * 100 + i
    return digits, len(range(start, stop, step)), 4 in range(start, stop, step)


@njit("(f8[:], i8[:])")
def iterators(a, b):
    """
    >>> iterators(np.array([0.5, 1.5, 2.5]), np.array([1, 2]))
    (49.0, 2.5, 3)
    """
    total = 0.0
    for i, (x, y) in enumerate(zip(a, b), 1):
        total += i * x * y
    for step in (1, 2, 3):
        total = total * step + 1
    return total, max(a), sum(b)


@njit("(i8, f8)")
def tuples(i, x):
    """
    >>> tuples(1, 2.5), tuples(-1, 0.0)
    ((2.5, 1, (True, 2.5, 1), 20, (1, 2.5, True, 1), 3, True, True, True), (0.0, -1, (True, 0.0, -1), 30, (-1, 0.0, True, 1), 3, False, True, False))
    >>> tuples(3, 0.0)
    Traceback (most recent call last):
    IndexError: tuple index out of range
    """
    mixed = (i, x, True)
    a, b, _ = mixed
    a, b = b, a
    return a, b, mixed[::-1], (10, 20, 30)[i], mixed + (1,), len(mixed), i in (1, 2), (i, 2) < (1, 3), (i, x) == (1, 2.5)


@njit("(i8,)")
def inner_functions(n):
    """
    >>> inner_functions(4)
    (9, 160, 0, 3)
    """
    scale = 2
    calls = 0

    def scaled(x, offset=1):
        nonlocal calls
        calls += 1
        if x < 0:
            return 0
        return x * scale + offset

    first = scaled(n)
    scale = 10
    square = lambda x: x * x
    return first, scaled(square(n), offset=0), scaled(-1), calls


@njit
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@njit
def halves(n):
    if n == 0:
        return 1
    return halves(n - 1) / 2


@njit
def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


@njit
def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


@njit("(i8,)")
def recursion(n):
    """
    >>> recursion(10)
    (55, 0.0009765625, True)
    """
    return fibonacci(n), halves(n), is_even(n)


@njit
def twice(function, x, times=2, *rest):
    for _ in range(times):
        x = function(x)
    return x, len(rest)


@njit("(i8,)")
def functions_as_arguments(n):
    """
    >>> functions_as_arguments(6)
    ((21, 0), (0.5, 2))
    """
    return twice(fibonacci, n), twice(halves, 1, 1, 7, 8)
