"""Which nests are vectorised across their outer loops, and that this changes no result."""

import json
import shutil

import pytest
import random_nests

LANES = "turns are computed side by side in vectors"
TILES = "in register tiles"
MASKS = "masks hold"
MOVED = "interchanged with the loop around it"
SWAPPED = "interchanged with the loop inside it"

PRELUDE = """
cimport cython
from cython.parallel import prange
from libc.math cimport exp, sqrt

cdef double dot(const double* x, const double* y, int count) noexcept nogil:
    cdef double total = 0
    for k in range(count):
        total += x[k] * y[k]
    return total

def f(double[:, ::1] a, double[:, :] b, double[:, ::1] out, int[::1] w, int n):
    cdef Py_ssize_t i, j, k
    cdef double s, e = 0
    cdef double d[2]
"""

PRODUCT = """for i in range(n):
  for j in range(n):
    s = 0
    for k in range(n): s += a[i, k] * b[k, j]
    out[i, j] = s"""
SWEEP = "for i in range(n):\n  for k in range(n):\n    for j in range(n): out[i, j] += a[i, k] * b[k, j]"
COLUMNS = "for j in range(n):\n  for i in range(1, n): out[i, j] = out[i - 1, j] + a[i, j]"
COLUMN_SUM = "s = 0\n  for k in range(n): s += a[k, j]\n  "
WHILE = f"j = 0\nwhile j < n:\n  {COLUMN_SUM}e += s\n  j += 1"

# The body of the function, the remarks that it must get, and those that it must not.
NESTS = {
    "product": (PRODUCT, [LANES, TILES], [MOVED, MASKS]),
    "sweep": (SWEEP, [LANES, TILES, MOVED], []),
    "columns": (COLUMNS, [SWAPPED], [LANES]),
    "skewed columns": (COLUMNS.replace("i - 1, j", "i - 1, j + 1"), [], [SWAPPED]),
    "ordered total": (f"for j in range(n):\n  {COLUMN_SUM}e += s", [LANES], [TILES]),
    "scatter": (f"for j in range(n):\n  {COLUMN_SUM}w[<int>s] += 1", [LANES], []),
    "while": (WHILE, [LANES], []),
    "escape": (
        "for j in range(n):\n  s = j\n  while s < 1e9: s = s * s + 1.5\n  out[0, j] = s",
        [LANES, MASKS],
        [],
    ),
    "triangle": ("for j in range(n):\n  s = 0\n  for k in range(j): s += a[k, j]\n  out[0, j] = s", [LANES, MASKS], []),
    "helper": (
        "for i in prange(n, nogil=True):\n  for j in range(n): out[i, j] = dot(&a[i, 0], &a[j, 0], n)",
        [LANES, TILES],
        [],
    ),
    "local array": (
        "for j in range(n):\n  for i in range(n):\n    for k in range(2): d[k] = a[i, k] - a[j, k]\n"
        "    for k in range(2): out[j, k] += d[k] / sqrt(1 + d[0] * d[0] + d[1] * d[1])",
        [LANES],
        [],
    ),
    "later element": (f"for j in range(1, n):\n  {COLUMN_SUM}a[0, j - 1] = s", [LANES], []),
    "earlier element": (f"for j in range(n):\n  {COLUMN_SUM}a[0, j + 1] = s", ["another one writes"], [LANES]),
    "tiny": (f"for j in range(8):\n  {COLUMN_SUM}out[0, j] = s", ["too short"], [LANES]),
    "running value": ("for j in range(n):\n  for k in range(n): e += a[k, j]", ["'e' may keep its value"], [LANES]),
    "search": (f"for j in range(n):\n  {COLUMN_SUM}if s > 1: break", ["can end early"], [LANES]),
    "sparse rows": (
        "for j in range(n):\n  s = 0\n  for k in range(w[j], w[j + 1]): s += a[0, k] * a[1, w[k]]\n  out[0, j] = s",
        ["gain too little"],
        [LANES],
    ),
    "library call": (
        "for j in range(n):\n  s = 0\n  for k in range(n): s += exp(a[k, j])\n  out[0, j] = s",
        ["gain too little"],
        [LANES],
    ),
    "unchecked after a raise": (
        f"with cython.boundscheck(False):\n for j in range(n):\n  {COLUMN_SUM}e = 1 / (e + s)",
        ["an unchecked index"],
        [LANES],
    ),
}


def remarks_of(pyxc, body, *options):
    pyxc.write("m.pyx", PRELUDE + "".join(f"    {line}\n" for line in body.splitlines()) + "    return e\n")
    report = json.loads(pyxc("annotate", "m.pyx", "--format", "json", *options).stdout)
    return "\n".join(remark["message"] for line in report["lines"] for remark in line["remarks"])


@pytest.mark.parametrize("name", NESTS)
def test_remarks(pyxc, name):
    body, wanted, unwanted = NESTS[name]
    remarks = remarks_of(pyxc, body)
    assert [each for each in wanted if each not in remarks] == [], remarks
    assert [each for each in unwanted if each in remarks] == [], remarks


@pytest.mark.parametrize(
    ("switch", "body", "remark"),
    [
        ("count_loops", WHILE, LANES),
        ("version_loops", PRODUCT, "made once, before the loop"),
        ("clone_loops", SWEEP, "built for vectorisation"),
        ("vectorize_nests", PRODUCT, LANES),
        ("tile_registers", PRODUCT, TILES),
        ("interchange_loops", SWEEP, MOVED),
        ("interchange_loops", COLUMNS, SWAPPED),
    ],
)
def test_a_directive_switches_a_transformation_off(pyxc, switch, body, remark):
    assert remark in remarks_of(pyxc, body)
    assert remark not in remarks_of(pyxc, body, "-X", f"optimize.{switch}=False")


def test_fastmath_lets_a_loop_of_library_calls_be_vectorised(pyxc):
    assert "with clones" in remarks_of(pyxc, "for j in range(n): out[0, j] = exp(a[0, j])", "-X", "fastmath=True")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first, count = metafunc.config.getoption("--random-nests")
        metafunc.parametrize("seed", range(first, first + count))


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_random_nests_do_the_same_with_the_transformations_on_and_off(pyxc, seed, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    pyxc.write("nests.pyx", random_nests.source(2 * seed + (compiler == "clang++")))
    assert "_lanes" in pyxc("dump", "--stage", "code", "nests.pyx").stdout
    pyxc("build", "nests.pyx", "-o", "on", CXX=compiler)
    switches = [f"-Xoptimize.{name}=False" for name in random_nests.SWITCHES]
    pyxc("build", "nests.pyx", "-o", "off", *switches, CFLAGS="-O0")
    for level in ("avx2", "best"):
        pyxc.run(pyxc.python, random_nests.__file__, "on", "off", PYXC_CPU=level)
