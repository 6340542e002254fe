"""
Globals, cells, constants, imports and the `class` statement.

>>> FILE_WHILE_LOADING == sys.modules[__name__].__file__
True
>>> Point.__module__ == __name__
True
>>> CONSTANTS
(-0.0, 0.0, 1, 1.0, True, 2j, b'\\x00\\xff', 'é\\x00\\udc80', (), ((None, Ellipsis),), -18446744073709551616)
"""

import builtins
import collections
import functools
import importlib
import os.path as paths
import sys
import typing
import xml.dom
from os import sep as separator

FILE_WHILE_LOADING = __file__
Point = collections.namedtuple("Point", "x y")
CONSTANTS = (-0.0, 0.0, 1, 1.0, True, 2j, b"\0\xff", "é\0\udc80", (), ((None, ...),), -0x10000000000000000)


def message(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(f"{type(error).__name__}: {error}".partition(" (/")[0])


def read_changing():
    """
    >>> module = sys.modules[__name__]
    >>> message(read_changing)
    NameError: name 'changing' is not defined
    >>> builtins.changing = 1; read_changing(), read_changing()
    (1, 1)
    >>> builtins.changing = 2; read_changing()
    2
    >>> module.changing = 3; read_changing()
    3
    >>> vars(module)["changing"] = 4; read_changing()
    4
    >>> delete_changing(); read_changing()
    2
    >>> del builtins.changing; message(read_changing); message(delete_changing)
    NameError: name 'changing' is not defined
    NameError: name 'changing' is not defined
    """
    return changing


def delete_changing():
    global changing
    del changing


def counter(count):
    """
    >>> step, forget = counter(1)
    >>> step(), step()
    (2, 3)
    >>> forget(); message(step)
    NameError: cannot access free variable 'count' where it is not associated with a value in enclosing scope
    """

    def step():
        nonlocal count
        count += 1
        return count

    def forget():
        nonlocal count
        del count

    return step, forget


def empty_cell(bind):
    """
    >>> empty_cell(True)
    (1, 1)
    >>> message(empty_cell, False)
    UnboundLocalError: cannot access local variable 'value' where it is not associated with a value
    """
    if bind:
        value = 1
    return value, (lambda: value)()


def through_generator(base):
    """
    >>> [add(1) for add in through_generator(10)(2)]
    [13, 13]
    """

    def generate(count):
        for _ in range(count):
            yield lambda offset: base + count + offset

    return generate


def imports():
    """
    >>> paths is sys.modules["os.path"], xml.dom.__name__, separator
    (True, 'xml.dom', '/')
    >>> message(imports)
    ImportError: cannot import name 'absent' from 'sys' (unknown location)
    """
    from sys import absent


# Only once, since CPython loses a block of memory whenever it is given the same extension module again.
@functools.cache
def import_again():
    """
    >>> import_again()
    True
    """
    module = sys.modules.pop(__name__)
    try:
        return importlib.import_module(__name__).__doc__ == module.__doc__
    finally:
        sys.modules[__name__] = module


def replaced_import():
    """
    >>> original = builtins.__import__
    >>> builtins.__import__ = lambda name, globals, locals, names, level: (name, names, level)
    >>> result = replaced_import(); builtins.__import__ = original
    >>> result
    ('a.b', None, 0)
    """
    import a.b

    return a


class Recording(dict):
    def __setitem__(self, key, value):
        if not key.startswith("__"):
            self.setdefault("order", []).append(key)
        super().__setitem__(key, value)


class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases, **keywords):
        return Recording(given=keywords)

    def __new__(mcs, name, bases, names, **keywords):
        return super().__new__(mcs, name, bases, names)


def with_metaclass(outer):
    """
    >>> made = with_metaclass(5)
    >>> type(made).__name__, made.order, made.second, made.__doc__, made.__qualname__
    ('Meta', ['first', 'second', 'me'], ({'colour': 1}, 5), 'Text.', 'with_metaclass.<locals>.Made')
    >>> made().me() is made, hasattr(made, "first")
    (True, False)
    """

    class Made(metaclass=Meta, colour=1):
        """Text."""

        first = given
        second = first, outer
        del first

        def me(self):
            return __class__

    return Made


class Base:
    """
    >>> Base[int], Derived.tag, [type(vars(Base)[name]).__name__ for name in ("__new__", "__init_subclass__")]
    (('Base', <class 'int'>), 7, ['staticmethod', 'classmethod'])
    >>> Derived.__orig_bases__[1], Derived.__bases__[1]
    (typing.Generic[~T], <class 'typing.Generic'>)
    """

    def __new__(cls):
        return super().__new__(cls)

    def __init_subclass__(cls, tag):
        cls.tag = tag

    def __class_getitem__(cls, item):
        return cls.__name__, item


class Derived(Base, typing.Generic[typing.TypeVar("T")], tag=7):
    pass


def derive(*bases, **keywords):
    """
    >>> derive(metaclass=lambda name, bases, names: (name, bases))
    ('Made', ())
    >>> message(derive, Meta("A", (), {}), type("Other", (type,), {})("B", (), {}))  # doctest: +ELLIPSIS
    TypeError: metaclass conflict: ...
    """

    class Made(*bases, **keywords):
        pass

    return Made
