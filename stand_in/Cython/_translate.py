"""Runs pyxc on one source."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from Cython.Compiler import Options
from Cython.Compiler.Errors import CompileError


@dataclass(frozen=True)
class Translation:
    output: str
    module: str
    openmp: bool
    include_dirs: list[str]
    depends: list[str]
    distutils: dict[str, list[str]]


def translate(
    source: str,
    output: str,
    *,
    module_name: str | None = None,
    cplus: bool = False,
    include_path: Iterable[str] = (),
    directives: Mapping[str, Any] | None = None,
) -> Translation:
    """An `output` without a suffix gets the one that the module needs. Diagnostics go to standard error."""
    command = [os.environ["PYXC_PROGRAM"], "translate", source, "-o", output, "--python", sys.executable]
    command += ["--module-name", module_name] if module_name else []
    command += ["--cplus"] if cplus else []
    for folder in include_path:
        command += ["-I", os.fspath(folder)]
    for name, value in {**Options.get_directive_defaults(), **(directives or {})}.items():
        if value is not None:
            command += ["-X", f"{name}={value}"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise CompileError(None, source)
    return Translation(**json.loads(done.stdout))
