"""`vectorize` and `guvectorize`.

With signatures they give a NumPy ufunc. Without, the loop must have the exact types of the operands, where a ufunc
would cast them to any that it has. So they give an object that has a ufunc for each list of types.
"""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

import numpy as np

from .errors import TypingError
from .kernels import Kernel, as_signatures
from .native import make_ufunc
from .tables import Entry
from .types import Array, Element, Scalar, Signature, Type, Wrapped, as_dtype, listed, none, scalar_of
from .values import UFUNC_KERNELS, typeof

IDENTITIES = {0: 0, 1: 1, None: -1, "reorderable": -2}  # NumPy's codes
ON_DEVICES: dict[type, type] = {}  # for each class here, the one for `target="cuda"`


def dtype_of(given: Any) -> Any:
    element = given.dtype if isinstance(given, Array) else given
    if isinstance(element, Element):
        raise NotImplementedError(f"pyxc's ufuncs take numbers, and not {element}")
    return as_dtype(element)


def parse_layout(layout: str) -> list[list[tuple[str, ...]]]:
    """The names of the core dimensions of the inputs, and those of the outputs."""
    sides = layout.split("->")
    if len(sides) != 2 or not all([side.startswith("(") and side.endswith(")") for side in sides if side]):
        raise ValueError(f"bad layout {layout!r}")
    return [
        [tuple(filter(None, each.split(","))) for each in side[1:-1].split("),(")] if side else [] for side in sides
    ]


