"""Holds the passes and the emitter to CPython on random control flow, and to each C compiler's warnings."""

import itertools
import os
import shutil

import pytest
import random_programs
from harness import TESTS, name_of

# Set PYXC_TEST_SEEDS to search further.
SEEDS = range(int(os.environ.get("PYXC_TEST_SEEDS", "1")))
FUNCTIONS_PER_SEED = 45
DIALECTS = [("gcc", "c", "c11"), ("g++", "c++", "c++11"), ("clang", "c", "c11"), ("clang++", "c++", "c++11")]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_control_flow_matches_cpython(pyxc, seed):
    source = pyxc.write("flow.py", random_programs.Writer(seed).module(FUNCTIONS_PER_SEED))
    expected = pyxc.run(pyxc.python, random_programs.__file__, "flow").stdout.splitlines()
    pyxc("build", source)
    source.rename(source.with_suffix(".txt"))
    actual = pyxc.run(pyxc.python, random_programs.__file__, "flow").stdout.splitlines()
    assert len(expected) > FUNCTIONS_PER_SEED
    for compiled, interpreted in zip(actual, expected, strict=True):
        assert compiled == interpreted


@pytest.mark.parametrize("source", sorted((TESTS / "run/code_generation").glob("*.pyx")), ids=name_of)
@pytest.mark.parametrize(("compiler", "language", "standard"), DIALECTS)
def test_output_is_clean_c_and_cpp(pyxc, source, compiler, language, standard):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    code = pyxc.write("module.txt", pyxc("dump", "--stage", "code", source).stdout)
    headers = pyxc.evaluate("import sysconfig; print(sysconfig.get_path('include'))")
    flags = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-std={standard}", "-x", language]
    pyxc.run(compiler, *flags, "-I", TESTS.parent / "runtime/include", "-isystem", headers, code)


def test_a_long_elif_chain_stays_within_the_nesting_limit_of_clang(pyxc):
    branches = "".join(f"    elif x == {number}: y = {number * number}\n" for number in range(1, 300))
    source = pyxc.write(
        "chain.pyx", f"def square(int x):\n    cdef int y = -1\n    if x == 0: y = 0\n{branches}    return y\n"
    )
    code = pyxc("dump", "--stage", "code", source).stdout
    assert max(itertools.accumulate({"{": 1, "}": -1}.get(each, 0) for each in code)) < 256
    pyxc("build", source)
    assert pyxc.evaluate("import chain; print(*map(chain.square, (0, 5, 299, 300)))") == "0 25 89401 -1"
