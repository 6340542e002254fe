"""Numbers that cross direct calls without boxes keep their values and identities, whatever the callee turns out to be."""

import fractions
import sys
from unittest import mock


def fibonacci(n):
    """
    >>> fibonacci(15), fibonacci(6.5), fibonacci(True), fibonacci(fractions.Fraction(7, 2))
    (610, 14.5, True, Fraction(7, 2))
    """
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def power(base, count):
    """
    >>> power(3, 50) == 3**50, power(1e100, 4), power(0.5, 200) == 0.5**200
    (True, inf, True)
    >>> power("a", 2)
    Traceback (most recent call last):
    TypeError: can't multiply sequence by non-int of type 'str'
    """
    return 1 if count == 0 else base * power(base, count - 1)


def scaled(value, by):
    return value * by


def scale_all(count):
    return [scaled(number * 1000, by=number + 0.5) for number in range(count)]


def rebound_callee():
    """The callee is the one that was looked up before the arguments.

    >>> rebound_callee()
    [[0.0, 1500.0], [((0,), {'by': 0.5}), ((1000,), {'by': 1.5})], [6, 'other']]
    """
    global scaled
    seen, original = [scale_all(2)], scaled
    with mock.patch.object(sys.modules[__name__], "scaled", lambda *a, **k: (a, k)):
        seen.append(scale_all(2))

    def rebind():
        global scaled
        scaled = lambda a, b: "other"
        return 3

    seen.append([scaled(2, rebind()) for _ in range(2)])
    scaled = original
    return seen


def keep(value, kept):
    kept.append(value)
    if value + 1 > 0:
        kept.append(value)
    return value


def identities(number):
    """
    >>> identities(1000), identities(0.5), identities(2**70)
    ([True, True, True], [True, True, True], [True, True, True])
    """
    for _ in range(2):
        kept = []
        made = keep(number * 3, kept)
        named = number * 5
        seen = [made is kept[0] is kept[1], keep(named, []) is named, keep(number, []) is number]
    return seen


def cancelled(number):
    try:
        return number * 2
    finally:
        if number > 1000:
            return number * 3
        if number < 0:
            raise ValueError(number)


def through_finally():
    """
    >>> through_finally()
    [1400, 4200, (-700,)]
    """
    seen = []
    for number in 1, 2, -1:
        try:
            seen.append(cancelled(number * 700) + 0)
        except ValueError as error:
            seen.append(error.args)
    return seen


class Counter:
    def __init__(self):
        self.total = 0

    def add(self, amount):
        self.total += amount
        return self.total * 2


def methods_and_closures(offset):
    """
    >>> methods_and_closures(500)
    [(1001, 1000), ((1000,), 1500), (4001, 2000)]
    """

    def shifted(number):
        return number + offset

    counter, other = Counter(), Counter()
    other.add = lambda *arguments: arguments
    seen = []
    for index, each in enumerate([counter, other, counter]):
        result = each.add((index + 1) * 500)
        seen.append((result if each is other else result + 1, shifted((index + 1) * 500)))
    return seen


def in_generator(count):
    """
    >>> generator = in_generator(3)
    >>> next(generator), generator.send(2), next(generator)
    (0, 2000, 1000)
    """
    for number in range(count):
        yield scaled(number + 1000, (yield number * 1000))
