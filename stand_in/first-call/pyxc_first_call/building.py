"""Runs pyxc on an empty module and a declaration file, which gives a module of just those kernels."""

import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

VERSION_LINE = "version 1"
# As it was at the start, since tests change theirs, and without the compilers that `exec` offers to builds.
ENVIRONMENT = dict(os.environ)
for _name in ("CC", "CXX"):
    ENVIRONMENT[_name] = ENVIRONMENT.get(f"PYXC_PLAIN_{_name}", ENVIRONMENT.get(_name, ""))


class BuildError(Exception):
    pass


def interface(file: str) -> Any:
    """A file of runtime/numba."""
    return sys.modules[f"_pyxc_numba_1.{file}"]


def write_module(code: str, declarations: str) -> Path:
    """The same texts get the same path, by which pyxc's cache knows the module."""
    folder = Path(ENVIRONMENT["PYXC_FIRST_CALL"])
    folder.mkdir(parents=True, exist_ok=True)
    # The cache drops old files whose names are 32 hexadecimal digits, and a module's cannot begin with a decimal one.
    source = folder / f"f{hashlib.sha256((code + declarations).encode()).hexdigest()[:31]}.py"
    for path, text in ((source.with_suffix(".kernels"), f"{VERSION_LINE}\n{declarations}"), (source, code)):
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
            file.write(text)
        os.replace(file.name, path)
    return source


def run_pyxc(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [ENVIRONMENT["PYXC_PROGRAM"], *map(str, arguments), "--python", sys.executable]
    return subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def check(declarations: str, *options: str) -> list[str]:
    """The message of each error and warning."""
    done = run_pyxc("check", write_module("", declarations), "--format", "json", *options)
    if not done.stdout:
        raise BuildError(done.stderr.strip())
    return [each["message"] for each in json.loads(done.stdout)["diagnostics"]]


def target_options() -> list[str]:
    """For the kind of device that PYXC_DEVICE names, or else for CUDA where there is a GPU to run it."""
    kind = os.environ.get("PYXC_DEVICE", "").partition(":")[0]
    native = sys.modules.get("_pyxc_numba_1.device_native")
    if not kind and native and shutil.which(ENVIRONMENT.get("CUDACXX") or "nvcc") and native.device_count("cuda"):
        kind = "cuda"
    return ["--target", kind] if kind in ("cuda", "opencl", "emulator") else []


def build_and_load(code: str, declarations: str, options: list[str] | None = None) -> ModuleType:
    """Each call loads a new copy, which freezes the globals anew."""
    source = write_module(code, declarations)
    with tempfile.TemporaryDirectory(dir=source.parent) as folder:
        done = run_pyxc("build", source, "-q", "-o", folder, *(target_options() if options is None else options))
        if done.returncode != 0:
            raise BuildError(done.stderr.strip())
        spec = importlib.util.spec_from_file_location(source.stem, next(Path(folder).glob("*.so")))
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module


def import_interface(name: str, origin: str, file: str = "values", table: str = "NUMBA_MODULES") -> None:
    """Puts in `sys.modules` all that a compiled module would get by importing `name`, which `table` in `file` lists."""
    build_and_load(f"import {name}\n", "")
    for path, module in getattr(interface(file), table).items():
        if path == "pyxc":
            continue  # stand_in/first-call/pyxc.py keeps the rest of that package
        module.__spec__ = ModuleSpec(path, None, origin=origin, is_package=True)
        module.__file__ = origin
        sys.modules[path] = module
