"""Imported as each Python of the work folder's environment starts. It does nothing unless a variable asks."""

import json
import os
import resource
import shutil
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

# The function that translates one file, in Cython and in the stand-in. Starting Python and importing either are left
# out, which flatters Cython.
TRANSLATORS = {"Cython.Compiler.Main": "run_pipeline", "Cython._translate": "translate"}


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def record(step: str, subject: str, seconds: float, command: Sequence[str] = ()) -> None:
    entry = {"step": step, "subject": os.path.abspath(subject), "seconds": seconds}
    with open(os.environ["PACKAGES_STEP_LOG"], "a") as log:
        log.write(json.dumps(entry | {"folder": os.getcwd(), "command": list(command)}) + "\n")


class TimingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        translate = getattr(module, TRANSLATORS[self.name], None)
        if translate is None:
            return

        def timed(source: str, *arguments: Any, **options: Any) -> Any:
            start = cpu_seconds()
            result = translate(source, *arguments, **options)
            record("translate", source, cpu_seconds() - start)
            return result

        setattr(module, TRANSLATORS[self.name], timed)


class TimingFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in TRANSLATORS else None
        if spec and spec.origin:
            spec.loader = TimingLoader(name, spec.origin)
        return spec


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    folder = Path(metadata_directory, "package.dist-info")
    folder.mkdir()
    shutil.copy("PKG-INFO", folder / "METADATA")
    return folder.name


def replace_backend(backend: str) -> None:
    """`pip download` asks for metadata that the archive holds, and many backends build the package to answer."""
    module, _, attribute = backend.partition(":")
    sys.modules[module] = sys.modules[__name__]
    if attribute:
        globals()[attribute] = sys.modules[__name__]


if "PACKAGES_STEP_LOG" in os.environ:
    sys.meta_path.insert(0, TimingFinder())
if "PACKAGES_DOWNLOAD_ONLY" in os.environ and "_PYPROJECT_HOOKS_BUILD_BACKEND" in os.environ:
    replace_backend(os.environ["_PYPROJECT_HOOKS_BUILD_BACKEND"])
