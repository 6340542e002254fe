"""Functions of declared C numbers and views, whose reference is the model in c_model.py."""

import array
import re

from . import c_model
from .grammar import Grammar, Sort, Writer, choices, paragraphs
from .kind import Kind

CALLS = 24
MARGIN = 8  # elements on each side of a view, in which a stray write shows
TYPE_CODES = dict(zip(c_model.INTEGERS, "bBhHiIlLlL", strict=True))
SORTS = {
    "type": Sort("; ".join(f"cython.{name}" for name in [*c_model.INTEGERS, "int", "int", "long"])),
    "real": Sort("cython.double; cython.double; cython.float"),
    "Int": Sort("p; q; r; i; j"),
    "Float": Sort("x; y"),
    "literal": Sort("0; 1; 1; 2; 3; 7; (-1); (-3); 100; 255; 65536; 2147483647"),
    "operator": Sort("+; +; -; -; *; //; %; &; |; ^"),
    "relation": Sort("<; <=; ==; !=; >; >="),
    "count": Sort("0; 1; 7; 31; ($Int & 31)"),
    "index": Sort("i; i; j; $Int; i + 1; i - 1; 0; -1", "$int; $int % 5; $int & 3; i + j; 2 * i; i * q + j"),
    "int": Sort(
        "$Int; $Int; $Int; v[$index]",
        """
        ($int $operator $int); ($int $operator $int); ($int $operator $literal); ($literal $operator $int); (-$int)
        (~$int); ($int << $count); ($int >> $count); (1 << ($int & 63)); cython.cast($type, $int)
        cython.cast($type, $float); cython.cast($type, min($int, $int)); cython.cast($type, max($int, $int))
        cython.cast($type, max($int, $literal)); cython.cast($type, $int if $test else $int); v[$index]; bump_X(v, $int)
        """,
    ),
    "float": Sort(
        "$Float",
        """
        ($float + $float); ($float - $int); ($float * $float); ($float * 0.1); ($literal * $float); ($float / $float)
        ($int / $int); ($int * 0.5); ($float % $float); (-$float); cython.cast($real, $int); cython.cast($real, $float)
        """,
    ),
    "test": Sort(
        "($Int $relation $Int); ($Int $relation $literal)",
        """
        ($int $relation $int); ($int $relation $literal); ($float $relation $float); ($int $relation $float); $int
        ($test and $test); ($test or $test); (not $test)
        """,
    ),
    "bounds": Sort("""
        4; $Int & 7; $Int; $Int, $Int; $Int, $Int; $Int, $Int, $Int; $Int % 9, -1, -1; $Int, $Int, -2; 1, $Int % 9, 3
        p, p + 3; q - 2, q; p, p - 2, -1; cython.cast(cython.long, p) - 2, cython.cast(cython.long, p) + 1
    """),
    "directive": Sort("nonecheck; nonecheck; nonecheck; cdivision; overflowcheck"),
}
SIMPLE = choices("""
    $Int = $int; $Int = $int; r = $int; r $operator= $int; r += $int; $Int $operator= $int; $Int >>= $count
    $Float = $float; $Float += $float; $Float = $int; v[$index] = $int; v[$index] $operator= $int
    $Int, $Int = $int, $int; r = min(r, $int); v[$index], $Int = $int, $int; if $test: return r, x
""")
COMPOUND = paragraphs("""
    for i in range($bounds):
        $body

    for j in range($bounds):
        $body

    for j in reversed(range($bounds)):
        $body

    for j in prange($bounds, nogil=True):
        r ^= j

    for i in range($bounds):
        $body
    else:
        $block

    if $test:
        $block
    else:
        $block

    try:
        $block
    except (ArithmeticError, IndexError):
        r += 1
""")
BUMP = """
@cython.cfunc
def bump_X(v: ELEMENT[:], n: $type) -> $type:
    v[0] += 1
    return n + v[0]
"""
CASE = """
@cython.$directive(True)
def case_X(p: $type, q: $type, x: $real, v: ELEMENT[:]):
    r: $type = 1
    i: $type = 0
    j: $type = 2
    y: $real = 0.1
    $block
    $block
    return p, q, r, i, j, x, y
"""
EDGES = [
    sign * 2**bits + offset for bits in (7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1) for offset in (-2, -1, 0)
]


class Declared(Kind):
    suffix = ".pyx"
    prelude = "cimport cython\nfrom cython.parallel import prange\n"
    grammar = Grammar(SORTS, SIMPLE, COMPOUND)
    cpu_levels = ("baseline", "best")
    patience = 0.5

    def write(self, rng):
        writer = Writer(self.grammar, rng)
        source = writer.text(CASE, 2)
        if "bump_X" in source:
            source = writer.text(BUMP, 0) + source
        return source.replace("ELEMENT", writer.expression("type", 0))

    def reference_globals(self):
        return dict(c_model.NAMES)

    def reference_tree(self, tree):
        return c_model.translate(tree)

    def calls(self, rng, source):
        p, q, x, element = re.findall(r"cython\.(\w+)", re.search(r"def case_\w+\((.*)", source)[1])

        def integer(kind):
            return c_model.convert(rng.choice(EDGES) if rng.random() < 0.3 else rng.randrange(-2, 9), kind)

        def call():
            real = c_model.convert(rng.choice([0.0, -0.0, 0.3, -2.5, 7.0, 1e10, 1e300, 16777217.0]), x)
            items = [integer(element) for _ in range(rng.choice([1, 5, 9, 9, 40]))]
            return integer(p), integer(q), real, TYPE_CODES[element], items

        return [call() for _ in range(CALLS)]

    def observe(self, function, call):
        *numbers, code, items = call
        memory = array.array(code, [0] * MARGIN + items + [0] * MARGIN)
        try:
            outcome = repr(function(*numbers, memoryview(memory)[MARGIN:-MARGIN]))
        except (ArithmeticError, IndexError, ValueError) as error:
            outcome = type(error).__name__
        return f"{outcome} | {memory.tolist()}"
