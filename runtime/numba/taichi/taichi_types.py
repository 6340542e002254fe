"""The types of numbers, the annotations of kernels, the settings of `ti.init`, and errors."""

from __future__ import annotations

from typing import Any

import numpy as np


class TaichiCompilationError(Exception):
    pass


class TaichiRuntimeError(RuntimeError):
    pass


class TaichiWarning(UserWarning):
    pass


def not_supported(what: str) -> NotImplementedError:
    return NotImplementedError(f"{what} is not supported by pyxc's interface for Taichi")


class DataType:
    shape: tuple[int, ...] = ()

    def __init__(self, text: str) -> None:
        self.text = "floating(16)" if text == "float16" else text  # as in a declaration file
        self.numpy = np.dtype(text)
        self.dtype = self

    def __repr__(self) -> str:
        return f"{self.numpy.kind}{8 * self.numpy.itemsize}"

    def __call__(self, value: Any) -> Any:
        return float(value) if self.numpy.kind == "f" else int(value)


NUMBERS = {
    text: DataType(text) for text in "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()
}
HALF = NUMBERS["float16"]


class Settings:
    def __init__(self) -> None:
        self.default_fp = NUMBERS["float32"]
        self.default_ip = NUMBERS["int32"]
        self.arch = "x64"
        self.debug = False
        self.device: Any = None  # for the CPU
        self.anchor: Any = np.zeros(1, np.int32)  # on that device
        self.seed = 0  # of the last call's random numbers
        self.generation = 0  # of `ti.init`, after which kernels read their globals again


SETTINGS = Settings()


def as_element_type(given: Any) -> Any:
    """A DataType, a MatrixType or a StructType."""
    if given is float or given is int or given is bool:
        return SETTINGS.default_fp if given is float else SETTINGS.default_ip
    if hasattr(given, "text") and hasattr(given, "shape"):
        return given
    if isinstance(given, np.dtype) and given.name in NUMBERS:
        return NUMBERS[given.name]
    raise TypeError(f"{given!r} is not a type that a field or a kernel can hold")


class Template:
    """The annotation of a parameter for whose each value the kernel reads its globals anew."""


class NdarrayAnnotation:
    def __init__(self, dtype: Any = None, ndim: int | None = None, element_dim: int | None = None, **_: Any) -> None:
        self.dtype, self.ndim, self.element_dim = dtype, ndim, element_dim
