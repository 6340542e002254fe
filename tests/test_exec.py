"""`pyxc exec`: builds that were written for Cython, run unchanged."""

import shutil

import pytest

SOURCE = """
    from libc.math cimport sqrt
    include "scale.pxi"

    def root(double x, int a, int b):
        return SCALE * sqrt(x), a // b
"""

CHECK = "import {0} as m; print(m.root(4, -7, 2), m.__name__, hasattr(m, '__pyxc_version__'))"


@pytest.fixture
def package(pyxc):
    pyxc.write("pack/__init__.py", "")
    pyxc.write("pack/fast.pyx", SOURCE)
    pyxc.write("pack/scale.pxi", "cdef double SCALE = 10\n")
    return pyxc


def build(pyxc, setup):
    pyxc.write("setup.py", setup)
    return pyxc("exec", "--", pyxc.python, "setup.py", "build_ext", "--inplace")


def test_cythonize_takes_patterns_directives_and_distutils_comments(package):
    package.write("pack/left_out.pyx", "not Cython at all\n")
    package.write("pack/twice.c", "int twice(int x) { return FACTOR * x; }\n")
    package.write(
        "pack/mixed.pyx",
        """
        # distutils: sources = pack/twice.c
        # distutils: define_macros = FACTOR=2
        cdef extern int twice(int)
        value = twice(21)
        """,
    )
    package.write("pack/words.pyx", "from libcpp.string cimport string\ncdef string s = b'ab'\nsize = s.size()\n")
    build(
        package,
        """
        from Cython.Build import cythonize
        from setuptools import setup
        modules = cythonize("pack/*.pyx", exclude="pack/left_*", compiler_directives={"cdivision": True})
        setup(packages=["pack"], ext_modules=modules)
        """,
    )
    assert package.evaluate(CHECK.format("pack.fast")) == "(20.0, -3) pack.fast True"
    assert package.evaluate("from pack import mixed, words; print(mixed.value, words.size)") == "42 2"


def test_setuptools_finds_it_unasked_and_shipped_c_is_left_alone(package):
    shipped = package.write("pack/fast.c", "#error shipped\n")
    build(
        package,
        """
        from setuptools import Extension, setup
        setup(packages=["pack"], ext_modules=[Extension("pack.fast", ["pack/fast.pyx"])])
        """,
    )
    assert package.evaluate(CHECK.format("pack.fast")) == "(20.0, -4) pack.fast True"
    assert shipped.read_text() == "#error shipped\n"


@pytest.mark.skipif(shutil.which("cmake") is None, reason="needs CMake")
def test_cmake_compiles_the_one_file_that_it_asked_for(package):
    package.write(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.22)
        project(fast C)
        find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
        add_custom_command(OUTPUT fast.c COMMAND cython -3 -M --module-name fast -o fast.c
                           ${PROJECT_SOURCE_DIR}/pack/fast.pyx)
        Python_add_library(fast MODULE fast.c)
        """,
    )
    package("exec", "--", "cmake", "-B", "out", f"-DPython_EXECUTABLE={package.python}")
    package("exec", "--", "cmake", "--build", "out")
    assert package.evaluate(CHECK.format("fast"), PYTHONPATH="out") == "(20.0, -4) fast True"
    assert "scale.pxi" in (package.folder / "out/fast.c.dep").read_text()


def test_the_version_is_the_one_that_builds_ask_for(pyxc):
    assert pyxc("exec", "--", "cython", "--version").stdout == "Cython version 3.3.0\n"
    script = "import Cython, importlib.metadata as m; print(m.version('Cython'), 'stand_in' in Cython.__file__)"
    assert pyxc("exec", "--", pyxc.python, "-c", script).stdout == "3.3.0 True\n"


def test_failures_are_passed_on(pyxc):
    pyxc.write("bad.pyx", "cdef int x = 1.5\n")
    assert "bad.pyx:1:14: error" in pyxc("exec", "--", "cython", "bad.pyx", expect=1).stderr
    assert "cannot run 'no-such-program'" in pyxc("exec", "--", "no-such-program", expect=1).stderr
    pyxc("exec", "--", "sh", "-c", "exit 7", expect=7)


def test_typed_python_runs_uncompiled(pyxc):
    pyxc.write(
        "typed.py",
        """
        import cython
        from cython.parallel import prange

        Pair = cython.struct(a=cython.int, b=cython.double)

        @cython.cfunc
        @cython.returns(int)
        @cython.locals(n=cython.int)
        @cython.boundscheck(False)
        def total(n, view: cython.double[:, ::1] = None):
            result = cython.declare(cython.long)
            with cython.nogil:
                for i in prange(n, num_threads=2):
                    result += i
            return result

        print(cython.compiled, total(4), Pair(1).b, cython.cast(cython.int, 2.5), end=' ')
        print(cython.cdiv(-7, 2), cython.cmod(-7, 2))
        """,
    )
    assert pyxc("exec", "--", pyxc.python, "typed.py").stdout == "False 6 0.0 2 -3 -1\n"


def test_declarations_of_modules_are_the_modules_uncompiled(pyxc):
    script = """if True:
        from cython.cimports.libc.math import sqrt
        from cython.cimports.libc import math
        from cython.cimports.os.path import basename
        from cython.cimports import json
        import Cython.Shadow
        print(sqrt(9), math.floor(1.5), basename("a/b"), json.dumps(1), Cython.Shadow.compiled, Cython.cdiv(7, 2))
        """
    assert pyxc("exec", "--", pyxc.python, "-c", script).stdout == "3.0 1 b 1 False 3\n"


SETTINGS = """
    IF WIDE:
        cdef long items[SIZE]
    ELSE:
        cdef char items[SIZE]
    DEF HIDDEN = "source"
    values = sizeof(items), LABEL, HIDDEN
