"""The modules `taichi`, `taichi.math` and so on."""

from __future__ import annotations

import functools
import hashlib
import itertools
import math
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .taichi_devices import ACCELERATORS, PROCESSORS, choose_device, zeros
from .taichi_fields import Field, FieldsBuilder, SNode, StructField, field
from .taichi_images import VideoManager, hex_to_rgb, imread, imresize, imwrite, rgb_to_hex
from .taichi_kernels import Kernel
from .taichi_meshes import PLYWriter
from .taichi_passing import CLASSES, MODULES, Function
from .taichi_types import (
    HALF,
    NUMBERS,
    SETTINGS,
    NdarrayAnnotation,
    TaichiCompilationError,
    TaichiRuntimeError,
    Template,
    as_element_type,
    not_supported,
)
from .taichi_values import Matrix, MatrixType, Struct, StructType, Vector, plain, wrapped
from .taichi_windows import GUI, KEYS, Camera, Scene, Window, ignore, imshow

KERNEL_ONLY = (
    "random randn grouped loop_config cast select zero one svd polar_decompose rsqrt block_local cache_read_only "
    "static_assert bit_cast bit_shr get_addr solve "
    "atomic_add atomic_sub atomic_mul atomic_min atomic_max atomic_and atomic_or atomic_xor"
)
SHADING = "step smoothstep sign mod reflect refract eye rotation2d cmul cconj cinv cdiv cexp clog"
ABSENT = {
    "automatic differentiation": "ad",
    "a compute graph": "graph aot",
    "a texture": "Texture Format",
    "a sparse layout": "activate deactivate deactivate_all_snodes is_active append length rescale_index no_activate",
    "a sparse matrix": "linalg sparse",
}


def init(
    arch: Any = None,
    default_fp: Any = None,
    default_ip: Any = None,
    enable_fallback: bool = True,
    debug: bool = False,
    random_seed: int = 0,
    **_: Any,
) -> None:
    if default_ip not in (None, int, NUMBERS["int32"]):
        raise not_supported("a default_ip other than ti.i32")
    if default_fp is HALF:
        raise not_supported("a default_fp of ti.f16")
    device = SETTINGS.device = choose_device(arch, enable_fallback)
    SETTINGS.anchor = zeros((1,), np.int32, device)
    SETTINGS.arch = "x64" if device is None else "gpu" if device.kind == "opencl" else "cuda"
    SETTINGS.debug = bool(debug)
    SETTINGS.seed = int.from_bytes(hashlib.sha256(str(int(random_seed)).encode()).digest()[:8], "little")
    SETTINGS.default_fp = NUMBERS["float32"]
    SETTINGS.default_fp = as_element_type(default_fp or float)
    SETTINGS.generation += 1


def sync() -> None:
    if SETTINGS.device is not None:
        SETTINGS.device.synchronize()


class PythonFunction(Function):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.py_func(*arguments, **keywords)


def data_oriented(cls: type) -> type:
    return cls


def dataclass(cls: type) -> StructType:
    made = StructType(**cls.__annotations__)
    made.methods = {name: each for name, each in vars(cls).items() if callable(each) and not name.startswith("__")}
    if made.methods:
        namesakes = [each for each in CLASSES if each.partition("#")[0] == cls.__name__]
        made.class_name = f"{cls.__name__}#{len(namesakes) + 1}" if namesakes else cls.__name__
        CLASSES[made.class_name] = made
    return made


def static(*values: Any) -> Any:
    return values[0] if len(values) == 1 else values


def ndrange(*axes: Any) -> Any:
    ranges = [range(*each) if np.ndim(each) else range(each) for each in axes]
    return itertools.product(*ranges)


def named(name: str, function: Any) -> Any:
    function.__name__ = function.__qualname__ = name
    return function


def on_entries(name: str, function: Any) -> Any:
    return named(name, lambda *operands: wrapped(function(*[plain(each) for each in operands])))


def kernel_only(name: str) -> Any:
    def refuse(*_: Any, **__: Any) -> Any:
        raise TypeError(f"only a kernel can call Taichi's {name}")

    return named(name, refuse)


def missing_attribute(path: str, name: str) -> Any:
    for feature, names in ABSENT.items():
        if path == "taichi" and name in names.split():
            raise not_supported(f"{feature} (ti.{name})")
    raise AttributeError(f"pyxc's interface for Taichi has no '{path}.{name}'")


