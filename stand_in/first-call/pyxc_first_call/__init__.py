"""Compiles a kernel when it is first called, and under `pyxc trace` records its types. runtime/numba calls this."""

import atexit
import re
import sys
import threading
from pathlib import Path
from typing import Any

from . import widening
from .building import ENVIRONMENT, BuildError, build_and_load, check, interface
from .reach import NoSourceError, Reach
from .recording import add_lines, home_of, is_evident, lasting, plain_name
from .widening import Types

TRACE = ENVIRONMENT.get("PYXC_TRACE", "")  # "widen", "exact" or nothing
COMPILING = threading.RLock()
PROBED: dict[Any, tuple[bool, list[int]]] = {}
NEWS: dict[Path, str] = {}  # said at exit, when a test runner is no longer capturing output


def snapshot(kernel: Any) -> dict[tuple[str, str], Any]:
    """The globals that a kernel reaches, as they are now."""
    try:
        values = Reach([kernel._pyxc_describe(())], {}).values
    except NoSourceError:
        return {}
    return {key: interface("values").frozen(value) for key, value in values.items()}


def call_line(kernel: Any, callee: Any, parameters: Types) -> str:
    return f"{kernel._kind} {callee}({', '.join(map(str, parameters))})"


def compile_call(kernel: Any, callee: Any, parameters: Types, constants: Types) -> tuple[Any, str]:
    """Gives a table with an entry or a refusal; or else None, and the reason.

    `constants` are the parameters with the values of ints and strs, for a kernel that must know those.
    """
    function = kernel.py_func
    if function.__globals__ is not getattr(sys.modules.get(function.__globals__.get("__name__")), "__dict__", None):
        return None, "pyxc compiles the functions of modules, and this one belongs to none"
    with COMPILING:
        try:
            reach = Reach([callee, *parameters], kernel._snapshot)
            table = compile_line(reach, call_line(kernel, callee, parameters))
            texts = tuple(
                new if new.name.startswith("text(") else old for old, new in zip(parameters, constants, strict=True)
            )
            if table.refusals and texts != parameters:
                other = compile_line(reach, call_line(kernel, callee, texts))
                if not other.refusals:
                    table, parameters = other, texts
            if TRACE:
                record(kernel, callee, parameters, table, reach)
        except (NoSourceError, BuildError) as error:
            return None, str(error)
    return table, ""


def compile_line(reach: Reach, line: str) -> Any:
    reach.resolve_overloads(f"also {line}")
    module = build_and_load("", reach.declarations(f"also {line}"))
    table = interface("tables").Table(vars(module))
    place = re.compile(rf", called at .*{module.__name__}\.kernels:\d+")
    table.refusals = [(*call, place.sub("", message), is_wrong) for *call, message, is_wrong in table.refusals]
    return table


def guesses(kernel: Any, callee: Any, parameters: Types, reach: Reach) -> list[Types]:
    if kernel._kind != "call":
        return widening.other_widths(parameters, of_scalars=kernel._kind == "elementwise")
    if widening.read_only(parameters, list(range(len(parameters)))) == parameters == widening.strided(parameters):
        return widening.other_widths(parameters, of_scalars=False)

    def compiles(types: Types, *options: str) -> bool:
        line = call_line(kernel, callee, types)
        reach.resolve_overloads(f"also {line}", are_guesses=True)
        return not check(reach.declarations(line), *options)

    key = callee, tuple(type(each) for each in parameters)
    if key not in PROBED:
        # A form that compiles only by working on Python objects must not take the place of one that need not.
        options = ["--strict"] if compiles(parameters, "--strict") else []
        PROBED[key] = widening.probe(parameters, lambda types: compiles(types, *options))
    return widening.widen(parameters, *PROBED[key])


def record(kernel: Any, callee: Any, parameters: Types, table: Any, reach: Reach) -> None:
    home = home_of((callee, *parameters), reach)
    name = plain_name(kernel, home)
    lines = []
    if not (name and kernel._signatures):
        # A call that raised TypingError must do so again, and not stop the build.
        is_wrong = any(is_typing_error for *_, is_typing_error in table.refusals)
        lines.append("also " * is_wrong + call_line(kernel, name or callee, parameters))
    if not table.refusals and TRACE == "widen" and not kernel._signatures:
        wider = guesses(kernel, callee, parameters, reach)
        reach.resolve_overloads(*(f"also {call_line(kernel, callee, each)}" for each in wider), are_guesses=True)
        lines += [f"also {call_line(kernel, name or callee, each)}" for each in wider]
    lines += [reach.global_line(key) for key, value in reach.values.items() if not is_evident(*key, value)]
    lines += reach.overload_lines()
    record_lines(home.path, [lasting(line, home, reach) for line in lines])


def record_lines(source: Path, lines: list[str]) -> None:
    path = source.with_suffix(".kernels")
    try:
        if lines and add_lines(path, lines):
            NEWS[path] = f"pyxc: wrote {path}"
    except (OSError, ValueError) as error:
        NEWS[path] = f"pyxc: error: cannot add to {path}: {error}"


@atexit.register
def report() -> None:
    for path in sorted(NEWS):
        print(NEWS[path], file=sys.stderr)
