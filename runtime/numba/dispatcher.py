"""`jit` and `njit`. The base class in C remembers each choice that is made here."""

from __future__ import annotations

import os
from typing import Any

from .kernels import Kernel, as_signatures, without_literals
from .matching import NEVER, every_part, total_distance
from .native import BaseDispatcher
from .types import BaseTuple, Literal, Optional, Scalar, Signature, Type, as_signature, listed, none
from .values import type_of

HAS_REST = 0x4  # a flag of a code object
OPTIONS = (
    "nopython forceobj looplift nogil cache parallel fastmath boundscheck error_model locals inline forceinline debug "
    "no_rewrites no_cpython_wrapper no_cfunc_wrapper pipeline_class target _nrt _dbg_extend_lifetimes _dbg_optnone"
)


def is_disabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def converted(value: Any, declared: Type | None, is_result: bool) -> Any:
    """As a signature converts, for the general path."""
    if isinstance(declared, Optional) and value is not None:
        return converted(value, declared.type, is_result)
    if isinstance(declared, Scalar):
        number = declared.cast_python_value(value)
        return number.item() if is_result else number
    if isinstance(declared, BaseTuple) and not declared.owner:
        return tuple([converted(*pair, is_result) for pair in zip(value, declared.types, strict=True)])
    return value


class Dispatcher(BaseDispatcher, Kernel):
    def __init__(self, function: Any, signatures: list[Signature], options: dict[str, Any]) -> None:
        self._adopt(function, signatures, options)
        code = self.__code__ = function.__code__
        self.__defaults__ = function.__defaults__
        positional, named = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
        self._has_rest = bool(code.co_flags & HAS_REST)
        names = code.co_varnames
        self._keyword_only = names[positional:named]
        names = names[:positional] + names[named : named + self._has_rest] + self._keyword_only
        defaults = dict(zip(names[:positional][::-1], (function.__defaults__ or ())[::-1], strict=False))
        defaults.update(function.__kwdefaults__ or {})
        for signature in signatures:
            if len(signature.args) != len(names):
                raise TypeError(
                    f"Signature mismatch: {len(signature.args)} argument types given, "
                    f"but function takes {len(names)} arguments"
                )
        self._used: dict[tuple[Type, ...], Signature] = {each.args: each for each in signatures}
        self._configure(function, names, defaults, positional, self._has_rest, bool(options.get("nogil")))
        self._freeze_early()

    def __repr__(self) -> str:
        return f"CPUDispatcher({self.py_func!r})"

    @property
    def signatures(self) -> list[tuple[Type, ...]]:
        return list(self._used)

    @property
    def nopython_signatures(self) -> list[Signature]:
        return list(self._used.values())

    def compile(self, signature: Any) -> Dispatcher:
        self._select(as_signature(signature).args)
        return self

    def recompile(self) -> None:
        self._forget_choices()

    def enable_caching(self) -> None:
        """A built module is its own cache."""

    def disable_compile(self, val: bool = True) -> None:
        """Only `pyxc trace` and `pyxc exec` compile at run time."""

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "jit", (self._signatures or None,)

    def _choose(self, arguments: tuple[Any, ...]) -> Any:
        if self.targetoptions.get("forceobj"):
            return self._call_function
        actual = tuple([type_of(each, True, False, ()) for each in arguments])
        signature = self._best_signature(actual) if self._signatures else None
        address = self._select(signature.args if signature else actual)
        if address is not None:
            return address
        return lambda bound: self._run_general(self._call_converting, bound, signature)

    def _select(self, parameters: tuple[Type, ...]) -> int | None:
        entry = self._find(parameters)
        for each in self._entries((self._pyxc_describe(()), *parameters)):
            for position, parameter in enumerate(each.parameters):
                if any([isinstance(part, Literal) for part in every_part([parameter])]):
                    self._distinguish_values(position)
        if entry is None:
            return None
        plain = tuple([without_literals(each) for each in parameters])
        self._used[plain] = Signature(entry.result, plain)
        return entry.address

    def _best_signature(self, actual: tuple[Type, ...]) -> Signature:
        best = min(self._signatures, key=lambda each: total_distance(each.args, actual, True))
        if total_distance(best.args, actual, True) >= NEVER:
            raise TypeError(f"No matching definition for argument type(s) {listed(map(without_literals, actual))}")
        return best

    def _call_converting(self, arguments: tuple[Any, ...], signature: Signature | None) -> Any:
        if signature is None:
            return self._call_function(arguments)
        result = self._call_function(
            tuple([converted(*pair, False) for pair in zip(arguments, signature.args, strict=True)])
        )
        return None if signature.return_type == none else converted(result, signature.return_type, True)

    def _call_function(self, arguments: tuple[Any, ...]) -> Any:
        count = len(arguments) - len(self._keyword_only)
        positional = arguments[: count - 1] + arguments[count - 1] if self._has_rest else arguments[:count]
        return self.py_func(*positional, **dict(zip(self._keyword_only, arguments[count:], strict=True)))


def jit(signature_or_function: Any = None, locals: Any = None, cache: bool = False, **options: Any) -> Any:
    unknown = set(options) - set(OPTIONS.split())
    if unknown:
        raise KeyError(f"Unrecognized options: {unknown}")
    if locals:
        options["locals"] = locals
    is_bare = callable(signature_or_function) and not isinstance(signature_or_function, Type)
    signatures = [] if is_bare else as_signatures(signature_or_function)

    def decorate(function: Any) -> Any:
        return function if is_disabled() else Dispatcher(function, signatures, options)

    return decorate(signature_or_function) if is_bare else decorate


def njit(*arguments: Any, **options: Any) -> Any:
    options.pop("forceobj", None)
    return jit(*arguments, **{**options, "nopython": True})
