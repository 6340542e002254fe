"""What holds for every diagnostic: its name, its entry in the reference, and its colour."""

import os
import pty
import re
import runpy
import shutil
import subprocess

import pytest
from harness import ROOT

REFERENCE = runpy.run_path(str(ROOT / "scripts/diagnostics_reference.py"))
ENTRIES = REFERENCE["entries"]()
ESCAPE = re.compile(r"\x1b\[[\d;]*m")


def names_in(text):
    return set(re.findall(r"(?m)^\S+: (?:error|warning): .* \[([a-z-]+)\]$", text))


@pytest.mark.parametrize("name", REFERENCE["registered_names"]())
def test_each_name_has_an_example_that_gives_it_and_a_fix_that_ends_it(program, name):
    assert name in ENTRIES, "add it to tests/diagnostics.toml, and run scripts/diagnostics_reference.py"
    entry = ENTRIES[name]
    if entry.test:
        assert entry.test in globals()
        return
    printed = entry.example.run(program)
    assert names_in(printed) == {name}, printed
    if entry.fix:
        assert entry.example.edited(*entry.fix).run(program) == ""


def test_the_reference_is_fresh(program):
    assert sorted(ENTRIES) == sorted(REFERENCE["registered_names"]())
    written = (ROOT / "docs/diagnostics.md").read_text()
    assert written == REFERENCE["page"](program), "run scripts/diagnostics_reference.py"


def test_a_damaged_installation_gives_an_internal_error(pyxc):
    copy = pyxc.folder / "bin/pyxc"
    copy.parent.mkdir()
    shutil.copy(pyxc.program, copy)
    share = pyxc.folder / "share/pyxc"
    shutil.copytree(ROOT / "stubs", share / "stubs")
    for name in ("runtime", "stand_in"):
        (share / name).symlink_to(ROOT / name)
    for stub in (share / "stubs/runtime").iterdir():
        stub.write_text(stub.read_text().replace("import_leaf ", "renamed "))
    errors = pyxc.run(copy, "check", pyxc.write("m.pyx", "x = __builtins__\n"), expect=3).stderr
    assert names_in(errors) == {"internal-error"}


def on_a_terminal(pyxc, **variables):
    reader, writer = pty.openpty()
    environment = pyxc.environment(**{"TERM": "xterm", "NO_COLOR": "", "FORCE_COLOR": "", **variables})
    subprocess.run([pyxc.program, "check", "-q", "m.pyx"], cwd=pyxc.folder, env=environment, stderr=writer, timeout=60)
    os.close(writer)
    with open(reader, "rb", buffering=0) as terminal:
        return terminal.read(4096).decode().replace("\r\n", "\n")


def test_colour_follows_the_terminal_and_the_environment(pyxc):
    pyxc.write("m.pyx", "# cython: boundcheck=False\ndef f(count):\n    return cuont ^ 1\n")
    plain = pyxc("check", "m.pyx", expect=1, FORCE_COLOR="").stderr
    assert "\x1b" not in plain
    coloured = on_a_terminal(pyxc)
    assert ESCAPE.sub("", coloured) == plain
    for painted in ("\x1b[1;31merror:", "\x1b[1;33mwarning:", " \x1b[1;31m^\x1b[0m\n", "\x1b[36mhint:"):
        assert painted in coloured
    assert on_a_terminal(pyxc, NO_COLOR="1") == plain
    assert on_a_terminal(pyxc, TERM="dumb") == plain
    assert pyxc("check", "m.pyx", expect=1, FORCE_COLOR="1", NO_COLOR="").stderr == coloured
    assert "\x1b" not in pyxc("check", "--format", "json", "m.pyx", expect=1, FORCE_COLOR="1", NO_COLOR="").stdout
