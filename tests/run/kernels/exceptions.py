# test: compiled-only
"""Raising and handling exceptions in kernels."""
import numpy as np
from numba import njit


class Refused(Exception):
    pass


@njit
def checked(n):
    if n == 0:
        raise ValueError("100% wrong")
    if n == 1:
        raise KeyError
    if n == 2:
        raise Refused("no", n)
    if n == 3:
        raise IndexError(f"{n} is not in {(n + 1, 5)}")
    assert n != 4, "four"
    assert n != 5
    return n


@njit("(i8,)")
def raises(n):
    """
    >>> for n in range(7):
    ...     try:
    ...         print(raises(n))
    ...     except Exception as error:
    ...         print(repr(error))
    ValueError('100% wrong')
    KeyError()
    Refused('no', 2)
    IndexError('3 is not in (4, 5)')
    AssertionError('four')
    AssertionError()
    6.0
    """
    held = np.zeros(2)
    return checked(n) + held[0]


@njit("(i8,)")
def handles(n):
    """
    >>> handles(0), handles(1), handles(6)
    ((1, -1), (1, -2), (3, 6))
    >>> handles(4)
    Traceback (most recent call last):
    AssertionError: four
    """
    stage = 0
    try:
        stage = 1
        result = checked(n)
        stage = 2
    except ValueError:
        result = -1
    except Exception:
        if n == 4:
            raise
        result = -2
    else:
        stage += 1
    return stage, result


@njit("(i8, i8[:])")
def cleans_up(n, log):
    """
    >>> log = np.zeros(1, np.int64)
    >>> cleans_up(6, log), int(log[0])
    (6, 1)
    >>> cleans_up(0, log)
    Traceback (most recent call last):
    ValueError: 100% wrong
    >>> int(log[0])
    2
    """
    try:
        return checked(n)
    finally:
        log[0] += 1


@njit("(b1,)")
def unbound_array(assigns):
    """
    >>> unbound_array(True)
    3
    >>> unbound_array(False)
    Traceback (most recent call last):
    UnboundLocalError: cannot access local variable 'a' where it is not associated with a value
    """
    if assigns:
        a = np.zeros(3)
    return len(a)


@njit("i8(i8)")
def falls_off_the_end(n):
    """
    >>> falls_off_the_end(1)
    1
    >>> falls_off_the_end(0)
    Traceback (most recent call last):
    TypeError: expected int64, got None
    """
    if n:
        return n


@njit("i8(i8)")
def endless(n):
    """
    >>> endless(0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    RecursionError: ...
    """
    return endless(n + 1) // 2 + endless(n + 2)


@njit("(i8, f8)")
def prints(n, x):
    """
    >>> prints(1, 0.5)
    n is 1 0.5 (1, True)
    """
    print("n is", n, x, (n, x > 0))
