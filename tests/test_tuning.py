"""What the loop passes do to typical loops, as their remarks tell it, and that every CPU level gives the same bits."""

import json

import pytest

PROVED = "proved to be in range"
HOISTED = "made once, before the loop"
STAYS = "stays in the loop"
CLONED = "with clones for AVX2 and AVX-512"

PRELUDE = """
cimport cython
from cython.parallel import prange
from libc.math cimport exp, sqrt
from libc.stdint cimport int32_t

cdef class Grid:
    cdef double[:, ::1] cells

def f(double[::1] a, double[:] b, double[:, ::1] m, int[::1] index, Grid grid, int n, int width, double d):
    cdef Py_ssize_t i, j
    cdef int k
    cdef int32_t typedefed
    cdef double total = 0
"""

# The body of the function, the remarks that it must get, and those that it must not.
LOOPS = {
    "own extent": ("for i in range(a.shape[0]): a[i] = 0", [PROVED, CLONED], [HOISTED, STAYS]),
    "neighbours": (
        "for i in range(1, len(a) - 1): total += a[i - 1] * a[i + 1]",
        [PROVED, "rounding"],
        [HOISTED, STAYS],
    ),
    "sum of squares": ("for i in range(len(a)): total += (a[i] - d) * (a[i] - d)", [CLONED], ["rounding"]),
    "shorter of two": ("for i in range(min(len(a), len(b))): a[i] = b[i]", [PROVED], [HOISTED, STAYS]),
    "other extent": ("for i in range(len(a)): a[i] = b[i]", [HOISTED, CLONED, "last axes are contiguous"], [STAYS]),
    "narrow counter": ("for k in range(a.shape[0]): a[k] = b[k + 1]", [HOISTED, CLONED], [STAYS]),
    "typedef counter": ("for typedefed in range(n): a[typedefed] = b[typedefed + 1]", [HOISTED, CLONED], [STAYS]),
    "inferred counter": ("for x in range(1, len(b)): a[x - 1] = b[x]", [HOISTED, CLONED], [STAYS]),
    "stepped": ("for i in range(0, n, 2): a[i + 1] = a[i]", [HOISTED], [STAYS]),
    "triangle": ("for i in range(n):\n    for j in range(i, n): m[i, j - i] = 1", [HOISTED, CLONED], [STAYS]),
    "flattened": ("for k in range(n):\n    for j in range(width): a[k * width + j] = 1", [HOISTED, CLONED], [STAYS]),
    "clamped": ("for i in range(len(index)): a[min(max(index[i], 0), n - 1)] += 1", [HOISTED], [STAYS]),
    "optional view": ("for i in range(len(a)):\n    if b is not None: a[i] = b[i]", [HOISTED], [STAYS]),
    "field": ("for i in range(n):\n    for j in range(n): grid.cells[i, j] *= 2", [HOISTED, CLONED], [STAYS]),
    "square root": ("for i in range(len(a)): a[i] = sqrt(a[i])", [CLONED], []),
    "library call": ("for i in range(len(a)): a[i] = exp(a[i])", ["calls a function"], [CLONED]),
    "divisor": ("for i in range(len(a)): a[i] /= d", [CLONED], []),
    "parallel": ("for i in prange(n, nogil=True): a[i] += b[i]", [HOISTED, CLONED, "team of threads"], [STAYS]),
    "parallel field": ("for i in prange(n, nogil=True): grid.cells[0, i] += 1", [HOISTED, CLONED], [STAYS]),
    "gather": ("for i in range(len(index)): a[i] = b[index[i]]", [HOISTED, STAYS], [CLONED]),
    "recurrence": ("for i in range(1, len(a)): a[i] += a[i - 1]", ["another one writes"], [CLONED]),
    "column": ("for i in range(len(m)): m[i, 0] = 1", ["neighbouring elements"], [CLONED]),
    "branch on the counter": ("for i in range(n):\n    if i >= width: a[i - width] = 0", [STAYS], [HOISTED]),
}


@pytest.mark.parametrize("name", LOOPS)
def test_remarks(pyxc, name):
    body, wanted, unwanted = LOOPS[name]
    pyxc.write("m.pyx", PRELUDE + "".join(f"    {line}\n" for line in body.splitlines()) + "    return total\n")
    report = json.loads(pyxc("annotate", "m.pyx", "--format", "json").stdout)
    remarks = "\n".join(remark["message"] for line in report["lines"] for remark in line["remarks"])
    assert [each for each in wanted if each not in remarks] == [], remarks
    assert [each for each in unwanted if each in remarks] == [], remarks


KERNEL = """
def blend(double[::1] out, const double[::1] x, const double[::1] y, double weight):
    cdef Py_ssize_t i
    for i in range(out.shape[0]):
        out[i] = x[i] * weight + y[i] * (1 - weight)
"""

COMPARISON = """
import array, os, random, sys
os.environ["PYXC_CPU"] = sys.argv[1]
import m
random.seed(1)
x, y, out = (array.array("d", [random.random() for _ in range(203)]) for _ in range(3))
m.blend(out, x, y, 0.3)
assert list(out) == [a * 0.3 + b * (1 - 0.3) for a, b in zip(x, y)]
"""


@pytest.mark.parametrize("cpu", ["portable", "native"])
def test_no_cpu_level_fuses_a_multiplication_and_an_addition(pyxc, cpu):
    pyxc.write("m.pyx", KERNEL)
    pyxc("build", "m.pyx", "--cpu", cpu)
    for level in ("baseline", "avx2", "best"):
        pyxc.run(pyxc.python, "-c", COMPARISON, level)
