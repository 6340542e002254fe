"""The `cython` module for code that runs uncompiled: declarations do nothing, and C values are Python's."""

import builtins
import contextlib
import functools
import importlib
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from Cython import __version__ as __version__

compiled = False
NULL = None

_INTEGERS = r"[su]?(char|short|int|long|longlong)|s?size_t|ptrdiff_t|Py_ssize_t|Py_hash_t|Py_UCS4|Py_UNICODE|integral"
_TYPES: dict[str, Callable[..., Any]] = {
    _INTEGERS + "|py_int|py_long": builtins.int,
    r"float|double|longdouble|floating|numeric|py_float": builtins.float,
    r"(float|double|longdouble|py_)?complex": builtins.complex,
    r"bint|py_bool": builtins.bool,
    r"unicode|basestring": builtins.str,
    r"void|(p+|const)_\w+|pointer|const|volatile|restrict": lambda value=None: value,
}
_DECORATORS = (
    "cfunc ccall cclass inline final internal no_gc no_gc_clear total_ordering nogil gil with_gil critical_section "
    "ufunc locals returns exceptval freelist trashcan collection_type allow_none_for_extension_args "
    "always_allow_keywords annotation_typing auto_cpdef auto_pickle binding boundscheck c_api_binop_methods "
    "cdivision cdivision_warnings cpow embedsignature infer_types initializedcheck iterable_coroutine linetrace "
    "nonecheck overflowcheck profile type_version_tag unraisable_tracebacks wraparound "
    "c_compile_guard callspec cpp_locals fast_getattr remove_unreachable show_performance_hints optimize warn "
)
_TAKES_A_TYPE = ("returns",)


class _Type:
    """A C type. Its arrays, views and pointers hold whatever they are given."""

    def __init__(self, name: str, convert: Callable[..., Any]) -> None:
        self.name = name
        self.convert = convert

    def __call__(self, *value: Any) -> Any:
        return self.convert(*value)

    def __getitem__(self, index: object) -> "_Type":
        return _Type(f"{self.name}[{index}]", lambda value=None: value)

    def __or__(self, other: object) -> "_Type":
        return self

    def __repr__(self) -> str:
        return self.name


class _Directive(contextlib.nullcontext[None]):
    """A decorator or context manager, with or without arguments."""

    def __init__(self, needs_arguments: bool = False) -> None:
        super().__init__()
        self.needs_arguments = needs_arguments

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        decorates = not self.needs_arguments and len(arguments) == 1 and not options
        is_definition = decorates and (callable(arguments[0]) or isinstance(arguments[0], staticmethod | property))
        return arguments[0] if is_definition else _Directive()

    def __getattr__(self, name: str) -> "_Directive":
        """A directive with a dot in its name, such as `optimize.use_switch`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return _Directive()


def declare(type: Any = None, value: Any = None, **names: Any) -> Any:
    return value if value is not None or not isinstance(type, _Type) else type()


def cast(type: Any, value: Any, typecheck: bool = False) -> Any:
    return type(value) if isinstance(type, _Type) else value


def typedef(type: Any) -> Any:
    return type


def fused_type(*members: Any) -> _Type:
    return _Type("fused", lambda value=None: value)


def struct(**fields: Any) -> _Type:
    def make(*values: Any, **named: Any) -> SimpleNamespace:
        given = dict(zip(fields, values, strict=False)) | named
        return SimpleNamespace(**{name: declare(type, given.get(name)) for name, type in fields.items()})

    return _Type("struct", make)


union = struct


def address(value: Any) -> list[Any]:
    return [value]


def typeof(value: Any) -> str:
    return builtins.type(value).__name__


def sizeof(value: Any) -> builtins.int:
    """Nothing is laid out in C here, so everything takes one unit."""
    return 1


def cdiv(a: builtins.int, b: builtins.int) -> builtins.int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def cmod(a: builtins.int, b: builtins.int) -> builtins.int:
    return a - b * cdiv(a, b)


def likely(condition: Any) -> Any:
    return condition


unlikely = likely


def _prange(*bounds: builtins.int, **options: Any) -> range:
    return range(*bounds)


parallel = ModuleType("cython.parallel")
vars(parallel).update(prange=_prange, parallel=_Directive(), threadid=lambda: 0)
sys.modules[parallel.__name__] = parallel


class _CImports(ModuleType):
    """Finds `cython.cimports.NAME`: uncompiled, the declarations of a module are the module."""

    __path__ = ()  # type: ignore[assignment]

    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("__"):
            raise AttributeError(name)
        return importlib.import_module(name)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.startswith(f"{self.__name__}.") else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.removeprefix(f"{self.__name__}.")
        if name != "libc":
            real = importlib.import_module("math" if name == "libc.math" else name)
            vars(module)["__getattr__"] = functools.partial(getattr, real)


cimports = sys.modules["cython.cimports"] = _CImports("cython.cimports")
sys.meta_path.insert(0, cimports)


def __getattr__(name: str) -> Any:
    if name == "dataclasses":
        return importlib.import_module(name)
    if name in ("pymutex", "pythread_type_lock"):
        return importlib.import_module("threading").Lock
    if name in _DECORATORS.split():
        return _Directive(needs_arguments=name in _TAKES_A_TYPE)
    for pattern, convert in _TYPES.items():
        if re.fullmatch(pattern, name):
            return globals().setdefault(name, _Type(name, convert))
    raise AttributeError(f"module 'cython' has no attribute {name!r}")


if __name__ == "__main__":
    from Cython.Compiler.Main import main

    main()
