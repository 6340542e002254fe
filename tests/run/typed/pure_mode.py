# test: compiled-only
"""C types given by the `cython` module, in a file that is also Python."""

import cython
from cython.cimports.libc.math import sqrt

Pair = cython.struct(first=cython.int, second=cython.double)
Number = cython.fused_type(cython.int, cython.double)
calls = cython.declare(cython.int, 0)


@cython.cfunc
@cython.exceptval(-1, check=True)
def length(x: cython.double, y: float) -> cython.double:
    global calls
    calls += 1
    return sqrt(x * x + y * y)


@cython.ccall
@cython.locals(value=cython.uchar)
@cython.returns(cython.uchar)
def successor(value):
    """
    >>> successor(255), successor(1)
    (0, 2)
    """
    return value + 1


def annotated(count: cython.int, items: list, maybe: dict | None = None):
    """
    >>> annotated(3, [])
    (5.0, {'first': 3, 'second': 0.5}, 4, True)
    >>> annotated(3, None)
    Traceback (most recent call last):
    TypeError: Argument 'items' has incorrect type (expected list, got NoneType)
    """
    pair: Pair = Pair(count, 0.5)
    pointer: cython.p_int = cython.address(count)
    pointer[0] += 1
    return length(3, 4), pair, count, cython.compiled and calls > 0


def generic(value: Number):
    """
    >>> generic(1), generic(1.5)
    ('int', 'double')
    """
    return "int" if Number is cython.int else cython.typeof(value)


def python_int(value: int):
    """
    >>> python_int(2**70)
    2361183241434822606848
    """
    return value * 2


@cython.cclass
class Declared:
    """
    >>> Declared().wrapped(), hasattr(Declared(), "level")
    (0, False)
    """

    cython.declare(level=cython.uchar)

    def wrapped(self):
        self.level = 255
        self.level += 1
        return self.level
