"""The package `pyxc`, if it is installed, but with kernels that compile at their first call."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

KERNEL_NAMES = ("kernel", "prange", "to_device")


def kernel_member(name: str) -> Any:
    """The runtime of devices is built only for a program that asks for one of these."""
    if name not in KERNEL_NAMES:
        raise AttributeError(f"module 'pyxc' has no attribute '{name}'")
    from pyxc_first_call.building import build_and_load

    compiled = build_and_load("import pyxc\n", "").pyxc
    vars(package).update({each: getattr(compiled, each) for each in KERNEL_NAMES})
    return getattr(compiled, name)


def installed_package() -> ModuleType:
    del sys.modules["pyxc"]
    path = sys.path
    sys.path = [each for each in path if Path(each) != Path(__file__).parent]
    try:
        return import_module("pyxc") if find_spec("pyxc") else ModuleType("pyxc")
    finally:
        sys.path = path


package = sys.modules["pyxc"] = installed_package()
for _name in KERNEL_NAMES:
    vars(package).pop(_name, None)
vars(package)["__getattr__"] = kernel_member
