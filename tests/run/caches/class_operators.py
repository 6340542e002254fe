"""Operators of Python classes against those of the `operator` module, over every way in which the two sides can answer."""

import fractions
import itertools
import operator

WORDS = ["add", "sub", "mul", "truediv", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"]


class Teacher:
    def __add__(self, other):
        return 0

    __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __add__
    __lshift__ = __rshift__ = __and__ = __or__ = __xor__ = __add__


def add_in_place(a, b):
    a += b
    return a


def multiply_in_place(a, b):
    a *= b
    return a


CASES = [
    (lambda a, b: a + b, operator.add),
    (lambda a, b: a - b, operator.sub),
    (lambda a, b: a * b, operator.mul),
    (lambda a, b: a / b, operator.truediv),
    (lambda a, b: a // b, operator.floordiv),
    (lambda a, b: a % b, operator.mod),
    (lambda a, b: a << b, operator.lshift),
    (lambda a, b: a >> b, operator.rshift),
    (lambda a, b: a & b, operator.and_),
    (lambda a, b: a | b, operator.or_),
    (lambda a, b: a ^ b, operator.xor),
    (add_in_place, operator.iadd),
    (multiply_in_place, operator.imul),
]


def operands(log):
    def method(name, answers):
        return lambda *arguments: log.append((name, len(arguments))) or (name if answers else NotImplemented)

    def new_class(base, **prefixes):
        members = {
            f"__{prefix.strip('_')}{word}__": method(prefix + word, answers)
            for prefix, answers in prefixes.items()
            for word in WORDS
        }
        return type("C", (base,), {**members, "__index__": lambda self: 2})

    declining, static = new_class(object, _=False, r=False), new_class(object)
    static.__add__ = static.__radd__ = staticmethod(method("static", False))
    classes = [new_class(object, _=True), new_class(object, r=True), new_class(object, _=True, i=False), static]
    classes += [declining, new_class(declining, r=True), new_class(declining), new_class(object, _=False, i=True)]
    classes += [new_class(list, _=False), new_class(int, _=False), new_class(float, _=False, r=False)]
    return [each() for each in classes] + [3, 0.5, [1], fractions.Fraction(1, 2), None]


def disagreements():
    """
    >>> disagreements()
    []
    """
    log, wrong = [], []

    def observe(function, a, b):
        log.clear()
        try:
            result = function(type(a)(a) if isinstance(a, list) else a, b)
        except Exception as error:
            result = error
        return repr(result), list(log)

    for a, b in itertools.product(operands(log), repeat=2):
        wrong += [(plain, a, b) for compiled, plain in CASES if observe(compiled, a, b) != observe(plain, a, b)]
    return wrong


def replaced_method():
    """
    >>> replaced_method()
    [0, 1, 'TypeError']
    """
    cls = type("C", (), {"__add__": Teacher.__add__})
    add, seen = CASES[0][0], []
    seen.append(add(cls(), None))
    cls.__add__ = lambda self, other: 1
    seen.append(add(cls(), None))
    del cls.__add__
    try:
        add(cls(), None)
    except TypeError:
        return [*seen, "TypeError"]
