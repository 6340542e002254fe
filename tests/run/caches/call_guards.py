"""Calls that are expected to reach one function, or a class's `__init__`, and that are made to reach something else."""

import abc
import functools
import sys
from unittest import mock


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def pair(a, b):
    return a, b


def call_pair():
    return [(pair(1, 2), pair(1, b=2), pair(b=2, a=1)) for _ in range(2)][1]


def rebound_function():
    """
    >>> for each in rebound_function(): print(each)
    ((1, 2), (1, 2), (1, 2))
    ((2, 1), (2, 1), (1, 2))
    (((1, 2), {}), ((1,), {'b': 2}), ((), {'b': 2, 'a': 1}))
    TypeError: 'int' object is not callable
    ((1, 2), (1, 2), (1, 2))
    """
    seen = [call_pair()]

    def swapped(*a, **k):
        return (*a, *k.values())[::-1]

    for other in swapped, functools.partial(lambda *a, **k: (a, k)), 5:
        with mock.patch.object(sys.modules[__name__], "pair", other):
            seen.append(outcome(call_pair))
    return [*seen, call_pair()]


def closures_of_one_function():
    """
    >>> closures_of_one_function()
    [10, 11, 12]
    """

    def make(n):
        def add(x):
            return x + n

        return add

    return [add(10) for add in map(make, range(3))]


class Shape:
    def scaled(self, by):
        return "method", by


def rebound_method():
    """
    >>> rebound_method()
    [('method', '1'), ('own', '1'), ('method', '1'), 'TypeError']
    """
    own, bound, unbound = Shape(), Shape(), Shape()
    own.scaled = lambda by: ("own", by)
    bound.scaled = own.__class__().scaled
    unbound.scaled = Shape.scaled
    seen = []
    for each in Shape(), own, bound, unbound:
        try:
            seen.append(each.scaled(by=str(1)))
        except TypeError:
            seen.append("TypeError")
    return seen


def changed_class():
    """
    >>> for each in changed_class(): print(each)  # doctest: +ELLIPSIS
    {'a': 1, 'b': 2}
    {'a': 1, 'b': 3}
    {'a': 1, 'b': 3}
    TypeError: ...__init__() missing 1 required positional argument: 'a'
    {'c': 1}
    TypeError: __init__() should return None, not 'int'
    ZeroDivisionError: ...
    {}
    TypeError: C() takes no arguments
    {'base': 1}
    TypeError: Can't instantiate abstract class C...
    new
    """

    class Base:
        pass

    class C(Base):
        def __init__(self, a, b=2):
            self.a, self.b = a, b

    def made(*arguments, **keywords):
        result = outcome(C, *arguments, **keywords)
        return getattr(result, "__dict__", result)

    seen = [vars(C(1)), vars(C(1, b=3)), made(b=3, a=1), outcome(lambda: C())]
    C.__init__ = lambda self, c: setattr(self, "c", c)
    seen.append(vars(C(1)))
    C.__init__ = lambda self, c: 1 // c
    seen += [outcome(lambda: C(1)), outcome(lambda: C(0))]
    C.__init__ = staticmethod(lambda c: None)
    seen.append(vars(C(1)))
    del C.__init__
    seen.append(outcome(lambda: C(1)))
    Base.__init__ = lambda self, base: setattr(self, "base", base)
    seen.append(vars(C(1)))
    C.__abstractmethods__ = frozenset({"f"})
    seen.append(outcome(lambda: C(1)))
    Base.__new__ = lambda cls, x: "new"
    return [*seen, C(1)]


def changed_metaclass():
    """
    >>> changed_metaclass()
    ('C', 'called', 'D')
    """

    class Meta(abc.ABCMeta):
        pass

    class C(metaclass=Meta):
        def __init__(self):
            pass

    class D(C):
        pass

    first = type(C()).__name__
    Meta.__call__ = lambda cls: "called"
    second = C()
    del Meta.__call__
    return first, second, type(D()).__name__


def endless_construction():
    """
    >>> endless_construction()
    ['RecursionError', 'RecursionError']
    """

    class C:
        def __init__(self):
            C()

    first = outcome(lambda: C())
    C.__init__ = eval("lambda self: type(self)()")
    return [each.split(":")[0] for each in (first, outcome(lambda: C()))]
