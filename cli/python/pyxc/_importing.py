"""The import hook. It extends the finder of folders, so `sys.path` and packages keep their order and meaning."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib import machinery
from pathlib import Path
from types import ModuleType
from typing import Unpack

from pyxc._api import BuildError, Options, build_as, check, output_folder
from pyxc._loading import extension_spec


class BuildImportError(BuildError, ImportError):
    """A module that was being imported did not build. Code that falls back on ImportError does so here too."""


class _Loader(machinery.ExtensionFileLoader):
    """`path` is the source, so that the module's `__file__` leads to the data beside it."""

    options: Options

    def create_module(self, spec: machinery.ModuleSpec) -> ModuleType:
        source = Path(self.path)
        try:
            (built,) = build_as(spec.name, [source], output_folder(source, self.options), self.options)
        except BuildError as error:
            failure = BuildImportError(error.diagnostics)
            failure.name, failure.path = spec.name, self.path
            raise failure from None
        for each in [] if built.cached else built.warnings:
            warnings.warn_explicit(each.message, SyntaxWarning, each.file, each.line)
        return super().create_module(extension_spec(spec.name, built.path))

    def is_package(self, fullname: str) -> bool:
        return Path(self.path).stem == "__init__"


@dataclass(frozen=True)
class _Hook:
    """An entry of `sys.path_hooks`."""

    py_modules: tuple[str, ...]
    options: Options

    def __call__(self, folder: str) -> machinery.FileFinder:
        if not Path(folder).is_dir():
            raise ImportError("only folders are searched", path=folder)
        return _Finder(folder, self)


class _Finder(machinery.FileFinder):
    def __init__(self, folder: str, hook: _Hook) -> None:
        # A built module comes first, because installed packages often hold their sources too.
        super().__init__(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (_Loader, [".pyx"]),
            (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )
        self.hook = hook

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        spec = super().find_spec(fullname, target)
        if spec is None:
            return None
        is_chosen = any(fnmatchcase(fullname, pattern) for pattern in self.hook.py_modules)
        if is_chosen and isinstance(spec.loader, machinery.SourceFileLoader):
            spec.loader = _Loader(fullname, spec.loader.path)
        if isinstance(spec.loader, _Loader):
            spec.loader.options = self.hook.options
        return spec


def install_import_hook(*, py_modules: Sequence[str] = (), **options: Unpack[Options]) -> None:
    """Make `import` build `.pyx` files, and the `.py` modules whose names match a pattern such as "package.*".

    A second call replaces the first.
    """
    if isinstance(py_modules, str):
        raise TypeError("'py_modules' does not take a single string")
    check(**options)  # of no source, so that a wrong option is an error here and not at some import
    uninstall_import_hook()
    # Just before Python's own hook for folders: any other knows better what to do with those that it accepts.
    usual = (at for at, hook in enumerate(sys.path_hooks) if "FileFinder" in getattr(hook, "__qualname__", ""))
    sys.path_hooks.insert(next(usual, 0), _Hook(tuple(py_modules), options))


def uninstall_import_hook() -> None:
    """Undo `install_import_hook`. What has been imported stays."""
    sys.path_hooks[:] = [hook for hook in sys.path_hooks if not isinstance(hook, _Hook)]
    for folder, finder in list(sys.path_importer_cache.items()):
        if isinstance(finder, machinery.FileFinder):
            del sys.path_importer_cache[folder]
