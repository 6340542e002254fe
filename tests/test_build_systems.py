"""pyxc under setuptools, CMake and meson: the samples' wheels, and what each helper takes."""

import os
import re
import shutil
import sys

import pytest
from harness import ROOT, Pyxc

pytestmark = pytest.mark.packaging

BACKENDS = {"setuptools": "setuptools", "cmake": "scikit_build_core", "meson": "mesonpy"}

PARALLEL = """
    from cython.parallel import prange
    from libcpp.vector cimport vector
    from scale cimport scaled

    def total(vector[int] values):
        cdef int i, result = 0
        for i in prange(<int>values.size(), nogil=True, num_threads=2):
            result += values[i]
        return scaled(result) // 4
"""


@pytest.fixture
def project(program, tmp_path):
    """These builds are for the Python that has the tools."""
    return Pyxc(program, sys.executable, tmp_path)


def check_wheel(project, system):
    (wheel,) = project.folder.glob("dist/*.whl")
    project.run(sys.executable, "-m", "pip", "install", "--no-index", "--no-compile", "--target", "site", wheel)
    code = f"""if True:
        import array, importlib.util, sys
        sys.path.insert(0, "site")
        from spread_{system} import _spread, deviation
        values = array.array("d", [2, 4, 4, 4, 5, 5, 7, 9])
        print(deviation(values), hasattr(_spread, "__pyxc_version__"), importlib.util.find_spec("pyxc"))
    """
    assert project.run(sys.executable, "-I", "-S", "-c", code).stdout == "2.0 True None\n"
    audit = " ".join(project.run(sys.executable, "-m", "auditwheel", "show", wheel).stdout.split())
    assert re.search(r'consistent with the following platform tag: "manylinux_', audit), audit


def pip_wheel(project, *arguments, **variables):
    project.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", *arguments, **variables)


@pytest.mark.parametrize("system", BACKENDS)
def test_a_sample_builds_a_portable_wheel_that_needs_no_pyxc(project, package_variables, system):
    pytest.importorskip(BACKENDS[system], minversion="64" if system == "setuptools" else None)
    pytest.importorskip("auditwheel")
    shutil.copytree(ROOT / "samples/wheels" / system, project.folder / "sample")
    pip_wheel(project, "--no-build-isolation", "./sample", **package_variables)
    check_wheel(project, system)
    assert (project.folder / "site/spread_cmake/_spread.pyi").exists() == (system == "cmake")


@pytest.mark.skipif("PYXC_WHEEL" not in os.environ, reason="scripts/test builds the wheel, and names it in PYXC_WHEEL")
@pytest.mark.parametrize("system", ["setuptools", "cmake"])
def test_an_isolated_build_finds_the_pyxc_that_pip_installs(project, system):
    wheel = os.path.abspath(os.environ["PYXC_WHEEL"])
    shutil.copytree(ROOT / "samples/wheels" / system, project.folder / "sample")
    settings = project.folder / "sample/pyproject.toml"
    settings.write_text(settings.read_text().replace("pyxc-compiler", f"pyxc-compiler @ file://{wheel}"))
    pip_wheel(project, "./sample")
    check_wheel(project, system)


def write_parallel_module(project, factor):
    project.write("pack/__init__.py", "")
    project.write("pack/sums.pyx", PARALLEL)
    project.write("common/scale.pxd", f"cdef inline int scaled(int x): return {factor} * x\n")


def test_build_ext_takes_the_sources_of_extensions_and_leaves_cython_alone(project, package_variables):
    write_parallel_module(project, 3)
    project.write(
        "setup.py",
        """
        import sys
        from pyxc.setuptools import build_ext
        from setuptools import Extension, setup
        module = Extension("pack.sums", ["pack/sums.pyx"], include_dirs=["common"])
        setup(packages=["pack"], ext_modules=[module], cmdclass={"build_ext": build_ext})
        assert "stand_in" not in repr(sys.modules.get("Cython"))
        """,
    )
    project.run(sys.executable, "setup.py", "build_ext", "--inplace", **package_variables)
    assert (
        project.evaluate("from pack import sums; print(sums.total([1, -8]), sums.__pyxc_version__ > '')") == "-6 True"
    )
    assert sorted(path.suffix for path in (project.folder / "pack").iterdir()) == [".py", ".pyx", ".so"]

    project.write("pack/sums.pyx", "cdef missing y\n")
    failed = project.run(sys.executable, "setup.py", "build_ext", expect=1, **package_variables).stderr
    assert "pack/sums.pyx:1:6: error" in failed
    assert "Traceback" not in failed


@pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")
def test_cmake_passes_on_settings_and_follows_a_changed_declaration_file(project, program):
    write_parallel_module(project, 3)
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(p C CXX)\nadd_subdirectory(pack)\n")
    project.write(
        "pack/CMakeLists.txt",
        """
        find_package(pyxc 0.1 CONFIG REQUIRED)
        pyxc_add_module(any_name sums.pyx CXX MODULE_NAME renamed DIRECTIVES cdivision=True)
        target_include_directories(any_name PRIVATE ../common)
        """,
    )
    settings = [f"-DCMAKE_PREFIX_PATH={program.parent.parent}", f"-DPython_EXECUTABLE={sys.executable}"]
    project.run("cmake", "-B", "out dir", *settings)
    for factor, expected in [(3, "-5"), (5, "-8")]:
        project.write("common/scale.pxd", f"cdef inline int scaled(int x): return {factor} * x\n")
        project.run("cmake", "--build", "out dir")
        assert project.evaluate("import renamed; print(renamed.total([1, -8]))", PYTHONPATH="out dir/pack") == expected
    assert "Translating" not in project.run("cmake", "--build", "out dir").stdout


def test_the_runtime_command_needs_a_request_and_replaces_only_its_own_library(pyxc):
    assert "--output or --print" in pyxc("runtime", expect=2).stderr
    own = pyxc.write("libmine.a", "mine")
    assert "libmine.a" in pyxc("runtime", "-o", own, expect=1).stderr
    assert own.read_text() == "mine"


@pytest.mark.skipif(not shutil.which("ccache"), reason="needs ccache")
def test_a_compiler_cache_recognises_a_module(pyxc):
    pyxc.write("m.pyx", "value = 6 * 7\n")
    pyxc("runtime", "--print", "library")
    variables = {"CC": "ccache " + os.environ.get("CC", "cc"), "CXX": "", "CCACHE_DIR": str(pyxc.folder / "ccache")}
    for _ in range(2):
        pyxc("build", "--force", "m.pyx", **variables)
    counts = dict(line.split() for line in pyxc.run("ccache", "--print-stats", **variables).stdout.splitlines())
    assert (counts["cache_miss"], int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])) == ("1", 1)
    assert pyxc.evaluate("import m; print(m.value)") == "42"


def test_a_generated_project_has_the_current_public_headers(pyxc):
    pyxc.write("user.c", '#include "m.h"\nint from_c(void) { return (int)twice(21); }\n')
    text = "# distutils: sources = user.c\ncdef public api {0} twice({0} x): return 2 * x\ncdef extern int from_c()\n"
    pyxc("build", pyxc.write("m.pyx", text.format("int")))
    pyxc.write("m.pyx", text.format("double"))
    pyxc("generate", "m.pyx", "-o", "project")
    assert "import_m(" in (pyxc.folder / "project/src/m_api.h").read_text()
    for header in ("src/m.h", "native/m.h"):
        assert "double twice(double" in (pyxc.folder / "project" / header).read_text()
