"""Compile Cython and Python source into extension modules, from Python. The `pyxc` command does the same."""

from typing import Any

from pyxc import _native
from pyxc._api import BuildError, Diagnostic, Module, Options, annotate, build, build_string, check, check_string
from pyxc._importing import BuildImportError, install_import_hook, uninstall_import_hook
from pyxc._kernels import kernel, prange, to_device

__all__ = [
    "BuildError",
    "BuildImportError",
    "Diagnostic",
    "Module",
    "Options",
    "annotate",
    "build",
    "build_string",
    "check",
    "check_string",
    "install_import_hook",
    "kernel",
    "prange",
    "to_device",
    "uninstall_import_hook",
]
__version__ = _native.version()

# Tracebacks and pickles give the public names.
for _each in (BuildError, BuildImportError, Diagnostic, Module):
    _each.__module__ = __name__


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext pyxc` runs."""
    from pyxc._magic import register

    register(shell)
