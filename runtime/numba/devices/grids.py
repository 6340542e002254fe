"""`cuda.jit`, and the names that only its kernels can use."""

from __future__ import annotations

from operator import index
from types import MethodType
from typing import Any

from ..dispatcher import Dispatcher
from ..errors import TypingError
from ..kernels import as_signatures
from ..namespace import define
from ..types import Reference, Type, listed, none
from .device_handles import stream_address

OPTIONS = (
    "device inline forceinline link debug opt lineinfo cache fastmath boundscheck max_registers launch_bounds lto "
    "extensions"
)
FORALL_THREADS = 256
# By the module that has them.
DEVICE_NAMES = {
    "numba.cuda": "threadIdx blockIdx blockDim gridDim warpsize laneid grid gridsize selp cbrt syncthreads "
    "syncthreads_count syncthreads_and syncthreads_or threadfence threadfence_block threadfence_system",
    "numba.cuda.shared": "array",
    "numba.cuda.local": "array",
    "numba.cuda.const": "array_like",
    "numba.cuda.atomic": "add sub and_ or_ xor inc dec exch max min nanmax nanmin cas compare_and_swap",
}


class DeviceName:
    def __init__(self, path: str) -> None:
        self._path = path

    def __repr__(self) -> str:
        return f"<{self._path}>"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError(f"{self._path} cannot be called from host code")

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return Reference(self._path)


class Launch(tuple):  # type: ignore[type-arg]
    """The words of a pyxc_launch."""

    stream: Any  # kept alive


def three_sizes(given: Any, what: str) -> list[int]:
    sizes = list(given) if isinstance(given, (tuple, list)) else [given]
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"{what} must be a sequence of 1, 2 or 3 integers, got {given!r}")
    try:
        return [index(each) for each in sizes] + [1] * (3 - len(sizes))
    except TypeError:
        raise TypeError(f"{what} must be a sequence of integers, got {given!r}") from None


def launch_nothing(*arguments: Any) -> None:
    pass


class CUDADispatcher(Dispatcher):
    """The base class in C, and each entry, take a Launch before the function's own arguments."""

    def __repr__(self) -> str:
        return f"CUDADispatcher({self.py_func!r})"

    def __getitem__(self, configuration: Any) -> Any:
        if not isinstance(configuration, tuple) or not 2 <= len(configuration) <= 4:
            raise ValueError("must specify at least the griddim and blockdim")
        return self.configure(*configuration)

    def configure(self, griddim: Any, blockdim: Any, stream: Any = 0, sharedmem: Any = 0) -> Any:
        if self.targetoptions.get("device"):
            raise TypeError(f"{self.__qualname__} is a device function, which only a kernel can call")
        sizes = three_sizes(griddim, "griddim") + three_sizes(blockdim, "blockdim")
        if max(map(abs, [*sizes, index(sharedmem)])) >= 2**63:
            raise ValueError("the size of this launch is out of range")
        launch = Launch([0, stream_address(stream), *sizes, index(sharedmem)])
        launch.stream = stream
        return MethodType(self, launch)

    def forall(self, ntasks: Any, tpb: int = 0, stream: Any = 0, sharedmem: int = 0) -> Any:
        if ntasks < 0:
            raise ValueError(f"Can't create ForAll with negative task count: {ntasks}")
        threads = tpb or FORALL_THREADS
        return self.configure(-(-ntasks // threads), threads, stream, sharedmem) if ntasks else launch_nothing

    def specialize(self, *arguments: Any) -> CUDADispatcher:
        return self

    def _configure(self, function: Any, names: Any, defaults: Any, positional: int, has_rest: bool, _: bool) -> None:
        super()._configure(self._refuse_call, ("<launch>", *names), defaults, positional + 1, has_rest, False)

    def _distinguish_values(self, position: int) -> None:
        super()._distinguish_values(position + 1)

    def _require_launch(self, arguments: tuple[Any, ...]) -> None:
        if not arguments or not isinstance(arguments[0], Launch):
            name = self.__name__
            raise ValueError(f"Kernel launch configuration was not specified. Call {name}[blocks, threads](...)")

    def _refuse_call(self, *arguments: Any, **keywords: Any) -> None:
        self._require_launch(arguments)
        names = self.__code__.co_varnames[: self.__code__.co_argcount]
        given = len(arguments) - 1 + len(keywords)
        raise TypeError(f"{self.__qualname__}({', '.join(names)}) cannot take these {given} arguments")

    def _choose(self, arguments: tuple[Any, ...]) -> Any:
        self._require_launch(arguments)
        return super()._choose(arguments[1:])

    def _fall_back(self, parameters: tuple[Type, ...], reason: str) -> None:
        """A grid of threads is never run as Python."""
        raise TypingError(f"{self.__qualname__}({listed(parameters)}) cannot be launched: {reason}")

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "restore", (self._signatures,)


def restore(signatures: Any, **options: Any) -> Any:
    return lambda function: CUDADispatcher(function, signatures, options)


def jit(func_or_sig: Any = None, **options: Any) -> Any:
    unknown = set(options) - set(OPTIONS.split())
    if unknown:
        raise KeyError(f"Unrecognized options: {unknown}")
    if options.get("link") or options.get("extensions"):
        raise NotImplementedError("pyxc does not support the options `link` and `extensions`")
    is_bare = callable(func_or_sig) and not isinstance(func_or_sig, Type)
    signatures = [] if is_bare else as_signatures(func_or_sig)
    if not options.get("device") and any([each.return_type not in (None, none) for each in signatures]):
        raise TypeError("CUDA kernel must have void return type.")
    decorate = restore(signatures, **options, grid=True, error_model="python" if options.get("debug") else "numpy")
    return decorate(func_or_sig) if is_bare else decorate


def define_kernel_names() -> None:
    define("numba.cuda", jit)
    define("numba.cuda.dispatcher", CUDADispatcher)
    for module, names in DEVICE_NAMES.items():
        define(module, **{name: DeviceName(f"{module}.{name}") for name in names.split()})
