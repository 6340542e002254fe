"""The match statement on Python objects."""

import collections
import dataclasses
import enum


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclasses.dataclass
class Point:
    x: object
    y: object


def literal(subject):
    """
    >>> [literal(each) for each in (0, 0.0, False, True, None, -1.5, 1 + 2j, "ab", b"ab", Colour.RED, Colour.BLUE)]
    ['zero', 'zero', 'zero', 'true', 'none', 'number', 'number', 'str', 'bytes', 'red', None]
    >>> literal(1)
    """
    match subject:
        case 0:
            return "zero"
        case True:
            return "true"
        case None:
            return "none"
        case -1.5 | 1 + 2j:
            return "number"
        case "a" "b":
            return "str"
        case b"ab":
            return "bytes"
        case Colour.RED:
            return "red"


def sequence(subject):
    """
    >>> [sequence(each) for each in ([], (1,), [1, [2, 3]], range(4), collections.deque("abc"), (9, 8))]
    ['empty', ('one', 1), ('nested', 2, 3), ('zero', [1, 2], 3), ('ends', 'a', 'c'), ('ends', 9, 8)]
    >>> [sequence(each) for each in ("ab", b"ab", bytearray(2), {1: 2}, {1}, iter([1]))]
    ['no', 'no', 'no', 'no', 'no', 'no']
    >>> sequence(range(1, 10**12))
    ('ends', 1, 999999999999)
    """
    match subject:
        case []:
            return "empty"
        case [only]:
            return "one", only
        case [1, (a, b)]:
            return "nested", a, b
        case [0, _, _, _] as whole:
            match whole:
                case _, *middle, last:
                    return "zero", middle, last
        case [first, *_, last]:
            return "ends", first, last
        case _:
            return "no"


class Keys:
    A = B = "k"


def mapping(subject):
    """
    >>> mapping({"kind": 1, "size": 2, "more": 3})
    (2, {'more': 3})
    >>> mapping(collections.UserDict(kind=1, size=None))
    (None, {})
    >>> counts = collections.defaultdict(int, other=1)
    >>> mapping(counts), dict(counts)
    ('any', {'other': 1})
    >>> mapping([])
    >>> mapping({"k": 1, "j": 2})
    Traceback (most recent call last):
    ValueError: mapping pattern checks duplicate key ('k')
    """
    match subject:
        case {"kind": 1, "size": size, **rest}:
            return size, rest
        case {Keys.A: _, Keys.B: _}:
            return "twice"
        case {}:
            return "any"


def instance(subject):
    """
    >>> [instance(each) for each in (Point(0, 5), Point(2, 2), Point(1, 2), 7, True, "s", 1.5)]
    [('on axis', 5), 'diagonal', 'point', ('int', 7), ('int', True), 'text', None]
    """
    match subject:
        case Point(z=_):
            return "never"
        case Point(0, y=y):
            return "on axis", y
        case Point(x, y) if x == y:
            return "diagonal"
        case Point():
            return "point"
        case int(value):
            return "int", value
        case str() | bytes():
            return "text"


def two_positional(cls, subject):
    """
    >>> two_positional(int, 1)
    Traceback (most recent call last):
    TypeError: int() accepts 1 positional sub-pattern (2 given)
    >>> two_positional(len, 1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: c... pattern must ...
    >>> def attempt(names):
    ...     cls = type("A", (), {"__match_args__": names, "a": 1})
    ...     try:
    ...         return two_positional(cls, cls())
    ...     except TypeError as error:
    ...         print(error)
    >>> attempt(["a", "b"])
    A.__match_args__ must be a tuple (got list)
    >>> attempt(("a", 1))
    __match_args__ elements must be strings (got int)
    >>> attempt(("a", "a"))
    A() got multiple sub-patterns for attribute 'a'
    >>> attempt(("a", "b"))
    False
    """
    match subject:
        case cls(_, _):
            return True
    return False


def alternatives(subject):
    """
    >>> [alternatives(each) for each in ([0, "a", "b"], ["a", "b", 1], {"p": [1, 2]}, [5, 5, 5])]
    [('a', 'b'), ('b', 'a'), (1, 2), 'unbound']
    """
    a = "unbound"
    match subject:
        case [0, a, b] | [b, a, 1] | {"p": [a, b] | Point(a, b)}:
            return a, b
    return a


def rebinding_in_guard(subject):
    """
    >>> rebinding_in_guard(1)
    (1, 1, 2)
    """
    match subject:
        case seen if (subject := 2) < 0:
            pass
        case again:
            return seen, again, subject


def in_loop(items):
    """
    >>> in_loop([1, "skip", 2, "stop", 3])
    [1, 2]
    """
    kept = []
    for item in items:
        match item:
            case "skip":
                continue
            case "stop":
                break
        kept.append(item)
    return kept


def in_generator(subject):
    """
    >>> list(in_generator([1, 2]))
    [1, 2]
    """
    match subject:
        case [a, _] if (yield a):
            yield "never"
        case [_, b]:
            yield b


class InClass:
    """
    >>> InClass.first, InClass.others
    (1, [2, 3])
    """

    match 1, 2, 3:
        case first, *others:
            pass