"""


@pytest.mark.parametrize(
    "modules",
    ["cythonize('settings.pyx', compile_time_env=names)", "[Extension('settings', ['settings.pyx'], **own)]"],
)
def test_a_build_gives_compile_time_names(pyxc, modules):
    pyxc.write("settings.pyx", SETTINGS)
    build(
        pyxc,
        f"""
        from setuptools import setup
        from Cython.Build import cythonize
        from Cython.Distutils import Extension, build_ext
        names = dict(WIDE=True, SIZE=3, LABEL=("it's, a=b", b"x", -1.5, None, [2]), HIDDEN="build", UNUSED=object())
        own = dict(cython_compile_time_env=names, cython_c_in_temp=True)
        setup(ext_modules={modules}, cmdclass=dict(build_ext=build_ext))
        """,
    )
    expected = (24, ("it's, a=b", b"x", -1.5, None, [2]), "source")
    assert pyxc.evaluate("import settings; print(settings.values)") == str(expected)


def test_the_commands_give_compile_time_names(pyxc):
    pyxc.write("settings.pyx", SETTINGS)
    pyxc("exec", "--", "cythonize", "-i", "-E", "WIDE=False,SIZE=5", "-E", "LABEL=word", "settings.pyx")
    assert pyxc.evaluate("import settings; print(settings.values)") == "(5, 'word', 'source')"
    for size in (1, 2):
        pyxc("build", "-E", "WIDE=0", "-E", f"SIZE={size}", "-E", "LABEL='a, b'", "settings.pyx")
        assert pyxc.evaluate("import settings; print(settings.values)") == f"({size}, 'a, b', 'source')"
    assert "'SIZE' is not a Python literal" in pyxc("check", "-E", "SIZE=1 1", "settings.pyx", expect=1).stderr
    assert "NAME=VALUE" in pyxc("check", "-E", "SIZE", "settings.pyx", expect=2).stderr


def test_a_build_that_runs_the_compilers_itself_needs_no_flags_for_threads(pyxc):
    pyxc.write(
        "team.pyx",
        """
        from cython.parallel import prange
        def total(int n):
            cdef int i, result = 0
            for i in prange(n, nogil=True, num_threads=2):
                result += i
            return result
        """,
    )
    pyxc.write(
        "make.py",
        """
        import os, subprocess, sysconfig
        from Cython.Compiler.Main import CompilationOptions, compile, default_options
        subprocess.run(["cython", "--generate-shared=support.c"], check=True)
        result = compile("team.pyx", CompilationOptions(default_options, language_level=3))
        assert (result.c_file, result.num_errors) == ("team.c", 0)
        for name in ("team", "support"):
            flags = ["-shared", "-fPIC", "-I" + sysconfig.get_path("include")]
            subprocess.run([os.environ["CC"], *flags, name + ".c", "-o", name + ".so"], check=True)
        """,
    )
    pyxc("exec", "--", pyxc.python, "make.py")
    assert pyxc.evaluate("import support, team; print(team.total(100))") == "4950"
    assert b"libgomp" not in (pyxc.folder / "support.so").read_bytes()


def test_a_script_called_tempita_does_not_hide_the_library(pyxc):
    pyxc.write("site/tempita/__init__.py", "Template = TemplateError = bunch = looper = sub = 'library'\n")
    pyxc.write("tools/tempita.py", "from Cython import Tempita\nprint(Tempita.sub)\n")
    assert pyxc("exec", "--", pyxc.python, "tools/tempita.py", PYTHONPATH="site").stdout == "library\n"
