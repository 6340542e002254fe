"""Compiles each module of tests/run, runs its doctests and checks that they leak nothing. See docs/development.md."""

import re

import pytest
import sanitizers
from harness import TESTS, data_files, name_of, settings, source_text

MODULES = [path for path in data_files("run") if ">>>" in source_text(path)]
PLAIN_PYTHON = [path for path in MODULES if path.suffix == ".py" and "compiled-only" not in settings(path)]
# What runs under the sanitizers without --sanitize-all.
SAMPLE = ["typed/type_limits.pyx", "views/slices.pyx", "views/objects.pyx", "typed/inferred_numbers.py"]
PASSING_UNALIGNED_BUFFERS = ["views/acquire.pyx", "views/versioning.pyx"]


def skip_unless_runnable(pyxc, source, packages):
    for version in settings(source).get("python", []):
        if pyxc.evaluate(f"import sys; print(sys.version_info >= ({version.replace('.', ',')}))") != "True":
            pytest.skip(f"needs Python {version}")
    for package in packages:
        is_used = re.search(rf"(?m)^[ >]*(import|from) {package}\b", source_text(source))
        if is_used and pyxc.evaluate(f"import importlib.util as u; print(u.find_spec('{package}'))") == "None":
            pytest.skip(f"needs {package}")


def build_and_run(pyxc, source, building, running):
    __tracebackhide__ = True
    skip_unless_runnable(pyxc, source, ["numpy"])
    chosen = settings(source)
    needed = [source.parent / name for name in chosen.get("needs", [])]
    pyxc("build", source, *needed, "-o", ".", *chosen.get("flags", []), **building)
    return pyxc.run(pyxc.python, TESTS / "doctest_runner.py", "compiled", source, **running)


@pytest.mark.parametrize("source", MODULES, ids=name_of)
def test_compiled(pyxc, source):
    build_and_run(pyxc, source, {}, {})


def pytest_generate_tests(metafunc):
    if "sanitized" in metafunc.fixturenames:
        is_all = metafunc.config.getoption("--sanitize-all")
        metafunc.parametrize("sanitized", MODULES if is_all else [TESTS / "run" / each for each in SAMPLE], ids=name_of)


def test_under_sanitizers(pyxc, sanitized):
    done = build_and_run(pyxc, sanitized, sanitizers.build_variables(), sanitizers.run_variables())
    reports = [line for line in done.stderr.splitlines() if "runtime error" in line]
    if name_of(sanitized) in PASSING_UNALIGNED_BUFFERS:
        reports = [line for line in reports if "misaligned address" not in line]
    assert not reports, done.stderr


@pytest.mark.parametrize(
    ("statement", "report"), [("free(p); return p[0]", "heap-use-after-free"), ("return p[0] << n", "shift exponent")]
)
def test_the_sanitizers_do_see_faults(pyxc, statement, report):
    text = f"from libc.stdlib cimport calloc, free\ndef f(int n):\n    p = <int *>calloc(1, 4)\n    {statement}\n"
    pyxc("build", pyxc.write("m.pyx", text), **sanitizers.build_variables())
    assert report in pyxc.run(pyxc.python, "-c", "import m; m.f(40)", expect=1, **sanitizers.run_variables()).stderr


@pytest.mark.parametrize("source", PLAIN_PYTHON, ids=name_of)
def test_cpython_agrees(pyxc, source):
    skip_unless_runnable(pyxc, source, ["numpy", "cython"])
    pyxc.run(pyxc.python, TESTS / "doctest_runner.py", "uncompiled", source)


def test_every_module_is_used():
    needed = {path.parent / name for path in MODULES for name in settings(path).get("needs", [])}
    for path in set(data_files("run")) - set(MODULES) - needed:
        users = [each for each in MODULES if each.parent == path.parent and path.stem in source_text(each)]
        assert users, f"{name_of(path)} has no doctest, and no test imports it"
