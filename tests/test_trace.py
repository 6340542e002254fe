"""`pyxc trace`, compiling at first call, and what a built module does with the declarations."""

import pytest

FILTERS = """
    import numpy as np
    from numba import njit, vectorize

    WEIGHTS = np.array([1.0, 2.0]) / len("ab")

    @njit
    def total(values, scale=1):
        result = 0.0
        for index in range(len(values)):
            result += values[index] * scale * WEIGHTS[1]
        return result

    @njit
    def double(source, target):
        for index in range(len(source)):
            target[index] = 2 * source[index]

    @njit
    def apply(function, x):
        return function(x)

    def make_power(exponent):
        @njit
        def power(x):
            return x**exponent
        return power

    cube = make_power(3)

    @vectorize
    def half(x):
        return x / np.float32(2)
"""
CALLS = """
import numpy as np, filters
out = np.empty(3)
filters.double(np.arange(3.0), out)
print(filters.total(out), filters.cube(2), filters.half(np.arange(2.0)))
"""


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.setenv("PYTHONWARNINGS", "error")


def declarations(path):
    return [line for line in path.read_text().splitlines() if line and line[0] != "#"]


def test_a_traced_module_runs_without_a_compiler(pyxc):
    source = pyxc.write("filters.py", FILTERS)
    done = pyxc("trace", "--", pyxc.python, "-c", CALLS)
    assert done.stdout == "6.0 8 [0.  0.5]\n"
    assert done.stderr == f"pyxc: wrote {source.with_suffix('.kernels')}\n"
    assert declarations(source.with_suffix(".kernels")) == [
        "version 1",
        "call double(float64[::1], float64[::1])",
        "also call double(readonly(float64[:]), float64[:])",
        "also call double(readonly(float32[:]), float32[:])",
        "call total(float64[::1], int64)",
        "also call total(readonly(float64[:]), int64)",
        "also call total(readonly(float32[:]), int64)",
        "global filters.WEIGHTS: readonly(float64[::1])",
        'call function("make_power.<locals>.power", {"exponent": literal(3)})(int64)',
        "elementwise half(float64)",
        "also elementwise half(float32)",
    ]
    pyxc("build", "--strict", source, "-o", "built")
    widened = """
import pickle, sys
print(filters.total(np.broadcast_to(np.float32(2), 4), 2), filters.half(np.float32(1)).dtype, "numba" in sys.modules)
print([pickle.loads(pickle.dumps(each)) is each for each in (filters.total, filters.cube, filters.half)])
"""
    source.unlink()
    assert pyxc.evaluate(CALLS + widened, PYTHONPATH="built", PATH="").splitlines() == [
        "6.0 8 [0.  0.5]",
        "16.0 float32 False",
        "[True, True, True]",
    ]


def test_an_unseen_type_warns_once_with_the_line_to_add(pyxc):
    source = pyxc.write("filters.py", FILTERS)
    pyxc("build", source)
    code = "import numpy as np, filters; a = np.ones(2, 'i2'); filters.double(a, a); filters.double(a, a); print(a)"
    done = pyxc.run(pyxc.python, "-c", code, PYTHONWARNINGS="always")
    assert done.stdout == "[4 4]\n"
    assert done.stderr.count("UncompiledKernelWarning") == 1
    assert "filters.kernels" in done.stderr
    pyxc.write("filters.kernels", "version 1\n" + done.stderr.splitlines()[1].strip())
    pyxc("build", source)
    assert pyxc.evaluate(code) == "[4 4]"


def test_tracing_keeps_what_the_file_had(pyxc):
    pyxc.write("filters.py", FILTERS)
    path = pyxc.write(
        "filters.kernels",
        """
        version 1
        # Mine.
        also call total(int64[::1], int64)
        global filters.WEIGHTS: readonly(float32[::1])
        """,
    )
    pyxc("trace", "--exact", "--", pyxc.python, "-c", "import filters, numpy; filters.total(numpy.arange(2))")
    assert path.read_text().splitlines() == [
        "version 1",
        "# Mine.",
        "call total(int64[::1], int64)",
        "global filters.WEIGHTS: readonly(float64[::1])",
    ]
    path.write_text("version 99\n")
    done = pyxc("trace", "--exact", "--", pyxc.python, "-c", "import filters, numpy; filters.total(numpy.arange(2))")
    assert f"cannot add to {path}: its first declaration is not `version 1`" in done.stderr
    assert path.read_text() == "version 99\n"


def test_a_callers_function_is_recorded_with_the_caller(pyxc):
    pyxc.write("filters.py", FILTERS)
    script = pyxc.write(
        "script.py",
        """
        import filters, numba

        @numba.njit
        def negated(x):
            return -x

        print(filters.apply(negated, 2))
        """,
    )
    assert pyxc("trace", "--", pyxc.python, script).stdout == "-2\n"
    assert [path.name for path in pyxc.folder.glob("*.kernels")] == ["script.kernels"]
    pyxc("build", ".")
    assert pyxc.evaluate("import script") == "-2"


