"""Compiles a Taichi kernel at its first call, and records that under `pyxc trace`. runtime/numba/taichi calls this."""

import ast
import inspect
import keyword
import re
from typing import Any

import numpy as np

from . import COMPILING, TRACE, record_lines
from .building import BuildError, build_and_load, interface
from .reach import NoSourceError
from .sources import Source, find_source, names_used

LONGEST_SEQUENCE = 1000
CLASS = re.compile(r'\brecord(?:_field)?\("([^"]*)"')
PLACE = re.compile(r'taichi\("([^":]*):([^"@]*)@(\d+)"')


def unevaluated_parts(source: Source, first_line: int) -> list[ast.AST]:
    """The annotations and the defaults of a function, which its bytecode does not mention."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.FunctionDef) and first_line in (
            node.lineno,
            *(each.lineno for each in node.decorator_list),
        ):
            inner = [each.annotation for each in ast.walk(node) if isinstance(each, ast.AnnAssign)]
            return [part for each in (node.args, node.returns, *inner) if each for part in ast.walk(each)]
    return []


class Survey:
    """Gives values their types. Of an object it takes only the attributes that some function mentions."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.sources: dict[str, Source] = {}
        self.globals: dict[str, Any] = {}
        self.attributes: set[str] = set()
        self.seen: set[Any] = set()
        self.passing = interface("taichi_passing")
        self.bits = 8 * interface("taichi_types").SETTINGS.default_fp.numpy.itemsize

    def read(self, function: Any) -> None:
        self.seen.add(function)
        source = find_source(function.module)
        code = source.code_at(function.source.partition(":")[2]) if source else None
        if source is None or code is None:
            raise NoSourceError(f"pyxc compiles from files, and cannot find the source of {function.source}")
        self.sources[function.module] = source
        names, attributes = names_used(code)
        parts = unevaluated_parts(source, code.co_firstlineno)
        names |= {each.id for each in parts if isinstance(each, ast.Name)}
        self.attributes |= attributes | {each.attr for each in parts if isinstance(each, ast.Attribute)}
        prefix = "" if function.module == self.module else function.module
        namespace = function.py_func.__globals__
        self.globals.update({f"{prefix}.{name}": namespace[name] for name in names & namespace.keys()})

    def function_type(self, function: Any, values: dict[str, Any], within: tuple[int, ...]) -> str:
        if function not in self.seen:
            self.read(function)
        members = ", ".join(f'"{name}": {self.type_of(values[name], within)}' for name in sorted(values))
        return f'taichi("{function.source}", {{{members}}}, {self.bits})'

    def instance_type(self, value: Any, within: tuple[int, ...]) -> str:
        members = []
        for name in sorted(self.attributes):
            try:
                member = getattr(value, name)
            except Exception:  # a property may raise anything
                continue
            text = self.type_of(member, within)
            is_method = isinstance(inspect.getattr_static(type(value), name, None), self.passing.Function)
            if not keyword.iskeyword(name):
                members.append(f"{name}=unbound({text})" if is_method and text[:7] == "taichi(" else f"{name}={text}")
        return f"instance({', '.join(members)})"

    def type_of(self, value: Any, within: tuple[int, ...] = ()) -> str:
        unusable = f'unusable("{type(value).__name__}")'
        if id(value) in within:
            return unusable
        within = (*within, id(value))
        if isinstance(value, (bool, np.bool_)):
            return f"literal({bool(value)})"
        if isinstance(value, (int, np.integer)):
            return f"literal({int(value)})" if abs(int(value)) < 2**63 else unusable
        if isinstance(value, str):
            return f"text({value!r})"
        if simple := self.passing.simple_type(value):
            return str(simple)
        if isinstance(value, self.passing.Function):
            return self.function_type(value, value.closure(), within)
        if self.passing.is_sequence(value) and len(value) <= LONGEST_SEQUENCE:
            return f"Tuple(({''.join(self.type_of(each, within) + ', ' for each in value)}))"
        if isinstance(value, np.ndarray):
            return f"instance(shape={self.type_of(value.shape)})"
        if isinstance(value, self.passing.StructField):
            members = {name: self.type_of(each, within) for name, each in value.field_dict.items()}
            text = str(value.struct_type.spelled("record_field", members))
            return unusable if "unusable(" in text else text
        is_object = hasattr(value, "__dict__") and not inspect.isroutine(value)
        return (
            self.instance_type(value, within) if is_object and not isinstance(value, self.passing.Field) else unusable
        )

    def add_methods(self, line: str) -> bool:
        """Those that are mentioned, of each dataclass in the line, count as globals. Gives whether any is new."""
        count = len(self.globals)
        for owner in CLASS.findall(line):
            for name, method in self.passing.CLASSES[owner].methods.items():
                if name in self.attributes:
                    self.globals[f"<{owner}>.{name}"] = method
        return len(self.globals) != count

    def call_line(self, kernel: Any, templates: list[Any], types: list[Any]) -> str:
        """Each function that is found may mention more globals and attributes, and those may be more functions."""
        while True:
            count = len(self.seen)
            callee = self.function_type(kernel, {**kernel.closure(), **self.globals}, (id(kernel),))
            rows = zip(kernel.annotations, templates, types, strict=True)
            parameters = [self.type_of(template) if hint is None else text for hint, template, text in rows]
            line = f"also call {callee}({', '.join(parameters)})"
            if not self.add_methods(line) and len(self.seen) == count:
                return line

    def lasting(self, line: str) -> str:
        """Without what an edit, or running the module under another name, would make wrong."""

        def shortened(place: re.Match[str]) -> str:
            module, name, number = place.groups()
            prefix = "" if module == self.module else f"{self.sources[module].built_name()}:"
            return f'taichi("{prefix}{name}{"" if len(self.sources[module].named(name)) == 1 else "@" + number}"'

        return PLACE.sub(shortened, line)


def compile_call(kernel: Any, templates: list[Any], types: list[Any]) -> tuple[Any, str]:
    """Gives a table with an entry; or else None, and the reason."""
    survey = Survey(kernel.module)
    with COMPILING:
        try:
            line = survey.call_line(kernel, templates, types)
            places = [f"source {name} {str(source.path)!r}\n" for name, source in survey.sources.items()]
            device = interface("taichi_types").SETTINGS.device
            options = ["--target", device.kind] if device else []
            table = build_and_load("", f"{''.join(places)}{line}\n", options).__pyxc_kernels__
        except (NoSourceError, BuildError) as error:
            return None, str(error)
    for _, _, message, _ in table[0][3]:
        return None, re.sub(r"\n *in [^\n]*\.kernels:\d+", "", message)
    if TRACE:
        record_lines(survey.sources[kernel.module].path, [survey.lasting(line)])
    return table, ""
