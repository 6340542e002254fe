#!/usr/bin/env python3
"""Writes docs/diagnostics.md from tests/diagnostics.toml, with what pyxc says of each example.

Usage: scripts/diagnostics_reference.py [PYXC]
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

INTRODUCTION = """\
# Diagnostics

Each error and warning ends with its name in brackets, which is also the `name` of
[`pyxc check --format json`](commands.md#diagnostics-for-tools). Names are stable, and messages are not. Only a wrong
command line, whose exit code is 2, has none.

A misspelt variable, type, field, keyword argument, cimport or directive gets the closest name that would be right.

Diagnostics have colour when standard error is a terminal. `NO_COLOR=1` turns it off, and `FORCE_COLOR=1` keeps it in
a pipe, as under ninja.

`scripts/diagnostics_reference.py` writes this page from `tests/diagnostics.toml`, by running each example.
"""


@dataclass(frozen=True)
class Example:
    command: str
    files: dict[str, str]

    def run(self, program: Path) -> str:
        """What pyxc prints to standard error."""
        with tempfile.TemporaryDirectory() as folder:
            for name, text in self.files.items():
                path = Path(folder, name)
                path.parent.mkdir(exist_ok=True)
                path.write_text(text)
            command = [str(program), *shlex.split(self.command)[1:], "--quiet"]
            variables = {**os.environ, "NO_COLOR": "1"}
            return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True).stderr

    def edited(self, old: str, new: str) -> "Example":
        files = {name: text.replace(old, new) for name, text in self.files.items()}
        return replace(self, command=self.command.replace(old, new), files=files)


@dataclass(frozen=True)
class Entry:
    about: str
    source: str = ""
    file: str = "m.pyx"
    command: str = ""
    others: dict[str, str] = field(default_factory=dict)
    fix: list[str] = field(default_factory=list)
    test: str = ""

    @property
    def example(self) -> Example:
        return Example(self.command or f"pyxc check {self.file}", {self.file: self.source, **self.others})


def registered_names() -> list[str]:
    registry = (ROOT / "transpiler/base/diagnostic_codes.def").read_text()
    return re.findall(r'(?m)^PYXC_DIAGNOSTIC\(\w+, "(.+)"\)', registry)


def entries() -> dict[str, Entry]:
    tables = tomllib.loads((ROOT / "tests/diagnostics.toml").read_text())
    return {name: Entry(**table) for name, table in tables.items()}


def block(language: str, text: str) -> str:
    return f"```{language}\n{text}```\n"


def changed_lines(wrong: Example, right: Example) -> str:
    before, after = ("".join([*each.files.values(), each.command, "\n"]) for each in (wrong, right))
    lines = difflib.ndiff(before.splitlines(keepends=True), after.splitlines(keepends=True))
    return "".join(line for line in lines if line[0] in "-+")


def section(name: str, entry: Entry, program: Path) -> str:
    parts = [f"## {name}\n", entry.about + "\n"]
    if entry.source:
        example = entry.example
        parts.append(block("python" if entry.file.endswith(".py") else "cython", entry.source))
        shown = "".join(f"$ cat {other}\n{text}" for other, text in entry.others.items())
        parts.append(block("console", f"{shown}$ {example.command}\n{example.run(program)}"))
        if entry.fix:
            parts.append(block("diff", changed_lines(example, example.edited(*entry.fix))))
    return "\n".join(parts)


def page(program: Path) -> str:
    known = sorted(entries().items())
    contents = ", ".join(f"[{name}](#{name})" for name, _ in known) + "\n"
    return "\n".join([INTRODUCTION, contents, *(section(name, entry, program) for name, entry in known)])


if __name__ == "__main__":
    built = ROOT / "build/bin/pyxc"
    chosen = Path(sys.argv[1]) if len(sys.argv) > 1 else built if built.exists() else ROOT / ".venv/bin/pyxc"
    (ROOT / "docs/diagnostics.md").write_text(page(chosen.absolute()))
