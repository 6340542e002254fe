#!/usr/bin/env python3
"""Writes docs/supported.md from the definitions in stubs/kernels."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

INTRODUCTION = """\
# What kernels can call

`scripts/library_table.py` writes this page from `stubs/kernels`. A call that is not here, or that has other parameters,
runs the real function on Python objects, and [the report](report.md) says where. [Numerical functions](numerical.md)
has the rules of promotion and the differences from NumPy.
"""

# By the start of a name. A name that matches none is the library's own business.
SECTIONS = {
    "numpy.linalg.": "numpy.linalg",
    "numpy.random.": "numpy.random",
    "numpy.": "numpy",
    "array.": "Arrays",
    "math.": "math",
    "cmath.": "cmath",
    "random.": "random",
    "builtins.": "Builtins",
    "number.": "Numbers",
    "tuple.": "Tuples",
    "list.": "Lists",
    "set.": "Sets",
    "dict.": "Dicts",
    "str.": "Strings",
    "numba.cuda.": "numba.cuda, in its kernels",
    "numba.": "numba",
}
NUMERICAL = ("numpy.", "array.", "math.", "cmath.", "random.")
ELEMENTS = {"Number": "any number", "Real": "real numbers", "Integer": "integers"}
VALUE = "an attribute"
ANY = "as in Python"

# These are written in C++.
INTRINSICS = {
    VALUE: "array.shape array.strides array.ndim array.dtype array.T numpy.newaxis "
    "numpy.inf numpy.nan math.inf math.nan cmath.inf cmath.nan",
    "`(dtype)`": "numpy.dtype",
    ANY: "builtins.isinstance builtins.len builtins.print builtins.range builtins.slice builtins.tuple numba.prange",
}


@dataclass(frozen=True)
class Entry:
    name: str
    takes: str
    is_ufunc: bool = False


def parameters(function: ast.FunctionDef, name: str) -> str:
    arguments = copy.deepcopy(function.args)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    is_method = not name.startswith(("numpy.", "math.", "cmath.", "random.", "builtins.", "numba."))
    if is_method:
        del (arguments.posonlyargs or arguments.args)[:1]
    return f"`({ast.unparse(arguments)})`"


def entries_of(function: ast.FunctionDef) -> Iterator[Entry]:
    for decorator in function.decorator_list:
        if not isinstance(decorator, ast.Call):
            continue
        kind = ast.unparse(decorator.func)
        for name in map(ast.literal_eval, decorator.args):
            if kind == "ufunc":
                first = function.args.args[0].annotation
                assert first is not None
                yield Entry(name, f"{len(function.args.args)} | {ELEMENTS[ast.unparse(first)]}", is_ufunc=True)
            else:
                yield Entry(name, VALUE if kind == "attribute" else parameters(function, name))


def entries() -> set[Entry]:
    found = {Entry(name, takes) for takes, names in INTRINSICS.items() for name in names.split()}
    for path in (ROOT / "stubs/kernels").rglob("*.py"):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef):
                found.update(entries_of(node))
    return found


def numerical_names() -> set[str]:
    """Those that must have a property test."""
    return {
        each.name
        for each in entries()
        if each.name.startswith(NUMERICAL) or (each.is_ufunc and each.name.startswith("operator."))
    }


def table(heading: str, rows: dict[str, list[str]]) -> str:
    lines = sorted((sorted(names, key=str.lower), takes) for takes, names in rows.items())
    body = "".join(f"| {', '.join(f'`{name}`' for name in names)} | {takes} |\n" for names, takes in lines)
    return f"{heading}\n{'|---' * (heading.count('|') - 1)}|\n{body}"


def page() -> str:
    ufuncs: dict[str, list[str]] = defaultdict(list)
    sections: dict[str, dict[str, list[str]]] = {title: defaultdict(list) for title in SECTIONS.values()}
    for each in entries():
        prefix = next((start for start in SECTIONS if each.name.startswith(start)), None)
        if prefix is None or "__" in each.name or (each.is_ufunc and prefix != "numpy."):
            continue
        rows = ufuncs if each.is_ufunc else sections[SECTIONS[prefix]]
        rows[each.takes].append(each.name.removeprefix(prefix))
    parts = [
        INTRODUCTION,
        "## Ufuncs\n",
        "Each takes numbers and arrays, `out` and `dtype`. Those of two inputs have `outer`. Every operator of arrays\n"
        "is one of these, but for `@`.\n",
        table("| Names | Inputs | Of |", ufuncs),
    ]
    for title, rows in sections.items():
        if rows:
            parts += [f"## {title}\n", table("| Names | Parameters |", rows)]
    return "\n".join(parts)


if __name__ == "__main__":
    (ROOT / "docs/supported.md").write_text(page())
