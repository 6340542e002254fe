"""Real libraries, and modules that Cython built."""

import pytest
from harness import ROOT, TESTS

SAMPLES = ROOT / "samples/libraries"


def build_and_run(pyxc, name, *flags):
    assert pyxc("build", "-q", SAMPLES / name, "-o", ".", *flags).stderr == ""
    pyxc.run(pyxc.python, TESTS / "doctest_runner.py", "compiled", SAMPLES / name)


def require(pyxc, package):
    if pyxc.run(pyxc.python, "-c", f"import {package}", expect=None).returncode != 0:
        pytest.skip(f"{pyxc.python} has no {package}")


@pytest.mark.parametrize("name", ["deflating.pyx", "database.pyx", "linear_algebra.pyx"])
def test_a_sample_wraps_a_system_library(pyxc, name):
    build_and_run(pyxc, name)


def test_a_library_in_a_custom_folder(pyxc):
    include = SAMPLES / "vendor/include"
    (pyxc.folder / "lib").mkdir()
    pyxc.run("cc", "-shared", "-fPIC", "-I", include, SAMPLES / "vendor/src/tally.c", "-o", "lib/libtally.so")
    build_and_run(pyxc, "averages.pyx", "-I", include, "-L", "lib")


def test_scipy_blas(pyxc):
    require(pyxc, "scipy")
    pyxc.write(
        "blas.pyx",
        """
        from scipy.linalg.cython_blas cimport ddot, zdotc
        cimport scipy.linalg.cython_lapack as lapack

        def results():
            cdef double[3] x = [1, 2, 3], y = [4, 5, 6]
            cdef double complex[2] z = [1 + 2j, 3j]
            cdef double[4] matrix = [2, 0, 0, 4]
            cdef int[2] pivots
            cdef int one = 1, two = 2, three = 3, status
            dot = ddot(&three, x, &one, y, &one)
            lapack.dgesv(&two, &one, matrix, &two, pivots, y, &two, &status)
            return dot, zdotc(&two, z, &one, z, &one), status, y[0], y[1]
        """,
    )
    pyxc("build", "blas.pyx")
    assert pyxc.evaluate("import blas; print(blas.results())") == "(32.0, (14+0j), 0, 2.0, 1.25)"


@pytest.mark.parametrize("by_cython", ["base", "derived"])
def test_extension_types_are_subclassed_across_compilers(pyxc, by_cython):
    require(pyxc, "Cython, setuptools")
    pyxc.write(
        "base.pxd",
        """
        cdef class Shape:
            cdef public double scale
            cdef object label
            cdef double area(self) except -1
            cpdef str describe(self, int digits=*)

        cdef double total(Shape first, Shape second) except -1
        cdef int made
        """,
    )
    pyxc.write(
        "base.pyx",
        """
        cdef class Shape:
            def __cinit__(self, *arguments):
                global made
                made += 1
                self.scale = 2
                self.label = "shape"

            cdef double area(self) except -1:
                return self.scale

            cpdef str describe(self, int digits=1):
                return f"{self.label} {self.area():.{digits}f}"

        cdef double total(Shape first, Shape second) except -1:
            return first.area() + second.area()

        def describe(Shape shape):
            return shape.describe(2)
        """,
    )
    pyxc.write(
        "derived.pyx",
        """
        cimport base

        cdef class Square(base.Shape):
            cdef double side

            def __init__(self, side):
                self.side = side
                self.label = "square"

            cdef double area(self) except -1:
                if self.side < 0:
                    raise ValueError("negative")
                return base.Shape.area(self) * self.side ** 2

            cpdef str describe(self, int digits=0):
                return "a " + base.Shape.describe(self, digits)

        def total(first, second):
            return base.total(first, second), base.made
        """,
    )
    pyxc.run(pyxc.python, "-m", "Cython.Build.Cythonize", "-3", "-i", f"{by_cython}.pyx", CFLAGS="-O0")
    pyxc("build", "derived.pyx" if by_cython == "base" else "base.pyx")
    program = """
import base, derived
class Named(derived.Square):
    def describe(self, digits=9): return f"named {digits}"
square = derived.Square(3)
print(square.describe(), base.describe(square), base.describe(Named(1)), derived.total(square, base.Shape()), sep="|")
try: base.describe(derived.Square(-1))
except ValueError as error: print(error)
"""
    assert pyxc.evaluate(program) == "a square 18|a square 18.00|named 2|(20.0, 3)\nnegative"
