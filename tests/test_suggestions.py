"""The report's suggestions: that their edits can be made as they stand, and that it holds back those that are wrong."""

import json
import re
import sys

import pytest
from harness import ROOT

sys.path.insert(0, str(ROOT / "benchmarks"))
from suggestions import PROGRAMS, edited

COMPARE = """
import numpy as np, before, after
results = [function(*arguments) for function, arguments in (before.example(12), after.example(12))]
assert type(results[0]) is type(results[1]), results
np.testing.assert_allclose(*results, rtol={tolerance})
"""


def suggestions_for(pyxc, source):
    # Without optimisation, the C compiler has no remarks.
    done = pyxc("annotate", source, "--format", "json", CFLAGS="", CXXFLAGS="", CC="gcc", CXX="g++")
    return json.loads(done.stdout)["suggestions"]


def names_for(pyxc, name, text):
    return [each["name"] for each in suggestions_for(pyxc, pyxc.write(name, text))]


def with_first_suggestion(pyxc, name, text):
    source = pyxc.write(name, text)
    return edited(source.read_text(encoding="utf-8"), suggestions_for(pyxc, source)[0]["edits"])


@pytest.mark.parametrize("slow", PROGRAMS, ids=lambda path: path.name)
def test_the_first_suggestion_cures_a_slow_program(pyxc, slow):
    text = slow.read_text()
    before = pyxc.write("before" + slow.suffix, text)
    first = suggestions_for(pyxc, before)[0]
    assert first["name"] == re.search(r"Suggestion: ([a-z-]+)", text)[1]
    after = pyxc.write("after" + slow.suffix, edited(text, first["edits"]))
    assert suggestions_for(pyxc, after) == []
    if first["name"] != "untyped-instance":  # which still takes objects from a list
        pyxc("check", after, "--no-objects-in", first["function"])
    pyxc("build", before, after)
    pyxc.evaluate(COMPARE.format(tolerance=1e-12 if first["name"] == "fastmath" else 0))


def test_the_deepest_loop_comes_first_and_calls_count(pyxc):
    source = pyxc.write(
        "m.pyx",
        """
        def shallow(double[::1] a):
            total = 0
            for i in range(a.shape[0]):
                total += a[i] * a[i] * a[i] + a[i]
            return total

        cdef double called(double[::1] a):
            total = 0
            for i in range(a.shape[0]):
                total += a[i]
            return total

        def deep(double[::1] a):
            total = 0
            for _ in range(3):
                for _ in range(4):
                    total += called(a)
            return total
        """,
    )
    found = suggestions_for(pyxc, source)
    assert [(each["function"], each["depth"], each["line"], each["lines"]) for each in found] == [
        ("called", 3, 8, [10, 11]),
        ("deep", 2, 14, [17]),
        ("shallow", 1, 2, [4]),
    ]
    assert found[0]["cause"] == "`total` is a Python object because line 8 assigns it an int, and line 10 a float"


def test_declared_integers_raise_where_they_would_wrap(pyxc):
    text = """
        def factorial(int n):
            result = 1
            for i in range(1, n + 1):
                result *= i
            return result
        """
    pyxc("build", pyxc.write("edited.pyx", with_first_suggestion(pyxc, "m.pyx", text)))
    assert pyxc.evaluate("import edited; print(edited.factorial(20))") == "2432902008176640000"
    assert "OverflowError" in pyxc.run(pyxc.python, "-c", "import edited; edited.factorial(21)", expect=1).stderr


def test_a_masked_hash_is_left_to_wrap(pyxc):
    text = """
        def digest(const unsigned char[::1] data):
            state = 1
            for i in range(data.shape[0]):
                state = ((state ^ data[i]) * 0x100000001B3) & 0xFFFFFFFFFFFF
            return state
        """
    pyxc("build", pyxc.write("edited.pyx", with_first_suggestion(pyxc, "m.pyx", text)), "m.pyx")
    assert pyxc.evaluate("import edited, m; print(edited.digest(b'some text') == m.digest(b'some text'))") == "True"


