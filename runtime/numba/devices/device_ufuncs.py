"""`vectorize` and `guvectorize` with `target="cuda"`. NumPy cannot call their loops, so they broadcast here."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from ..errors import TypingError
from ..native import BaseDispatcher
from ..types import Array, Signature, listed
from ..ufuncs import ON_DEVICES, GeneralizedUFunc, UFunc
from .device_arrays import DeviceNDArray, allocate, to_device
from .device_handles import current_device
from .device_imports import adopt
from .device_layouts import Sizes, broadcast_strides, merged_axes

AXES_OF_LAUNCH = 3  # of an elementwise loop, as in ufunc_loops.cpp


class DeviceLoop(BaseDispatcher):
    """The compiled loop of one signature."""

    def __init__(self, ufunc: UFunc, signature: Signature) -> None:
        self.ufunc, self.signature = ufunc, signature
        self.dtypes = ufunc._operand_dtypes(signature)
        self._pyxc_captured = vars(ufunc).setdefault("_pyxc_captured", {})
        names = tuple([f"operand{place}" for place in range(len(self.dtypes))])
        self._configure(ufunc.py_func, names, {}, len(names), False, False)

    def _choose(self, arguments: tuple[Any, ...]) -> int:
        entry = self.ufunc._entry(self.signature.args)
        assert entry is not None
        return entry.address

    def takes(self, operands: list[Any], casting: Any) -> bool:
        return all([can_pass(*pair, casting) for pair in zip(operands, self.dtypes, strict=False)])


def can_pass(operand: Any, dtype: Any, casting: Any) -> bool:
    """What is on a device is never converted, and a Python number takes any type of its kind."""
    if isinstance(operand, DeviceNDArray):
        return bool(operand.dtype == dtype)
    if type(operand) in (bool, int, float, complex):
        return bool(np.result_type(operand, dtype) == dtype)
    return bool(np.can_cast(np.asarray(operand).dtype, dtype, casting))


def as_operand(value: Any) -> Any:
    known = adopt(value)
    return value if known is None else known


class DeviceUFunc(UFunc):
    _loop_axes = AXES_OF_LAUNCH

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}, for devices>"

    def _finished(self) -> Any:
        if not self._signatures:
            raise TypeError(f'{self.__name__} needs signatures, since its target is "cuda"')
        self.targetoptions = {**self.targetoptions, "parallel": True, "offload": True}
        self._freeze_early()
        self._device_loops: list[DeviceLoop] = []
        return self

    def _fall_back(self, parameters: tuple[Any, ...], reason: str) -> None:
        raise TypingError(f"{self.__qualname__}({listed(parameters)}) cannot be launched: {reason}")

    def _loop_for(self, inputs: list[Any]) -> DeviceLoop:
        self._device_loops = self._device_loops or [DeviceLoop(self, each) for each in self._signatures]
        if not any([hasattr(each, "dtype") for each in inputs]):
            inputs = [np.asarray(each) for each in inputs]
        for casting in ("equiv", "safe"):
            for loop in self._device_loops:
                if loop.takes(inputs, casting):
                    return loop
        dtypes = [getattr(each, "dtype", type(each).__name__) for each in inputs]
        raise TypeError(f"no signature of {self.__name__} takes operands of the types {listed(dtypes)}")

    def _shapes(self, operands: list[Any]) -> tuple[Sizes, list[Sizes]]:
        """That of the loop, and that of each operand's core. An output may be None."""
        extents: dict[str, int] = {}
        outer = []
        for operand, core in zip(operands, self._cores, strict=True):
            if operand is None:
                continue
            depth = operand.ndim - len(core)
            if depth < 0:
                raise ValueError(f"an operand of {self.__name__} has fewer axes than its layout")
            for name, extent in zip(core, operand.shape[depth:], strict=True):
                if extents.setdefault(name, extent) != extent:
                    raise ValueError(f"the operands of {self.__name__} differ in the core dimension {name}")
            outer.append(operand.shape[:depth])
        if any([name not in extents for core in self._cores for name in core]):
            raise ValueError(f"{self.__name__} must be given its outputs, since no input shows their size")
        return np.broadcast_shapes(*outer), [tuple([extents[name] for name in core]) for core in self._cores]

    def _launch(self, loop: DeviceLoop, operands: list[DeviceNDArray], shape: Sizes, cores: list[Sizes]) -> None:
        """Axes beyond those of the compiled loop take one launch for each position."""
        strides = [broadcast_strides(each, shape + core) for each, core in zip(operands, cores, strict=True)]
        extents, steps = merged_axes(shape, [each[: len(shape)] for each in strides], self._loop_axes)
        outer = len(extents) - self._loop_axes
        views = []
        for place, operand in enumerate(operands):
            view = operand._viewed(0, extents + cores[place], steps[place] + strides[place][len(shape) :])
            # The kernel sees a core without axes as an array of one element.
            is_boxed = self.signature and not cores[place] and isinstance(loop.signature.args[place], Array)
            views.append(view[..., None] if is_boxed else view)
        for position in product(*map(range, extents[:outer])):
            loop(*[each[position] for each in views] if position else views)

    def __call__(self, *arguments: Any, out: Any = None, stream: Any = 0) -> Any:
        """Gives arrays of the host, unless an input is on a device. The default stream orders itself with `stream`."""
        outputs = arguments[self.nin :] + (() if out is None else out if isinstance(out, tuple) else (out,))
        if len(arguments) < self.nin or len(outputs) not in (0, self.nout):
            raise TypeError(f"{self.__name__}() takes {self.nin} inputs, and {self.nout} outputs or none")
        given = [as_operand(each) for each in (*arguments[: self.nin], *(outputs or [None] * self.nout))]
        loop = self._loop_for(given[: self.nin])
        distant = [each for each in given if isinstance(each, DeviceNDArray)]
        device = distant[0].device if distant else stream.device if stream else current_device()
        operands = list(given)
        for place, (each, dtype) in enumerate(zip(given, loop.dtypes, strict=True)):
            if place >= self.nin and each is not None and getattr(each, "dtype", None) != dtype:
                raise TypeError(f"an output of {self.__name__} must be an array of {dtype}")
            if not isinstance(each, DeviceNDArray) and (each is not None or place < self.nin):
                operands[place] = to_device(np.asarray(each, dtype), device=device)
            elif (
                place < self.nin and each is not None and each._is_read_only
            ):  # the loop is compiled for writable arrays
                operands[place] = to_device(each, device=each.device)
        shape, cores = self._shapes(operands)
        for place in range(self.nin, self.nargs):
            if operands[place] is None:
                operands[place] = allocate(shape + cores[place], loop.dtypes[place], device)
            elif operands[place].shape != shape + cores[place]:
                raise ValueError(f"an output of {self.__name__} must have the shape {shape + cores[place]}")
        self._launch(loop, operands, shape, cores)
        results = []
        for place in range(self.nin, self.nargs):
            if isinstance(given[place], np.ndarray):
                operands[place].copy_to_host(given[place])
            made = operands[place] if distant else operands[place].copy_to_host()[()]
            results.append(outputs[place - self.nin] if outputs else made)
        return results[0] if self.nout == 1 else tuple(results) or None

    def reduce(self, array: Any, stream: Any = 0) -> Any:
        """Of a vector, in any order."""
        values = as_operand(array)
        if self.nin != 2 or self.signature or np.ndim(values) != 1 or len(values) == 0:
            raise TypeError("reduce needs an elementwise ufunc of two inputs, and a vector that is not empty")
        values = to_device(values, stream, device=values.device if isinstance(values, DeviceNDArray) else None)
        while len(values) > 1:
            half = len(values) // 2
            self(values[:half], values[-half:], out=values[:half])
            values = values[:-half]
        return values[0]

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a ufunc for devices has no attribute '{name}'")


class GeneralizedDeviceUFunc(DeviceUFunc, GeneralizedUFunc):
    _loop_axes = 1


def define_device_ufuncs() -> None:
    ON_DEVICES.update({UFunc: DeviceUFunc, GeneralizedUFunc: GeneralizedDeviceUFunc})
