"""A sample of tests/run on each supported Python, with GCC and with Clang. The other tests cover one pairing in full.

It takes the Pythons that PYXC_TEST_PYTHONS lists, separated by colons, then those on PATH and those of pyenv. The
compilers take turns, unless PYXC_TEST_PAIRINGS is `all`.
"""

import functools
import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import TESTS, Pyxc, settings

VERSIONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
COMPILERS = {"gcc": "g++", "clang": "clang++"}
PROBE = """if True:
    import os, sys, sysconfig
    if os.path.exists(sysconfig.get_path("include") + "/Python.h") and not sysconfig.get_config_var("Py_GIL_DISABLED"):
        print("%d.%d" % sys.version_info[:2], sys.executable)
"""
# What leans most on CPython's internals, and needs no other package.
SAMPLE = [
    "builtins/quick_numbers.py",
    "extensions/special_methods.pyx",
    "functions/function_objects.py",
    "generators/coroutines.py",
    "generators/generator_protocol.py",
    "statements/exception_flow.py",
    "statements/type_parameters.py",
]


@functools.cache
def installed_pythons():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = os.environ.get("PYXC_TEST_PYTHONS", "").split(os.pathsep)
    for version in VERSIONS:
        candidates += [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")]
    found = {}
    for candidate in filter(None, candidates):
        answer = subprocess.run([candidate, "-c", PROBE], capture_output=True, text=True).stdout
        version, _, executable = answer.strip().partition(" ")
        found.setdefault(version, executable)
    return found


def pairings():
    if os.environ.get("PYXC_TEST_PAIRINGS") == "all":
        return list(itertools.product(VERSIONS, COMPILERS))
    return list(zip(VERSIONS, itertools.cycle(["clang", "gcc"])))


@pytest.mark.parametrize(("version", "compiler"), pairings())
def test_a_sample_runs(program, tmp_path, version, compiler):
    if version not in installed_pythons() or not shutil.which(compiler):
        pytest.skip(f"needs Python {version} and {compiler}")
    pyxc = Pyxc(program, installed_pythons()[version], tmp_path)
    sources = [TESTS / "run" / name for name in SAMPLE]
    sources = [each for each in sources if settings(each).get("python", [version])[0] <= version]
    # Optimising each runtime would take longer than all the other tests.
    pyxc("build", *sources, "-o", ".", CC=compiler, CXX=COMPILERS[compiler], CFLAGS="-O0")
    for source in sources:
        pyxc.run(pyxc.python, TESTS / "doctest_runner.py", "compiled", source, PYXC_TEST_LEAKS="0")
