"""Sources that grow in one direction each. A shape gives a module with `count` of its parts."""

from dataclasses import dataclass


@dataclass
class Shape:
    head: str
    part: str  # `#` stands for its number, and `$` for the next one
    tail: str = ""
    suffix: str = ".py"
    count: int = 1000  # that takes about as long as a module of 3,000 lines

    def source(self, count: int) -> str:
        parts = (self.part.replace("#", str(number)).replace("$", str(number + 1)) for number in range(count))
        return (self.head + "".join(parts) + self.tail).replace("COUNT", str(count))


FUNCTION = "def f(a, b):\n"
KERNEL = "import numba\n@numba.njit('(f8[::1], i8)')\ndef f(a, b):\n"
TYPED = "def f(double[::1] a, int b):\n    cdef int i\n"

SHAPES = {
    # Many definitions.
    "functions": Shape("", "def f#(a, b=#):\n    c = a + b\n    return [c, g(c), 'text#']\n"),
    "lambdas": Shape("", "x = lambda a: a + #\n"),
    "redefinitions": Shape("", "def f(a):\n    return a\n"),
    "classes": Shape("", "class C#(Base):\n    def m(self):\n        return self.x#\n"),
    "methods": Shape("class C:\n", "    def m#(self, a):\n        return self.m$(a)\n"),
    "closures": Shape(FUNCTION, "    def g#():\n        return a, g$\n"),
    "generators": Shape("", "def f#(a):\n    for x in a:\n        yield x + #\n"),
    "globals": Shape("", "g$ = h(g#)\n", count=3000),
    "imports": Shape("", "from m# import a#\n", count=3000),
    "C functions": Shape(
        "", "cdef int f#(int a):\n    return f$(a) + 1\n", "cdef int fCOUNT(int a):\n    return a\nf0(1)\n", ".pyx"
    ),
    "extension types": Shape(
        "", "cdef class C#:\n    cdef public int x\n    cpdef m(self):\n        return self.x\n", "", ".pyx", 200
    ),
    "C methods": Shape(
        "cdef class C:\n", "    cdef int x#\n    cpdef int m#(self):\n        return self.x#\n", "", ".pyx", 500
    ),
    "structs": Shape("", "cdef struct S#:\n    int a\ncdef S# s#\ns#.a = 1\n", "", ".pyx"),
    "enumerators": Shape("cpdef enum E:\n", "    e# = #\n", "", ".pyx", 3000),
    "externs": Shape("cdef extern from *:\n", "    int f#(int a, double* b)\n", "", ".pyx", 3000),
    "view functions": Shape(
        "",
        "def f#(double[::1] a):\n    cdef int i\n    for i in range(a.shape[0]):\n        a[i] += #\n",
        "",
        ".pyx",
        200,
    ),
    "kernels": Shape("import numba\n", "@numba.njit('(f8,)')\ndef f#(a):\n    return a * #\n", count=300),
    # One huge function.
    "statements": Shape(FUNCTION, "    a = b.m#(a, #)\n", count=3000),
    "locals": Shape(FUNCTION + "    x0 = a\n", "    x$ = g(x#)\n", count=3000),
    "branches": Shape(FUNCTION, "    if a > #:\n        x# = b\n        g(x#)\n"),
    "elifs": Shape(FUNCTION + "    if a:\n        pass\n", "    elif a == g(#):\n        return b + #\n", count=300),
    "cases": Shape(FUNCTION + "    match a:\n", "        case [#, x]:\n            return x\n", count=300),
    "loops": Shape(FUNCTION, "    for x# in a:\n        b += x#\n"),
    "inference": Shape(FUNCTION + "    while a:\n", "        x# = x$\n", "        xCOUNT = 1.5\n"),
    "handlers": Shape(
        FUNCTION, "    try:\n        g(#)\n    except E as e:\n        return e\n    finally:\n        h()\n", count=300
    ),
    "withs": Shape(FUNCTION, "    with g(#) as x:\n        b = x\n", count=500),
    "yields": Shape(FUNCTION, "    x# = yield g(a, #)\n"),
    "comprehensions": Shape(FUNCTION, "    a = [x + # for x in a]\n", count=500),
    "typed statements": Shape(TYPED, "    a[b + #] += b * 0.5\n", "", ".pyx"),
    "typed loops": Shape(TYPED, "    for i in range(b):\n        a[i] += #\n", "", ".pyx", 200),
    "typed loop body": Shape(TYPED + "    for i in range(b):\n", "        a[i + #] += b * 0.5\n", "", ".pyx", 300),
    "kernel statements": Shape(KERNEL, "    x# = a[#] * b\n    if x# > 0:\n        a[0] += x#\n", count=200),
    # One huge expression or signature.
    "numbers": Shape("x = [", "#, ", "]\n", count=20000),
    "strings": Shape("x = (", "'s#', ", ")\n", count=20000),
    "dict": Shape("x = {", "'k#': (#, #.5), ", "}\n", count=5000),
    "rows": Shape("x = [", "[#, 'a'], ", "]\n", count=3000),
    "names": Shape(FUNCTION + "    return [", "a.x#, ", "]\n", count=3000),
    "C array": Shape("cdef int[COUNT] x = [", "#, ", "]\n", ".pyx", 20000),
    "arguments": Shape(FUNCTION + "    return g(", "a.x#, ", ")\n", count=300),
    "keywords": Shape(FUNCTION + "    return g(", "k#=#, ", ")\n"),
    "parameters": Shape("def f(", "p#=#, ", "):\n    return p0\n"),
    "targets": Shape(FUNCTION + "    ", "x#, ", "= a\n", count=300),
    "sum": Shape(FUNCTION + "    return a", " + b.x#", "\n", count=300),
    "alternatives": Shape(FUNCTION + "    return a", " or b.x#", "\n", count=300),
    "f-string": Shape(FUNCTION + "    return f'", "{a.x#} ", "'\n", count=300),
    "joined strings": Shape("x = (", "'line #'\n", ")\n", count=20000),
    "warnings": Shape("cdef int a\ncdef unsigned b\n", "x = a < b\n", "", ".pyx"),
}
