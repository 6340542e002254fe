"""The module `numba.cuda`, on whichever device is current."""

from __future__ import annotations

from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..namespace import define
from ..native import set_classifier
from ..values import NUMBA_MODULES
from .device_arrays import DeviceNDArray, allocate, plain_dtype, size_in_bytes
from .device_arrays import to_device as copy_to_new
from .device_handles import Device, Event, Stream, current_device, device_named, external_stream, stream
from .device_imports import adopt, as_cuda_array, from_cuda_array_interface, from_dlpack, is_cuda_array
from .device_layouts import as_sizes, order_of, packed_strides
from .device_native import CLASSIFIER, allocate_memory, device_count, is_chosen, select_current
from .device_ufuncs import define_device_ufuncs
from .grids import define_kernel_names
from .offloading import define_native_names

set_classifier(CLASSIFIER)
define_native_names()
define_device_ufuncs()


def is_available() -> bool:
    """Kernels run on the CPU too, but a program that asks this has a better way to use it."""
    return current_device().kind != "cpu" or is_chosen()


def list_devices() -> list[Device]:
    kind = current_device().kind
    return [device_named(f"{kind}:{number}") for number in range(device_count(kind))]


class DeviceList:
    def __len__(self) -> int:
        return device_count(current_device().kind)

    def __getitem__(self, number: int) -> Device:
        return device_named(f"{current_device().kind}:{range(len(self))[number]}")

    @property
    def current(self) -> Device:
        return current_device()


def select_device(device_id: int) -> Device:
    device = device_named(f"{current_device().kind}:{device_id}")
    select_current(device.address)
    return device


def detect() -> bool:
    for device in list_devices():
        print(device)
    return is_available()


def synchronize() -> None:
    current_device().synchronize()


def default_stream() -> Stream:
    return current_device().default_stream


def event_elapsed_time(evtstart: Event, evtend: Event) -> float:
    return evtstart.elapsed_time(evtend)


def to_device(obj: Any, stream: Any = 0, copy: bool = True, to: Any = None) -> Any:
    """What is on a device already stays where it is."""
    array = adopt(obj)
    if array is not None and to is None:
        return array
    return copy_to_new(obj if array is None else array, stream, copy, to)


def order_for(shape: Any, dtype: Any, strides: Any, order: str) -> str:
    if strides is None:
        return order
    for each in "CF":
        if as_sizes(strides) == packed_strides(as_sizes(shape), plain_dtype(dtype).itemsize, each):
            return each
    raise ValueError(f"the strides {strides} are those of neither C order nor Fortran order")


def device_array(shape: Any, dtype: Any = np.float64, strides: Any = None, order: str = "C", stream: Any = 0) -> Any:
    return allocate(shape, dtype, None, order_for(shape, dtype, strides, order), stream)


def device_array_like(ary: Any, stream: Any = 0) -> DeviceNDArray:
    array = adopt(ary)
    model = np.asarray(ary) if array is None else array
    return allocate(model.shape, model.dtype, None, order_of(model), stream)


def pinned_array(shape: Any, dtype: Any = np.float64, strides: Any = None, order: Any = "C", **_: Any) -> Any:
    shape, dtype, order = as_sizes(shape), plain_dtype(dtype), order_for(shape, dtype, strides, order)
    size = size_in_bytes(shape, dtype)
    memory, address, host_can_use = allocate_memory(current_device().address, size, True, False, 0)
    if not host_can_use:
        return np.empty(shape, dtype, order)
    interface = {"version": 3, "shape": (size,), "typestr": "|u1", "data": (address, False)}
    return np.ndarray(
        shape, dtype, np.asarray(SimpleNamespace(memory=memory, __array_interface__=interface)), order=order
    )


def pinned_array_like(ary: Any, **_: Any) -> Any:
    return pinned_array(ary.shape, ary.dtype, order=order_of(ary))


def is_cuda_ndarray(obj: Any) -> bool:
    return isinstance(obj, DeviceNDArray)


def unneeded(*_: Any) -> Any:
    """For the managers that change only speed."""
    return nullcontext()


define("numba", cuda=NUMBA_MODULES["numba.cuda"])
define_kernel_names()
define("numba.cuda", is_available, list_devices, select_device, detect, synchronize, gpus=DeviceList())
define("numba.cuda", get_current_device=current_device, current_context=current_device, close=synchronize)
define("numba.cuda", stream, external_stream, default_stream, event_elapsed_time, event=Event)
define("numba.cuda", legacy_default_stream=default_stream, per_thread_default_stream=default_stream)
define("numba.cuda", to_device, device_array, device_array_like, pinned_array, pinned_array_like)
define("numba.cuda", mapped_array=pinned_array, managed_array=pinned_array, mapped_array_like=pinned_array_like)
define("numba.cuda", as_cuda_array, is_cuda_array, from_cuda_array_interface, from_dlpack)
define("numba.cuda", pinned=unneeded, defer_cleanup=unneeded, profiling=unneeded, CudaSupportError=RuntimeError)
for _path in ("numba.cuda.cudadrv.devicearray", "numba.cuda.devicearray"):
    define(_path, DeviceNDArray, is_cuda_ndarray, DeviceNDArrayBase=DeviceNDArray)
define("numba.cuda.cudadrv.driver", Device, Event, Stream, CudaAPIError=RuntimeError)
define("numba.cuda.cudadrv.error", CudaSupportError=RuntimeError, CudaDriverError=RuntimeError)
