"""Matches Python's values with the types for which a kernel was compiled, and gives them as its entry takes them.

Each structure is a tuple of its members. transpiler/sema/kernels/taichi/types.cpp reads and writes these types.
"""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

import numpy as np

from .taichi_fields import Field, StructField
from .taichi_types import HALF, NUMBERS, SETTINGS, DataType, as_element_type
from .taichi_values import Matrix, MatrixType, Struct, StructType, type_of

MODULES: dict[str, ModuleType] = {}  # "taichi" and those beneath it
LIBRARIES = ("math", "numpy", "builtins")
CLASSES: dict[str, StructType] = {}  # the dataclasses that have methods
WORDS = (
    "bool none Tuple literal text name dtype type taichi floating matrix field record record_field instance unbound "
    "unusable"
)


class MismatchError(Exception):
    pass


class Spelling:
    def __init__(self, word: str, arguments: tuple[Any, ...], members: dict[str, Any]) -> None:
        self.word, self.arguments, self.members = word, arguments, members

    def __call__(self, /, *arguments: Any, **members: Any) -> Spelling:
        return Spelling(self.word, arguments, members)

    def __repr__(self) -> str:
        parts = [f'"{each}"' if isinstance(each, str) else repr(each) for each in self.arguments]
        parts += [f"{name}={each}" for name, each in self.members.items()]
        return f"{self.word}({', '.join(parts)})" if parts else self.word


VOCABULARY = {word: Spelling(word, (), {}) for word in (*WORDS.split(), *NUMBERS)}


def parse(text: str) -> Any:
    return eval(text, dict(VOCABULARY))


class Function:
    """What `ti.func` gives."""

    def __init__(self, function: Any) -> None:
        self.py_func = self.__wrapped__ = function
        self.__name__, self.__doc__ = function.__name__, function.__doc__
        self.module: str = function.__globals__["__name__"]
        self.source = f"{self.module}:{function.__code__.co_qualname}@{function.__code__.co_firstlineno}"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"{self.__name__} is a Taichi function, which only a kernel can call")

    def closure(self) -> dict[str, Any]:
        cells = zip(self.py_func.__code__.co_freevars, self.py_func.__closure__ or (), strict=True)
        return {name: cell.cell_contents for name, cell in cells}

    def outer_value(self, key: str) -> Any:
        """A key is the name of a captured variable, ".name" for a global, "module.name" for another module's, or
        "<Class>.name" for a method of a dataclass."""
        module, dot, name = key.rpartition(".")
        if module.startswith("<"):
            return CLASSES[module[1:-1]].methods[name]
        return (vars(sys.modules[module]) if module else self.py_func.__globals__ if dot else self.closure())[name]


def public_name(value: Any) -> str | None:
    """The name by which the compiler's library knows a module, a class or a function."""
    if isinstance(value, ModuleType):
        return value.__name__ if value.__name__ in MODULES or value.__name__ in LIBRARIES else None
    name = getattr(value, "__name__", None) if callable(value) else None
    for path in (*MODULES, *LIBRARIES) if isinstance(name, str) else ():
        module = MODULES.get(path) or sys.modules.get(path)
        if module and vars(module).get(str(name)) is value:
            return f"{path}.{name}"
    return None


def as_computed(text: str) -> str:
    """Outside a field, a float of 16 bits is held in one of 32."""
    return text.replace(HALF.text, "float32")


def simple_type(value: Any) -> str | None:
    """The type of a value that has no other values within it."""
    if value is None:
        return "none"
    if isinstance(value, (float, np.floating)):
        return SETTINGS.default_fp.text
    if isinstance(value, Field):
        offset = ", offset=1" if value.offset else ""
        return None if value.storage is None else f"field({value.element.text}, {len(value.shape)}{offset})"
    if isinstance(value, (Matrix, Struct)):
        return as_computed(type_of(value).text)
    if value is float or value is int or isinstance(value, DataType):
        return f"dtype({as_element_type(value).text})"
    if isinstance(value, (MatrixType, StructType)):
        return f"type({value.text})"
    name = public_name(value)
    return None if name is None else f'name("{name}")'


def simple_value(value: Any) -> Any:
    if isinstance(value, Field):
        flat = value.array.reshape(-1)
        return flat.view(np.uint16) if value.dtype is HALF else flat, *value.shape, *value.offset
    if isinstance(value, Matrix):
        return tuple(value.entries.ravel().tolist())
    if isinstance(value, Struct):
        return tuple([simple_value(value[name]) for name in value.cells])
    return value


def is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple, range)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def passed(spelling: Any, value: Any) -> Any:
    """Raises MismatchError unless the value has that type."""
    word, arguments = spelling.word, spelling.arguments
    is_flag = isinstance(value, (bool, np.bool_))
    is_integer = isinstance(value, (int, np.integer)) and not is_flag
    try:
        if word == "unusable":
            return None
        if word == "unbound":
            return (passed(arguments[0], value),)
        if word == "taichi" and isinstance(value, Function) and value.source == arguments[0]:
            return tuple([passed(each, value.outer_value(key)) for key, each in arguments[1].items()])
        is_records = isinstance(value, StructField) and value.struct_type.class_name == "".join(map(str, arguments))
        if word == "instance" or (word == "record_field" and is_records):
            return tuple([passed(each, getattr(value, name)) for name, each in spelling.members.items()])
    except (AttributeError, KeyError) as error:
        raise MismatchError(f"{error} is missing") from None
    if word == "Tuple" and is_sequence(value) and len(value) == len(arguments[0]):
        return tuple([passed(*pair) for pair in zip(arguments[0], value, strict=True)])
    if word == "literal" and (is_flag if isinstance(arguments[0], bool) else is_integer) and value == arguments[0]:
        return value
    if word == "text" and isinstance(value, str) and value == arguments[0]:
        return value
    if word == "int32" and is_integer and -(2**31) <= value < 2**31:
        return value
    if simple_type(value) == repr(spelling):
        return simple_value(value)
    found = simple_type(value) or (value if is_integer or is_flag else type(value).__name__)
    raise MismatchError(f"it was compiled for {spelling}, and finds {found}")
