"""The modules `numba`, `numba.types` and the rest. They are not in `sys.modules`, which is left to a real Numba."""

from __future__ import annotations

import os
import warnings
from contextlib import nullcontext
from types import ModuleType
from typing import Any

import numpy as np

from .dispatcher import Dispatcher, is_disabled, jit, njit
from .errors import ERRORS, UncompiledKernelWarning
from .native import thread_limit
from .overloads import overload
from .stencils import stencil
from .typed import Dict, List, Set
from .types import NUMBERS, TYPES, Signature, as_dtype, from_dtype
from .ufuncs import GeneralizedUFunc, UFunc, guvectorize, vectorize
from .values import NUMBA_MODULES, numba_type

NUMBA_VERSION = "0.68.0"  # the release whose typing kernels follow


def thread_setting(name: str) -> int:
    text = os.environ.get(name, "").partition(",")[0]
    return int(text) if text.isdigit() else 0


CORE_COUNT = len(os.sched_getaffinity(0))
MOST_THREADS = thread_setting("NUMBA_NUM_THREADS") or max(thread_setting("OMP_NUM_THREADS"), CORE_COUNT)
if thread_setting("NUMBA_NUM_THREADS"):
    thread_limit(MOST_THREADS)


def get_num_threads() -> int:
    return thread_limit(0)


def set_num_threads(n: Any) -> None:
    if not isinstance(n, (int, np.integer)):
        raise TypeError("The number of threads specified must be an integer")
    if not 1 <= n <= MOST_THREADS:
        raise ValueError(f"The number of threads must be between 1 and {MOST_THREADS}")
    thread_limit(int(n))


def get_thread_id() -> int:
    return 0


def threading_layer() -> str:
    return "omp"


def prange(*bounds: Any) -> range:
    return range(*bounds)


def pndindex(*shape: Any) -> Any:
    return np.ndindex(*shape)


def literal_unroll(container: Any) -> Any:
    return container


def literally(obj: Any) -> Any:
    return obj


def objmode(*_: Any, **_types: Any) -> Any:
    return nullcontext()


def register_jitable(*function: Any, **_: Any) -> Any:
    return function[0] if function else register_jitable


def intrinsic(*definition: Any, **_: Any) -> Any:
    """A module that defines one can be imported, and fails only if it is called."""

    def refuse(*_: Any) -> None:
        raise NotImplementedError(f"{definition[0].__name__} is an intrinsic, which is LLVM code and needs Numba")

    return refuse if definition else intrinsic


def is_jitted(function: Any) -> bool:
    return isinstance(function, Dispatcher)


def jitclass(cls_or_spec: Any = None, spec: Any = None) -> Any:
    if not isinstance(cls_or_spec, type):
        return jitclass
    message = f"{cls_or_spec.__qualname__} stays a Python class: pyxc does not compile jitclass"
    warnings.warn(message, UncompiledKernelWarning, stacklevel=1)
    return cls_or_spec


def define(path: str, *named: Any, **members: Any) -> None:
    """Adds to a module, making it and its parents if they are new."""
    if path not in NUMBA_MODULES:
        module = NUMBA_MODULES[path] = ModuleType(path)
        vars(module)["__path__"] = []
        parent, _, name = path.rpartition(".")
        if parent:
            define(parent, **{name: module})
    vars(NUMBA_MODULES[path]).update({each.__name__: each for each in named}, **members)


def import_module(name: str, from_list: Any) -> ModuleType:
    """What `pyxc_import_numba` calls."""
    if name not in NUMBA_MODULES:
        raise ModuleNotFoundError(f"No module named '{name}' in pyxc's interface for Numba code", name=name)
    return NUMBA_MODULES[name.partition(".")[0] if from_list is None else name]


define("numba", jit, njit, vectorize, guvectorize, stencil, prange, pndindex, from_dtype, typeof=numba_type, **NUMBERS)
define("numba", get_num_threads, set_num_threads, get_thread_id, threading_layer, literal_unroll, literally, objmode)
define("numba", __version__=NUMBA_VERSION, version_info=tuple(map(int, NUMBA_VERSION.split("."))), **ERRORS)
for _parent in ("numba", "numba.core"):
    define(f"{_parent}.types", **TYPES)
    define(f"{_parent}.errors", **ERRORS)
    define(f"{_parent}.extending", register_jitable, overload, intrinsic, is_jitted)
    define(f"{_parent}.config", DISABLE_JIT=int(is_disabled()), THREADING_LAYER="default")
    define(f"{_parent}.config", THREADING_LAYER_PRIORITY=["omp"], CACHE_DIR="", CPU_NAME=None, CPU_FEATURES=None)
    define(f"{_parent}.config", NUMBA_NUM_THREADS=MOST_THREADS, NUMBA_DEFAULT_NUM_THREADS=CORE_COUNT)
define("numba.core.decorators", jit, njit)
define("numba.core.dispatcher", Dispatcher)
define("numba.core.registry", CPUDispatcher=Dispatcher)
define("numba.core.typing", Signature, signature=lambda result, *parameters: Signature(result, parameters))
define("numba.typed", Dict, List, Set)
for _class in (Dict, List, Set):
    define(f"numba.typed.typed{_class.__name__.lower()}", _class)
define("numba.core.caching", NullCache=object, FunctionCache=object, IndexDataCacheFile=object)
define("numba.cuda", is_available=lambda: False)
define("numba.experimental", jitclass)
define("numba.np.numpy_support", as_dtype, from_dtype)
define("numba.np.ufunc.dufunc", DUFunc=UFunc)
define("numba.np.ufunc.gufunc", GUFunc=GeneralizedUFunc)
define(
    "numba",
    __all__=[name for name in vars(NUMBA_MODULES["numba"]) if name[0] != "_" and name not in ("bool", "np", "cuda")],
)