def test_a_flag_for_none_keeps_the_result_for_no_items(pyxc):
    text = """
        def largest(double[::1] a):
            best = None
            for i in range(a.shape[0]):
                if best is None or a[i] > best:
                    best = a[i]  # so far
            return best, best is not None
        """
    pyxc("build", pyxc.write("edited.pyx", with_first_suggestion(pyxc, "m.pyx", text)))
    code = "import edited, array; print([edited.largest(array.array('d', each)) for each in ([], [-2, -1])])"
    assert pyxc.evaluate(code) == "[(None, False), (-1.0, True)]"


def test_a_check_for_zero_that_stops_vectors_is_named(pyxc):
    text = """
        cimport cython
        cdef public void divide(double* a, const double* b, int n):
            for i in range(n):
                a[i] /= b[i]
        """
    assert names_for(pyxc, "m.pyx", text) == ["division-check"]
    after = with_first_suggestion(pyxc, "m.pyx", text)
    assert after.startswith("cimport cython\n@cython.cdivision(True)\ncdef public void")
    assert names_for(pyxc, "m.pyx", after) == []


def test_edits_count_characters_and_follow_the_layout(pyxc):
    text = 'def f(é, n=10):\n\t"""Doc."""\n\tfor _ in range(n):\n\t\té = é * 0.5 + 1\n\treturn é'
    assert with_first_suggestion(pyxc, "m.py", text).startswith("def f(é: float, n: int = 10):\n")
    assert with_first_suggestion(pyxc, "m.pyx", text).startswith("def f(double é, Py_ssize_t n=10):\n")


def test_kernels_are_told_of_threads_types_and_objects(pyxc):
    source = pyxc.write(
        "m.py",
        """
        import fractions

        from numba import njit, prange

        @njit("void(int64[::1])",)
        def serial(a):
            for i in prange(a.shape[0]):
                a[i] += 1

        @njit
        def untyped(a):
            for i in range(len(a)):
                a[i] += 1

        @njit("void(int64[::1])", parallel=True)
        def carried(a):
            last = 0
            for i in prange(a.shape[0]):
                last, a[i] = a[i], last

        @njit("void(int64[::1])")
        def boxed(a):
            for i in range(a.shape[0]):
                print(fractions.Fraction(a[i], 2))
        """,
    )
    found = {each["function"]: each for each in suggestions_for(pyxc, source)}
    assert {function: each["name"] for function, each in found.items()} == {
        "serial": "not-parallel",
        "untyped": "no-signature",
        "carried": "serial-loop",
        "boxed": "objects-in-kernel",
    }
    assert '@njit("void(int64[::1])", parallel=True)\ndef serial' in edited(
        source.read_text(), found["serial"]["edits"]
    )
    assert "'last' outlasts a turn" in found["carried"]["cause"]


def test_what_takes_judgement_has_no_edit(pyxc):
    text = """
        def increase(a):
            for i in range(len(a)):
                a[i] += 1

        for row in range(3):
            for column in range(3):
                print(row * column)
        """
    found = suggestions_for(pyxc, pyxc.write("m.py", text))
    assert [(each["name"], each["line"], each["edits"]) for each in found] == [
        ("module-level-loop", 5, []),
        ("untyped-container", 1, []),
    ]


def test_views_take_extents_and_flags_as_the_arrays_did(pyxc):
    text = """
        import numpy as np
        def rising_rows(table):
            rows, columns = table.shape
            rises = np.ones([rows], dtype=bool)
            for i in range(rows):
                for j in range(1, columns):
                    if rises[i] and table[i, j] < table[i, j - 1]:
                        rises[i] = False
            return rises
        """
    pyxc(
        "check", pyxc.write("edited.pyx", with_first_suggestion(pyxc, "m.pyx", text)), "--no-objects-in", "rising_rows"
    )
    pyxc("build", "edited.pyx")
    code = "import edited, numpy; print(repr(edited.rising_rows(numpy.array([[1.0, 2], [2, 1]]))))"
    assert pyxc.evaluate(code) == "array([ True, False])"


