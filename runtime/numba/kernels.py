"""What all decorated functions share: their options, the search for compiled code, and the general path."""

from __future__ import annotations

import os
import sys
import warnings
from typing import Any

from .errors import TypingError, UncompiledKernelWarning
from .matching import NEVER, distance, every_part, total_distance
from .overloads import THREAD, intercept_overloads
from .tables import Entry, Snapshot, Table, table_in
from .types import Function, Signature, Type, as_signature, listed, parse, pyobject
from .values import function_type, is_function, kernel_of, source_of


def first_call_compiler() -> Any:
    """The package in stand_in/first-call, under `pyxc trace` and `pyxc exec`; otherwise None."""
    if not os.environ.get("PYXC_FIRST_CALL"):
        return None
    try:
        return __import__("pyxc_first_call", {})
    except ModuleNotFoundError:
        return None  # the program has made a PYTHONPATH of its own


def compiled_options(options: dict[str, Any], signatures: list[Signature]) -> dict[str, Any]:
    """Those that change the compiled code, as the text of a function's type has them."""
    kept: dict[str, Any] = {name: True for name in ("fastmath", "grid", "offload", "parallel") if options.get(name)}
    if options.get("target") == "parallel":
        kept["parallel"] = True
    if options.get("boundscheck") is False:
        kept["boundscheck"] = False
    if options.get("error_model", "python") != "python":
        kept["error_model"] = options["error_model"]
    if options.get("locals"):
        kept["locals"] = {name: parse(str(each)) for name, each in options["locals"].items()}
    if signatures:
        kept["signatures"] = signatures
    return kept


def as_signatures(given: Any) -> list[Signature]:
    if given is None:
        return []
    return [as_signature(each) for each in (given if isinstance(given, list) else [given])]


def modules_named(types: Any) -> list[str]:
    return [each.source.partition(":")[0] for each in every_part(types) if isinstance(each, Function)]


def redecorate(module: str, decorator: str, arguments: tuple[Any, ...], options: dict[str, Any], function: Any) -> Any:
    return getattr(sys.modules[module], decorator)(*arguments, **options)(function)


