"""The runtime's own formatting, parsing, reductions and mathematics give what CPython's give."""

import builtins
import collections
import fractions
import math
import operator
import random
import types
from math import floor as round_down

REALS = [0.0, -0.0, 0.5, 1.5, 2.5, -0.125, 0.005, 1e-300, 5e-324, 999.995, 2.0**52 - 0.5, 1e15, 1e22, math.inf, math.nan]
VALUES = [*REALS, 0, 7, -7, 255, -(2**59), 2**53 + 1, 2**70, True, "", "abc", "é", "x" * 300, None]
FIELDS = ["", "d", "5d", "05d", "005d", "x", "04x", "s", "6s", "06s", "f", ".0f", ".2f", "09.3f", "8.17f", ".18f", "120d"]
FIELDS += [".f", ".2", ".2d", ".2s", "6", "06", "+d", ",", "r", "5%", "e"]


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except (ArithmeticError, AttributeError, TypeError, ValueError, LookupError) as error:
        return type(error), str(error)
    return type(result), repr(result)


def disagree(compiled, reference, cases):
    return [case for case in cases if outcome(compiled, *case) != outcome(reference, *case)][:5]


def fill(pattern, first, second):
    return "".join([pattern, ""]).format(first, second)


def format_differences():
    """
    >>> format_differences()
    []
    """
    specifications = [alignment + field for alignment in ("", "<", ">", "^", "0>") for field in FIELDS]
    cases = [(value, specification) for value in VALUES for specification in specifications]
    rng = random.Random(1)
    cases += [(rng.uniform(-1, 1) * 10 ** rng.randrange(-8, 17), f".{rng.randrange(18)}f") for _ in range(2000)]
    cases += [(rng.randrange(4096) / 64, f".{rng.randrange(6)}f") for _ in range(500)]
    patterns = ["{}{}", "{1}:{0:>4}", "{}{1}", "{0}{}", "{{{}}}", "{", "}", "{}}", "{2}", "{:", "{!r}", "{0.real}", "a\0{:3}"]
    patterns += ["{:}{:5}", "{}{}{}", "}0}", "{:{}}", "-" * 255 + "{}", "{001}"]
    return disagree(lambda value, specification: f"{value:{specification}}", format, cases) + disagree(
        fill, str.format, [(pattern, value, 3) for pattern in patterns for value in VALUES]
    )


INTERPOLATIONS = {
    "%s": lambda values: "%s" % values,
    "%d%%": lambda values: "%d%%" % values,
    "%5s|%-5s": lambda values: "%5s|%-5s" % values,
    "%05d %-4x": lambda values: "%05d %-4x" % values,
    "%05s": lambda values: "%05s" % values,
    "%-05d": lambda values: "%-05d" % values,
    "%f %08.2f": lambda values: "%f %08.2f" % values,
    "%.2s": lambda values: "%.2s" % values,
    "%5": lambda values: "%5" % values,
    "a%": lambda values: "a%" % values,
    "plain": lambda values: "plain" % values,
}


def interpolation_differences():
    """
    >>> interpolation_differences()
    []
    """
    cases = [(each,) for value in VALUES for each in (value, (value,), (value, value))] + [((),), ({},)]
    return [
        (pattern, case)
        for pattern, compiled in INTERPOLATIONS.items()
        for case in disagree(compiled, lambda values: operator.mod(pattern, values), cases)
    ]


def parsing_differences():
    """
    >>> parsing_differences()
    []
    """
    rng = random.Random(2)
    texts = ["", "-", ".", "-.", "-0", "1.", ".5", "1..2", "1e3", " 1", "+1", "1_0", "1-", "nan", "9" * 15, "9" * 17, "1\0"]
    texts += [f"{rng.uniform(-1000, 1000):.{rng.randrange(13)}f}" for _ in range(2000)]
    return disagree(lambda text: float(text), float, [(text,) for text in texts])


def reduction_differences():
    """
    >>> reduction_differences()
    []
    """
    rng = random.Random(3)
    pools = [[0, 1, True, -5, 2**59], [0.1, -0.0, 1e100, -1e100, 1.0], [1, 1.0, 0.1, 2**53 + 1, 2.0**53], VALUES]
    lists = [rng.choices(pool, k=rng.randrange(6)) for pool in pools for _ in range(300)] + [[2**59] * 40, [3, 0.1, 1e100, -1e100]]
    cases = [(each,) for items in lists for each in (items, tuple(items))] + [({1: 2},), (3,)]
    return (
        disagree(lambda items: sum(items), builtins.sum, cases)
        + disagree(lambda items: min(items), builtins.min, cases)
        + disagree(lambda items: max(items), builtins.max, cases)
        + disagree(lambda item, items: item in items, lambda *both: operator.contains(*both[::-1]), [(v, i) for v in VALUES for i in lists[::9]])
    )


class Count(int):
    pass


class Share(float):
    pass


def inlined_sum_differences():
    """From Python 3.12 `sum` compensates for rounding, but only until it meets an unusual item.

    >>> inlined_sum_differences()
    []
    """
    rng = random.Random(4)
    unusual = [0, True, Count(3), Share(0.3), fractions.Fraction(1, 3), 2**61, 2**63, -(2**63), 2**70, 10**400]
    cases = [
        (first + [item] + [rng.random() * 10 ** rng.randrange(-3, 20) for _ in range(12)],)
        for first in ([], [0.1] * 3, [1, 2], [2**62, 2**62], [1e19, 0.7, 1e3])
        for item in unusual * 5
    ]
    return disagree(lambda items: sum(item for item in items), builtins.sum, cases)


MATHEMATICS = {
    "sqrt": lambda x: math.sqrt(x),
    "sin": lambda x: math.sin(x),
    "cos": lambda x: math.cos(x),
    "exp": lambda x: math.exp(x),
    "log": lambda x: math.log(x),
    "fabs": lambda x: math.fabs(x),
    "floor": lambda x: round_down(x),
    "ceil": lambda x: math.ceil(x),
}


def mathematical_differences():
    """
    >>> mathematical_differences()
    []
    """
    cases = [(each,) for each in [*VALUES, -1.0, -745.0, -800, 710, 2.0**61, -(2.0**63)]]
    return [(name, case) for name, call in MATHEMATICS.items() for case in disagree(call, getattr(math, name), cases)]


def hypotenuse(math, a, b):
    """
    >>> hypotenuse(math, 3, 4), hypotenuse(types.SimpleNamespace(sqrt=math.cbrt), 2, 2)
    (6.0, 3.0)
    >>> hypotenuse(types.SimpleNamespace(sqrt=lambda x: x), 3, 4)
    26
    """
    return math.sqrt(a * a + b * b) + 1


class Doubling(dict):
    def __getitem__(self, key):
        return 2 * super().get(key, 1)


class Negating(collections.Counter):
    def __setitem__(self, key, value):
        super().__setitem__(key, -value)


def count_twice(table):
    """
    >>> [dict(count_twice(each)) for each in (collections.Counter(), collections.defaultdict(int), Doubling(), Negating())]
    [{'a': 2}, {'a': 2}, {'a': 7}, {'a': 0}]
    >>> ordered = count_twice(collections.OrderedDict(a=1))
    >>> list(ordered.items())
    [('a', 3)]
    """
    for key in "aa":
        table[key] += 1
    return table
