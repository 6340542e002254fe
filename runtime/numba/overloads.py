"""`overload`. In a kernel that runs as Python, a call of such a function must reach an implementation.

So once a kernel of a module has had to run that way, the module's names for them are bound to a stand-in.
"""

from __future__ import annotations

from _thread import _local
from contextlib import suppress
from inspect import signature
from typing import Any

from .errors import NumbaError, TypingError
from .types import Type, listed
from .values import OVERLOADS, constant_type, is_function, numba_type

THREAD = _local()  # `is_general` while a kernel runs as Python


def overload(func: Any, *_: Any, **_options: Any) -> Any:
    def register(selector: Any) -> Any:
        OVERLOADS.setdefault(func.__wrapped__ if isinstance(func, Overloaded) else func, []).append(selector)
        return selector

    return register


def select(stub: Any, arguments: Any, keywords: dict[str, Type]) -> Any:
    """The implementation for these types; or else a str, of the reasons that the selectors gave for having none."""
    reasons = []
    for selector in OVERLOADS[stub]:
        try:
            signature(selector).bind(*arguments, **keywords)
        except TypeError:
            continue
        try:
            found = selector(*arguments, **keywords)
        except NumbaError as error:
            reasons.append(str(error))
            continue
        if found is not None:
            return found
    return "; ".join(reasons)


class Overloaded:
    def __init__(self, stub: Any) -> None:
        self.__wrapped__ = stub

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> str:
        return str(self.__wrapped__.__qualname__)

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return constant_type(self.__wrapped__, within)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        stub = self.__wrapped__
        if not getattr(THREAD, "is_general", False):
            return stub(*arguments, **keywords)
        types = [numba_type(each) for each in arguments]
        found = select(stub, types, {name: numba_type(each) for name, each in keywords.items()})
        if isinstance(found, str):
            raise TypingError(f"No implementation of {stub.__name__} takes ({listed(types)}){found and ': '}{found}")
        if found.__globals__ is not stub.__globals__:
            intercept_overloads(found)
        return found(*arguments, **keywords)


def stand_in_for(stub: Any) -> Any:
    return vars(stub).setdefault("_pyxc_stand_in", Overloaded(stub))


def intercept_overloads(function: Any) -> None:
    """In the module of `function`, in what it captures, and in the modules that define them."""
    stubs = {id(stub): stub for stub in OVERLOADS if is_function(stub)}
    if not stubs:
        return
    homes = {id(each.__globals__): each.__globals__ for each in (function, *stubs.values())}
    for namespace in homes.values():
        for name, value in list(namespace.items()):
            if id(value) in stubs:
                namespace[name] = stand_in_for(value)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            if id(cell.cell_contents) in stubs:
                cell.cell_contents = stand_in_for(cell.cell_contents)
