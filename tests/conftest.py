"""Fixtures that run the `pyxc` under test: $PYXC, or else build/bin/pyxc, or else the one installed with pytest."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, Pyxc


def pytest_addoption(parser):
    parser.addoption("--python", default=sys.executable, help="the Python to build modules for and run them in")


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
