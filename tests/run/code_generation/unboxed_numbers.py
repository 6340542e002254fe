"""Numbers that are held without objects behave as CPython's, whose own operators are the reference."""

import gc
import math
import operator
import weakref
from fractions import Fraction


class Whole(int):
    def __add__(self, other):
        return "Whole.__add__"

    def __rmul__(self, other):
        return "Whole.__rmul__"


class Real(float):
    def __neg__(self):
        return "Real.__neg__"


LIMITS = [2**bits + offset for bits in (30, 31, 53, 60, 62, 63, 64, 128) for offset in (-1, 0, 1)]
INTS = [0, 1, -1, 2, -2, 3, 7, -7, 62, 63, 64, 127, 128, 256, 257, 2**120, *LIMITS, *[-each for each in LIMITS]]
FLOATS = [
    0.0,
    -0.0,
    0.5,
    -1.5,
    3.0,
    5e-324,
    1e-200,
    2.0**-127,
    2.0**-128,
    2.0**128,
    2.0**129,
    2.0**61,
    -(2.0**62),
    1e308,
]
OTHERS = [math.inf, -math.inf, math.nan, True, False, Whole(3), Real(2.5), Fraction(1, 3), 2j, None]
VALUES = INTS + FLOATS + OTHERS


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except (ArithmeticError, TypeError, ValueError, LookupError) as error:
        return type(error), str(error)
    return type(result), result if type(result) in (int, Fraction) else repr(result)


def compute(name, left, right):
    """Ints and floats are computed anew, so that they reach the operator without their objects."""
    for _ in range(1):
        a = left * 1 if type(left) in (int, float) else left
        b = right * 1 if type(right) in (int, float) else right
        if name == "add":
            return a + b
        if name == "sub":
            return a - b
        if name == "mul":
            return a * b
        if name == "truediv":
            return a / b
        if name == "floordiv":
            return a // b
        if name == "mod":
            return a % b
        if name == "lshift":
            return a << b
        if name == "rshift":
            return a >> b
        if name == "and_":
            return a & b
        if name == "or_":
            return a | b
        if name == "xor":
            return a ^ b
        if name == "pow":
            return a**b
        if name == "lt":
            return True if a < b else False
        if name == "ge":
            return True if a >= b else False
        if name == "eq":
            return True if a == b else False
        if name == "ne":
            return a != b
        if name == "gt":
            return a > b
        if name == "min":
            return min(a + 0, b + 0)
        if name == "max":
            return max(a + 0, b + 0)
        if name == "reals":
            return (a * 1.0 + b * 1.0) * (a / 1.0 - b / 1.0) / (b * 1.0)
        return True if a * 1.0 <= b * 1.0 else False


def transform(name, value):
    for _ in range(1):
        a = value * 1 if type(value) in (int, float) else value
        if name == "neg":
            return -a
        if name == "invert":
            return ~a
        if name == "abs":
            return abs(a)
        if name == "int":
            return int(a)
        if name == "float":
            return float(a)
        return True if a else False


REFERENCES = {
    "min": "lambda a, b: min(a + 0, b + 0)",
    "max": "lambda a, b: max(a + 0, b + 0)",
    "reals": "lambda a, b: (a * 1.0 + b * 1.0) * (a / 1.0 - b / 1.0) / (b * 1.0)",
    "reals_le": "lambda a, b: a * 1.0 <= b * 1.0",
    "int": "int",
    "float": "float",
}


def reference(name):
    return eval(REFERENCES[name]) if name in REFERENCES else getattr(operator, name)


def differences(names):
    """
    >>> differences("add sub mul truediv floordiv mod lshift rshift and_ or_ xor pow")
    []
    >>> differences("lt ge eq ne gt min max reals reals_le")
    []
    """
    found = []
    for name in names.split():
        expected = reference(name)
        for left in VALUES:
            for right in VALUES:
                if name in ("pow", "lshift") and isinstance(right, int) and abs(right) > 300:
                    continue
                if outcome(compute, name, left, right) != outcome(expected, left, right):
                    found.append((name, left, right))
    return found[:5]


def unary_differences():
    """
    >>> unary_differences()
    []
    """
    names = ["neg", "invert", "abs", "int", "float", "truth"]
    values = [each for each in VALUES if type(each) is not bool]
    return [(n, v) for n in names for v in values if outcome(transform, n, v) != outcome(reference(n), v)]


def factorial(n):
    """
    >>> [factorial(n) == math.factorial(n) for n in (0, 20, 21, 40)]
    [True, True, True, True]
    """
    product = 1
    while n > 1:
        product *= n
        n -= 1
    return product


