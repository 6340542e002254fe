"""What a user sees when something is wrong, and what is left on disk."""

import json
import os
import re

import pytest

ANSWER = "def answer(): return 42\n"


def script(pyxc, name, text):
    path = pyxc.write(name, "#!/bin/sh\n" + text + "\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "m.pyx",
        "compile m.pyx",
        "build",
        "build m.pyx --no-such-option",
        "build m.pyx --cpu fastest",
        "build m.pyx -j 0",
        "build m.pyx -2 -3",
        "build m.pyx -X boundscheck",
        "build m.pyx -X boundscheck=perhaps",
        "build m.pyx -X no_such_directive=True",
        "build m.pyx --target toaster",
        "generate m.pyx",
        "check m.pyx --format xml",
        "annotate m.pyx m.pyx",
    ],
)
def test_wrong_usage_exits_with_two(pyxc, arguments):
    pyxc.write("m.pyx", ANSWER)
    done = pyxc(*arguments.split(), expect=2)
    assert done.stdout == ""
    assert done.stderr.startswith("pyxc: error: " if arguments else "pyxc compiles")
    assert os.listdir(pyxc.folder) == ["m.pyx"]


@pytest.mark.parametrize("command", ["build", "generate", "check", "annotate", "doctor"])
def test_each_command_has_help(pyxc, command):
    assert re.search(rf"(?m)^  {command} ", pyxc("--help").stdout)
    assert "--python" in pyxc(command, "--help").stdout


def test_an_error_shows_its_place_its_line_and_a_caret(pyxc):
    pyxc.write("m.pyx", "def f():\n    return 'é', <missing>0\n")
    lines = pyxc("build", "m.pyx", expect=1).stderr.splitlines()
    assert lines[0].startswith("m.pyx:2:18: error: ")
    assert lines[2].index("^") == lines[1].index("missing")
    (diagnostic,) = json.loads(pyxc("check", "--format", "json", "m.pyx", expect=1).stdout)["diagnostics"]
    assert [diagnostic[key] for key in ("file", "line", "column", "name")] == ["m.pyx", 2, 18, "undeclared-name"]
    assert pyxc.modules() == []


def test_one_bad_module_does_not_stop_the_others(pyxc):
    pyxc.write("good.pyx", ANSWER)
    pyxc.write("bad.pyx", "x = = 1\ny = 2\nz = )\n")
    errors = pyxc("build", "bad.pyx", "absent.pyx", "good.pyx", expect=1).stderr
    assert re.findall(r"(?m)^bad.pyx:(\d):", errors) == ["1", "3"]
    assert "absent.pyx" in errors
    assert pyxc.evaluate("import good; print(good.answer())") == "42"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("absent.pyx", "cannot find the source file 'absent.pyx'"),
        ("m", "did you mean 'm.pyx'?"),
        ("m.pxd", "is not a .pyx or .py file"),
        ("my-module.pyx", "'my-module' is not a module name"),
        ("empty", "holds no module"),
    ],
)
def test_a_path_that_names_no_module(pyxc, source, expected):
    for name in ("m.pyx", "m.pxd", "my-module.pyx", "empty/notes.txt"):
        pyxc.write(name, "")
    assert expected in pyxc("build", source, expect=1).stderr
    (diagnostic,) = json.loads(pyxc("check", "--format", "json", source, expect=1).stdout)["diagnostics"]
    assert diagnostic["name"] == "missing-file"


def test_two_sources_for_one_module(pyxc):
    sources = [pyxc.write(name, ANSWER) for name in ("a/m.pyx", "b/m.pyx")]
    assert "would both become" in pyxc("build", *sources, "-o", "out", expect=1).stderr
    assert pyxc.modules() == []


def test_bytes_that_are_not_source_give_an_error_and_valid_json(pyxc):
    (pyxc.folder / "m.pyx").write_bytes(bytes(range(256)) * 4)
    assert json.loads(pyxc("check", "--format", "json", "m.pyx", expect=1).stdout)["diagnostics"]


@pytest.mark.parametrize(
    ("text", "place", "problem", "cure"),
    [
        ('\ncdef extern from "absent.h":\n    pass', "2:19", "cannot find the header 'absent.h'", "-I"),
        ("# distutils: libraries = absent", "1:26", "cannot find the library 'absent'", "-L"),
        ("# distutils: sources = absent.c", "1:24", "cannot find 'absent.c'", "give its path"),
        ("cdef extern int absent(int)\nx = absent(1)", "1:17", "nothing defines 'absent'", "-l"),
        ('cdef extern from "stdio.h":\n    int absent\nx = absent', "3:\\d+", "absent", "agrees with its header"),
    ],
    ids=["header", "library", "source", "symbol", "declaration"],
)
def test_what_the_toolchain_lacks_is_named_with_the_cure(pyxc, text, place, problem, cure):
    (pyxc.folder / "m.pyx").write_text(text + "\n")
    errors = pyxc("build", "-q", "m.pyx", expect=1).stderr
    assert re.search(f"(?m)^m.pyx:{place}: error: .*{problem}", errors), errors
    assert cure in errors.rpartition("hint:")[2]
    assert pyxc.modules() == []


