"""What the report knows: costs, types, instances and loops, and the check that guards a hot path."""

import json
import shutil

import jsonschema
import pytest
from harness import ROOT

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())


def closed(schema):
    """The schema, but refusing any field that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    strict = {"additionalProperties": False} if "required" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | strict


class Report:
    def __init__(self, pyxc, name, text, *flags, **variables):
        variables = {"CFLAGS": "", "CXXFLAGS": "", "CC": "gcc", "CXX": "g++"} | variables
        self.json = json.loads(pyxc("annotate", pyxc.write(name, text), "--format", "json", *flags, **variables).stdout)
        jsonschema.validate(self.json, closed(SCHEMA))

    def instances(self, function):
        (found,) = [each for each in self.json["functions"] if each["name"] == function]
        return {each["label"]: each for each in found["instances"]}

    def each(self, field, line, label):
        instances = [each for function in self.json["functions"] for each in function["instances"]]
        return [
            item for each in instances if label in (None, each["label"]) for item in each[field] if item["line"] == line
        ]

    def costs(self, line, label=None, fallback=False):
        costs = [cost for facts in self.each("lines", line, label) for cost in facts["costs"]]
        return {(each["kind"], each["what"]) for each in costs if each["fallback"] == fallback}

    def kinds(self, line, **choice):
        return {kind for kind, _ in self.costs(line, **choice)}

    def names(self, line, label=None):
        source = self.json["lines"][line - 1]["source"]
        names = [name for facts in self.each("lines", line, label) for name in facts["names"]]
        return {source[each["column"] - 1 : each["end_column"] - 1]: each for each in names}

    def verdict(self, line, topic, label=None):
        (loop,) = self.each("loops", line, label)
        (found,) = [each for each in loop["verdicts"] if each["topic"] == topic]
        return found


def test_each_line_has_the_costs_that_remain(pyxc):
    report = Report(
        pyxc,
        "m.pyx",
        """
        def f(double[::1] a, double[::1] b, int[::1] order, log):
            cdef Py_ssize_t i
            for i in range(a.shape[0]):
                a[i] += b[i]
                a[i] += b[order[i]]
                a[i] /= b[i]
            for i in range(3):
                log([a[0]])
                with nogil:
                    a[0] = 1
                if i > 5:
                    raise ValueError(i)
        """,
    )
    assert report.costs(4) == set()
    assert report.costs(4, fallback=True) == {("check", "checks an index")}
    assert report.costs(5) == {("check", "checks an index")}
    assert report.costs(6) == {("check", "checks a divisor for zero")}
    assert report.kinds(8) >= {"python", "boxing", "allocation"}
    assert report.kinds(9) == {"gil"}
    assert report.kinds(12) == set()
    assert "python" in report.kinds(12, fallback=True)
    assert [report.each("lines", line, None)[0]["depth"] for line in (4, 8)] == [1, 1]


def test_a_hinted_function_shows_its_fast_copy(pyxc):
    text = """
        def f(x: float, n: int):
            for _ in range(n):
                x = x * 0.5 + 1.0
            return x
        """
    report = Report(pyxc, "m.py", text)
    assert (report.kinds(3), report.kinds(3, fallback=True)) == (set(), {"python"})
    assert report.names(3)["x"]["type"] == "double"


def test_names_have_types_and_objects_have_reasons(pyxc):
    report = Report(
        pyxc,
        "m.pyx",
        """
        SCALE = 2.0
        def f(double[::1] a, items):
            é, best, count, x, y = 0.5, None, 0, 0.0, 0.0
            for each in items:
                best = a[0] * é
                count += 1
                x, y = y * x, x * SCALE
            return é, best, count, each, x, y, items, a
        """,
    )
    names = report.names(8)
    assert [(names[each]["type"], names[each]["inferred"]) for each in ("é", "a")] == [
        ("double", True),
        ("double[::1]", False),
    ]
    assert {name: each["reason"] for name, each in names.items() if each["object"]} == {
        "best": "line 3 may assign it `None`",
        "count": "line 6 may take it past 64 bits",
        "each": "line 4 takes it from `items`, whose items have no C type",
        "x": "line 7 computes it from `y`, which is a Python object",
        "y": "line 7 computes it from `SCALE`, which is a Python object",
        "items": "it is a parameter with no C type",
    }


FUSED = """
    ctypedef fused number:
        int
        double

    def total(number[::1] a):
        cdef number result = 0
        for i in range(a.shape[0]):
            result += a[i]
        return result

    def scattered(double[::1] a, int[::1] order):
        for i in range(order.shape[0]):
            a[order[i]] = 0

    def inner(double[:, ::1] a):
        for i in range(a.shape[0]):
            for j in range(a.shape[1]):
                a[i, j] *= 2
    """


@pytest.mark.parametrize("compilers", [("gcc", "g++"), ("clang", "clang++")], ids=lambda pair: pair[0])
def test_the_c_compiler_says_what_is_vectorised_in_each_instance(pyxc, compilers):
    if not shutil.which(compilers[1]):
        pytest.skip(f"needs {compilers[1]}")
    report = Report(pyxc, "m.pyx", FUSED, CC=compilers[0], CXX=compilers[1])
    assert report.json["compiler"] == compilers[1]
    assert list(report.instances("total")) == ["int", "double"]
    of_ints, of_doubles = (report.verdict(7, "vectorised", label) for label in ("int", "double"))
    assert (of_ints["answer"], of_doubles["answer"]) == ("yes", "no")
    assert "vectorized" in of_ints["evidence"]
    assert of_doubles["reason"] == "'result' must be computed in order to keep its rounding"
    # Clang takes no option for one function.
    assert of_doubles["needs_fastmath"] == (compilers[0] == "gcc")
    assert [report.names(8, label)["result"]["type"] for label in ("int", "double")] == ["int", "double"]
    assert "double" not in "".join(report.each("lines", 8, "int")[0]["code"])
    scattered = report.verdict(12, "vectorised")
    assert (scattered["answer"], scattered["reason"], scattered["needs_fastmath"]) == (
        "no",
        "it has an index check",
        False,
    )
    assert report.verdict(17, "vectorised")["answer"] == "yes"


@pytest.mark.parametrize("variables", [{"CFLAGS": "-O0"}, {"CC": "no-such-compiler", "CXX": "no-such-compiler"}])
def test_without_remarks_nothing_is_called_vectorised(pyxc, variables):
    report = Report(pyxc, "m.pyx", FUSED, **variables)
    assert (report.json["compiler"], report.verdict(17, "vectorised")["answer"]) == ("", "unknown")


def test_a_kernel_has_an_instance_for_each_signature_and_one_for_objects(pyxc):
    report = Report(
        pyxc,
        "m.py",
        """
        import numpy as np
        from numba import njit, prange

        @njit(["float64[::1](float64[::1])", "float32[::1](float32[::1])"], parallel=True)
        def f(a):
            squares = a * a
            out = squares + a
            for i in prange(a.shape[0]):
                out[i] = np.sqrt(out[i])
            return out
        """,
    )
    assert list(report.instances("f")) == ["(float64[::1])", "(float32[::1])", "Python objects"]
    single = "(float32[::1])"
    assert report.names(7, single)["out"]["type"] == "float32[::1]"
    assert report.verdict(6, "fused", single)["answer"] == "yes"
    assert ("allocation" in report.kinds(6, label=single), "allocation" in report.kinds(7, label=single)) == (
        False,
        True,
    )
    assert report.verdict(7, "vectorised", single)["answer"] == "yes"
    assert report.verdict(8, "parallel", single)["answer"] == "yes"
    assert report.verdict(8, "parallel", "Python objects")["answer"] == "no"


def test_an_offloaded_loop_shows_its_code_for_devices(pyxc):
    text = """
        import pyxc

        @pyxc.kernel("void(float32[::1])")
        def double(a):
            for i in range(a.shape[0]):
                a[i] *= 2
        """
    report = Report(pyxc, "m.py", text)
    label = "(float32[::1])"
    assert report.verdict(5, "offloaded", label)["answer"] == "yes"
    assert report.each("lines", 6, label)[0]["device_code"]
    assert not report.each("lines", 6, "Python objects")[0]["device_code"]


def test_text_stays_text_in_a_cause(pyxc):
    text = 'def f(a):\n    for each in a["\\"</script>\x01`"]:\n        print(each)\n'
    report = Report(pyxc, 'a "\\ folder/m.py', text)
    assert report.json["file"].endswith('a "\\ folder/m.py')
    assert "\"</script>\\x01'" in report.names(3)["each"]["reason"]


GUARDED = """
    cdef double helper(double x):
        return round(x, 2)

    def fast(double[::1] a):
        print("once")
        for i in range(a.shape[0]):
            if a[i] < 0:
                raise ValueError(f"{a[i]} is negative")
            a[i] *= 2

    class Table:
        def slow(self, double[::1] a):
            for i in range(a.shape[0]):
                a[i] *= self.scale

    def indirect(double[::1] a):
        for i in range(a.shape[0]):
            a[i] = helper(a[i])
    """


def guard_errors(pyxc, *functions):
    flags = [word for each in functions for word in ("--no-objects-in", each)]
    done = pyxc("check", ".", "--format", "json", *flags, expect=None)
    errors = [
        (each["name"], each["line"]) for each in json.loads(done.stdout)["diagnostics"] if each["severity"] == "error"
    ]
    assert done.returncode == (1 if errors else 0)
    return errors


def test_check_fails_for_objects_in_the_loops_of_a_named_function(pyxc):
    pyxc.write("m.pyx", GUARDED)
    pyxc.write("other.pyx", "def unrelated(items):\n    return [str(each) for each in items]")
    assert guard_errors(pyxc, "fast", "m.fast", "helper") == []
    assert guard_errors(pyxc, "Table.slow") == [("python-in-loop", 14)]
    assert guard_errors(pyxc, "indirect", "other.unrelated") == [("python-in-loop", 2), ("python-in-loop", 2)]
    assert guard_errors(pyxc, "fast", "slow") == [("undeclared-name", 0)]


def test_check_fails_for_a_kernel_that_has_no_types(pyxc):
    body = "def {}(a):\n    for i in range(len(a)):\n        a[i] += 1\n"
    pyxc.write(
        "m.py", f'import numba\n@numba.njit("void(int64[:])")\n{body.format("f")}@numba.njit\n{body.format("g")}'
    )
    assert guard_errors(pyxc, "f") == []
    assert guard_errors(pyxc, "g") == [("python-in-loop", 9)]


def test_the_python_api_guards_too(script):
    code = """
        import pyxc
        text = "def f(items):\\n    for each in items:\\n        pass\\n"
        print([each.name for each in pyxc.check_string(text, no_objects_in=["f"])], pyxc.check_string(text))
        """
    assert script(code).strip() == "['python-in-loop'] []"
