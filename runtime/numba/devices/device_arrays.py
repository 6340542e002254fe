"""Arrays in a device's memory, and how other libraries take them."""

from __future__ import annotations

import sys
from math import prod
from typing import Any

import numpy as np

from ..types import Type, as_dtype
from .device_handles import Device, current_device, device_at, device_named, stream_address
from .device_layouts import (
    Sizes,
    as_sizes,
    broadcast_strides,
    completed_shape,
    indexed,
    is_packed,
    order_of,
    packed_strides,
)
from .device_native import BaseDeviceArray, allocate_memory, copy_array, make_foreign_wait, make_tensor, mark_exported

# DLPack's numbers. Its last kind of device is for those that it does not know.
DEVICE_TYPES = {"cpu": 1, "cuda": 2, "opencl": 4}
OTHER_DEVICE = 12
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
LEGACY_STREAM = 1  # how both protocols name the default stream


class DeviceNDArray(BaseDeviceArray):
    def __init__(
        self, device: Device, memory: object, address: int, shape: Sizes, strides: Sizes, dtype: Any, stream: Any = 0
    ) -> None:
        kind = dtype.kind if dtype.isnative else "V"
        self._is_read_only = self._bind(memory, address, shape, strides, kind, dtype.itemsize)
        self._memory, self._address = memory, address
        self.device, self.stream = device, stream
        self.shape, self.strides, self.dtype = shape, strides, dtype
        self.ndim, self.size = len(shape), prod(shape)
        self.nbytes = self.size * dtype.itemsize

    def _viewed(self, offset: int, shape: Sizes, strides: Sizes, dtype: Any = None) -> DeviceNDArray:
        dtype = self.dtype if dtype is None else dtype
        return DeviceNDArray(self.device, self._memory, self._address + offset, shape, strides, dtype, self.stream)

    def __repr__(self) -> str:
        return f"<DeviceNDArray of shape {self.shape} and dtype {self.dtype} on {self.device.label}>"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return to_device, (self.copy_to_host(), 0, True, None, self.device)

    @property
    def flags(self) -> dict[str, bool]:
        return {"C_CONTIGUOUS": is_packed(self, "C"), "F_CONTIGUOUS": is_packed(self, "F")}

    def is_c_contiguous(self) -> bool:
        return is_packed(self, "C")

    def is_f_contiguous(self) -> bool:
        return is_packed(self, "F")

    # ---- Views

    def bind(self, stream: Any = 0) -> DeviceNDArray:
        bound = self._viewed(0, self.shape, self.strides)
        bound.stream = stream
        return bound

    def __getitem__(self, key: Any) -> Any:
        part = self._viewed(*indexed(self.shape, self.strides, key))
        return part if part.shape else part.copy_to_host()[()]

    def transpose(self, axes: Any = None) -> DeviceNDArray:
        order = range(self.ndim)[::-1] if axes is None else as_sizes(axes)
        if sorted(order) != list(range(self.ndim)):
            raise ValueError(f"invalid axes list {axes}")
        return self._viewed(0, tuple([self.shape[i] for i in order]), tuple([self.strides[i] for i in order]))

    T = property(transpose)

    def reshape(self, *shape: Any, order: str = "C") -> DeviceNDArray:
        wanted = completed_shape(as_sizes(shape[0] if len(shape) == 1 else shape), self.size)
        if wanted == self.shape:
            return self
        order = order_of(self) if order == "A" else order
        if not is_packed(self, order):
            raise NotImplementedError("operation requires copying")
        return self._viewed(0, wanted, packed_strides(wanted, self.dtype.itemsize, order))

    def ravel(self, order: str = "C", stream: Any = 0) -> DeviceNDArray:
        return self.reshape(self.size, order=order)

    def squeeze(self, axis: Any = None, stream: Any = 0) -> DeviceNDArray:
        ones = [place for place, extent in enumerate(self.shape) if extent == 1]
        dropped = ones if axis is None else [range(self.ndim)[each] for each in as_sizes(axis)]
        if not set(dropped) <= set(ones):
            raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
        key = tuple([0 if place in dropped else slice(None) for place in range(self.ndim)])
        return self._viewed(*indexed(self.shape, self.strides, key))

    def view(self, dtype: Any) -> DeviceNDArray:
        dtype, old_size = plain_dtype(dtype), self.dtype.itemsize
        if dtype.itemsize == old_size:
            return self._viewed(0, self.shape, self.strides, dtype)
        if not self.shape or not is_packed(self, "C") or self.shape[-1] * old_size % dtype.itemsize:
            raise ValueError(
                "to change the size of an item, the array must be in C order and its last axis divide evenly"
            )
        shape = (*self.shape[:-1], self.shape[-1] * old_size // dtype.itemsize)
        return self._viewed(0, shape, packed_strides(shape, dtype.itemsize, "C"), dtype)

    def split(self, section: int, stream: Any = 0) -> Any:
        return iter([self[start : start + section] for start in range(0, len(self), section)])

    # ---- Copies. One that is given a stream, or whose array has one, may end after the call does.

    def copy_to_host(self, ary: Any = None, stream: Any = 0) -> Any:
        stream = stream or self.stream
        if ary is None:
            made = self.copy_to_host(np.empty(self.shape, self.dtype, order_of(self)), stream)
            if stream:
                stream.synchronize()  # as CUDA does, since this memory is not pinned
            return made
        if not isinstance(ary, np.ndarray):
            raise TypeError(f"expected an ndarray to copy to, not '{type(ary).__name__}'")
        elif not ary.flags.writeable:
            raise ValueError("assignment destination is read-only")
        source, target = matched(self, ary)
        copy_array(target, source, self.dtype.itemsize, stream_address(stream))
        return ary

    def copy_to_device(self, ary: Any, stream: Any = 0) -> None:
        target, source = matched(self, ary if isinstance(ary, DeviceNDArray) else np.asarray(ary))
        target._assign(source, stream or self.stream)

    def _assign(self, source: Any, stream: Any) -> None:
        if self._is_read_only:
            raise ValueError("assignment destination is read-only")
        copy_array(self, source, self.dtype.itemsize, stream_address(stream))

    def setitem(self, key: Any, value: Any, stream: Any = 0) -> None:
        part = self._viewed(*indexed(self.shape, self.strides, key))
        if isinstance(value, DeviceNDArray) and value.dtype == self.dtype:
            part._assign(value._viewed(0, part.shape, broadcast_strides(value, part.shape)), stream or self.stream)
        else:
            converted = np.empty(part.shape, self.dtype)
            converted[...] = value
            part._assign(converted, stream or self.stream)

    __setitem__ = setitem

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a device array cannot become an ndarray without a copy")
        return np.asarray(self.copy_to_host(), dtype)

    # ---- Exchange

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.kind != "cuda":
            raise AttributeError(f"an array on {self.device.label} has no __cuda_array_interface__")
        mark_exported(self)
        make_foreign_wait(self.device.address, 0)
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            "data": (self._address if self.size else 0, self._is_read_only),
            "strides": None if is_packed(self, "C") else self.strides,
            "stream": LEGACY_STREAM,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return DEVICE_TYPES.get(self.device.kind, OTHER_DEVICE), self.device.id

    def __dlpack__(
        self, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: bool | None = None
    ) -> object:
        place = self.__dlpack_device__()
        wanted = place if dl_device is None else tuple(dl_device)
        if wanted != place and (copy is False or wanted != (DEVICE_TYPES["cpu"], 0)):
            raise BufferError(f"an array on {self.device.label} cannot be given to the device {wanted} as it is")
        target = self.device if wanted == place else device_named("cpu")
        if target.kind not in ("cpu", "cuda"):
            raise BufferError(f"an array on {target.label} is not in the CPU's memory, and is for device kernels only")
        if stream is not None and (target.kind == "cpu" or stream == 0 or stream < -1):
            raise ValueError(f"{stream} is not a stream that DLPack allows on {target.label}")
        is_copy = bool(copy) or wanted != place
        array = to_device(self, device=target) if is_copy else self
        size, is_versioned = self.dtype.itemsize, max_version is not None and max_version[0] >= 1
        is_number = self.dtype.kind in TYPE_CODES and self.dtype.isnative and self.dtype.char not in "gG"
        if not is_number or any([stride % size for stride in array.strides]):
            raise BufferError(f"DLPack cannot describe an array of {self.dtype} with the strides {self.strides}")
        if array._is_read_only and not is_versioned:
            raise BufferError("only version 1 of DLPack can say that an array is read-only")
        mark_exported(array)
        if target.kind == "cuda" and stream != -1:
            make_foreign_wait(target.address, 0 if stream in (None, LEGACY_STREAM) else stream)
        return make_tensor(array, wanted, TYPE_CODES[self.dtype.kind], is_versioned, is_copy)


def plain_dtype(given: Any) -> Any:
    """One of Numba's types serves too."""
    dtype = as_dtype(given) if isinstance(given, Type) else np.dtype(given)
    if dtype.hasobject or dtype.itemsize == 0 or dtype.subdtype:
        raise TypeError(f"a device cannot hold an array of {dtype}")
    return dtype


def matched(array: DeviceNDArray, other: Any) -> tuple[DeviceNDArray, Any]:
    """The two ends of a copy, with one shape. They may differ in axes of one element."""
    if array.dtype != other.dtype:
        raise TypeError(f"incompatible dtype: {array.dtype} vs. {other.dtype}")
    if array.shape == other.shape:
        return array, other
    if array.squeeze().shape != other.squeeze().shape:
        raise ValueError(f"incompatible shape: {array.shape} vs. {other.shape}")
    return array.squeeze(), other.squeeze()


def size_in_bytes(shape: Sizes, dtype: Any) -> int:
    if min(shape, default=0) < 0:
        raise ValueError("negative dimensions are not allowed")
    if prod([extent or 1 for extent in shape]) * dtype.itemsize > sys.maxsize:
        raise ValueError("array is too big: its size in bytes does not fit a Py_ssize_t")
    return int(prod(shape) * dtype.itemsize)


def allocate(
    shape: Any, dtype: Any, device: Device | None = None, order: str = "C", stream: Any = 0, zeroed: bool = False
) -> DeviceNDArray:
    """By default on the device of the stream, or else the current one."""
    shape, dtype, queue = as_sizes(shape), plain_dtype(dtype), stream_address(stream)
    device = device or (stream.device if queue else current_device())
    strides = packed_strides(shape, dtype.itemsize, order)
    memory, address, _ = allocate_memory(device.address, size_in_bytes(shape, dtype), False, zeroed, queue)
    return DeviceNDArray(device, memory, address, shape, strides, dtype, stream)


def to_device(obj: Any, stream: Any = 0, copy: bool = True, to: Any = None, device: Device | None = None) -> Any:
    source = obj if isinstance(obj, DeviceNDArray) else np.asarray(obj)
    if to is None:
        to = allocate(source.shape, source.dtype, device, order_of(source), stream)
    if copy:
        to.copy_to_device(source, stream)
    return to


def array_over_view(
    device: int, memory: object, address: int, shape: Sizes, strides: Sizes, kind: str, item_size: int
) -> DeviceNDArray:
    """What compiled code gives Python."""
    return DeviceNDArray(device_at(device), memory, address, shape, strides, np.dtype(f"{kind}{item_size}"))
