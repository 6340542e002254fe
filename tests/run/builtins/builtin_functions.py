"""Builtin functions, methods and loops on untyped values, where a shortcut could differ from CPython."""


class Text(str):
    def __str__(self):
        return self


class Proxy:
    __class__ = list


def conversions(value):
    """
    >>> conversions("0012")
    (12, 12.0, '0012', True)
    >>> conversions(" -1_0 ")
    (-10, -10.0, ' -1_0 ', True)
    >>> conversions("9" * 19)[0]
    9999999999999999999
    >>> conversions(-0.5)
    (0, -0.5, '-0.5', True)
    >>> type(conversions(Text("1"))[2]).__name__
    'Text'
    >>> conversions("")
    Traceback (most recent call last):
    ValueError: invalid literal for int() with base 10: ''
    """
    text = str(value)
    return int(value), float(value), text, bool(value)


def results_do_not_wrap(text):
    """
    >>> results_do_not_wrap("abcd") == (4 << 70, 97**20, 97 << 60, hash("abcd") * 2**40, 5**40)
    True
    """
    return len(text) << 70, ord(text[0]) ** 20, b"abc"[0] << 60, hash(text) * 2**40, abs(-5) ** 40


def extremes(a, b):
    """
    >>> extremes(1, 1.0)
    (1, 1, 0, 1.0, 0)
    >>> extremes(-1, -2)
    (-2, -1, -2, -2, 0)
    """
    return min(a, b), max(a, b), min(a, b, 0), max([b, -3]), max(0, -0.5)


def classify(value):
    """
    >>> classify(True), classify(Proxy()), classify(None)
    ((True, False), (False, True), (False, False))
    """
    return isinstance(value, (int, str)), isinstance(value, list)


def attributes_and_iterators(value):
    """
    >>> attributes_and_iterators([1])
    ('none', True, 1, 'end')
    >>> attributes_and_iterators([])
    Traceback (most recent call last):
    StopIteration
    """
    iterator = iter(value)
    return getattr(value, "missing", "none"), hasattr(value, "pop"), next(iterator), next(iterator, "end")


def guessed_methods(stack, table):
    """
    >>> guessed_methods([], {"a": 1})
    (None, 5, 1, None, 0)
    >>> import collections
    >>> guessed_methods(collections.deque(), collections.ChainMap({"b": 2}))
    (None, 5, None, 2, 0)
    >>> guessed_methods(None, {})
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'append'
    """
    return stack.append(5), stack.pop(), table.get("a"), table.get("b"), table.get("c", 0)


def consumers(items):
    """
    >>> consumers([3, 0, 3])
    (True, False, 6, [3, 3], (3, 0, 3), {3}, [-3, -3, 0], '3,0,3')
    >>> consumers([])
    (False, True, 0, [], (), set(), [], '')
    """
    return (
        any(x > 2 for x in items),
        all(x for x in items),
        sum(x for x in items),
        list(x for x in items if x),
        tuple(x for x in items),
        set(x for x in items if x),
        sorted(-x for x in items),
        ",".join(str(x) for x in items),
    )


def stops_early(iterator):
    """
    >>> stops_early(iter([[0], [0, 1, 2], [3]]))
    (True, [[3]])
    """
    return any(x for row in iterator for x in row), list(iterator)


def sums_as_the_builtin(items):
    """
    >>> all(sums_as_the_builtin(x) == sum(x) for x in ([0.1] * 10, [1, 1e100, 1.0, -1e100], [0.1, 2, 0.2, 1j]))
    True
    """
    return sum(x for x in items)


def exhausted_inside_generator():
    """
    >>> exhausted_inside_generator()
    Traceback (most recent call last):
    RuntimeError: generator raised StopIteration
    """
    return list(next(iter(())) for _ in "a")


def loops(letters, numbers):
    """
    >>> loops("abc", iter([7, 8]))
    [(1, 'a'), (2, 'b'), (3, 'c'), ('a', 7), ('b', 8), 'else', 'c', 'b', 'a', 2, 1, 0, 9, 5, 1]
    """
    seen = [(number, letter) for number, letter in enumerate(letters, 1)]
    for letter, number in zip(letters, numbers):  # noqa: B905
        seen.append((letter, number))
    else:
        seen.append("else")
    seen += [letter for letter in reversed(letters)]
    seen += [index for index in reversed(range(len(letters)))]
    return seen + [index for index in reversed(range(1, 12, 4))]


def grows_while_iterating():
    """
    >>> grows_while_iterating()
    Traceback (most recent call last):
    RuntimeError: dictionary changed size during iteration
    """
    table = {1: 2}
    for key, value in table.items():
        table[key + 1] = value


def replaces_while_iterating():
    """
    >>> replaces_while_iterating()
    Traceback (most recent call last):
    RuntimeError: dictionary keys changed during iteration
    """
    table = {0: 0}
    for key in table:
        del table[key]
        table[key] = 0


def new_class(members):
    """
    >>> members = {}
    >>> new_class(members).__module__, members, new_class({"__module__": "given"}).__module__
    ('builtin_functions', {}, 'given')
    """
    return type("Made", (), members)


def scope(a, flag):
    """
    >>> scope(1, False)
    ({'a': 1, 'flag': False}, ['a', 'flag'], 2, True)
    >>> scope(1, True)[1]
    ['a', 'b', 'flag']
    """
    if flag:
        b = 0
    return dict(locals()), dir(), eval("a + 1"), globals()["Text"] is Text


class Base:
    def name(self):
        return "base"


class Derived(Base):
    """
    >>> Derived().name()
    'derived of base'
    >>> Derived.orphan()
    Traceback (most recent call last):
    RuntimeError: super(): no arguments
    """

    def name(self):
        return "derived of " + super().name()

    @staticmethod
    def orphan():
        return super()