HELD_BACK = {
    "a parameter that may be None": """
        def f(double[::1] a, scale=None):
            for i in range(a.shape[0]):
                if scale is not None:
                    a[i] = a[i] * scale
        """,
    "a parameter that is not a number": """
        def f(double[::1] a, other):
            for i in range(a.shape[0]):
                a[i] = (other * 0.5).sum()
        """,
    "a power of integers": """
        def f(int n):
            total = 0
            for i in range(n):
                total += i**i
            return total
        """,
    "an exponent, which as a C integer would make the power a float": """
        BITS = 3
        def f(n, list out):
            for i in range(n):
                out.append(2**n + i**BITS)
        """,
    "an integer that `cdivision` would divide otherwise": """
        # cython: cdivision=True
        def f(n, double[::1] out):
            for i in range(n):
                out[0] += i / n
        """,
    "sets, which have the operators of bits": """
        def f(a, b):
            for _ in range(3):
                a = a | b
            return a
        """,
    "a constant that a function sets": """
        RATE = 0.5
        def tune(value):
            global RATE
            RATE = value
        def f(double[::1] a):
            for i in range(a.shape[0]):
                a[i] *= RATE
        """,
    "a function of NumPy on an array": """
        import numpy as np
        def f(list arrays):
            return [np.sqrt(each) for each in arrays]
        """,
    "a local that hides a module": """
        import math
        def f(double[::1] a, math):
            for i in range(a.shape[0]):
                a[i] = math.sqrt(a[i])
        """,
    "an array that a turn keeps": """
        import numpy as np
        def f(int n):
            rows = []
            for _ in range(n):
                row = np.zeros(3)
                rows.append(row)
            return rows
        """,
    "an array whose size changes": """
        import numpy as np
        def f(int n, double[::1] out):
            for i in range(n):
                row = np.zeros(i)
                out[i] = row.sum()
        """,
    "a loop that needs the GIL": """
        def f(items, double[::1] out):
            cdef int i
            for i in items:
                with nogil:
                    out[i] = 0
        """,
    "a division that is not of floats alone": """
        def f(double[::1] a, double[::1] b, int k):
            for i in range(a.shape[0]):
                a[i] = a[i] / b[i]
            return k // 2
        """,
    "a function that is rebound": """
        def g(x):
            return x * 0.5
        g = staticmethod(g)
        def f(double[::1] a):
            for i in range(a.shape[0]):
                a[i] = g(a[i])
        """,
    "code outside any loop": """
        def f(x):
            return x * 0.5 + 1
        """,
}


@pytest.mark.parametrize("case", HELD_BACK)
def test_nothing_is_suggested_for(pyxc, case):
    assert names_for(pyxc, "m.pyx", HELD_BACK[case]) == []


def test_a_decorator_may_read_hints(pyxc):
    text = "def f(x):\n    for _ in range(9):\n        x = x * 0.5\n    return x\n"
    assert names_for(pyxc, "m.py", text) == ["untyped-parameter"]
    assert names_for(pyxc, "m.py", "import functools\n@functools.singledispatch\n" + text) == []


def test_an_edit_that_does_not_compile_costs_no_other_its_place(pyxc):
    pyxc.write("m.pxd", "cpdef f(n)")
    text = """
        cpdef f(n):
            for _ in range(n):
                pass
        def g(n):
            for _ in range(n):
                pass
        """
    assert [each["function"] for each in suggestions_for(pyxc, pyxc.write("m.pyx", text))] == ["g"]


def test_the_manual_lists_each_suggestion():
    code = "".join(path.read_text() for path in (ROOT / "transpiler/advice").glob("suggest_*.cpp"))
    in_code = set(re.findall(r'"([a-z]+(?:-[a-z]+)+|fastmath)"', code))
    assert in_code == set(re.findall(r"(?m)^\| `([a-z-]+)` \|", (ROOT / "docs/suggestions.md").read_text()))
