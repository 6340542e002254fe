"""Whatever C type is inferred for a local, untyped code computes what CPython does."""

import sys


def lengths(items):
    """
    >>> lengths(range(sys.maxsize))[:4]
    (9223372036854775808, 9223372036854775806, -9223372036854775808, 18446744073709551614)
    >>> lengths(range(100000))[4:]
    (10000000000000000000000000, 33333.333333333336, 1)
    """
    n = len(items)
    return n + 1, n - 1, ~n, n << 1, n * n * n * n * n, n / 3, n % 3


def counted_up(limit):
    """
    >>> counted_up(70)
    (1180591620717411303424, 70)
    """
    power = 1
    count = 0
    while count < limit:
        power *= 2
        count += 1
    return power, count


def loop_counters():
    """
    >>> loop_counters()
    (36472996377170786403, 633825300114114700748351602688, [0.5, 1, 2])
    """
    return [3**e for e in range(42)][-1], [1 << k for k in range(100)][-1], [2**k for k in range(-1, 2)]


def literals():
    """
    >>> literals()
    (9223372036854775808, -9223372036854775809, 18446744073709551616, -4, 1, 0, -1, 2, True)
    """
    big = 9223372036854775807
    least = -9223372036854775808
    yes = True
    return big + 1, least - 1, 0xFFFFFFFFFFFFFFFF + 1, -7 // 2, -7 % 2, 93 >> 70, -93 >> 70, yes + yes, yes & yes


def least_by_minus_one():
    """
    >>> least_by_minus_one()
    (9223372036854775808, 0, 9223372036854775808)
    """
    least = -9223372036854775808
    divisor = -1
    return least // divisor, least % divisor, -least


def keeps_each_type(flag):
    """
    >>> keeps_each_type(True), keeps_each_type(False)
    ((1, True, None, 1, 'a'), (2.5, 2, 3, 0.0, 97))
    """
    a = 1
    b = True
    c = None
    e = "abc"[0]
    if not flag:
        a = 2.5
        b = 2
        c = 3
        e = 97
    return a, b, c, 1 if flag else 0.0, e


def chained(values):
    """
    >>> chained([1.5, 2])
    (3.5, 2)
    """
    total = count = 0
    for value in values:
        total += value
        count += 1
    return total, count


def unbound(flag):
    """
    >>> unbound(True)
    1.5
    >>> unbound(False)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    UnboundLocalError: ...'x'...
    """
    if flag:
        x = 1.5
    return x


def floats():
    """
    >>> floats()
    (True, -4.0, 0.5, False, 'zero')
    """
    x = -7.5
    huge = 9007199254740993
    try:
        x / 0
    except ZeroDivisionError:
        raised = "zero"
    return isinstance(x**0.5, complex), x // 2, x % 2, huge == 9007199254740992.0, raised


def zero_division():
    """
    >>> zero_division() == [eval(f"message(lambda: {text})") for text in ("1 / 0", "1 % 0", "1.5 // 0")]
    True
    """
    one, zero, real = 1, 0, 1.5
    messages = []
    for choice in range(3):
        try:
            one / zero if choice == 0 else one % zero if choice == 1 else real // zero
        except ZeroDivisionError as error:
            messages.append(str(error))
    return messages


def message(function):
    try:
        function()
    except ZeroDivisionError as error:
        return str(error)


def characters():
    """
    >>> characters()
    ('ab', 'aaa', False, True, True, True)
    """
    text = "ab\0"
    first = text[0]
    return first + text[1], first * 3, first == 97, first < "b", first in "xa", bool(text[2])


def rebound_by_closure():
    """
    >>> rebound_by_closure()
    ('text', [1, 1], 'last')
    """
    a = 1
    b = 0
    c = 0

    def change():
        nonlocal a
        a = "text"

    change()
    readers = [lambda: b for _ in range(2)]
    b = 1
    list((c := word) for word in ("first", "last"))
    return a, [read() for read in readers], c


assert sys.maxsize == 2**63 - 1
