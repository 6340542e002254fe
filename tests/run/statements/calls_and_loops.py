"""Calls of objects, loops over them, and unpacking."""


def message(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(f"{type(error).__name__}: {error}".replace(__name__ + ".", ""))


def echo(*arguments, **keywords):
    return arguments, keywords


class Recorder:
    def __init__(self):
        self.log = []
        self.attribute = echo

    def note(self, value):
        self.log.append(value)
        return value

    def method(self, *arguments, **keywords):
        return arguments, keywords

    def __getattr__(self, name):
        self.log.append(name)
        return echo


def shapes(one):
    """
    >>> for result in shapes(1): print(result)
    ((), {})
    ((1, 2), {})
    ((1, 2, 3), {'a': 4})
    ((1, 2, 3, 4), {'a': 5, 'b': 6, 'c': 7})
    ((1,), {'a': 2})
    ((1,), {})
    (([1],), {'a': [2]})
    (([1],), {'a': [2]})
    ((1,), {'a': 2})
    """
    recorder = Recorder()
    return [
        echo(),
        echo(one, 2),
        echo(one, 2, 3, a=4),
        echo(one, *[2], 3, *iter([4]), a=5, **{"b": 6}, c=7),
        recorder.method(one, a=2),
        recorder.attribute(one),
        recorder.method([one], a=[2]),
        recorder.attribute([one], a=[2]),
        recorder.method(*[one], **{"a": 2}),
    ]


def order():
    """
    The method is found before its arguments are evaluated, and `*` comes before a keyword on its left.

    >>> order()
    ['missing', 1, 2, 'other', (4,), 3]
    """
    recorder = Recorder()
    recorder.missing(recorder.note(1), key=recorder.note(2))
    recorder.other(key=recorder.note(3), *recorder.note((4,)))
    return recorder.log


class Mapping:
    def keys(self):
        return iter("bc")

    def __getitem__(self, key):
        return key.upper()


def starred(arguments, keywords):
    """
    >>> starred("x", Mapping())
    (('x',), {'a': 1, 'b': 'B', 'c': 'C'})
    >>> message(starred, 1, {})  # doctest: +ELLIPSIS
    TypeError: ... after * must be an iterable, not int
    >>> message(starred, (), 1)  # doctest: +ELLIPSIS
    TypeError: ... after ** must be a mapping, not int
    >>> message(starred, (), {"a": 2})
    TypeError: echo() got multiple values for keyword argument 'a'
    >>> message(starred, (), {1: 2})
    TypeError: keywords must be strings
    """
    return echo(*arguments, a=1, **keywords)


class Countdown:
    def __init__(self, count, end):
        self.count, self.end = count, end

    def __iter__(self):
        return self

    def __next__(self):
        if not self.count:
            raise self.end
        self.count -= 1
        return self.count


class Reversed(list):
    def __iter__(self):
        return iter(self[::-1])


def collect(iterable):
    """
    >>> collect([1, 2]), collect((1, 2)), collect(range(2)), collect("ab"), collect(Reversed([1, 2]))
    ([1, 2], [1, 2], [0, 1], ['a', 'b'], [2, 1])
    >>> collect(Countdown(2, StopIteration))
    [1, 0]
    >>> message(collect, Countdown(2, KeyError(1)))
    KeyError: 1
    >>> message(collect, None)
    TypeError: 'NoneType' object is not iterable
    """
    items = []
    for item in iterable:
        items.append(item)
    return items


class OnlyNext:
    def __next__(self):
        return 1


class GivesOnlyNext:
    def __iter__(self):
        return OnlyNext()


def lazily(iterable):
    """
    >>> next(lazily(GivesOnlyNext()))
    2
    """
    return (item + 1 for item in iterable)


def changes_while_looping(items):
    """
    >>> changes_while_looping([3])
    [3, 2, 1, 0]
    """
    seen = []
    for item in items:
        seen.append(item)
        if item:
            items.append(item - 1)
        else:
            items.extend(range(100))
            items.clear()
    return seen


def pair(value):
    """
    >>> pair((1, [2, 3])), pair(iter([1, "ab"]))
    ((3, 2, 1), ('b', 'a', 1))
    >>> message(pair, [1])
    ValueError: not enough values to unpack (expected 2, got 1)
    >>> message(pair, Countdown(3, StopIteration))
    ValueError: too many values to unpack (expected 2)
    >>> message(pair, Countdown(2, KeyError(1)))
    KeyError: 1
    >>> message(pair, ([], 2))
    TypeError: cannot unpack non-iterable int object
    """
    first, (second, third) = value
    return third, second, first


def middle(value):
    """
    >>> middle("abc"), middle(range(5))
    (('a', [], 'b', 'c'), (0, [1, 2], 3, 4))
    >>> message(middle, [[], []])
    ValueError: not enough values to unpack (expected at least 3, got 2)
    >>> message(middle, [])
    ValueError: not enough values to unpack (expected at least 3, got 0)
    """
    first, *rest, before_last, last = value
    return first, rest, before_last, last


def endless(depth):
    """
    >>> try:
    ...     endless(0)
    ... except RecursionError:
    ...     print("stopped")
    stopped
    """
    return endless(depth + 1)
