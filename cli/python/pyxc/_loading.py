"""Files in the cache, and importing an extension module that may have been built again since it was last imported."""

import importlib.util
import os
import sys
import tempfile
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from pathlib import Path
from types import ModuleType

from pyxc import _native


def workspace(key: bytes) -> Path:
    return Path(_native.workspace(key))


def write_once(path: Path, content: bytes) -> Path:
    """For a path that stands for its content. No other process sees half of the file."""
    if not path.exists() or path.read_bytes() != content:
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(content)
        os.replace(partial.name, path)
    return path


def extension_spec(name: str, built: Path) -> ModuleSpec:
    """The dynamic linker never reads a path twice, so each build is loaded from a path of its own."""
    image = built.read_bytes()
    copy = str(write_once(workspace(image) / built.name, image))
    return ModuleSpec(name, ExtensionFileLoader(name, copy), origin=copy)


def load_extension(name: str, built: Path) -> ModuleType:
    spec = extension_spec(name, built)
    assert spec.loader is not None
    if built.name.startswith("__init__."):
        spec.submodule_search_locations = [str(built.parent)]
    module = importlib.util.module_from_spec(spec)
    module.__file__ = str(built)
    earlier = sys.modules.get(name)
    sys.modules[name] = module
    try:
        spec.loader.exec_module(module)
    except BaseException:
        sys.modules.pop(name, None)
        if earlier is not None:
            sys.modules[name] = earlier
        raise
    return module
