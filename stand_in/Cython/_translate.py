"""Runs pyxc on one source."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .Compiler import Options
from .Compiler.Errors import CompileError

# `pyxc.setuptools` loads this package too, from PREFIX/share/pyxc/stand_in and under another name. So `cythonize`, and
# what it needs, import each other relatively.
PROGRAM = os.environ.get("PYXC_PROGRAM") or str(Path(__file__).parents[4] / "bin/pyxc")


@dataclass(frozen=True)
class Translation:
    output: str
    module: str
    openmp: bool
    include_dirs: list[str]
    depends: list[str]
    distutils: dict[str, list[str]]


def literal(value: object) -> str | None:
    if isinstance(value, tuple | list):
        items = [literal(item) for item in value]
        text = "".join(f"{item}," for item in items)
        return None if None in items else f"[{text}]" if isinstance(value, list) else f"({text})"
    if isinstance(value, float):
        return f"float('{float(value)!r}')"
    kind = next((kind for kind in (type(None), bool, int, str, bytes) if isinstance(value, kind)), None)
    return kind.__repr__(value) if kind else None  # type: ignore[arg-type, call-arg, unused-ignore]


def translate(
    source: str,
    output: str,
    *,
    module_name: str | None = None,
    cplus: bool = False,
    include_path: Iterable[str] = (),
    directives: Mapping[str, Any] | None = None,
    compile_time_env: Mapping[str, object] | None = None,
) -> Translation:
    """An `output` without a suffix gets the one that the module needs. Diagnostics go to standard error."""
    command = [PROGRAM, "translate", source, "-o", output, "--python", sys.executable]
    command += ["--module-name", module_name] if module_name else []
    command += ["--cplus"] if cplus else []
    for folder in include_path:
        command += ["-I", os.fspath(folder)]
    for name, value in {**Options.get_directive_defaults(), **(directives or {})}.items():
        if name == "language_level" and isinstance(value, int):
            value = 3 if value >= 3 else 2  # Cython takes any number
        if value is not None:
            command += ["-X", f"{name}={value}"]
    for name, value in (compile_time_env or {}).items():
        # Builds pass whole tables of settings. A value that is no literal is missed only if the source names it.
        if (text := literal(value)) is not None:
            command += ["-E", f"{name}={text}"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise CompileError(None, source)
    return Translation(**json.loads(done.stdout))
