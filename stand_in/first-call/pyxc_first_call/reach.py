"""Finds all that the compiler must be told about a call: the modules, globals and overloads that its kernels reach."""

import re
import sys
from collections.abc import Iterable
from typing import Any

from .building import check, interface
from .sources import Source, find_source, names_used

MISSING_OVERLOAD = re.compile(r"no overload is recorded for (overloaded\(\".*?\"\))(\(.*\))")


class NoSourceError(Exception):
    pass


class Reach:
    def __init__(self, types: Iterable[Any], snapshot: dict[tuple[str, str], Any]) -> None:
        self.snapshot = snapshot
        self.sources: dict[str, Source] = {}
        self.values: dict[tuple[str, str], Any] = {}  # of globals, by module and name
        self.types: dict[tuple[str, str], Any] = {}
        self.overloads: dict[str, Any] = {}  # the implementation for each call
        self.has_overloads = False
        self.seen: set[Any] = set()
        self.visit(types, set())

    def visit(self, types: Iterable[Any], attributes: set[str]) -> None:
        """`attributes` are those that may be taken of a module among the types."""
        families = interface("types")
        for each in types:
            if isinstance(each, families.Function):
                self.visit_function(each)
            elif each.name.startswith("module("):
                self.visit_globals(each.path, attributes, attributes)
            else:
                self.has_overloads |= each.name.startswith("overloaded(")
                self.visit(each.parts, attributes)

    def visit_function(self, function: Any) -> None:
        if function in self.seen:
            return
        self.seen.add(function)
        module, _, place = function.source.partition(":")
        source = find_source(module)
        code = source.code_at(place) if source else None
        if code is None:
            raise NoSourceError(f"pyxc compiles from files, and cannot find the source of {function.source}")
        names, attributes = names_used(code)
        self.visit_globals(module, names, attributes)
        self.visit(function.parts, attributes)

    def visit_globals(self, module: str, names: set[str], attributes: set[str]) -> None:
        source = find_source(module)
        if source is None or (module, frozenset(names), frozenset(attributes)) in self.seen:
            return
        self.seen.add((module, frozenset(names), frozenset(attributes)))
        self.sources[module] = source
        namespace = vars(sys.modules[module])
        for name in sorted(names & namespace.keys()):
            value = self.values[module, name] = self.snapshot.get((module, name), namespace[name])
            self.types[module, name] = interface("values").constant_type(value)
            self.visit([self.types[module, name]], attributes)

    def global_line(self, key: tuple[str, str]) -> str:
        return f"global {'.'.join(key)}: {self.types[key]}"

    def overload_lines(self) -> list[str]:
        return [f"overload {call} = {implementation}" for call, implementation in self.overloads.items()]

    def declarations(self, *lines: str) -> str:
        quoted = interface("types").quoted
        places = [f"source {name} {quoted(str(source.path))}" for name, source in self.sources.items()]
        return "\n".join([*places, *map(self.global_line, self.types), *self.overload_lines(), *lines, ""])

    def resolve_overloads(self, *lines: str, are_guesses: bool = False) -> None:
        """A selector is any Python code, so the compiler asks for each, and an answer may lead to more questions."""
        while self.has_overloads:
            asked = [MISSING_OVERLOAD.fullmatch(message) for message in check(self.declarations(*lines))]
            calls = {each[1] + each[2]: each for each in asked if each and each[1] + each[2] not in self.overloads}
            if not calls:
                return
            for call, parts in calls.items():
                try:
                    self.overloads[call] = select_overload(parts[1], parts[2])
                except Exception as error:
                    if not are_guesses:
                        raise
                    self.overloads[call] = interface("types").Literal(str(error))
                self.visit([self.overloads[call]], set())


def select_overload(stub: str, arguments: str) -> Any:
    types, values = interface("types"), interface("values")
    positional, keywords = eval("pack" + arguments, {**types.VOCABULARY, "pack": lambda *each, **named: (each, named)})
    # Few selectors look at the values of constants, and the others may not know their types.
    reason = ""
    for convert in (interface("kernels").without_literals, lambda each: each):
        named = {name: convert(each) for name, each in keywords.items()}
        for function in list(values.OVERLOADS):
            if values.constant_type(function).name == stub:
                found = interface("overloads").select(function, list(map(convert, positional)), named)
                if not isinstance(found, str):
                    return values.constant_type(found)
                reason = reason or found
    return types.Literal(reason) if reason else types.none
