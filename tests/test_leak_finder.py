"""The leak check that every module of tests/run goes through does find leaks, and only leaks."""

import pytest
from harness import TESTS

MODULE = '''
    """
    >>> act()
    """
    cdef extern from "Python.h":
        void Py_INCREF(object)
    kept = []
    def act():
        {}
'''


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Py_INCREF(kept)", "1 references leak"),
        ("Py_INCREF([kept])", "references leak"),
        ("Py_INCREF(repr(kept) * 9)", "1 memory blocks leak"),
        ("kept.append([kept, repr(len(kept)) * 9])", ""),
    ],
)
def test_the_leak_finder(pyxc, statement, expected):
    source = pyxc.write("m.pyx", MODULE.format(statement))
    pyxc("build", source)
    command = [pyxc.python, TESTS / "doctest_runner.py", "compiled", source]
    assert expected in pyxc.run(*command, expect=int(bool(expected)), PYXC_TEST_LEAKS="1").stderr
