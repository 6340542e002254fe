"""Kernels as plain Python. A compiled module gets these names from runtime/numba/devices/offloading.py instead."""

from typing import Any


def kernel(signature_or_function: Any = None, /, *, fastmath: bool = False, boundscheck: bool = True) -> Any:
    """Marks a function whose outermost loops, once it is compiled, run in parallel on the device of its arrays."""
    return signature_or_function if hasattr(signature_or_function, "__code__") else lambda function: function


def prange(*bounds: int) -> range:
    """A range whose turns the program promises to be independent."""
    return range(*bounds)


def to_device(array: Any, device: str | None = None) -> Any:
    """A copy of an array on a device, such as "cuda:0". Plain Python has only "cpu"."""
    import os

    import numpy as np

    label = device or os.environ.get("PYXC_DEVICE") or "cpu"
    if label.partition(":")[0] != "cpu":
        raise RuntimeError(f"the device '{label}' needs a module that pyxc has built, or `pyxc exec`")
    return np.array(array)
