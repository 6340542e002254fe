"""Compile Cython and Python source into extension modules, from Python. The `pyxc` command does the same."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from pyxc import _native

__all__ = ["BuildError", "Diagnostic", "Module", "Options", "build", "check"]
__version__ = _native.version()

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The keywords of `build` and `check`; each means what its option does on the command line."""

    include_dirs: Sequence[StrPath]
    library_dirs: Sequence[StrPath]
    libraries: Sequence[str]
    macros: Sequence[str]
    directives: Mapping[str, object]
    python: StrPath
    jobs: int
    cplus: bool
    debug: bool
    force: bool


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str()` gives it as the command prints it. Line 0 means that it has no position."""

    severity: Literal["error", "warning"]
    name: str
    file: str
    line: int
    column: int
    message: str
    hint: str
    _rendered: str = field(repr=False)

    def __str__(self) -> str:
        return self._rendered.rstrip("\n")


@dataclass(frozen=True)
class Module:
    """An extension module that was built."""

    name: str
    path: Path
    cached: bool
    warnings: list[Diagnostic]


class BuildError(Exception):
    """At least one module was not built."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def build(*sources: StrPath, output: StrPath = "", **options: Unpack[Options]) -> list[Module]:
    """Build each file or folder, into `output` or beside its source. Raises BuildError."""
    native = _native_options(options)
    native.output = os.fsencode(output)
    outcomes = _native.build([os.fsencode(source) for source in sources], native)
    if any(message.is_error for outcome in outcomes for message in outcome.messages):
        raise BuildError(_diagnostics(outcomes))
    return [Module(each.module, Path(each.output), each.from_cache, _diagnostics([each])) for each in outcomes]


def check(*sources: StrPath, **options: Unpack[Options]) -> list[Diagnostic]:
    """Give the errors and warnings of each file or folder, and write nothing."""
    return _diagnostics(_native.check([os.fsencode(source) for source in sources], _native_options(options)))


def _native_options(options: Options) -> _native.Options:
    given: Mapping[str, object] = options
    for name, value in given.items():
        if name not in Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if name != "python" and isinstance(value, str):
            raise TypeError(f"{name!r} does not take a single string")
    directives = [(name, str(value)) for name, value in options.get("directives", {}).items()]
    for name, text in directives:
        if problem := _native.directive_problem(name, text):
            raise ValueError(problem)
    native = _native.Options()
    native.python = os.fsencode(options.get("python", sys.executable))
    native.include_folders = [os.fsencode(folder) for folder in options.get("include_dirs", ())]
    native.library_folders = [os.fsencode(folder) for folder in options.get("library_dirs", ())]
    native.libraries = list(options.get("libraries", ()))
    native.macros = list(options.get("macros", ()))
    native.directives = directives
    native.jobs = options.get("jobs", 0)
    native.cplus = options.get("cplus", False)
    native.debug = options.get("debug", False)
    native.force = options.get("force", False)
    return native


def _diagnostics(outcomes: list[_native.Outcome]) -> list[Diagnostic]:
    return [
        Diagnostic(
            "error" if each.is_error else "warning",
            each.name,
            each.file,
            each.line,
            each.column,
            each.message,
            each.hint,
            each.rendered,
        )
        for outcome in outcomes
        for each in outcome.messages
    ]