def test_exec_compiles_at_first_call_and_records_nothing(pyxc):
    script = pyxc.write(
        "script.py",
        """
        import numba, numpy as np

        STEP = 1

        @numba.njit("int64(uint8)")
        def following(x):
            return x + STEP

        @numba.njit
        def wrong(x):
            return x[0]

        STEP = 5
        print(following(np.uint8(255)))
        try:
            wrong(1.5)
        except numba.TypingError as error:
            print("script.py:11" in str(error))
        raise SystemExit(7)
        """,
    )
    assert pyxc("exec", "--", pyxc.python, script, expect=7).stdout == "256\nTrue\n"
    assert list(pyxc.folder.glob("*.kernels")) == []


def test_a_kernel_without_a_file_runs_as_python(pyxc):
    code = "import numba; print(numba.njit(lambda x: x + 1)(1))"
    done = pyxc("trace", "--", pyxc.python, "-c", code, PYTHONWARNINGS="default")
    assert done.stdout == "2\n"
    assert "cannot find the source" in done.stderr


def test_an_overload_is_chosen_for_traced_types_and_on_the_general_path(pyxc):
    pyxc.write(
        "sizes.py",
        """
        import numba

        def size(x):
            return "stub"

        @numba.extending.overload(size)
        def choose_size(x):
            if isinstance(x, numba.types.Array):
                rank = x.ndim
                return lambda x: rank * x.size
            if isinstance(x, numba.types.Integer):
                return lambda x: x

        @numba.njit
        def total(a, b):
            return size(a) + size(b)
        """,
    )
    traced = "import numpy as np, sizes; print(sizes.total(np.ones((2, 3)), 1))"
    assert pyxc("trace", "--exact", "--", pyxc.python, "-c", traced).stdout == "13\n"
    pyxc("build", "--strict", "sizes.py")
    assert pyxc.evaluate(traced) == "13"
    unseen = "import numpy as np, sizes; print(sizes.total(1, 2), sizes.size(1), sizes.total(np.ones((1, 1)), 1))"
    done = pyxc.run(pyxc.python, "-c", unseen, PYTHONWARNINGS="always")
    assert (done.stdout, done.stderr.count("UncompiledKernelWarning")) == ("3 stub 3\n", 1)


def test_an_overload_says_why_it_refuses_and_sees_every_dtype(pyxc):
    pyxc.write(
        "widths.py",
        """
        import warnings
        import numba
        import numpy as np

        warnings.simplefilter("ignore", numba.NumbaPerformanceWarning)

        def width(x):
            pass

        @numba.extending.overload(width)
        def choose_width(x):
            dtype = numba.np.numpy_support.as_dtype(x.dtype)
            if dtype.kind == "f":
                raise numba.TypingError('no "floats", as x = 1 # shows')
            if dtype.kind == "c" or dtype == np.int32:
                raise TypeError("its own error")
            size = dtype.itemsize
            return lambda x: size

        @numba.njit
        def measure(x):
            return width(x)

        def make(captured):
            return numba.njit(lambda x: captured(x))

        measure_captured = make(width)

        def report(*dtypes):
            print(measure_captured(np.zeros(1, "U2")))
            for dtype in dtypes:
                try:
                    print(measure(np.zeros(1, dtype)))
                except (numba.TypingError, TypeError) as error:
                    print(type(error).__name__, 'no "floats", as x = 1 # shows' in str(error))
        """,
    )
    code = "import widths; widths.report('i8', 'M8[s]', 'U3', 'S5', 'f8', 'c16')"
    expected = "8\n8\n8\n12\n5\nTypingError True\nTypeError False\n"
    assert pyxc("trace", "--", pyxc.python, "-c", code).stdout == expected
    pyxc("build", "widths.py")
    assert pyxc.run(pyxc.python, "-c", code).stdout == expected


def test_a_built_module_may_run_under_another_name(pyxc):
    source = pyxc.write("space/filters.py", FILTERS)
    pyxc("trace", "--exact", "--", pyxc.python, "-c", CALLS.replace("filters\n", "space.filters as filters\n"))
    pyxc("build", "--strict", source)
    unlisted = f"""
import importlib.util, numpy as np
spec = importlib.util.spec_from_file_location("other.filters", {str(pyxc.modules()[0])!r})
filters = importlib.util.module_from_spec(spec)
spec.loader.exec_module(filters)
print(filters.total(np.ones(2)), filters.cube(2))
"""
    assert pyxc.evaluate(unlisted) == "2.0 8"


def test_building_a_package_leaves_its_tests_for_pytest(pyxc):
    for name in ("__init__", "test_data", "tests/helpers", "tests/conftest", "tests/test_all"):
        pyxc.write(f"package/{name}.py", "")
    pyxc("build", "package")
    assert [path.name.partition(".")[0] for path in pyxc.modules()] == ["__init__", "test_data", "helpers"]
