"""The library of kernels agrees with NumPy on random input, and the table of it is current. See docs/development.md."""

import os
import runpy

import pytest
from harness import ROOT, TESTS
from properties.model import GROUPS, group_module, instances_of, module_source

KERNELS_PER_MODULE = 200
TABLE = runpy.run_path(str(ROOT / "scripts/library_table.py"))

WITHOUT_SCIPY = "import sys; sys.modules['scipy'] = None\n"
# NumPy itself has imported it by then. SciPy's BLAS has 32-bit integers, where that of NumPy's wheels has 64.
WITHOUT_NUMPYS_BLAS = "import sys, scipy.linalg; sys.modules['numpy.linalg._umath_linalg'] = None\n"


def build(pyxc, *sources):
    pyxc("build", "--strict", *sources, "-o", ".", CFLAGS=os.environ.get("CFLAGS", "-O0"))


def compare(pyxc, request, group, is_kernel):
    seed, count, pattern = (request.config.getoption(f"--library-{name}") for name in ("seed", "instances", "cases"))
    instances = instances_of(group, is_kernel, seed, count, pattern)
    failures = []
    for start in range(0, len(instances), KERNELS_PER_MODULE):
        name, stop = f"{group}_{start}", start + KERNELS_PER_MODULE
        build(pyxc, pyxc.write(f"source/{name}{instances[0].SUFFIX}", module_source(instances[start:stop])))
        check = (
            f"from properties.checking import check; check{name, group, is_kernel, seed, count, pattern, start, stop}"
        )
        for prelude in [WITHOUT_SCIPY] + [WITHOUT_NUMPYS_BLAS] * (is_kernel and group == "linear_algebra"):
            done = pyxc.run(pyxc.python, "-c", prelude + check, expect=None, PYTHONPATH=str(TESTS), OMP_NUM_THREADS="1")
            failures.append(done.stdout + (done.stderr[-2000:] if done.returncode != 0 else ""))
    if any(failures):
        pytest.fail("".join(failures), pytrace=False)


@pytest.mark.parametrize("group", GROUPS)
def test_kernels_agree_with_numpy(pyxc, request, group):
    compare(pyxc, request, group, is_kernel=True)


@pytest.mark.parametrize("group", ["ufuncs", "elementwise", "reductions", "statistics", "linear_algebra"])
def test_array_expressions_agree_with_numpy(pyxc, request, group):
    compare(pyxc, request, group, is_kernel=False)


def test_every_function_has_a_case():
    covered = {name for group in GROUPS for case in group_module(group).CASES for name in case.names()}
    assert sorted(TABLE["numerical_names"]() - covered) == []


def test_the_table_is_current():
    assert (ROOT / "docs/supported.md").read_text() == TABLE["page"](), "run scripts/library_table.py"


def test_each_product_calls_its_routine(pyxc):
    source = """
        from numba import njit

        @njit("(f8[:, ::1], i8)")
        def product(a, which):
            if which == 0:
                return (a.T @ a).sum()
            return (a @ a).sum() if which == 1 else (a @ a[0]).sum()
    """
    build(pyxc, pyxc.write("source/products.py", source))
    calls = """
import numpy, products
for which in range(3):
    try:
        products.product(numpy.eye(3), which)
    except ImportError as error:
        print(error)
"""
    hidden = "import sys, numpy; sys.modules['scipy'] = sys.modules['numpy.linalg._umath_linalg'] = None"
    assert pyxc.evaluate(hidden + calls).splitlines() == [
        f"{name} was not found: install SciPy, or a NumPy that has BLAS and LAPACK"
        for name in ("dsyrk", "dgemm", "dgemv")
    ]
