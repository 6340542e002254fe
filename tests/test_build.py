"""`pyxc build`: where modules go, what they are built from, and when they are built again."""

import os
import pty
import shutil
import subprocess

import pytest

ANSWER = "def answer(): return 42\n"
FROM_HEADER = """
    cdef extern from "value.h":
        int VALUE
    def answer(): return VALUE
"""
FROM_FUNCTION = """
    cdef extern from *:
        "int triple(int);"
        int triple(int)
    def answer(): return triple(14)
"""


def answer(pyxc, module="m", **variables):
    return pyxc.evaluate(f"import {module}; print({module}.answer())", **variables)


def needed_libraries(pyxc):
    return pyxc.run("readelf", "-d", *pyxc.modules()).stdout


def test_a_module_is_built_beside_its_source_and_nothing_else_is(pyxc):
    pyxc.write("src/m.pyx", ANSWER)
    done = pyxc("build", "src/m.pyx")
    name = "m" + pyxc.evaluate("import sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'))")
    assert done.stdout == f"wrote src/{name}\n" or done.stdout == f"wrote src/{name} (cached)\n"
    assert sorted(os.listdir(pyxc.folder / "src")) == [name, "m.pyx"]
    version = pyxc.evaluate("import m; print('pyxc', m.__pyxc_version__)", PYTHONPATH="src")
    assert version == pyxc("--version").stdout.strip()


def test_a_module_exports_only_its_entry_and_needs_no_cpp_or_openmp_library(pyxc):
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    exported = pyxc.run("nm", "-D", "--defined-only", *pyxc.modules()).stdout.split()[2::3]
    assert [name for name in exported if not name.startswith("_")] == ["PyInit_m"]
    assert "c++" not in needed_libraries(pyxc)
    assert "omp" not in needed_libraries(pyxc)


def test_paths_may_hold_spaces_and_punctuation(pyxc):
    pyxc.write("it's a $dir, é#/value.h", "#define VALUE 1")
    source = pyxc.write("it's a $dir, é#/m.pyx", FROM_HEADER)
    pyxc("build", source, "-o", "out put")
    pyxc.write("it's a $dir, é#/value.h", "#define VALUE 2")
    pyxc("build", source, "-o", "out put")
    assert answer(pyxc, PYTHONPATH="out put") == "2"


def test_a_file_is_named_by_the_packages_that_hold_it(pyxc):
    pyxc.write("top/__init__.py", "")
    pyxc.write("top/inner/__init__.py", "")
    pyxc.write("top/shared.pxd", "cdef enum:\n    SIZE = 7\n")
    pyxc("build", pyxc.write("top/inner/m.pyx", "from top.shared cimport SIZE\ndef answer(): return __name__, SIZE\n"))
    assert answer(pyxc, "top.inner.m") == "('top.inner.m', 7)"


def test_a_package_folder_is_built_whole(pyxc):
    pyxc.write("src/top/__init__.py", "from .inner.m import answer\n")
    pyxc.write("src/top/__main__.py", "")
    pyxc.write("src/top/inner/__init__.py", "")
    pyxc.write("src/top/inner/m.pyx", ANSWER)
    pyxc.write("src/top/inner/m.py", "raise ImportError('the fallback was compiled')\n")
    pyxc("build", "src/top/", "-o", "out", "-j", "2")
    built = [str(path.relative_to(pyxc.folder)).split(".")[0] for path in pyxc.modules()]
    assert built == ["out/top/__init__", "out/top/inner/__init__", "out/top/inner/m"]
    assert answer(pyxc, "top", PYTHONPATH="out") == "42"


@pytest.mark.parametrize("way", ["option", "sys.path"])
def test_declarations_are_found_elsewhere(pyxc, way):
    pyxc.write("far/sizes.pxd", 'cdef extern from "sizes.h":\n    int SIZE\n')
    pyxc.write("far/sizes.h", "#define SIZE 9")
    source = pyxc.write("m.pyx", "from sizes cimport SIZE\ndef answer(): return SIZE\n")
    pyxc("check", source, expect=1)
    if way == "option":
        pyxc("build", "-I", "far", source)
    else:
        pyxc("build", source, PYTHONPATH="far")
    assert answer(pyxc) == "9"


def test_numpy_headers_need_no_flag(pyxc):
    text = 'cdef extern from "numpy/ndarraytypes.h":\n    int NPY_DOUBLE\ndef answer(): return NPY_DOUBLE\n'
    pyxc("build", pyxc.write("m.pyx", text))
    assert answer(pyxc) == pyxc.evaluate("import numpy; print(numpy.dtype('d').num)")


def test_a_header_named_like_a_system_one_does_not_hide_it(pyxc):
    pyxc.write("string.h", "#define VALUE 3")
    pyxc("build", pyxc.write("m.pyx", FROM_HEADER.replace("value.h", "string.h")))
    assert answer(pyxc) == "3"


def test_macros_and_flag_variables_reach_the_compiler(pyxc):
    source = pyxc.write("m.pyx", FROM_HEADER)
    pyxc.write("value.h", "")
    pyxc("build", "-DVALUE=5", source)
    assert answer(pyxc) == "5"
    pyxc("build", "-DVALUE=5", source, CFLAGS=os.environ.get("CFLAGS", "") + " -UVALUE '-DVALUE=(3 + 3)'")
    assert answer(pyxc) == "6"


