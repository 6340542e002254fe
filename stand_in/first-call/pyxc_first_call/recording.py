"""Adds what was seen to the declaration file beside a module. Processes may do so at the same time."""

import ast
import fcntl
import os
import re
import sys
from pathlib import Path
from typing import Any

from .building import VERSION_LINE, interface
from .reach import Reach
from .sources import Source, find_source

HEADING = "# The types for which pyxc compiles this module's kernels. `pyxc trace` adds to them, and so may you."
PLACE = re.compile(r'function\("([^":]*):([^"@]*)@(\d+)"')


def home_of(types: tuple[Any, ...], reach: Reach) -> Source:
    """A library's file must not name its caller's functions, so the line goes to the module that was imported last."""
    order = {name: position for position, name in enumerate(list(sys.modules))}

    def lateness(name: str) -> tuple[bool, bool, int]:
        is_running = getattr(sys.modules[name].__spec__, "_initializing", False)
        return name in ("__main__", "__mp_main__"), is_running, order[name] * (-1 if is_running else 1)

    return reach.sources[max(interface("kernels").modules_named(types), key=lateness)]


def is_evident(module: str, name: str, value: Any) -> bool:
    """Whether the compiler can see what this global is. A line for it would only go out of date."""
    source = find_source(module)
    statement = source.sole_binding(name) if source else None
    if source is None or statement is None:
        return False
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return isinstance(statement.value, ast.Constant)
    if not isinstance(statement, (ast.Import, ast.ImportFrom)):
        return source.is_plain_kernel(name)
    values = interface("values")
    kernel = values.kernel_of(value)
    if not isinstance(kernel, interface("kernels").Kernel):
        return isinstance(values.constant_type(value), interface("types").Reference)
    origin = find_source(kernel.py_func.__globals__["__name__"])
    return origin is not None and origin.is_plain_kernel(kernel.py_func.__code__.co_qualname)


def plain_name(kernel: Any, home: Source) -> str | None:
    name: str = kernel.py_func.__code__.co_qualname
    is_global = interface("values").kernel_of(vars(sys.modules[home.module]).get(name)) is kernel
    return name if is_global and home.is_plain_kernel(name) else None


def lasting(line: str, home: Source, reach: Reach) -> str:
    """Without what an edit, or running the module under another name, would make wrong."""

    def shortened(place: re.Match[str]) -> str:
        module, name, number = place.groups()
        prefix = "" if module == home.module else f"{module}:"
        return f'function("{prefix}{name}{"" if len(reach.sources[module].named(name)) == 1 else "@" + number}"'

    line = PLACE.sub(shortened, line)
    own = re.escape(home.module)
    of_class = rf'(?:(?<=name\(")|(?<=member\(")){own}(?=\.\w+")'
    return re.sub(rf'(?<=^global ){own}(?=\.\w+:)|(?<=\("){own}(?=:)|{of_class}', home.built_name(), line)


def merged(lines: list[str], new: str) -> list[str]:
    """Keeps the order and the comments of the file, and the lines for one kernel together."""
    plain = [line.partition("  #")[0].strip() for line in lines]
    if new in plain or new.removeprefix("also ") in plain:
        return lines
    subject = new.partition(":")[0] + ":" if new.startswith("global ") else None
    for at, line in enumerate(plain):
        if line == f"also {new}" or (subject and line.startswith(subject)):
            return [*lines[:at], new, *lines[at + 1 :]]
    head = re.match(r'(?:also )?(global |\w+ (?:\w*ized\()?\w+\((?:"[^"]*")?|)', new)
    kin = [at for at, line in enumerate(plain) if head and line.removeprefix("also ").startswith(head[1])]
    if not kin:
        return [*lines, "", new]
    return [*lines[: kin[-1] + 1], new, *lines[kin[-1] + 1 :]]


def add_lines(path: Path, additions: list[str]) -> bool:
    """Gives whether the file changed. Raises OSError or ValueError."""
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        before = file.read().splitlines()
        lines = before or [HEADING, VERSION_LINE]
        first = next((words for line in lines if (words := line.partition("#")[0].split())), [])
        if first != VERSION_LINE.split():
            raise ValueError(f"its first declaration is not `{VERSION_LINE}`")
        for line in additions:
            lines = merged(lines, line)
        if lines != before:
            file.seek(0)
            file.write("\n".join([*lines, ""]))
            file.truncate()
        return lines != before
