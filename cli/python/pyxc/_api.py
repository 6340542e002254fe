"""Building, checking and reporting. The package exports the public names."""

import hashlib
import linecache
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Literal, TypedDict, Unpack

from pyxc import _native
from pyxc._loading import load_extension, workspace, write_once

StrPath = str | os.PathLike[str]
Language = Literal["cython", "python"]


class Options(TypedDict, total=False):
    """The keywords that every function takes; each means what its option does on the command line."""

    include_dirs: Sequence[StrPath]
    library_dirs: Sequence[StrPath]
    libraries: Sequence[str]
    macros: Sequence[str]
    directives: Mapping[str, object]
    compile_time_env: Mapping[str, object]
    python: StrPath
    cpu: Literal["portable", "native"]
    targets: Sequence[Literal["cuda", "opencl", "emulator"]]
    jobs: int
    cplus: bool
    strict: bool
    debug: bool
    line_tables: bool
    pyi: bool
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
    source: Path

    def load(self) -> ModuleType:
        """Import this build of the module, in place of any earlier one of its name."""
        return load_extension(self.name, self.path)


class BuildError(Exception):
    """At least one module was not built."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of pyxc's own frames."""
        return str(self).splitlines()


def build(*sources: StrPath, output: StrPath = "", **options: Unpack[Options]) -> list[Module]:
    """Build each file or folder, into `output` or beside its source. Raises BuildError."""
    return build_as("", sources, output, options)


def build_as(name: str, sources: Sequence[StrPath], output: StrPath, options: Options) -> list[Module]:
    """As `build`. Unless `name` is empty, it replaces the one that the packages around the source give it."""
    native = _native_options(options)
    native.output = os.fsencode(output)
    native.module_name = name
    outcomes = _native.build([os.fsencode(source) for source in sources], native)
    _raise_errors(outcomes)
    return [
        Module(each.module, Path(each.output), each.from_cache, _diagnostics([each]), Path(each.source))
        for each in outcomes
    ]


def check(*sources: StrPath, no_objects_in: Sequence[str] = (), **options: Unpack[Options]) -> list[Diagnostic]:
    """Give the errors and warnings of each file or folder, and write nothing.

    It is an error for a loop of a function in `no_objects_in` to use Python objects.
    """
    if isinstance(no_objects_in, str):
        raise TypeError("'no_objects_in' does not take a single string")
    native = _native_options(options)
    native.without_objects = list(no_objects_in)
    return _diagnostics(_native.check([os.fsencode(source) for source in sources], native))


def annotate(
    source: StrPath, *, format: Literal["html", "json"] = "html", profile: StrPath = "", **options: Unpack[Options]
) -> str:
    """Give the text of the file's optimisation report, with the times of `profile`. Raises BuildError."""
    if format not in ("html", "json"):
        raise ValueError(f"the format is 'html' or 'json', not {format!r}")
    native = _native_options(options)
    native.profile = os.fsencode(profile)
    outcomes, text = _native.annotate(os.fsencode(source), format == "json", native)
    _raise_errors(outcomes)
    return text


def build_string(
    text: str, name: str = "", *, language: Language = "cython", output: StrPath = "", **options: Unpack[Options]
) -> Module:
    """Build source text, into `output` or else the cache. It sees the current folder's files. Raises BuildError."""
    source = _as_file(text, name, language)
    (module,) = build(source, output=output or output_folder(source, options), **from_current_folder(options))
    # Tracebacks name the file without its folder.
    linecache.cache[source.name] = (len(text), None, text.splitlines(keepends=True), str(source))
    return module


def check_string(
    text: str,
    name: str = "",
    *,
    language: Language = "cython",
    no_objects_in: Sequence[str] = (),
    **options: Unpack[Options],
) -> list[Diagnostic]:
    """Give the errors and warnings of source text."""
    return check(_as_file(text, name, language), no_objects_in=no_objects_in, **from_current_folder(options))


def output_folder(source: Path, options: Options) -> Path:
    """A folder in the cache, which no build with another result shares."""
    flags = [os.environ.get(name) for name in ("CC", "CXX", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS")]
    return workspace(repr((source.absolute(), os.getcwd(), sys.prefix, sorted(options.items()), flags)).encode())


def from_current_folder(options: Options) -> Options:
    _check_options(options)
    return {**options, "include_dirs": [*options.get("include_dirs", ()), os.getcwd()]}


def _as_file(text: str, name: str, language: Language) -> Path:
    if language not in ("cython", "python"):
        raise ValueError(f"the language is 'cython' or 'python', not {language!r}")
    if name and not name.isidentifier():
        raise ValueError(f"{name!r} is not the name of a module")
    encoded = text.encode()
    name = name or "pyxc_" + hashlib.sha256(language.encode() + encoded).hexdigest()[:12]
    return write_once(workspace(encoded) / (name + (".pyx" if language == "cython" else ".py")), encoded)


def _raise_errors(outcomes: list[_native.Outcome]) -> None:
    if any(message.is_error for outcome in outcomes for message in outcome.messages):
        raise BuildError(_diagnostics(outcomes))


def _check_options(options: Options) -> None:
    given: Mapping[str, object] = options
    for name, value in given.items():
        if name not in Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if name not in ("python", "cpu") and isinstance(value, str):
            raise TypeError(f"{name!r} does not take a single string")
    if options.get("cpu", "portable") not in ("portable", "native"):
        raise ValueError(f"the cpu is 'portable' or 'native', not {options['cpu']!r}")
    for target in options.get("targets", ()):
        if target not in ("cuda", "opencl", "emulator"):
            raise ValueError(f"a target is 'cuda', 'opencl' or 'emulator', not {target!r}")


def _native_options(options: Options) -> _native.Options:
    _check_options(options)
    directives = [(name, str(value)) for name, value in options.get("directives", {}).items()]
    for name, text in directives:
        if problem := _native.directive_problem(name, text):
            raise ValueError(problem)
    native = _native.Options()
    native.python = os.fsencode(options.get("python", sys.executable))
    native.include_folders = [os.fsencode(folder) for folder in options.get("include_dirs", ())]
    native.library_folders = [os.fsencode(folder) for folder in options.get("library_dirs", ())]
    native.libraries = list(options.get("libraries", ()))
    native.devices = list(options.get("targets", ()))
    native.macros = list(options.get("macros", ()))
    definitions = options.get("compile_time_env", {})
    native.directives = directives + [(f"compile_time_env.{name}", repr(value)) for name, value in definitions.items()]
    native.native_cpu = options.get("cpu") == "native"
    native.strict = options.get("strict", False)
    native.type_stubs = options.get("pyi", False)
    native.jobs = options.get("jobs", 0)
    native.cplus = options.get("cplus", False)
    native.debug = options.get("debug", False)
    native.line_tables = options.get("line_tables", False)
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
