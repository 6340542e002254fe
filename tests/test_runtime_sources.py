"""The runtime compiles without a warning, and its headers under the standards that other builds impose."""

import pytest
from harness import ROOT


def check_syntax(pyxc, *arguments):
    python_headers = pyxc.evaluate("import sysconfig; print(sysconfig.get_path('include'))")
    flags = ["-fsyntax-only", "-Wall", "-Werror", "-isystem", python_headers, "-I", ROOT / "runtime/include"]
    assert pyxc.run(arguments[0], *flags, *arguments[1:]).stderr == ""


@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c11"), ("cc", "c17"), ("c++", "c++11"), ("c++", "c++20")])
def test_the_headers(pyxc, compiler, standard):
    source = pyxc.write("use.c" if compiler == "cc" else "use.cpp", '#include "pyxc/pyxc.h"\n')
    check_syntax(pyxc, compiler, f"-std={standard}", source)


def test_the_sources(pyxc):
    check_syntax(pyxc, "cc", "-std=gnu11", *sorted((ROOT / "runtime/src").rglob("*.c")))
