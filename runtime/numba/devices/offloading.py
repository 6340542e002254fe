"""What `import pyxc` gives a compiled module. cli/python/pyxc/_kernels.py has the same names for plain Python."""

from __future__ import annotations

from typing import Any

from ..dispatcher import Dispatcher
from ..kernels import as_signatures
from ..namespace import define, prange
from ..types import Type
from .device_arrays import to_device as copy_to_new
from .device_handles import current_device, device_named
from .device_imports import adopt


class OffloadingDispatcher(Dispatcher):
    def __repr__(self) -> str:
        return f"<kernel {self.__module__}.{self.__qualname__}>"

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "offloading", (self._signatures,)


def offloading(signatures: Any, **options: Any) -> Any:
    return lambda function: OffloadingDispatcher(function, signatures, options)


def kernel(signature_or_function: Any = None, /, *, fastmath: bool = False, boundscheck: bool = True) -> Any:
    options = {"parallel": True, "offload": True, "nogil": True, "fastmath": fastmath, "boundscheck": boundscheck}
    if callable(signature_or_function) and not isinstance(signature_or_function, Type):
        return OffloadingDispatcher(signature_or_function, [], options)
    return offloading(as_signatures(signature_or_function), **options)


def to_device(array: Any, device: str | None = None) -> Any:
    known = adopt(array)
    return copy_to_new(
        array if known is None else known, device=current_device() if device is None else device_named(device)
    )


def installed_member(name: str) -> Any:
    """The compiler's own interface is there only if the package is."""
    if name.startswith("__") and name != "__version__":
        raise AttributeError(f"module 'pyxc' has no attribute '{name}'")
    try:
        return getattr(__import__("pyxc", {}), name)
    except ModuleNotFoundError:
        raise AttributeError(f"'pyxc.{name}' needs the package pyxc, which is not installed") from None


def define_native_names() -> None:
    define("pyxc", kernel, prange, to_device, __getattr__=installed_member)
