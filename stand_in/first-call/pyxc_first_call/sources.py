"""What the source of a running module says. It is read from the file, since a compiled function has no bytecode."""

import ast
import dis
import functools
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from .building import interface

DECORATORS = ("jit", "njit", "vectorize", "guvectorize", "stencil", "register_jitable", "kernel")


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def names_used(code: CodeType) -> tuple[set[str], set[str]]:
    """The globals and the attributes that a function, or one inside it, reads."""
    steps = [step for each in nested_code(code) for step in dis.get_instructions(each)]
    return (
        {step.argval for step in steps if step.opname == "LOAD_GLOBAL"},
        {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")},
    )


def is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


class Source:
    def __init__(self, module: str, path: Path) -> None:
        self.module = module
        self.path = path
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(path.read_bytes())
            self.functions = list(nested_code(compile(self.tree, path, "exec", dont_inherit=True)))
        self.bindings: dict[str, list[ast.stmt]] = {}
        for statement in self.tree.body:
            for name in bound_names(statement):
                self.bindings.setdefault(name, []).append(statement)
        for node in ast.walk(self.tree):
            for name in node.names if isinstance(node, ast.Global) else ():
                self.bindings.pop(name, None)

    def named(self, qualified_name: str) -> list[CodeType]:
        return [code for code in self.functions if code.co_qualname == qualified_name]

    def code_at(self, place: str) -> CodeType | None:
        """`place` is "qualified name@line". Two lambdas on one line cannot be told apart."""
        name, _, line = place.rpartition("@")
        found = [code for code in self.named(name) if str(code.co_firstlineno) == line]
        return found[0] if len(found) == 1 else None

    def sole_binding(self, name: str) -> ast.stmt | None:
        statements = self.bindings.get(name, [])
        return statements[0] if len(statements) == 1 else None

    def is_plain_kernel(self, name: str) -> bool:
        """Whether this global is a `def` under one of Numba's own decorators, with literal options."""
        definition = self.sole_binding(name)
        if not isinstance(definition, ast.FunctionDef) or len(definition.decorator_list) != 1:
            return False
        decorator = definition.decorator_list[0]
        if isinstance(decorator, ast.Call):
            if not all(map(is_literal, decorator.args + [each.value for each in decorator.keywords])):
                return False
            decorator = decorator.func
        value = self.value_of(decorator)
        modules = interface("values").NUMBA_MODULES
        owners = (interface("namespace"), modules["numba.cuda"], modules.get("pyxc"))
        return value is not None and any(value is getattr(owner, each, None) for owner in owners for each in DECORATORS)

    def value_of(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self.value_of(node.value), node.attr, None)
        return vars(sys.modules[self.module]).get(node.id) if isinstance(node, ast.Name) else None

    def built_name(self) -> str:
        """The name that `pyxc build` gives the module, which knows nothing of scripts and namespace packages."""
        names = [] if self.path.stem == "__init__" else [self.path.stem]
        for folder in self.path.parents:
            if not (folder / "__init__.py").is_file():
                break
            names.insert(0, folder.name)
        return ".".join(names)


def bound_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


@functools.cache
def read_source(module: str, path: Path, _modified: int) -> Source:
    return Source(module, path)


def find_source(module: str) -> Source | None:
    """A built module's is the .py file beside it."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file:
        return None
    path = Path(file).absolute()
    if path.suffix == ".so":
        path = path.with_name(path.name.partition(".")[0] + ".py")
    return read_source(module, path, path.stat().st_mtime_ns) if path.is_file() else None
