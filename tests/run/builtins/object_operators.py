"""Operators on untyped values give what the `operator` module gives, on both sides of every fast path."""

import operator


class Loud(int):
    def __add__(self, other):
        return "add"

    def __radd__(self, other):
        return "radd"

    def __eq__(self, other):
        return []

    __hash__ = int.__hash__


EDGES = [0, 1, 2, 3, 7, 62, 63, 64, 2**30 - 1, 2**30, 2**32, 2**53, 2**53 + 1, 2**60 - 1, 2**60, 2**63, 2**70]
VALUES = EDGES + [-n for n in EDGES[1:]]
VALUES += [0.0, -0.0, 1.5, -2.0, 2.0**53, float("inf"), float("nan"), True, None, "a", "", "\u0101", [1], Loud(4), 2j]


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except (ArithmeticError, TypeError, ValueError, LookupError, MemoryError) as error:
        return type(error).__name__, str(error)


def disagreements(compiled, reference, rights=VALUES):
    return [(a, b) for a in VALUES for b in rights if outcome(compiled, a, b) != outcome(reference, a, b)]


def two_objects():
    """
    >>> two_objects()
    []
    """
    numbers = [value for value in VALUES if not isinstance(value, (str, list))]
    return (
        disagreements(lambda a, b: a + b, operator.add)
        + disagreements(lambda a, b: a - b, operator.sub)
        + [(a, b) for a in numbers for b in numbers if outcome(lambda: a * b) != outcome(operator.mul, a, b)]  # noqa: B023
        + disagreements(lambda a, b: a / b, operator.truediv)
        + disagreements(lambda a, b: a // b, operator.floordiv)
        + disagreements(lambda a, b: a % b, operator.mod)
        + disagreements(lambda a, b: a << b, operator.lshift, [-1, 0, 1, 3, 33, 62, 63, 64, 1.0])
        + disagreements(lambda a, b: a >> b, operator.rshift)
        + disagreements(lambda a, b: a & b, operator.and_)
        + disagreements(lambda a, b: a | b, operator.or_)
        + disagreements(lambda a, b: a ^ b, operator.xor)
    )


def comparisons():
    """
    >>> comparisons()
    []
    """
    return (
        disagreements(lambda a, b: a == b, operator.eq)
        + disagreements(lambda a, b: a != b, operator.ne)
        + disagreements(lambda a, b: a < b, operator.lt)
        + disagreements(lambda a, b: a >= b, operator.ge)
        + disagreements(lambda a, b: "yes" if a == b else "no", lambda a, b: ["no", "yes"][bool(operator.eq(a, b))])
        + disagreements(lambda a, b: "yes" if a > b else "no", lambda a, b: ["no", "yes"][bool(operator.gt(a, b))])
    )


def constant_operands():
    """
    >>> constant_operands()
    []
    """
    return (
        disagreements(lambda a, b: a + 9223372036854775807, operator.add, [9223372036854775807])
        + disagreements(lambda a, b: 5 + a, lambda a, b: operator.add(b, a), [5])
        + disagreements(lambda a, b: 5 - a, lambda a, b: operator.sub(b, a), [5])
        + disagreements(lambda a, b: a * 0.5, operator.mul, [0.5])
        + disagreements(lambda a, b: 1.0 / a, lambda a, b: operator.truediv(b, a), [1.0])
        + disagreements(lambda a, b: a / 3, operator.truediv, [3])
        + disagreements(lambda a, b: a // 4, operator.floordiv, [4])
        + disagreements(lambda a, b: a % 7, operator.mod, [7])
        + disagreements(lambda a, b: a % -7, operator.mod, [-7])
        + disagreements(lambda a, b: a // 0, operator.floordiv, [0])
        + disagreements(lambda a, b: a == 3, operator.eq, [3])
        + disagreements(lambda a, b: not a <= 9007199254740992.0, lambda a, b: not operator.le(a, b), [2.0**53])
    )


def in_place(items, count):
    """
    >>> items = [1]
    >>> in_place(items, 2), items
    (([1, 1, 2], 3), [1, 1, 2])
    """
    items *= 2
    items += (count,)
    count += 1
    return items, count


def items_and_slices(container):
    """
    >>> items_and_slices([1, 2, 3])
    (1, 3, [2, 3], [1, 2], [], [1, 2, 3])
    >>> items_and_slices("a\u0101c")
    ('a', 'c', '\u0101c', 'a\u0101', '', 'a\u0101c')
    >>> items_and_slices(b"abc")
    (97, 99, b'bc', b'ab', b'', b'abc')
    >>> class Echo:
    ...     def __getitem__(self, key):
    ...         return key
    >>> items_and_slices(Echo())[:4]
    (0, -1, slice(1, None, None), slice(None, -1, None))
    >>> items_and_slices(())
    Traceback (most recent call last):
    IndexError: tuple index out of range
    >>> items_and_slices({0: 1})
    Traceback (most recent call last):
    KeyError: -1
    """
    return container[0], container[-1], container[1:], container[:-1], container[2:1], container[-9 : 2**70]


def changes(items):
    """
    >>> changes([1, 2, 3, 4, 5])
    ['first', 'x', 'y', 'z', 'last']
    >>> changes((1,))
    Traceback (most recent call last):
    TypeError: 'tuple' object does not support item assignment
    """
    items[0] = "first"
    items[-1] = "last"
    del items[1]
    items[1:2] = "xyz"
    del items[-2:-1]
    return items


def displays(items, mapping):
    """
    >>> displays((1, 2), {"b": 2})
    ([0, 1, 2], (1, 2, 3), {1, 2}, {'a': 1, 'b': 2})
    >>> displays(1, {})
    Traceback (most recent call last):
    TypeError: Value after * must be an iterable, not int
    >>> displays((), [])
    Traceback (most recent call last):
    TypeError: 'list' object is not a mapping
    """
    return [0, *items], (*items, 3), {1, *items}, {"a": 1, "b": 0, **mapping}


def formatted(value, width):
    """
    >>> formatted(-12, 5)
    '-12|-12|-12|  -12|'
    >>> formatted("\u0101", 2)
    "\u0101|'\u0101'|'\\\\u0101'| \u0101|"
    >>> formatted(True, 2)
    'True|True|True| 1|'
    """
    return f"{value}|{value!r}|{value!a}|{value:>{width}}|"


def results_stay_distinct(start, count):
    """
    Some results die at once and others are kept, so their objects are reused irregularly.

    >>> for start in (250, -300, 2**30 - 20, 2**60 - 20, -(2**60) - 20, 0.5):
    ...     assert results_stay_distinct(start, 99) == [start + n for n in range(1, 100) if n % 3 == 1], start
    """
    kept = []
    for step in range(count):
        start = start + 1
        if step % 3 == 0:
            kept.append(start)
    return kept


def read_both(owner):
    """
    >>> class Base:
    ...     pass
    >>> class Pair(Base):
    ...     def __init__(self, first, second):
    ...         self.first, self.second = first, second
    >>> pair = Pair(1, 2)
    >>> read_both(pair), read_both(pair), read_both(Pair(3, 4))
    ((1, 2), (1, 2), (3, 4))
    >>> del pair.second
    >>> read_both(pair)
    Traceback (most recent call last):
    AttributeError: 'Pair' object has no attribute 'second'
    >>> pair.__dict__ = {"second": 5, "first": 6}
    >>> read_both(pair)
    (6, 5)
    >>> pair = Pair(1, 2)
    >>> Base.first = property(lambda self: "property")
    >>> read_both(pair), read_both(pair)
    (('property', 2), ('property', 2))
    >>> Base.__getattribute__ = lambda self, name: name
    >>> read_both(pair), read_both(pair)
    (('first', 'second'), ('first', 'second'))
    """
    return owner.first, owner.second


def appends(text, pieces):
    """
    >>> appends("a", ["b", "\u0101"])
    ('abab\u0101abab\u0101', ['abab', 'abab\u0101abab\u0101'])
    >>> appends("a", ["b", 1])[0]
    'abab'
    >>> appends(1, [2])
    (6, [6])
    """
    earlier = []
    try:
        for piece in pieces:
            text += piece
            text += text
            earlier.append(text)
    except TypeError:
        pass
    return text, earlier
