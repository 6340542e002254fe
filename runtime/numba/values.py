"""The types of Python values. runtime/src/numba/fingerprint.c must tell apart any two that `typeof` does."""

from __future__ import annotations

import sys
from enum import Enum
from types import ModuleType
from typing import Any

import numpy as np

from .native import classify_array, learn_numpy
from .types import (
    SCALARS,
    TYPES,
    VOCABULARY,
    Array,
    DType,
    Function,
    List,
    Literal,
    NamedTuple,
    Reference,
    Set,
    Tuple,
    Type,
    UniTuple,
    element_of,
    none,
    pyobject,
    uncompiled_element_of,
)

learn_numpy(np.ndarray, np.generic, np.dtype, np.datetime64, np.timedelta64)

# The modules whose names the compiler finds in its own library.
LIBRARIES = ("builtins", "math", "cmath", "operator", "numpy", "numpy.linalg", "numpy.random", "random", "heapq")
NUMBA_MODULES: dict[str, ModuleType] = {}
OVERLOADS: dict[Any, list[Any]] = {}  # the selectors of each function
UFUNC_KERNELS: dict[Any, Any] = {}  # for a NumPy whose ufuncs take no attributes
# Numba copies a constant array unless it is larger than this, or strided.
LARGEST_COPIED = 10**6


def typeof(value: Any) -> Type:
    """The type of an argument."""
    return type_of(value, False, False, ())


def numba_type(value: Any) -> Type:
    """As `numba.typeof`, which also knows the strings and records of NumPy, though no compiled kernel takes them."""
    found = typeof(value)
    if found != pyobject or not isinstance(value, (np.ndarray, np.generic, np.dtype)):
        return found
    element = uncompiled_element_of(value if isinstance(value, np.dtype) else value.dtype)
    if element is None:
        return pyobject
    if isinstance(value, np.ndarray):
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return Array(element, value.ndim, layout, not value.flags.writeable)
    return DType(element) if isinstance(value, np.dtype) else element


def constant_type(value: Any, within: tuple[Any, ...] = ()) -> Type:
    """The type of a global or a captured variable. `within` are the functions that capture it."""
    return type_of(value, True, True, within)


def type_of(value: Any, is_literal: bool, is_frozen: bool, within: tuple[Any, ...]) -> Type:
    if value is None:
        return none
    if isinstance(value, np.generic) and not isinstance(value, str):
        return element_of(value.dtype) or pyobject
    if isinstance(value, (int, str)):
        if isinstance(value, int) and not -(2**63) <= value < 2**64:
            return pyobject
        literal = Literal(
            value if type(value) is bool else int(value) if isinstance(value, int) else str.__str__(value)
        )
        return literal if is_literal else literal.literal_type
    if isinstance(value, (float, complex)):
        return SCALARS["f8" if isinstance(value, float) else "c16"]
    if isinstance(value, tuple):
        members = [type_of(each, is_literal, is_frozen, within) for each in value]
        if hasattr(value, "_fields"):
            return NamedTuple(members, type(value))
        return UniTuple(members[0], len(members)) if len(set(members)) == 1 else Tuple(members)
    if isinstance(value, (list, set)):
        family = List if isinstance(value, list) else Set
        return family(typeof(next(iter(value)))) if value else pyobject
    if isinstance(value, slice):
        return TYPES["slice2_type" if value.step is None else "slice3_type"]  # type: ignore[no-any-return]
    if callable(value) or isinstance(value, (ModuleType, np.dtype)):
        return static_type(value, within)
    if isinstance(value, Enum) and is_numbered(type(value)):
        return VOCABULARY["member"](f"{type(value).__module__}.{type(value).__qualname__}")  # type: ignore[no-any-return]
    declared = getattr(value, "_numba_type_", None)
    if isinstance(declared, Type):
        return declared
    time = element_of(value.dtype) if isinstance(value, np.ndarray) and value.dtype.kind in "Mm" else None
    array = classify_array(value.view(np.int64) if time else value)
    if array is None:
        return pyobject
    kind, size, rank, layout, is_read_only = array
    return Array(time or SCALARS[kind + str(size)], rank, layout, is_read_only or is_frozen)