def define(path: str, *functions: Any, **members: Any) -> None:
    """Adds to a module, making it and its parents if they are new."""
    if path not in MODULES:
        module = MODULES[path] = ModuleType(path)
        vars(module).update(__path__=[], __getattr__=functools.partial(missing_attribute, path))
        parent, _, name = path.rpartition(".")
        if parent:
            define(parent, **{name: module})
    vars(MODULES[path]).update({each.__name__: each for each in functions}, **members)


def import_module(name: str, from_list: Any) -> ModuleType:
    """What `pyxc_import_taichi` calls."""
    if name not in MODULES:
        raise ModuleNotFoundError(f"No module named '{name}' in pyxc's interface for Taichi", name=name)
    return MODULES["taichi" if from_list is None else name]


SHARED = {
    **{name: getattr(np, name) for name in "sin cos tan tanh exp log sqrt floor ceil".split()},
    **{"asin": np.arcsin, "acos": np.arccos, "atan2": np.arctan2, "pow": np.power},
    "round": lambda x: np.trunc(x) + np.trunc((x - np.trunc(x)) * 2),
    "min": lambda *operands: functools.reduce(np.minimum, operands),
    "max": lambda *operands: functools.reduce(np.maximum, operands),
}
GEOMETRY = {
    **{name: getattr(np, name) for name in "dot log2 degrees radians isnan isinf".split()},
    **{"length": np.linalg.norm, "determinant": np.linalg.det, "inverse": np.linalg.inv, "clamp": np.clip},
    "cross": lambda a, b: plain(Vector(a).cross(b)),
    "distance": lambda a, b: np.linalg.norm(a - b),
    "fract": lambda x: x - np.floor(x),
    "mix": lambda x, y, a: x * (1 - a) + y * a,
    "normalize": lambda x: x / np.linalg.norm(x),
}
TYPES: dict[str, Any] = {**NUMBERS, **{repr(each): each for each in NUMBERS.values()}}
AXES = {
    name: ["ijkl".index(each) for each in name] for name in "i j k l ij ik il jk jl kl ijk ijl ikl jkl ijkl".split()
}
FUNCTIONS = [on_entries(name, each) for name, each in SHARED.items()]

define("taichi", init, data_oriented, dataclass, field, static, ndrange, rgb_to_hex, hex_to_rgb, *FUNCTIONS, **TYPES)
define("taichi", Matrix, Vector, Struct, StructField, Field, SNode, GUI, TaichiCompilationError, TaichiRuntimeError)
define("taichi", on_entries("abs", np.abs), *[kernel_only(name) for name in KERNEL_ONLY.split()], **AXES)
define("taichi", kernel=Kernel, func=Function, real_func=Function, pyfunc=PythonFunction, template=Template)
define("taichi", ndarray=field, root=SNode({}), axes=lambda *axes: list(axes), sync=sync, reset=init)
define("taichi", FieldsBuilder, TaichiAssertionError=AssertionError, cfg=SETTINGS)
define("taichi", ScalarField=Field, MatrixField=Field, Layout=SimpleNamespace(AOS="AOS", SOA="SOA"))
define("taichi", __version__=(1, 7, 4), **{name: name for name in PROCESSORS + ACCELERATORS})
define("taichi.types", struct=StructType, ndarray=NdarrayAnnotation, template=Template, **TYPES)
define("taichi.types", named("vector", lambda n, dtype: MatrixType(n, None, dtype)), matrix=MatrixType)
define("taichi.math", *FUNCTIONS, *[on_entries(name, each) for name, each in GEOMETRY.items()])
define(
    "taichi.math", *[kernel_only(name) for name in SHADING.split()], pi=math.pi, e=math.e, inf=math.inf, nan=math.nan
)
for _n in (2, 3, 4):
    for _prefix, _number in (("", float), ("i", int), ("u", NUMBERS["uint32"])):
        define("taichi.math", **{f"{_prefix}vec{_n}": MatrixType(_n, None, _number)})
    define("taichi.math", **{f"mat{_n}": MatrixType(_n, _n, float)})
define("taichi.tools", imread, imwrite, imresize, imshow, VideoManager, PLYWriter)
define("taichi.ui", Window, Camera, Scene, **KEYS)
define("taichi.profiler", print_kernel_profiler_info=ignore, clear_kernel_profiler_info=ignore)
define("taichi._lib.core", **{f"with_{name}": lambda: False for name in ACCELERATORS})
define("taichi.lang.impl", current_cfg=lambda: SETTINGS)
