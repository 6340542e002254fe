"""Fixtures that run the `pyxc` under test: $PYXC, or else build/bin/pyxc, or else the one installed with pytest."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, Pyxc


def pytest_addoption(parser):
    parser.addoption("--python", default=sys.executable, help="the Python to build modules for and run them in")
    parser.addoption("--sanitize-all", action="store_true", help="run all of tests/run under the sanitizers")
    parser.addoption("--random-nests", nargs=2, type=int, default=[1, 1], help="the first seed, and how many")
    parser.addoption("--library-seed", type=int, default=1, help="chooses the types and values of the property tests")
    parser.addoption("--library-instances", type=int, default=1, help="of each property case; 0 is the whole grid")
    parser.addoption("--library-cases", default="", help="a regular expression that a case's code must contain")


@pytest.fixture(scope="session")
def python(request):
    """The interpreter itself, even where the option names a launcher."""
    command = [request.config.getoption("--python"), "-c", "import sys; print(sys.executable)"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="session")
def program():
    candidates = [ROOT / "build/bin/pyxc", Path(sys.executable).with_name("pyxc")]
    if "PYXC" in os.environ:
        candidates = [Path(os.environ["PYXC"]).absolute()]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    pytest.exit(f"there is no {candidates[0]}; run scripts/test, which builds it")


@pytest.fixture
def pyxc(program, python, tmp_path):
    return Pyxc(program, python, tmp_path)


@pytest.fixture(scope="session")
def package_variables(program):
    """The environment in which the Python that runs the tests finds the program and the package under test."""
    variables = {"PATH": os.pathsep.join([str(program.parent), str(Path(sys.executable).parent), os.environ["PATH"]])}
    in_build_tree = program.parent.parent / "python"
    if in_build_tree.is_dir():
        variables["PYTHONPATH"] = str(in_build_tree)
    elif not importlib.util.find_spec("pyxc"):
        pytest.skip("needs the pyxc package; see docs/development.md")
    return variables


@pytest.fixture
def script(program, package_variables, tmp_path):
    """Runs Python code that imports the pyxc package, and gives what it prints."""
    runner = Pyxc(program, sys.executable, tmp_path)
    return lambda code: runner.run(sys.executable, runner.write("script.py", code), **package_variables).stdout