class Kernel:
    _kind = "call"  # as in tables and declaration files
    __name__: str
    __qualname__: str

    def _adopt(self, function: Any, signatures: list[Signature], options: dict[str, Any]) -> None:
        if kernel_of(function) is not None:
            raise TypeError(f"A jit decorator was called on an already jitted function {function}.")
        if not is_function(function):
            raise TypeError(f"The decorated object is not a function (got type {type(function)}).")
        self.__dict__.update({name: value for name, value in vars(function).items() if not name.startswith("_pyxc")})
        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(self, name, getattr(function, name))
        self.py_func = self.__wrapped__ = function
        self.targetoptions = options
        self._signatures = signatures
        self._tables: list[Table] = []  # compiled at first call
        self._snapshot: Snapshot = {}
        self._warned: set[str] = set()

    def _freeze_early(self) -> None:
        """With signatures, Numba compiles as it decorates, and so takes the values that globals have then."""
        if not self._signatures:
            return
        compiler = first_call_compiler()
        if compiler is not None:
            self._snapshot = compiler.snapshot(self)
        callee = self._pyxc_describe(())
        for entry in self._entries((callee,)):
            if distance(entry.callee, callee) < NEVER:
                entry.freeze_globals(self._snapshot)

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return function_type(self, self.py_func, compiled_options(self.targetoptions, self._signatures), within)

    def _all_tables(self, types: Any) -> list[Table]:
        """An instance for a function of another module may have been compiled into that one."""
        namespaces = [self.py_func.__globals__]
        namespaces += [vars(sys.modules[name]) for name in modules_named(types) if name in sys.modules]
        tables = dict.fromkeys([table_in(each) for each in namespaces] + self._tables)
        return [table for table in tables if table is not None]

    def _entries(self, types: Any) -> list[Entry]:
        source = source_of(self.py_func)
        return [each for table in self._all_tables(types) for each in table.entries(source) if each.kind == self._kind]

    def _search(self, callee: Type, parameters: tuple[Type, ...]) -> tuple[Entry | None, str]:
        """The best entry that applies; or else the declaration of a global, if that is all that one lacked."""
        ranked: list[tuple[int, int, Entry]] = []
        for entry in self._entries((callee, *parameters)):
            apart = total_distance(entry.parameters, parameters)
            if apart < (1 if self._signatures else NEVER):
                ranked.append((apart + distance(entry.callee, callee), len(ranked), entry))
        lacking = ""
        for apart, _, entry in sorted(ranked):
            if apart < NEVER:
                lacking = entry.freeze_globals(self._snapshot)
                if not lacking:
                    return entry, ""
        return None, lacking

    def _find(self, parameters: tuple[Type, ...]) -> Entry | None:
        """Compiled code for arguments of these types. None, after a warning, means the general path."""
        callee = self._pyxc_describe(())
        entry, lacking = self._search(callee, parameters)
        if entry is not None:
            return entry
        plain = tuple([without_literals(each) for each in parameters])
        if pyobject in every_part((callee, *plain)):
            self._fall_back(plain, "compiled code cannot take an object of this kind")
            return None
        compiler = first_call_compiler()
        if compiler is not None:
            table, reason = compiler.compile_call(self, callee, plain, parameters)
            if table is None:
                self._fall_back(plain, reason)
                return None
            self._tables.append(table)
            entry, lacking = self._search(callee, parameters)
            if entry is not None:
                return entry
        # A refusal does not say which of a factory's kernels it concerns, unless it has just been asked for.
        tables = self._tables[-1:] if compiler else [] if self.py_func.__closure__ else self._all_tables(())
        for table in tables:
            for source, texts, message, is_typing_error in table.refusals:
                if source == source_of(self.py_func) and (compiler or tuple(map(table.parse, texts)) == plain):
                    if is_typing_error:
                        raise TypingError(message)
                    self._fall_back(plain, message)
                    return None
        self._fall_back(plain, self._advice(lacking or self._declaration(callee, plain)))
        return None

    def _declaration(self, callee: Type, parameters: tuple[Type, ...]) -> str:
        name = self.py_func.__code__.co_qualname
        is_global = kernel_of(self.py_func.__globals__.get(name)) is self
        return f"{self._kind} {name if is_global else callee}({listed(parameters)})"

    def _advice(self, line: str) -> str:
        if line.startswith("source "):
            return (
                f"it was compiled with kernels of '{line.partition(' ')[2]}', which has changed since. Build it again."
            )
        namespace = self.py_func.__globals__
        stem = "__init__" if "__path__" in namespace else str(namespace.get("__name__")).rpartition(".")[2]
        return (
            f"it was not compiled for these types. Run the program under `pyxc trace`, or add this line to "
            f"{stem}.kernels (a new file begins with `version 1`), and build again:\n    {line}"
        )

    def _fall_back(self, parameters: tuple[Type, ...], reason: str) -> None:
        intercept_overloads(self.py_func)
        call = f"{self.__qualname__}({listed(parameters)})"
        # The kernels that a slow one calls would be compiled with it.
        if call not in self._warned and not getattr(THREAD, "is_general", False):
            warnings.warn(f"{call} runs as Python, slowly: {reason}", UncompiledKernelWarning, stacklevel=1)
            self._warned.add(call)

    def _run_general(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        was_general = getattr(THREAD, "is_general", False)
        THREAD.is_general = True
        try:
            return function(*arguments, **keywords)
        finally:
            THREAD.is_general = was_general

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        """The name of the function beside this class that made it, and its positional arguments."""
        raise NotImplementedError

    def __reduce__(self) -> str | tuple[Any, ...]:
        """By name: its own, or any other in its function's module; or else that of the function."""
        found: Any = sys.modules.get(self.__module__)
        namespace: dict[str, Any] = dict(vars(found)) if found else {}
        for name in self.__qualname__.split("."):
            found = getattr(found, name, None)
        if found is self:
            return str(self.__qualname__)
        for alias, value in namespace.items():
            if value is self:
                return alias
        # Unpickling the function imports its module, and with it this interface, so it must come first.
        rebuild = (type(self).__module__, *self._decorator(), self.targetoptions, self.py_func)
        return sys.modules["operator"].getitem, ((self.py_func, Deferred(redecorate, rebuild)), 1)


class Deferred:
    """Is unpickled as the result of a call."""

    def __init__(self, *call: Any) -> None:
        self.call = call

    def __reduce__(self) -> tuple[Any, ...]:
        return self.call


def without_literals(given: Any) -> Type:
    if hasattr(given, "types"):
        members = [without_literals(each) for each in given.types]
        return type(given)(members, given.owner, given.fields) if given.owner else parse("Tuple")(members)  # type: ignore[no-any-return]
    return getattr(given, "literal_type", given)  # type: ignore[no-any-return]
