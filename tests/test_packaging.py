"""What gets installed: pyxc's wheel, its Python package, and the projects that `generate` writes."""

import os
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging

API_SCRIPT = """
    import pyxc
    (module,) = pyxc.build("good.pyx", output="out", directives={"cdivision": True})
    assert (module.name, module.path.parent.name, module.warnings) == ("good", "out", [])
    assert pyxc.build("good.pyx", directives={"cdivision": True})[0].cached
    import good
    assert (good.halve(-7), good.__pyxc_version__) == (-3, pyxc.__version__)

    (error,) = pyxc.check("bad.pyx")
    assert (error.severity, error.name, error.line, error.column) == ("error", "undeclared-name", 2, 6)
    assert str(error).startswith("bad.pyx:2:6: error: " + error.message)
    for call, expected in [
        (lambda: pyxc.build("bad.pyx"), pyxc.BuildError),
        (lambda: pyxc.check("good.pyx", directives={"no_such": 1}), ValueError),
        (lambda: pyxc.check("good.pyx", include_dirs="one"), TypeError),
        (lambda: pyxc.check("good.pyx", no_such=1), TypeError),
    ]:
        try:
            call()
        except expected as raised:
            print(getattr(raised, "diagnostics", [error]) == [error])
"""


def new_environment(pyxc, *packages):
    pyxc.run(pyxc.python, "-m", "venv", "env")
    pyxc.run("env/bin/python", "-m", "pip", "install", *packages)
    return pyxc.folder / "env/bin"


@pytest.mark.skipif("PYXC_WHEEL" not in os.environ, reason="scripts/test builds the wheel, and names it in PYXC_WHEEL")
def test_the_wheel_works_in_a_new_environment(pyxc):
    programs = new_environment(pyxc, Path(os.environ["PYXC_WHEEL"]).absolute())
    assert (programs / "pyxc").read_bytes().startswith(b"\x7fELF"), "a script would add Python's start-up to each build"
    found = pyxc.run(programs / "pyxc", "doctor", PYXC_PYTHON="").stdout
    assert f"at {programs}/python3" in found
    assert f"files in {programs.parent}/share/pyxc" in found

    pyxc.write("m.pyx", "from libc.math cimport sqrt\ndef root(double x): return sqrt(x)\n")
    pyxc.run(programs / "pyxc", "build", "m.pyx", PYXC_PYTHON="")
    assert pyxc.run(programs / "python", "-c", "import m; print(m.root(9))").stdout == "3.0\n"

    pyxc.write("good.pyx", "def halve(int x): return x // 2\n")
    pyxc.write("bad.pyx", "x = 1\ncdef missing y\n")
    assert pyxc.run(programs / "python", pyxc.write("use.py", API_SCRIPT)).stdout.split() == ["True"] * 4


def test_a_generated_project_installs_without_pyxc_or_the_sources(pyxc):
    pyxc.write("work/top/__init__.py", "from .sums import total\n")
    pyxc.write(
        "work/top/sums.pyx",
        """
        from cython.parallel import prange
        def total(const double[:] values):
            cdef double result = 0
            cdef Py_ssize_t i
            for i in prange(values.shape[0], nogil=True):
                result += values[i]
            return result
        """,
    )
    pyxc.write(
        "work/top/wrapped.pyx",
        """
        # distutils: sources = c/scale.c
        cdef extern from "c/scale.h":
            int scale(int)
        value = scale(2)
        """,
    )
    pyxc.write("work/top/c/scale.h", "int scale(int);")
    pyxc.write("work/top/c/scale.c", '#include "../../factor.h"\nint scale(int x) { return FACTOR * x; }')
    pyxc.write("work/factor.h", "#define FACTOR (20 + EXTRA)")
    pyxc.write("work/alone.pyx", "def fail(): raise KeyError\n")
    pyxc("generate", "work/top", "work/alone.pyx", "-DEXTRA=1", "-o", "project")
    shutil.rmtree(pyxc.folder / "work")
    assert str(pyxc.folder) not in (pyxc.folder / "project/setup.py").read_text()
    (pyxc.folder / "project").rename(pyxc.folder / "moved")

    programs = new_environment(pyxc, "./moved")
    code = "import alone, array, top, top.wrapped; print(top.total(array.array('d', range(100))), top.wrapped.value)"
    assert pyxc.run(programs / "python", "-I", "-c", code).stdout == "4950.0 42\n"
    assert 'alone.pyx", line 1' in pyxc.run(programs / "python", "-c", "import alone; alone.fail()", expect=1).stderr
    assert "No module named 'pyxc'" in pyxc.run(programs / "python", "-I", "-c", "import pyxc", expect=1).stderr
