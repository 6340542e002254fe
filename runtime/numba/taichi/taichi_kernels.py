"""`ti.kernel`. As in Taichi, a kernel reads its globals and its template arguments once for each set of the latter."""

from __future__ import annotations

import ctypes
import os
from types import MethodType
from typing import Any

import numpy as np

from ..devices.device_arrays import DeviceNDArray
from ..devices.device_imports import adopt
from .taichi_devices import copy_back, moved
from .taichi_fields import Field
from .taichi_passing import Function, MismatchError, as_computed, parse, passed, simple_type, simple_value
from .taichi_types import (
    SETTINGS,
    DataType,
    NdarrayAnnotation,
    TaichiCompilationError,
    TaichiRuntimeError,
    Template,
    as_element_type,
)
from .taichi_values import MatrixType, StructType

ENTRY = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.POINTER(ctypes.py_object), ctypes.c_int)
TABLE_VERSION = 1
# Leaves room for 2**32 of the steps that a call takes between its own random numbers.
SEED_STEP = 0x7F4A7C15 << 32


def template_key(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return tuple([template_key(each) for each in value])
    return (type(value), value) if isinstance(value, (int, float, str)) else id(value)


def as_field(value: Any, annotation: NdarrayAnnotation, copies: dict[int, tuple[Any, Any]]) -> Any:
    """Another library's array is shared if it is on the device. Otherwise `copies` gains it, and its copy there."""
    if not isinstance(value, Field):
        array = value if isinstance(value, np.ndarray) else adopt(value)
        if array is None or (isinstance(array, DeviceNDArray) and array.device.kind == "cpu"):
            array = np.from_dlpack(value)
        if not array.flags["C_CONTIGUOUS"]:
            raise ValueError("an array that is passed to a kernel must be contiguous")
        rank = annotation.element_dim or len(getattr(annotation.dtype, "shape", ()))
        element = as_element_type(array.dtype)
        if rank:
            element = MatrixType(array.shape[-rank], array.shape[-1] if rank == 2 else None, element)
        there = copies[id(value)][1] if id(value) in copies else moved(array, SETTINGS.device)
        if there is not array:
            copies[id(value)] = array, there
        value = Field(element)
        value.storage = there
    if annotation.dtype is not None and as_element_type(annotation.dtype).text != value.element.text:
        raise ValueError(f"the kernel takes {as_element_type(annotation.dtype).text}, and not {value.element.text}")
    if annotation.ndim not in (None, len(value.shape)):
        raise ValueError(f"the kernel takes an array of {annotation.ndim} axes, and not {len(value.shape)}")
    return value


def converted(value: Any, annotation: Any, copies: dict[int, tuple[Any, Any]]) -> tuple[str, Any]:
    """The type and the value of an argument that is no template."""
    if isinstance(annotation, NdarrayAnnotation):
        value = as_field(value, annotation, copies)
        return str(simple_type(value)), simple_value(value)
    element = as_element_type(annotation)
    if isinstance(element, DataType):
        kinds = (int, np.integer, float, np.floating) if element.numpy.kind == "f" else (int, np.integer)
        if not isinstance(value, kinds):
            raise TypeError(f"an argument of type {type(value).__name__} cannot be converted to {element}")
        return as_computed(element.text), value
    members = [value[name] for name in element.members] if isinstance(element, StructType) else [value]
    return as_computed(element.text), simple_value(element(*members))


def returned(value: Any, annotation: Any) -> Any:
    if isinstance(annotation, StructType):
        return annotation(*[returned(*pair) for pair in zip(value, annotation.members.values(), strict=True)])
    return annotation(value) if isinstance(annotation, MatrixType) else value


class Kernel(Function):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        code = function.__code__
        self.names: tuple[str, ...] = code.co_varnames[: code.co_argcount]
        self.defaults = dict(zip(self.names[::-1], (function.__defaults__ or ())[::-1], strict=False))
        hints = {
            name: eval(each, function.__globals__) if isinstance(each, str) else each
            for name, each in function.__annotations__.items()
        }
        for name in self.names[1:]:
            if name not in hints:
                raise TypeError(f"the parameter '{name}' of the kernel {self.__name__} needs an annotation")
        annotations = [hints.get(name, Template()) for name in self.names]
        self.annotations = [None if isinstance(each, Template) or each is Template else each for each in annotations]
        self.result = hints.get("return")
        self.argument_array: Any = ctypes.py_object * len(self.names)
        self.tables: list[Any] = []  # compiled at first call
        self.choices: dict[Any, Any] = {}
        self.generation = SETTINGS.generation

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != len(self.names):
            arguments = self.bound(arguments, keywords)
        if self.generation != SETTINGS.generation:
            self.choices, self.generation = {}, SETTINGS.generation
        types, values = [], []
        copies: dict[int, tuple[Any, Any]] = {}
        for value, annotation in zip(arguments, self.annotations, strict=True):
            key, value = (template_key(value), None) if annotation is None else converted(value, annotation, copies)
            types.append(key)
            values.append(value)
        choice = self.choices.get(tuple(types))
        if choice is None:
            # With the templates, since a key has only their addresses.
            templates = [each if hint is None else None for each, hint in zip(arguments, self.annotations, strict=True)]
            choice = self.choices[tuple(types)] = (*self.choose(templates, types), templates)
        entry, captured, frozen, _ = choice
        for position, value in frozen:
            values[position] = value
        seed = SETTINGS.seed = (SETTINGS.seed + SEED_STEP) % 2**64
        result = entry((*captured, (seed, SETTINGS.debug, SETTINGS.anchor)), self.argument_array(*values), 1)
        for array, there in copies.values():
            copy_back(array, there)
        return result if self.result is None else returned(result, self.result)

    def bound(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        rest = self.names[len(arguments) :]
        named = {**self.defaults, **keywords}
        if len(arguments) > len(self.names) or set(keywords) - set(rest) or set(rest) - set(named):
            raise TypeError(f"the kernel {self.__name__} takes ({', '.join(self.names)})")
        return (*arguments, *[named[name] for name in rest])

    def choose(self, templates: list[Any], types: list[Any]) -> tuple[Any, ...]:
        found, reason = self.search([self.py_func.__globals__.get("__pyxc_kernels__"), *self.tables], templates, types)
        if found is None and os.environ.get("PYXC_FIRST_CALL"):
            compiler = __import__("pyxc_first_call.taichi_calls", {}, {}, ["compile_call"])
            table, reason = compiler.compile_call(self, templates, types)
            if table is None:
                raise TaichiCompilationError(reason)
            self.tables.append(table)
            found, reason = self.search([table], templates, types)
        if found is None:
            raise TaichiRuntimeError(
                f"the kernel {self.__name__} cannot run: {reason}. Run the program under `pyxc trace`, and build again"
            )
        return found  # type: ignore[no-any-return]

    def search(self, tables: list[Any], templates: list[Any], types: list[Any]) -> tuple[Any, str]:
        reason = "it was not compiled"
        for description, addresses in filter(None, tables):
            if description[0] != TABLE_VERSION:
                raise ImportError("this process has modules from versions of pyxc whose kernels cannot work together")
            _, entries, _, refusals, built_name = description
            sources = self.source, f"{built_name}:{self.source.partition(':')[2]}"
            for source, _, message, _ in refusals:
                reason = message if source in sources else reason
            for _, source, callee, parameters, _, _, address, _ in entries:
                if source in sources:
                    texts = [each.replace(f'("{built_name}:', f'("{self.module}:') for each in (callee, *parameters)]
                    try:
                        return (ENTRY(addresses[address]), *self.fitted(texts, templates, types)), ""
                    except MismatchError as error:
                        reason = str(error)
        return None, reason

    def fitted(self, texts: list[str], templates: list[Any], types: list[Any]) -> tuple[Any, list[tuple[int, Any]]]:
        callee = parse(texts[0])
        if callee.arguments[2] != 8 * SETTINGS.default_fp.numpy.itemsize:
            raise MismatchError("it was compiled for another default_fp")
        frozen = []
        for position, text in enumerate(texts[1:]):
            if self.annotations[position] is None:
                frozen.append((position, passed(parse(text), templates[position])))
            elif text != types[position]:
                raise MismatchError(f"it was compiled for {text}, and is given {types[position]}")
        return passed(callee, self), frozen
