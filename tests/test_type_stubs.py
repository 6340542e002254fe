"""`build --pyi`: stubtest compares each stub with its module, and mypy reads the types."""

import re
import shutil

import pytest
from harness import TESTS

USE = """
    import plain, shapes
    reveal_type(shapes.root(2))  # float
    reveal_type(shapes.maybe(1))  # int | None
    reveal_type(shapes.Square() + shapes.Shape("a"))  # shapes.Shape
    reveal_type(shapes.Shape().area)  # float
    reveal_type(shapes.RED)  # shapes.Colour
    reveal_type(plain.pick("a"))  # str
    reveal_type(plain.first([1]))  # int
    shapes.root("2")  # arg-type
    shapes.Shape().area = 1  # misc
    shapes.Shape().hidden  # attr-defined
    shapes.shared  # attr-defined
    1 + shapes.Shape()  # operator
"""


def test_stubtest_accepts_the_stubs_and_mypy_reads_their_types(pyxc):
    if pyxc.run(pyxc.python, "-c", "import mypy", expect=None).returncode != 0:
        pytest.skip("needs mypy in the target Python")
    pyxc("build", "--pyi", TESTS / "pyi", "-o", ".", CFLAGS="-O0")
    assert "no issues found in 2 modules" in pyxc.run(pyxc.python, "-m", "mypy.stubtest", "plain", "shapes").stdout

    output = pyxc.run(pyxc.python, "-m", "mypy", pyxc.write("use.py", USE).name, expect=1).stdout
    found = re.findall(r'(?m)Revealed type is "(.*)"$|error: .*\[(.*)\]$', output.replace("builtins.", ""))
    assert ["".join(each) for each in found] == re.findall(r"# (.*)", USE)


def test_a_stub_that_pyxc_did_not_write_is_left_alone(pyxc):
    shutil.copy(TESTS / "pyi/plain.py", pyxc.folder)
    own = pyxc.write("plain.pyi", "def mine() -> None: ...\n")
    assert "plain.pyi" in pyxc("build", "--pyi", "plain.py", expect=1).stderr
    assert own.read_text() == "def mine() -> None: ...\n"
