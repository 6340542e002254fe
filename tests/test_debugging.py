"""Debuggers and profilers see the source's functions and lines."""

import re
import shutil

import pytest

STEPPED = """
    cdef long square(long x):
        cdef long result = x * x
        return result

    def total(long count):
        cdef long i, result = 0
        names = []
        for i in range(count):
            result += square(i + 2)
            names.append(str(i))
        if result > 1000:
            result = -1
        return result
"""


def stops(pyxc, *commands):
    """The line of each stop, and all that gdb printed."""
    pyxc("build", "--debug", pyxc.write("m.pyx", STEPPED))
    words = [word for command in ("set breakpoint pending on", *commands) for word in ("-ex", command)]
    run = ["--args", pyxc.python, "-S", "-c", "import m; m.total(2)"]
    output = pyxc.run("gdb", "-nx", "-batch", *words, *run, DEBUGINFOD_URLS="").stdout
    lines = re.findall(r"(?m)^(\d+)\t(.*)", output)
    source = (pyxc.folder / "m.pyx").read_text().splitlines()
    assert [text for _, text in lines] == [source[int(number) - 1] for number, _ in lines], output
    return [int(number) for number, _ in lines], output


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_and_steps_on_the_lines_of_the_source(pyxc):
    lines, output = stops(pyxc, "break m.pyx:7", "run", *["next"] * 9, "print v_result")
    assert lines == [7, 8, 9, 10, 8, 9, 10, 8, 11, 13], output
    assert "$1 = 13" in output


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_steps_into_a_c_function(pyxc):
    lines, output = stops(pyxc, "break m.pyx:9", "run", "step", "next", "next", "print v_result", "backtrace 2")
    assert lines == [9, 1, 2, 3], output
    assert "$1 = 4" in output
    assert re.search(r"#0 .*square \(v_x=2\) at .*m.pyx:3\n#1 .*total .* at .*m.pyx:9\n", output)


PROFILED = """
    # cython: profile=True
    cimport cython

    cdef int leaf(int x) except -1:
        if x < 0:
            raise ValueError(x)
        return x

    cdef int quiet(int x) noexcept nogil:
        return x

    @cython.profile(False)
    def hidden():
        return leaf(0)

    cpdef int both(int x):
        return leaf(x) + quiet(x)

    cdef class Box:
        def __len__(self):
            return leaf(1)

    def items(n):
        try:
            for i in range(n):
                yield leaf(i)
        except KeyError:
            yield leaf(7)

    def work(callback):
        try:
            leaf(-1)
        except ValueError:
            callback()
        thrown = items(1)
        return hidden(), both(2), len(Box()), list(items(2)), next(thrown), thrown.throw(KeyError)
"""


def test_the_profile_directive_shows_calls_in_cprofile(pyxc):
    pyxc("build", pyxc.write("m.pyx", PROFILED))
    code = """if True:
        import cProfile, pstats, m
        def callback(): pass
        with cProfile.Profile() as profile:
            assert m.work(callback) == (0, 4, 1, [0, 1], 0, 7)
        m.work(callback)
        for (file, line, name), (_, count, _, _, callers) in sorted(pstats.Stats(profile).stats.items()):
            if file == "m.pyx" or name == "callback":
                print(f"{name}:{line}", count, *sorted(each[2] for each in callers if each[0] == "m.pyx"))
    """
    assert pyxc.evaluate(code).splitlines() == [
        "callback:3 1 work",
        "leaf:4 8 __len__ both items work",
        "both:16 1 work",
        "__len__:20 1 work",
        "items:23 4 work",
        "work:30 1",
    ]


def test_a_profile_function_sees_each_call_return_and_an_exception_is_kept(pyxc):
    pyxc("build", pyxc.write("m.pyx", PROFILED))
    code = """if True:
        import sys, traceback, m
        events = []
        sys.setprofile(lambda frame, event, _: events.append((event, frame.f_code.co_name)))
        try:
            m.both(-1)
        except ValueError as error:
            sys.setprofile(None)
            print([each.lineno for each in traceback.extract_tb(error.__traceback__)[1:]])
        print(*(f"{event}:{name}" for event, name in events if name in ("both", "leaf")))
    """
    assert pyxc.evaluate(code) == "[17, 6]\ncall:both call:leaf return:leaf return:both"
