"""Takes the arrays of other libraries with no copy, by DLPack or `__cuda_array_interface__`."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from .device_arrays import DEVICE_TYPES, LEGACY_STREAM, TYPE_CODES, DeviceNDArray, plain_dtype
from .device_handles import device_at, device_named
from .device_layouts import as_sizes, packed_strides
from .device_native import borrow_memory, find_device, read_tensor, wait_for_foreign

CUDA_TYPES = (DEVICE_TYPES["cuda"], 13)  # the second is managed memory
HOST_TYPES = (DEVICE_TYPES["cpu"], 3)  # the second is pinned memory
KINDS = {code: kind for kind, code in TYPE_CODES.items()}


def from_cuda_array_interface(desc: dict[str, Any], owner: object = None, sync: bool = True) -> DeviceNDArray:
    if desc.get("mask") is not None:
        raise NotImplementedError("Masked arrays are not supported")
    if desc.get("stream") == 0:
        raise ValueError("the stream of a __cuda_array_interface__ cannot be 0, which is ambiguous")
    shape = as_sizes(desc["shape"])
    is_record = desc["typestr"][1] == "V" and desc.get("descr", [("",)])[0][0]
    dtype = plain_dtype(desc["descr"] if is_record else desc["typestr"])
    strides = as_sizes(desc.get("strides") or packed_strides(shape, dtype.itemsize, "C"))
    address, is_read_only = desc["data"]
    address = 0 if 0 in shape else address
    device = device_at(find_device("cuda", address))
    stream = desc.get("stream") if sync else None
    foreign = 0 if stream in (None, LEGACY_STREAM) else stream
    if stream:
        wait_for_foreign(device.address, foreign)
    memory = borrow_memory(device.address, address, owner, is_read_only, foreign)
    return DeviceNDArray(device, memory, address, shape, strides, dtype)


def stream_of(tensor: Any) -> int:
    """The stream that must wait for kernels that use the tensor. DLPack does not name it, so PyTorch is asked."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(tensor, torch.Tensor) or not tensor.is_cuda:
        return 0
    return int(torch.cuda.current_stream(tensor.device).cuda_stream)


def from_dlpack(tensor: Any) -> DeviceNDArray:
    """A tensor in the host's memory gives an array on the device "cpu"."""
    if isinstance(tensor, DeviceNDArray):
        return tensor
    if not hasattr(tensor, "__dlpack_device__"):
        raise TypeError(f"a '{type(tensor).__name__}' does not support DLPack")
    # PyTorch exports the memory of such a tensor as it is.
    if hasattr(tensor, "is_neg") and tensor.is_neg() is True:
        raise BufferError("the tensor is negated lazily; call resolve_neg() on it")
    keywords = {"stream": LEGACY_STREAM} if tensor.__dlpack_device__()[0] in CUDA_TYPES else {}
    try:
        capsule = tensor.__dlpack__(max_version=(1, 0), **keywords)
    except TypeError:  # from before version 1
        capsule = tensor.__dlpack__(**keywords)
    (device_type, number), address, shape, steps, (code, bits, lanes), is_read_only = read_tensor(capsule)
    if device_type not in CUDA_TYPES + HOST_TYPES:
        raise BufferError(f"the tensor is on DLPack's device {device_type}, which is neither the CPU nor CUDA")
    if code not in KINDS or lanes != 1 or bits % 8 or (KINDS[code], bits) in (("c", 32), ("f", 8), ("f", 128)):
        raise BufferError("NumPy has no dtype for the tensor's elements")
    dtype = np.dtype(f"{KINDS[code]}{bits // 8}")
    strides = tuple([step * dtype.itemsize for step in steps]) or packed_strides(shape, dtype.itemsize, "C")
    device = device_named("cpu" if device_type in HOST_TYPES else f"cuda:{number}")
    wait_for_foreign(device.address, 0)  # the producer has given the default stream something to wait for
    # The capsule is kept and not consumed, so that its own destructor frees the tensor.
    memory = borrow_memory(device.address, address, capsule, bool(is_read_only), stream_of(tensor))
    return DeviceNDArray(device, memory, address, shape, strides, dtype)


def is_cuda_array(obj: Any) -> bool:
    return isinstance(obj, DeviceNDArray) or hasattr(obj, "__cuda_array_interface__")


def as_cuda_array(obj: Any, sync: bool = True) -> DeviceNDArray:
    if isinstance(obj, DeviceNDArray):
        return obj
    description = getattr(obj, "__cuda_array_interface__", None)
    if description is None:
        raise TypeError("*obj* doesn't implement the cuda array interface.")
    # PyTorch describes no stream here, and only DLPack can wait for its current one.
    if sync and "stream" not in description and hasattr(obj, "__dlpack_device__"):
        return from_dlpack(obj)
    return from_cuda_array_interface(description, obj, sync)


def adopt(value: Any) -> DeviceNDArray | None:
    """An argument of a kernel as a device array, unless it is not on a device."""
    if is_cuda_array(value):
        return as_cuda_array(value)
    is_on_device = hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in CUDA_TYPES
    return from_dlpack(value) if is_on_device else None