def test_directives_come_from_the_command_line(pyxc):
    source = pyxc.write("m.pyx", "def answer(int a=-7, int b=2): return a // b\n")
    pyxc("build", "-X", "boundscheck=False,cdivision=True", source)
    assert answer(pyxc) == "-3"
    pyxc("build", source)
    assert answer(pyxc) == "-4"


def test_language_level_two(pyxc):
    source = pyxc.write("m.pyx", "def answer():\n    print 7 / 2,\n    return ''\n")
    pyxc("build", "-2", source)
    assert answer(pyxc) == "3"


@pytest.mark.parametrize(
    ("comment", "flags", "expected"), [("", [], "0"), ("", ["--cplus"], "1"), ("# distutils: language = c++", [], "1")]
)
def test_extern_blocks_compile_as_c_unless_cpp_is_asked_for(pyxc, comment, flags, expected):
    pyxc.write("value.h", "#ifdef __cplusplus\n#define VALUE 1\n#else\n#define VALUE 0\n#endif\n")
    pyxc("build", pyxc.write("m.pyx", f"    {comment}{FROM_HEADER}"), *flags)
    assert answer(pyxc) == expected


def test_distutils_comments_add_sources_folders_and_macros(pyxc):
    pyxc.write("src/include/factor.h", "#define FACTOR (ONE + TWO)")
    pyxc.write("src/c/triple.c", '#include "factor.h"\nint triple(int x) { return FACTOR * x; }')
    comments = """
    # distutils: sources = c/triple.c
    # distutils: include_dirs = include
    # distutils: define_macros = ONE=1
    # distutils: extra_compile_args = -DTWO=2"""
    source = pyxc.write("src/m.pyx", comments + FROM_FUNCTION)
    pyxc("build", source, "-o", ".")
    assert answer(pyxc) == "42"
    pyxc.write("src/c/triple.c", "int triple(int x) { return x; }")
    pyxc("build", source, "-o", ".")
    assert answer(pyxc) == "14"


def test_a_shared_library_is_found_again_at_import(pyxc):
    pyxc.run(
        "cc", "-shared", "-fPIC", pyxc.write("lib/t.c", "int triple(int x) { return 3 * x; }"), "-o", "lib/libt.so"
    )
    pyxc("build", "-L", "lib", "-l", "t", pyxc.write("m.pyx", FROM_FUNCTION))
    assert answer(pyxc) == "42"


def test_a_changed_static_library_is_linked_again(pyxc):
    source = pyxc.write("m.pyx", FROM_FUNCTION)
    for factor in (3, 4):
        pyxc.run("cc", "-c", "-fPIC", pyxc.write("t.c", f"int triple(int x) {{ return {factor} * x; }}"))
        pyxc.run("ar", "rcs", "libt.a", "t.o")
        pyxc("build", "-L.", "-lt", source)
        assert answer(pyxc) == str(14 * factor)


def test_debug_records_the_source_lines(pyxc):
    pyxc("build", "--debug", pyxc.write("m.pyx", ANSWER))
    assert answer(pyxc) == "42"
    assert "m.pyx" in pyxc.run("readelf", "--debug-dump=decodedline", *pyxc.modules()).stdout


def test_a_native_build_runs_here(pyxc):
    assert "=native" in pyxc("build", "--cpu", "native", "--force", "-v", pyxc.write("m.pyx", ANSWER)).stderr
    assert answer(pyxc) == "42"


@pytest.mark.parametrize("command", ["build", "check", "annotate", "generate"])
def test_no_command_runs_the_users_code(pyxc, command):
    trap = "open('ran', 'w').close()\n"
    for name in ("m.py", "sysconfig.py", "site.py", "unicodedata.py"):
        pyxc.write(name, trap + "import sysconfig\nname = '\\N{BULLET}'\n")
    cache = {} if command == "build" else {"PYXC_CACHE_DIR": "cache"}
    pyxc(command, "m.py", *(["-o", "out"] if command == "generate" else []), **cache)
    assert not (pyxc.folder / "ran").exists()


def test_a_terminal_gets_a_progress_line_that_is_then_erased(pyxc):
    reader, writer = pty.openpty()
    command = [pyxc.program, "check", "-j1", pyxc.write("a.pyx", ANSWER).name, pyxc.write("b.pyx", ANSWER).name]
    subprocess.run(command, cwd=pyxc.folder, env=pyxc.environment(TERM="xterm"), stderr=writer, check=True)
    os.write(writer, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    assert b"[1/2] b.pyx" in shown
    assert shown.endswith(b"\r\x1b[K$")


@pytest.mark.skipif(not shutil.which("clang"), reason="needs Clang")
def test_cc_chooses_the_compiler(pyxc):
    pyxc("build", pyxc.write("m.pyx", ANSWER), CC="clang", CXX="clang++", CFLAGS="-O0")
    assert answer(pyxc) == "42"
    assert "clang" in pyxc.run("readelf", "-p", ".comment", *pyxc.modules()).stdout


def test_a_very_deep_expression_does_not_exhaust_the_stack(pyxc):
    assert pyxc("check", "-q", pyxc.write("m.py", "def f(x): return x" + " + x" * 3000 + "\n")).stderr == ""