def is_numbered(enumeration: type[Enum]) -> bool:
    """Whether compiled code can hold its members as integers, and find it again by name."""
    is_global = "." not in enumeration.__qualname__
    return is_global and all([type(each.value) is int and abs(each.value) < 2**63 for each in enumeration])


def static_type(value: Any, within: tuple[Any, ...]) -> Type:
    if isinstance(value, Type):
        return DType(value)
    if isinstance(value, np.dtype) or (isinstance(value, type) and value in np.sctypeDict.values()):
        if isinstance(value, np.dtype) and value.kind == "O":
            return DType(pyobject)
        if isinstance(value, type) and issubclass(value, (np.datetime64, np.timedelta64)):
            return Reference(f"numpy.{value.__name__}")  # the class has no unit
        element = element_of(np.dtype(value))
        return DType(element) if element else pyobject
    if isinstance(value, ModuleType):
        return Reference(value.__name__, value.__name__.partition(".")[0] not in (*LIBRARIES, "numba", "pyxc"))
    if any([value is each for each in within]):
        return pyobject
    kernel = kernel_of(value)
    if kernel is not None:
        return kernel._pyxc_describe(within)  # type: ignore[no-any-return]
    name = getattr(value, "__name__", None)
    for path in (*LIBRARIES, "numba", "numba.typed") if isinstance(name, str) else ():
        module = NUMBA_MODULES.get(path) or sys.modules.get(path)
        if module and vars(module).get(str(name)) is value:
            return Reference(f"{path}.{name}")
    if isinstance(value, type):
        if issubclass(value, tuple) and hasattr(value, "_fields"):
            return VOCABULARY["named_class"](f"{value.__module__}:{value.__qualname__}", *value._fields)  # type: ignore[no-any-return]
        return Reference(f"{value.__module__}.{value.__qualname__}")
    if not is_function(value):
        return pyobject
    if value in OVERLOADS:
        return VOCABULARY["overloaded"](source_of(value).rpartition("@")[0])  # type: ignore[no-any-return]
    return function_type(value, value, {}, within)


def is_function(value: Any) -> bool:
    return hasattr(type(value), "__code__") and hasattr(type(value), "__globals__")


def kernel_of(value: Any) -> Any:
    """The object behind what one of the decorators gave, or None."""
    if isinstance(value, np.ufunc):
        return getattr(value, "_pyxc_kernel", None) or UFUNC_KERNELS.get(value)
    return value if hasattr(type(value), "_pyxc_describe") else None


def source_of(function: Any) -> str:
    code = function.__code__
    return f"{function.__globals__.get('__name__')}:{code.co_qualname}@{code.co_firstlineno}"


def frozen(value: Any) -> Any:
    """What compiled code keeps of a global or a captured variable."""
    if isinstance(value, np.ndarray):
        return value.copy("K") if value.nbytes <= LARGEST_COPIED and value.flags.forc else value
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(frozen, value)) if hasattr(value, "_make") else tuple(map(frozen, value))
    return kernel_of(value) or value


def function_type(holder: Any, function: Any, options: dict[str, Any], within: tuple[Any, ...]) -> Function:
    """Freezes what `function` captures, in the attribute of `holder` where entries look for it."""
    values = holder.__dict__.setdefault("_pyxc_captured", {}) if function.__closure__ else {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=False):
        try:
            if name not in values and (kernel_of(cell.cell_contents) or cell.cell_contents) is not holder:
                values[name] = frozen(cell.cell_contents)
        except ValueError:
            continue  # not assigned yet
    captured = {name: constant_type(value, (*within, holder)) for name, value in values.items()}
    return Function(source_of(function), captured, **options)


def find_module(path: str) -> Any:
    if path not in NUMBA_MODULES and path not in sys.modules:
        __import__(path, {})
    return NUMBA_MODULES.get(path) or sys.modules[path]


def resolve(path: str) -> Any:
    """The object with this dotted name. Raises ImportError or AttributeError."""
    parent, _, name = path.rpartition(".")
    if parent and path not in NUMBA_MODULES and path not in sys.modules:
        return getattr(resolve(parent), name)
    return find_module(path)
