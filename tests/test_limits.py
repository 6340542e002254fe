"""Input that is too large is an error at its line, input that is merely deep or long compiles, and a fault
of pyxc's own says whose it is and where."""

import json
import re
import textwrap

import pytest

NUMBA = "from numba import njit\n"


def numbered(template, count):
    return "".join(template.replace("#", str(number)).replace("$", str(number + 1)) for number in range(count))


def nested(template, depth, innermost):
    for _ in range(depth):
        innermost = template.replace("@", textwrap.indent(innermost, " "))
    return innermost + "\n"


TOO_LARGE = {
    "brackets.py": ("\nx = " + "(" * 300 + ")" * 300, "2", "too many nested parentheses"),
    "negations.py": ("x = " + "not " * 2000 + "a", "1", "nested too deeply"),
    "sum.py": ("x = a" + " + a" * 5000, "1", "too long"),
    "alternatives.py": ("x = a" + " or a" * 5000, "1", "too long"),
    "comparisons.py": ("x = a" + " < a" * 5000, "1", "too long"),
    "decorators.py": ("@a\n" * 300 + "def f(): pass", "201", "over 200 decorators"),
    "managers.py": ("with a" + ", a" * 300 + ": pass", "1", "over 200 context managers"),
    "arguments.py": ("\nf(" + "a.x, " * 4100 + ")", "2", "over 4000 objects wait"),
    "number.py": ("\nx = 0b" + "1" * 100_001, "2", "over 100000 digits"),
    "text.pyx": ("DEF A = '" + "a" * 1024 + "'\n" + "DEF A = A + A\n" * 40, "14", "so long a compile-time sequence"),
    "fused.pyx": (
        numbered("ctypedef fused T#:\n    int\n    long\n", 30) + "def f(" + numbered("T# a#, ", 30) + "): pass",
        "91",
        "over 4096 combinations",
    ),
    "structs.pyx": (
        "cdef struct S0:\n int a\n" + numbered("cdef struct S$:\n S# a, b\n", 50),
        "36",
        "over 100000 fields",
    ),
    "tuples.pyx": ("ctypedef int T0\n" + numbered("ctypedef (T#, T#) T$\n", 50), "18", "over 100000 fields"),
    "doubling.py": (NUMBA + "@njit('(i8,)')\ndef f(x):\n" + "    x = (x, x)\n" * 50, r"2\d", "has grown too large"),
    "joining.py": (NUMBA + "@njit('(i8,)')\ndef f(x):\n    x = (x,)\n" + "    x += x\n" * 50, "18", "over 10000 items"),
    "instances.py": (
        NUMBA + "@njit\ndef g(x):\n    return g((x,))\n@njit('(i8,)')\ndef f(x):\n    return g(x)",
        "[34]",
        "nest without end",
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_limit_is_an_error_at_its_line(pyxc, name):
    source, line, message = TOO_LARGE[name]
    (pyxc.folder / name).write_text(source + "\n")
    errors = pyxc("check", name, expect=1).stderr
    assert re.match(rf"{name}:{line}:\d+: error: .*{message}", errors), errors[:500]


def test_includes_cannot_circle_or_multiply(pyxc):
    pyxc.write("a.pxi", 'include "b.pxi"\n')
    pyxc.write("b.pxi", 'pass\ninclude "./a.pxi"\n')
    errors = pyxc("check", pyxc.write("circle.pyx", 'include "a.pxi"\n').name, expect=1).stderr
    assert re.match(r"b.pxi:2:9: error: './a.pxi' includes itself", errors)
    for number in range(40):
        pyxc.write(f"{number}.pxi", f'include "{number + 1}.pxi"\n' * 2)
    pyxc.write("40.pxi", "pass\n")
    errors = pyxc("check", pyxc.write("tree.pyx", 'include "0.pxi"\n').name, expect=1).stderr
    assert re.match(r"\d+.pxi:\d:9: error: files are included over 10000 times", errors)


def test_a_flood_of_diagnostics_is_cut_short_but_keeps_an_error(pyxc):
    pyxc.write("m.pyx", "cdef int a\ncdef unsigned b\nx = [" + "a < b, " * 3000 + "missing]\n")
    found = json.loads(pyxc("check", "--format", "json", "m.pyx", expect=1).stdout)["diagnostics"]
    assert [each["name"] for each in found if each["name"] != "sign-compare"] == ["limit", "undeclared-name"]
    assert len(found) == 1002
    *_, excerpt, caret = pyxc("check", "m.pyx", expect=1).stderr.split("[undeclared-name]")[1].splitlines()[:3]
    assert len(excerpt) < 500
    assert caret.index("^") == excerpt.index("missing")


@pytest.mark.parametrize(
    "source",
    [
        lambda size: nested("try:\n g()\nfinally:\n@", size, "g()"),
        lambda size: "def f():\n" + textwrap.indent(nested("try:\n if g(): return 1\nfinally:\n@", size, "g()"), " "),
        lambda size: nested("try:\n@\nfinally:\n g()", size, "g()"),
        lambda size: nested("with a as b:\n@", size, "g()"),
    ],
    ids=["clauses", "returns", "bodies", "managers"],
)
def test_code_grows_with_the_depth_and_no_faster(pyxc, source):
    codes = [pyxc("dump", "--stage", "code", pyxc.write("m.py", source(depth))).stdout for depth in (20, 40)]
    assert codes[1].count("\n") < 2.5 * codes[0].count("\n")


def test_a_table_of_literals_is_data_and_not_code(pyxc):
    rows = [f"x = [{numbered('''{'n': [#, -#.5], 'tags': {None}}, ''', count)}]" for count in (100, 2000)]
    codes = [pyxc("dump", "--stage", "code", pyxc.write("m.py", each)).stdout for each in rows]
    assert codes[0].count("\n") == codes[1].count("\n")


def test_a_kernel_may_have_a_long_table(pyxc):
    source = f"{NUMBA}TABLE = ({numbered('#, ', 20_000)})\n@njit('(i8,)')\ndef f(x):\n    return TABLE[x]\n"
    assert pyxc("check", "--strict", pyxc.write("m.py", source)).stderr == ""


def test_a_long_chain_of_copies_keeps_its_value(pyxc):
    body = numbered("        x# = x$\n", 60) + "        x60 = 2**70 if turn > 5 else 1.5\n"
    source = "def f():\n    " + numbered("x# = ", 61) + "0\n    for turn in range(70):\n" + body + "    return x0\n"
    pyxc("build", pyxc.write("m.py", source))
    assert pyxc.evaluate("import m; print(m.__file__.endswith('.so'), m.f())") == f"True {2**70}"


def test_a_crash_names_the_line_and_the_culprit(pyxc):
    """The Python that is asked for a character's name makes the thread that waits for it crash."""
    crasher = pyxc.write("crasher", "#!/bin/sh\nkill -SEGV $(ls /proc/$PPID/task | grep -vx $PPID); sleep 1\n")
    python = pyxc.write("python", f"#!/bin/sh\n'{pyxc.python}' \"$@\" | sed 's|executable=.*|executable={crasher}|'\n")
    for script in (crasher, python):
        script.chmod(0o755)
    pyxc.write("m.py", "def f():\n    x = 1\n    return '\\N{NO SUCH CHARACTER}'\n")
    errors = pyxc("check", "m.py", "--python", python, expect=-11).stderr
    assert "m.py:3:5: error: internal error" in errors
    assert "a fault in pyxc, not in your code" in errors
