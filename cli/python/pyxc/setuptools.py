"""pyxc in a setuptools build: `cythonize` for a setup.py, and `build_ext` for a project that has none."""

import functools
import importlib
import importlib.util
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from setuptools import Extension
from setuptools.command.build_ext import build_ext as plain_build_ext
from setuptools.errors import CompileError

from pyxc import _native

__all__ = ["build_ext", "cythonize"]

_STAND_IN = "pyxc._stand_in"


def _stand_in(module: str) -> ModuleType:
    """A module of what `pyxc exec` calls Cython, under a name that leaves an installed Cython alone."""
    if _STAND_IN not in sys.modules:
        spec = importlib.util.spec_from_file_location(_STAND_IN, Path(_native.stand_in_folder(), "Cython/__init__.py"))
        assert spec is not None and spec.loader is not None
        sys.modules[_STAND_IN] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_STAND_IN])
    return importlib.import_module(f"{_STAND_IN}.{module}")


@functools.cache
def _runtime(wanted: str) -> list[str]:
    command = [_stand_in("_translate").PROGRAM, "runtime", "--print", wanted, "--python", sys.executable]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise CompileError("pyxc cannot build its runtime")
    return done.stdout.splitlines()


def cythonize(module_list: Any, **options: Any) -> list[Extension]:
    """Takes what Cython's function of this name takes, and gives extensions that link pyxc's runtime.

    The generated code goes beneath `build_dir`, which is "build/pyxc" by default.
    """
    dependencies = _stand_in("Build.Dependencies")
    own_creation = options.get("create_extension") or dependencies.default_create_extension

    def create_extension(template: Extension, settings: dict[str, Any]) -> tuple[Extension, Any]:
        extension, metadata = own_creation(template, settings)
        extension.extra_compile_args = [*_runtime("cflags"), *extension.extra_compile_args]
        extension.extra_objects = [*extension.extra_objects, *_runtime("library")]
        extension.extra_link_args = [*extension.extra_link_args, *_runtime("ldflags")]
        return extension, metadata

    options = {"build_dir": "build/pyxc", **options, "create_extension": create_extension}
    try:
        extensions: list[Extension] = dependencies.cythonize(module_list, **options)
    except dependencies.CompileError as error:
        raise CompileError(f"pyxc cannot translate {error}") from None
    return extensions


class build_ext(plain_build_ext):  # type: ignore[misc, unused-ignore]
    """Translates each extension that has a `.pyx` or `.py` source as it comes to be built."""

    def build_extension(self, ext: Extension) -> None:
        (translated,) = cythonize([ext], build_dir=self.build_temp)
        super().build_extension(translated)
