"""What the kinds of plain Python share: how their functions are called, and what is compared."""

import collections
import fractions
import re

from .grammar import Writer, choices
from .kind import Kind

CALLS = 10
INTS = choices("""
    0; 1; -1; 2; 3; -3; 5; 7; 10; 63; 64; 255; -256; 1000; 2**30 - 1; 2**30; -2**30; 2**31 - 1; -2**31; 2**32
    3037000500; 2**53; 2**53 + 1; -2**53 - 1; 2**60; 2**62; -2**62; 2**63 - 1; 2**63 - 2; -2**63; -2**63 + 1; 2**63
    2**62 - 1; -2**62 - 1; 2**64 - 1; 2**64; -2**63 - 1; 10**30; -10**400
""")
FLOATS = choices("""
    0.0; -0.0; 1.0; -1.0; 0.5; -2.5; 0.1; 3.0; 1e-320; 1e308; -1e308; 2.0**53; 2.0**63; -2.0**63; 1e19; float('inf')
    float('-inf'); float('nan'); 2.0**128; 2.0**-127
""")
STRANGERS = choices("True; False; Whole(3); Whole(2**63); Real(1.5); Fraction(7, 2); 2.0; 3; None; 1j")


class Whole(int):
    def __add__(self, other):
        return 42

    def __rmul__(self, other):
        return -42

    def __lt__(self, other):
        return False

    def __repr__(self):
        return f"Whole({int(self)})"


class Real(float):
    def __rsub__(self, other):
        return 4.25

    def __mul__(self, other):
        return -4.25

    def __repr__(self):
        return f"Real({float(self)})"


class Items(list):
    def __getitem__(self, index):
        return 11

    def __iter__(self):
        return iter((8, 9))

    def append(self, item):
        self.insert(0, item)


class Text(str):
    def __len__(self):
        return 1

    def upper(self):
        return "up"


class Table(dict):
    def __missing__(self, key):
        return 13

    def get(self, key, default=None):
        return 17


ARGUMENT_NAMES = {
    each.__name__: each for each in (Whole, Real, Items, Text, Table, fractions.Fraction, collections.deque)
}


def shown(value):
    try:
        return re.sub(r"0x[0-9a-f]{8,}", "0x", repr(value))
    except ValueError:
        return "an int with too many digits"


class Untyped(Kind):
    """`log(x)` records a value and gives it back, which shows the order of evaluation."""

    grammar = None
    template = ""
    depth = 2

    def arguments(self, rng):
        raise NotImplementedError

    def write(self, rng):
        return Writer(self.grammar, rng).text(self.template, self.depth)

    def calls(self, rng, source):
        return [", ".join(self.arguments(rng)) for _ in range(CALLS)]

    def failure(self, error):
        # A .pyx words some errors as Cython does.
        return type(error).__name__ + (f": {error}" if self.suffix == ".py" else "")

    def observe(self, function, call):
        events = []

        def log(value):
            events.append(self.failure(value) if isinstance(value, Exception) else shown(value))
            return value

        arguments = eval(f"[{call}]", dict(ARGUMENT_NAMES))
        try:
            outcome = shown(function(log, *arguments))
        except Exception as error:
            outcome = self.failure(error)
        return " | ".join([*events, outcome, shown(arguments)])


def number(rng, usual):
    return rng.choice(STRANGERS if rng.random() < 0.06 else usual if rng.random() < 0.6 else usual[:8])
