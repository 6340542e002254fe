"""The declaration file beside a module of kernels, and what is said of kernels that cannot be compiled."""

import pytest

SOURCE = """
    from numba import njit

    @njit
    def inner(x):
        return x * 2

    @njit
    def outer(x, y=1):
        return inner(x) + y

    def make(step):
        return njit(lambda x: x + step)
"""


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("call outer(int64)", "1:1: error: a declaration file begins with 'version 1'"),
        ("# a comment\nversion 2", "2:1: error: this file has version 2, and this pyxc reads version 1"),
        ("version 1\ncall outer(int64", "2:1: error: this line is damaged"),
        ("version 1\n<<<<<<< HEAD", "2:1: error: a line begins with call,"),
        ("version 1\n\ncall outer(int65)", "3:1: error: 'int65' is not a type"),
        ("version 1\ncall removed(int64)", "2:1: error: 'sample' has no kernel 'removed'"),
        ("version 1\ncall make(int64)", "2:1: error: 'sample' has no kernel 'make'"),
        ("version 1\ncall inner(int64, int64)", "2:1: error: 'inner' has 1 parameter, and this line gives 2"),
        ("version 1\nelementwise inner(int64)", "2:1: error: a line for 'inner' begins with 'call'"),
        ('version 1\ncall function("gone")(int64)', "2:1: error: 'sample' has no function 'gone'"),
        ('version 1\ncall function("make.<locals>.<lambda>")(int64)', "2:1: error: 'make.<locals>.<lambda>' captures"),
        ("version 1\nglobal TABLE", "2:1: error: this line must be: global NAME: TYPE"),
    ],
)
def test_a_wrong_line_is_named(pyxc, lines, message):
    pyxc.write("sample.py", SOURCE)
    pyxc.write("sample.kernels", lines)
    assert f"sample.kernels:{message}" in pyxc("check", "sample.py", expect=1).stderr


def test_a_typing_error_shows_the_calls_that_led_to_it(pyxc):
    pyxc.write("sample.py", SOURCE)
    pyxc.write("sample.kernels", "version 1\ncall outer(none)")
    lines = pyxc("check", "sample.py", expect=1).stderr.splitlines()
    assert lines[0].startswith("sample.py:5:") and "cannot apply '*' to None and int64" in lines[0]
    assert "in inner(None), called at sample.py:9" in lines[3]
    assert "in outer(None, int64), called at sample.kernels:2" in lines[4]


def test_nothing_is_said_of_a_likely_call_that_does_not_compile(pyxc):
    pyxc.write("sample.py", SOURCE)
    pyxc.write("sample.kernels", "version 1\nalso call outer(none)")
    assert "sample" not in pyxc("check", "sample.py", "--strict").stderr


def test_kernels_without_types_are_pointed_out(pyxc):
    pyxc.write("sample.py", SOURCE)
    assert "warning: the kernel 'inner' and 1 more have no types" in pyxc("check", "sample.py").stderr


@pytest.mark.parametrize("body", ["return np.fft.fft(a)", "yield a"])
def test_strict_refuses_what_would_use_python_objects(pyxc, body):
    pyxc.write("sample.py", f"import numba, numpy as np\n@numba.njit('(f8[:],)')\ndef f(a):\n    {body}\n")
    pyxc("check", "sample.py")
    assert ": error: " in pyxc("check", "sample.py", "--strict", expect=1).stderr