def test_a_missing_compiler_is_named(pyxc):
    pyxc.write("m.pyx", ANSWER)
    assert "'no-such-cc', which CC names" in pyxc("build", "m.pyx", CC="no-such-cc", expect=1).stderr
    nothing = {"PATH": str(pyxc.folder), "CC": "", "CXX": ""}
    assert "apt-get install build-essential" in pyxc("build", "m.pyx", **nothing, expect=1).stderr
    assert re.search(r"MISSING +C compiler.*\n.*build-essential", pyxc("doctor", **nothing, expect=1).stdout)
    assert pyxc("check", "m.pyx", **nothing).stderr == ""


def test_doctor_lists_what_it_found(pyxc):
    found = pyxc("doctor").stdout
    assert re.search(r"ok +Python +3\.\d+", found)
    assert re.search(r"ok +C compiler", found)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("s/free_threaded=0/free_threaded=1/", "a free-threaded Python, which is not supported"),
        ("s/version=.*/version=3.10.4/", "Python 3.10.4, which is not supported"),
        ("s/implementation=.*/implementation=pypy/", "pypy, which is not supported"),
        ("s/include=.*/include=nowhere/", "cannot find Python.h"),
        ("d", "does not answer as a Python"),
    ],
)
def test_an_unsuitable_python_is_refused(pyxc, edit, expected):
    python = script(pyxc, "python", f"'{pyxc.python}' \"$@\" | sed '{edit}'")
    assert expected in pyxc("build", pyxc.write("m.pyx", ANSWER), "--python", python, expect=1).stderr
    assert pyxc.modules() == []


def test_a_missing_python_is_named(pyxc):
    errors = pyxc("build", pyxc.write("m.pyx", ANSWER), "--python", "python9", expect=1).stderr
    assert "cannot find the Python 'python9'" in errors


def test_an_output_that_cannot_be_written(pyxc):
    pyxc.write("file", "")
    assert "cannot write 'file/out'" in pyxc("build", pyxc.write("m.pyx", ANSWER), "-o", "file/out", expect=1).stderr
    assert "PYXC_CACHE_DIR" in pyxc("build", "m.pyx", PYXC_CACHE_DIR="file/cache", expect=1).stderr


@pytest.mark.parametrize("broken", ["def answer(:\n", 'cdef extern from "absent.h":\n    pass\n'])
def test_a_failed_build_leaves_the_previous_module(pyxc, broken):
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    pyxc("build", pyxc.write("m.pyx", broken), expect=1)
    assert pyxc.evaluate("import m; print(m.answer())") == "42"


def test_a_module_that_pyxc_did_not_build_is_kept(pyxc):
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    (module,) = pyxc.modules()
    pyxc.run("strip", module)
    pyxc("build", "m.pyx")
    module.write_bytes(b"\x7fELF from another compiler")
    assert "pyxc did not generate it" in pyxc("build", "--force", "m.pyx", expect=1).stderr
    assert module.read_bytes() == b"\x7fELF from another compiler"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("m.html", "annotate m.pyx"),
        ("m.html", "build --annotate m.pyx"),
        ("m.json", "annotate m.pyx --format json -o m.json"),
        ("m.pyx", "annotate m.pyx -o m.pyx"),
        ("setup.py", "generate m.pyx -o ."),
        ("src/m.cpp", "generate m.pyx -o ."),
    ],
)
def test_a_file_that_pyxc_did_not_write_is_kept(pyxc, name, arguments):
    pyxc.write("m.pyx", ANSWER)
    mine = pyxc.write(name, "# mine\n")
    before = sorted(pyxc.folder.rglob("*"))
    assert "pyxc did not generate it" in pyxc(*arguments.split(), expect=1).stderr
    assert mine.read_text() == "# mine\n"
    assert sorted(pyxc.folder.rglob("*")) == before


def test_generate_replaces_its_own_files_but_not_edited_ones(pyxc):
    pyxc("generate", pyxc.write("old.pyx", ANSWER), "-o", "out")
    pyxc("generate", pyxc.write("new.pyx", ANSWER), "-o", "out")
    assert os.listdir(pyxc.folder / "out/src") == ["new.cpp"]
    setup = pyxc.folder / "out/setup.py"
    setup.write_text(setup.read_text() + "# mine\n")
    assert "has been edited" in pyxc("generate", "new.pyx", "-o", "out", expect=1).stderr
    assert setup.read_text().endswith("# mine\n")