def count(start, stop, step):
    """
    >>> count(0, 7, 3), count(7, 0, -3), count(3, 3, 1), count(True, 3, 1), count(3, 0, 2)
    ([0, 3, 6], [7, 4, 1], [], [1, 2], [])
    >>> edges = [sign * 2**bits for sign in (1, -1) for bits in (60, 62, 63, 70)]
    >>> all(count(e - 2, e + 2, 1) == list(range(e - 2, e + 2)) for e in edges)
    True
    >>> all(count(-e, e, e // 2) == list(range(-e, e, e // 2)) for e in edges + [2**60 - 1])
    True
    >>> count(0, 1, 0)
    Traceback (most recent call last):
    ValueError: range() arg 3 must not be zero
    >>> count(0, 1.0, 1)
    Traceback (most recent call last):
    TypeError: 'float' object cannot be interpreted as an integer
    """
    items = []
    for item in range(start + 0, stop + 0, step):
        items.append(item + 0)
    return items


def identities(n):
    """Each name and container that is given one number has the same object.

    >>> identities(1000), identities(0.5), identities(math.nan), identities(2**70)
    (True, True, True, True)
    """
    kept = [None] * 4
    for index in range(2):
        value = n * 3
        copy = value
        kept[index] = value
        kept[index + 2] = copy
        total = value + copy
    for _ in range(2):
        previous = total
        kept.append(previous)
    first = second = total + previous
    loaded = kept[0]
    first + second + loaded * loaded
    largest = max(loaded, loaded + loaded * -1) if n == n else loaded
    return kept[0] is kept[2] and kept[4] is kept[5] and first is second and loaded is kept[0] and largest is loaded


def identity_in_cleanup(n):
    """
    >>> identity_in_cleanup(1000)
    (True, True)
    """
    seen = []
    for _ in range(1):
        value = n + 1
        try:
            copy = value
            seen.append(copy)
            value = value // 0
        except ZeroDivisionError:
            seen.append(value)
    for _ in range(1):
        value = n + 2
        try:
            copy = value
            seen.append(copy)
            break
        finally:
            n += 1
    return seen[0] is seen[1], seen[2] is value


def overwrite(items, step):
    """A number in a list is reused only if nothing else has it.

    >>> items = [int("1000"), float("1.5"), int("300"), int("2000"), 2**30 - 1, 7]
    >>> held = items[3]
    >>> overwrite(items, -100), held, items[2] is int("200")
    ([900, -98.5, 200, 1900, 1073741723, -93], 2000, True)
    >>> overwrite(items, 2**30)
    [1073742724, 1073741725.5, 1073742024, 1073743724, 2147483547, 1073741731]
    >>> overwrite(bytearray(b"ab"), 1)
    bytearray(b'bc')
    >>> overwrite(bytearray(b"ab"), 200)
    Traceback (most recent call last):
    ValueError: byte must be in range(0, 256)
    >>> overwrite({-1: 1.5, -2: 2}, 1)
    {-1: 2.5, -2: 3}
    """
    for index in range(len(items)):
        items[-1 - index] += step
    return items


def pick(items, index):
    """
    >>> [pick(items, -2) for items in ([1, 2.5], (1, 2**70), "aé", b"ab", {-1: 4}, range(3))]
    [5.0, 2361183241434822606848, 'éé', 196, 8, 4]
    >>> pick([1], 0)
    Traceback (most recent call last):
    IndexError: list index out of range
    >>> pick([1, 2], 0.0)
    Traceback (most recent call last):
    TypeError: list indices must be integers or slices, not float
    """
    return items[index + 1] * 2


def accumulate(total, items):
    """
    >>> accumulate(0, [1, 2.5]), accumulate("", "abc"), accumulate((), [(1,)])
    (7.0, 'aabbcc', (1, 1))
    >>> start = []
    >>> accumulate(start, [[1]]) is start
    True
    """
    for item in items:
        total += item * 2
    return total


def sums():
    """
    >>> sums()
    True
    """
    cases = [[0.1] * 10, [1, 2**62, 2**62, 0.5], [1e100, 1.0, -1e100], [0.5, Fraction(1, 3), 0.1], [True, 2]]
    return all(repr(sum(item * 1 for item in case)) == repr(sum(case)) for case in cases)


def halves(n, holder=None):
    """A suspended frame holds numbers beside its objects.

    >>> list(halves(9)), list(halves(3.0))
    ([9, 4, 2], [3.0])
    >>> class Holder: pass
    >>> holder = Holder()
    >>> holder.generator = halves(100, holder)
    >>> next(holder.generator), next(holder.generator), gc.collect() >= 0
    (100, 50, True)
    >>> alive = weakref.ref(holder)
    >>> del holder
    >>> gc.collect() >= 0, alive()
    (True, None)
    """
    while n > 1:
        yield n + 0
        n //= 2


def unbound(n):
    """
    >>> unbound(2)
    {'n': 2, 'i': 1, 'square': 1}
    >>> unbound(0)
    Traceback (most recent call last):
    UnboundLocalError: cannot access local variable 'square' where it is not associated with a value
    """
    for i in range(n):
        square = i * i
    square + 1
    return dict(sorted(locals().items(), key=lambda item: "nis".index(item[0][0])))
