"""Calls that are expected to reach one function, or a class's `__init__`, and that are made to reach something else."""

import abc
import functools
import gc
import sys
import weakref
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


def changed_super():
    """
    >>> changed_super()
    ['a 1', 'mixin a 1', 'a 1', 'new 1', 'mixin new 1', 'static 1', 'other 1', 'class B', 'AttributeError', 'TypeError']
    """

    class A:
        def f(self, x):
            return f"a {x}"

        @classmethod
        def g(cls):
            return "class " + cls.__name__

    class B(A):
        def f(self):
            return super().f(str(1))

        @classmethod
        def g(cls):
            return super().g()

    class Mixin(A):
        def f(self, x):
            return "mixin " + super(Mixin, self).f(x=x)

    b, c = B(), type("C", (B, Mixin), {})()
    seen = [b.f(), c.f(), b.f()]
    A.f = lambda self, x: f"new {x}"
    seen += [b.f(), c.f()]
    A.f = staticmethod(lambda x: f"static {x}")
    seen.append(b.f())
    B.__bases__ = (type("Other", (A,), {"f": lambda self, x: f"other {x}"}),)
    seen += [b.f(), B.g()]
    del A.f, B.__bases__[0].f
    return [*seen, outcome(b.f).split(":")[0], outcome(B.f, 5).split(":")[0]]


def changed_instance_test():
    """
    >>> changed_instance_test()
    [False, True, False, True, False, True, False, True, 'TypeError']
    """
    a, b = type("A", (), {}), type("B", (type("Base", (), {}),), {})

    def test(classes=a):
        return [isinstance(value, (str, classes)) for value in [b()] * 2][1]

    seen = [test()]
    b.__getattribute__ = lambda self, name: a
    seen.append(test())
    del b.__getattribute__
    seen.append(test())
    b.__bases__ = (type("Proxy", (), {"__class__": a}),)
    seen.append(test())
    b.__bases__ = (type("Base", (), {}),)
    virtual = abc.ABCMeta("Virtual", (), {})
    seen.append(test(virtual))
    virtual.register(b)
    return [*seen, test(virtual), test((int, (a,))), test((int, (b,))), outcome(test, 5).split(":")[0]]


def adder(a, b=0):
    def add(x):
        "Adds."
        return x + a + b

    return add


def recycled_functions():
    """A function in the place of a dead one has nothing of it, and what was taken from that stays.

    >>> recycled_functions()
    ('add', 'Adds.', {}, None, 3, 5, None, 7)
    """
    old = adder(1)
    old.__name__, old.__doc__ = "renamed", "changed"
    del old
    old = adder(5)
    cell = old.__closure__[0]
    del old
    old = adder(7)
    whole = old.__closure__
    del old
    old = adder(9)
    old.extra, old.__defaults__, reference = 1, (1,), weakref.ref(old)
    del old
    new = adder(1, 2)
    described = new.__name__, new.__doc__, vars(new), new.__defaults__
    return *described, new(0), cell.cell_contents, reference(), whole[0].cell_contents


def chains_and_cycles_of_closures():
    """
    >>> chains_and_cycles_of_closures()
    True
    """
    chain = None
    for _ in range(100_000):
        chain = adder(chain)
    del chain
    shape = Shape()
    shape.closure, reference = adder(shape), weakref.ref(shape)
    del shape
    gc.collect()
    return reference() is None
