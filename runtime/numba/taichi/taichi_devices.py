"""Which device `ti.init` chooses, and the arrays there. For the CPU the device is None, and the arrays are NumPy's."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np

from ..devices.device_arrays import DeviceNDArray, allocate, to_device
from ..devices.device_handles import current_device, device_named
from .taichi_types import TaichiRuntimeError, TaichiWarning

PROCESSORS = ("cpu", "x64", "arm64")
ACCELERATORS = ("gpu", "cuda", "vulkan", "metal", "opengl", "gles", "dx11", "dx12", "amdgpu")
# The architectures that each kind of device stands for.
SERVED = {"cpu": (), "cuda": ("gpu", "cuda"), "emulator": ("gpu", "cuda"), "opencl": ("gpu",)}
ITEMS_FILLED_BY_HOST = 4096


def best_device() -> Any:
    """The first that is present and that there is code for."""
    if os.environ.get("PYXC_FIRST_CALL"):
        options = __import__("pyxc_first_call.building", {}, {}, ["target_options"]).target_options()
        if options:
            return device_named(options[1])
    return current_device()


def device_for(architectures: list[str], may_fall_back: bool) -> Any:
    for each in architectures:
        if each in PROCESSORS:
            return None
        if each not in ACCELERATORS:
            raise ValueError(f"{each!r} is not an architecture")
        if each in SERVED[best_device().kind]:
            return best_device()
    absence = f"the architecture '{architectures[0]}' is not available"
    if not may_fall_back:
        raise TaichiRuntimeError(absence)
    device = best_device()
    warnings.warn(f"{absence}; kernels run on {'the CPU' if device.kind == 'cpu' else device.label}", TaichiWarning, 1)
    return device


def choose_device(arch: Any, may_fall_back: bool) -> Any:
    arch = os.environ.get("TI_ARCH") or arch or "cpu"
    architectures = list(arch) if isinstance(arch, (list, tuple)) else [arch]
    device = current_device() if os.environ.get("PYXC_DEVICE") else device_for(architectures, may_fall_back)
    return None if device is None or device.kind == "cpu" else device


def zeros(shape: tuple[int, ...], dtype: Any, device: Any) -> Any:
    return np.zeros(shape, dtype) if device is None else allocate(shape, dtype, device, zeroed=True)


def moved(array: Any, device: Any) -> Any:
    """The array itself if it is there already."""
    if isinstance(array, np.ndarray):
        return array if device is None else to_device(array, device=device)
    if array.device is device:
        return array
    return array.copy_to_host() if device is None else to_device(array, device=device)


def copy_back(array: Any, copy: Any) -> None:
    """An array that is read-only raises, unless its copy has not changed."""
    try:
        array[...] = copy
    except ValueError:
        if np.asarray(array).tobytes() != np.asarray(copy).tobytes():
            raise


def part_at(array: Any, indices: tuple[int, ...]) -> Any:
    """A view, even of one number."""
    if not isinstance(array, DeviceNDArray):
        return array[(*indices, ...)]
    return array[..., None][indices].reshape(array.shape[len(indices) :])


def fill_array(array: Any, element: Any) -> None:
    """A device is sent a few elements, and doubles them."""
    if isinstance(array, np.ndarray):
        array[...] = element
        return
    items = array.reshape(-1, *element.shape)
    done = min(len(items), ITEMS_FILLED_BY_HOST)
    items[:done] = element
    while done < len(items):
        count = min(done, len(items) - done)
        items[done : done + count] = items[:count]
        done += count
