"""Reads what the compiler lists in a module's `__pyxc_kernels__`."""

from __future__ import annotations

import sys
from typing import Any

from .matching import NEVER, distance
from .native import freeze_global
from .types import Type, parse
from .values import constant_type, find_module, frozen

TABLE_VERSION = 1
SOURCE_MARK = "__pyxc_source__"
Snapshot = dict[tuple[str, str], Any]  # values of globals, by module and name


class Entry:
    """One compiled function or loop."""

    def __init__(self, table: Table, row: Any) -> None:
        self.kind, _, callee, parameters, result, _, address, globals_read = row
        self.callee: Type = table.parse(callee)
        self.parameters: tuple[Type, ...] = tuple([table.parse(each) for each in parameters])
        self.result: Type = table.parse(result)
        self.address: int = table.addresses[address]
        self.table = table
        self.globals_read = globals_read

    def freeze_globals(self, snapshot: Snapshot) -> str:
        """Gives "" if the entry can now be used, and otherwise the declaration that it would have needed.

        If it holds the code of a module that has since changed, that is `source MODULE`.
        """
        table = self.table
        values = {}
        for index in self.globals_read:
            if index in table.frozen:
                continue
            module, name, text, _ = table.globals[index]
            if name == SOURCE_MARK:
                mark = source_mark(getattr(sys.modules.get(module), "__dict__", {}))
                if mark is not None and text != f"literal({mark})":
                    return f"source {module}"
                continue
            try:
                value = table.global_value(module, name, snapshot)
            except (ImportError, KeyError):
                return f"global {module}.{name}: {text}"
            actual = constant_type(value)
            if distance(table.parse(text), actual) >= NEVER:
                return f"global {module}.{name}: {actual}"
            values[index] = value
        for index, value in values.items():
            address = table.globals[index][3]
            if address >= 0:
                freeze_global(table.addresses[address], frozen(value))
                table.frozen.add(index)
        return ""


class Table:
    """Its module may be outside `sys.modules`, or have been built under another name, as in a namespace package."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        description, self.addresses = namespace["__pyxc_kernels__"]
        if description[0] != TABLE_VERSION:
            raise ImportError("this process has modules from versions of pyxc whose kernels cannot work together")
        _, rows, self.globals, refusals, self.built_name = description
        self.namespace = namespace
        self.name: str = namespace["__name__"]
        self.refusals = [(self.renamed(source), *rest) for source, *rest in refusals]
        self.frozen: set[int] = set()
        self.rows: dict[str, list[Any]] = {}
        self.parsed: dict[str, list[Entry]] = {}
        for row in rows:
            self.rows.setdefault(self.renamed(row[1]), []).append(row)

    def renamed(self, source: str) -> str:
        module, _, place = source.partition(":")
        return f"{self.name}:{place}" if module == self.built_name else source

    def parse(self, text: str) -> Type:
        return parse(text.replace(f'("{self.built_name}:', f'("{self.name}:'))  # type: ignore[no-any-return]

    def global_value(self, module: str, name: str, snapshot: Snapshot) -> Any:
        is_own = module == self.built_name
        key = self.name if is_own else module, name
        return snapshot[key] if key in snapshot else (self.namespace if is_own else vars(find_module(module)))[name]

    def entries(self, source: str) -> list[Entry]:
        if source not in self.parsed:
            self.parsed[source] = [Entry(self, row) for row in self.rows.get(source, ())]
        return self.parsed[source]


def source_mark(namespace: dict[str, Any]) -> int | None:
    """As the compiler's function of this name, for the module with these globals. None if it has no source to read."""
    if SOURCE_MARK not in namespace and str(namespace.get("__file__")).endswith(".py"):
        import binascii
        import tokenize

        try:
            with tokenize.open(namespace["__file__"]) as source:
                lines = source.read().split("\n")
        except (OSError, SyntaxError, ValueError):
            return None
        mark = 0
        indents: list[int] = []
        for line in lines:
            code = line.strip(" \t\f")
            if code and code[0] != "#":
                indent = len(line[: line.index(code)].replace("\f", ""))
                indents = [each for each in indents if each < indent] + [indent]
                mark = binascii.crc32(f"{' ' * (len(indents) - 1)}{code}\n".encode(), mark)
        return mark
    return namespace.get(SOURCE_MARK)


def table_in(namespace: dict[str, Any]) -> Table | None:
    """The table of the module with these globals."""
    if "__pyxc_kernels__" not in namespace:
        return None
    if "__pyxc_table__" not in namespace:
        namespace["__pyxc_table__"] = Table(namespace)
    return namespace["__pyxc_table__"]  # type: ignore[no-any-return]