class UFunc(Kernel):
    _kind = "elementwise"
    signature: str | None = None

    def __init__(self, function: Any, signatures: list[Signature], options: dict[str, Any]) -> None:
        self._adopt(function, signatures, options)
        self.identity = options.get("identity")
        if self.identity not in IDENTITIES:
            raise ValueError(f"Invalid identity value {self.identity!r}")
        self.nin, self.nout = function.__code__.co_argcount, 1
        self._cores: list[tuple[str, ...]] = [()] * (self.nin + 1)
        self._loops: list[tuple[tuple[Type, ...], list[Any]]] = []  # the parameters, and the dtypes of the operands
        self._found: dict[tuple[Type, ...], Entry | None] = {}
        self._ufuncs: dict[tuple[Any, ...], Any] = {}
        self._storage: list[object] = []

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}, typed by its operands>"

    @property
    def nargs(self) -> int:
        return self.nin + self.nout  # type: ignore[no-any-return]

    @property
    def types(self) -> list[str]:
        return [each for ufunc in self._ufuncs.values() for each in ufunc.types]

    @property
    def ntypes(self) -> int:
        return len(self.types)

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return Wrapped("vectorized", super()._pyxc_describe(within))  # type: ignore[arg-type]

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "vectorize", ()

    def _entry(self, parameters: tuple[Type, ...]) -> Entry | None:
        if parameters not in self._found:
            self._found[parameters] = self._find(parameters)
        return self._found[parameters]

    def _operand_dtypes(self, signature: Signature) -> list[Any]:
        inputs = [dtype_of(each) for each in signature.args]
        entry = None if signature.return_type else self._entry(signature.args)
        result = signature.return_type or (entry.result if entry else None)
        if result is None:
            with np.errstate(all="ignore"):
                result = typeof(self._run_general(self.py_func, *[each.type(1) for each in inputs]))
        if not isinstance(result, Scalar):
            raise TypingError(f"{self.__name__} must return a number, not {result}")
        return [*inputs, result.dtype]

    def _make_ufunc(self, signatures: list[Signature]) -> Any:
        loops = [(each.args, self._operand_dtypes(each)) for each in signatures]
        for _, dtypes in loops:
            if len(dtypes) != self.nargs:
                raise TypeError(f"a signature of {self.__name__} has the wrong number of parameters")
        first = len(self._loops)
        self._loops += loops
        core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
        ufunc, storage = make_ufunc(
            core._UFUNC_API,
            self,
            self.__name__,
            self.__doc__ or "",
            self.nin,
            self.nout,
            bytes([each.num for _, dtypes in loops for each in dtypes]),
            IDENTITIES[self.identity],
            self.signature,
            1 + len({name for names in self._cores for name in names}),
            self.nargs + sum(map(len, self._cores)),
            first,
        )
        self._storage.append(storage)
        if hasattr(ufunc, "__dict__"):
            vars(ufunc).update(_pyxc_kernel=self, py_func=self.py_func, __wrapped__=self.py_func)
            vars(ufunc).update(__module__=self.__module__, __qualname__=self.__qualname__)
            vars(ufunc)["_pyxc_captured"] = vars(self).setdefault("_pyxc_captured", {})
        else:
            UFUNC_KERNELS[ufunc] = self
        return ufunc

    def _finished(self) -> Any:
        if not self._signatures:
            return self
        self._freeze_early()
        self.ufunc = self._make_ufunc(self._signatures)
        if hasattr(self.ufunc, "__dict__"):
            self.ufunc.ufunc = self.ufunc  # where Numba's wrapper has it
        return self.ufunc

    def _run_loop(self, number: int, data: Any, dimensions: Any, steps: Any) -> int | None:
        """Gives the address of the compiled loop, or else does its work."""
        parameters, dtypes = self._loops[number]
        entry = self._entry(parameters)
        if entry is not None:
            return entry.address
        names = dict.fromkeys([name for names in self._cores for name in names])
        extents = dict(zip(names, dimensions[1:], strict=True))
        core_steps = iter(steps[self.nargs :])
        operands = []
        for address, step, core, dtype in zip(data, steps, self._cores, dtypes, strict=False):
            shape = (dimensions[0], *[extents[name] for name in core])
            strides = (step, *[next(core_steps) for _ in core])
            interface = {
                "version": 3,
                "data": (address, False),
                "typestr": dtype.str,
                "shape": shape,
                "strides": strides,
            }
            operands.append(np.asarray(SimpleNamespace(__array_interface__=interface)))
        self._run_general(self._apply, parameters, operands)
        return None

    def _apply(self, parameters: tuple[Type, ...], operands: list[Any]) -> None:
        *inputs, output = operands
        for index in range(len(output)):
            output[index] = self.py_func(*[each[index] for each in inputs])

    def _parameters(self, elements: list[Type]) -> tuple[Type, ...]:
        return tuple(elements)

    def _ufunc_for(self, operands: Any) -> Any:
        dtypes = tuple([np.asarray(each).dtype for each in operands])
        if dtypes not in self._ufuncs:
            elements: list[Any] = [scalar_of(each.newbyteorder("=")) for each in dtypes]
            if None in elements:
                raise TypingError(f"{self.__name__} cannot take operands of the dtypes {listed(dtypes)}")
            self._ufuncs[dtypes] = self._make_ufunc([Signature(None, self._parameters(elements))])
        return self._ufuncs[dtypes]

    def _typed_operands(self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if method == "at":
            return arguments[:1] + arguments[2:]
        if method in ("__call__", "outer"):
            if not self.nin <= len(arguments) <= self.nargs:
                raise TypeError(f"{self.__name__}() takes from {self.nin} to {self.nargs} positional arguments")
            return arguments[: self.nin]
        element = np.empty(0, keywords.get("dtype") or np.asarray(arguments[0]).dtype)
        # What has been reduced so far is an operand too.
        return [np.empty(0, self._ufunc_for([element] * self.nin).types[0][-1])] * self.nin

    def _call(self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        # Dask and the like must get this object, and no array may be made of theirs.
        for each in arguments:
            override = getattr(type(each), "__array_ufunc__", None)
            if override is not None and not isinstance(each, np.ndarray):
                result = override(each, self, method, *arguments, **keywords)
                if result is not NotImplemented:
                    return result
        ufunc = self.ufunc if self._signatures else self._ufunc_for(self._typed_operands(method, arguments, keywords))
        return getattr(ufunc, method)(*arguments, **keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call("__call__", arguments, keywords)

    def __getattr__(self, name: str) -> Any:
        if name not in ("reduce", "accumulate", "reduceat", "outer", "at"):
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return lambda *arguments, **keywords: self._call(name, arguments, keywords)


class GeneralizedUFunc(UFunc):
    _kind = "generalized"

    def __init__(self, function: Any, signatures: list[Signature], layout: str, options: dict[str, Any]) -> None:
        super().__init__(function, signatures, options)
        self._layout = "".join(layout.split())
        inputs, outputs = parse_layout(self._layout)
        self._cores = inputs + outputs
        self.nin, self.nout = len(inputs), len(outputs)
        self.signature = self._layout
        for signature in signatures:
            if signature.return_type not in (None, none):
                raise TypeError(f"guvectorized functions cannot return values: {signature} should return void")

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return Wrapped("guvectorized", Kernel._pyxc_describe(self, within), self._layout)  # type: ignore[arg-type]

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "guvectorize", (self._layout,)

    def _operand_dtypes(self, signature: Signature) -> list[Any]:
        return [dtype_of(each) for each in signature.args]

    def _apply(self, parameters: tuple[Type, ...], operands: list[Any]) -> None:
        operands = [
            each[:, None] if each.ndim == 1 and isinstance(parameter, Array) else each
            for each, parameter in zip(operands, parameters, strict=True)
        ]
        for index in range(len(operands[0])):
            self.py_func(*[each[index] for each in operands])

    def _parameters(self, elements: list[Type]) -> tuple[Type, ...]:
        return tuple(
            [
                Array(element, len(core) or 1, "A") if core or position >= self.nin else element
                for position, (element, core) in enumerate(zip(elements, self._cores, strict=True))
            ]
        )

    def _typed_operands(self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        out = keywords.get("out", ())
        operands = arguments + (out if isinstance(out, tuple) else (out,))
        if len(operands) != self.nargs:
            raise TypeError(
                f"Too few arguments for function '{self.__name__}'. Without signatures, its outputs must be passed too"
            )
        return operands


def ufunc_signatures(given: Any) -> list[Signature]:
    is_several = isinstance(given, tuple) and not any([isinstance(each, Type) for each in given])
    return as_signatures(list(given) if is_several else given)


def maker(usual: Any, options: dict[str, Any]) -> Any:
    """The class of ufuncs for the target."""
    target = options.get("target", "cpu")
    if target not in ("cpu", "parallel", "cuda"):
        raise ValueError(f"Unsupported target: {target}")
    if target == "cuda" and usual not in ON_DEVICES:
        raise NotImplementedError('a module with a ufunc for the target "cuda" must import numba.cuda')
    return ON_DEVICES[usual] if target == "cuda" else usual


def vectorize(ftylist_or_function: Any = (), **options: Any) -> Any:
    make = maker(UFunc, options)
    if callable(ftylist_or_function):
        return make(ftylist_or_function, [], options)._finished()
    return lambda function: make(function, ufunc_signatures(ftylist_or_function), options)._finished()


def guvectorize(*arguments: Any, **options: Any) -> Any:
    make = maker(GeneralizedUFunc, options)
    if len(arguments) not in (1, 2):
        raise TypeError("guvectorize() takes one or two positional arguments")
    signatures = ufunc_signatures(arguments[0]) if len(arguments) == 2 else []
    return lambda function: make(function, signatures, arguments[-1], options)._finished()
