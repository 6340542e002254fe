"""Cases, and the kernels that are made from them."""

import ast
import importlib
import itertools
import random
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from properties.inputs import Type

GROUPS = sorted(path.stem for path in (Path(__file__).parent / "cases").glob("*.py"))
IMPORTS = "import cmath\nimport math\nimport random\n\nimport numpy as np\n"
C_TYPES = {
    "bool": "bint",
    "float32": "float",
    "float64": "double",
    "complex64": "float complex",
    "complex128": "double complex",
}
OPERATORS = {
    **{"Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv", "Mod": "mod"},
    **{"Pow": "pow", "LShift": "lshift", "RShift": "rshift", "BitAnd": "and_", "BitOr": "or_", "BitXor": "xor"},
    **{"MatMult": "matmul", "USub": "neg", "UAdd": "pos", "Invert": "invert", "In": "contains", "Not": "truth"},
    **{"Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"},
}


class Case:
    """Code that must give in a kernel what it gives in Python: its result or its exception, and its arguments after.

    `code` is statements and then an expression. `<a|b>` in it stands for either spelling, and a list for any of its
    items. The keywords are its parameters, from `inputs`, but for these:

    expect     other code for Python to run, where Numba's typing or its random numbers are not NumPy's. It can use what
               its file defines, and `<a|b>` follows the first one in `code`.
    tolerance  in units of the result's epsilon, relative to each number
    floor      the least size of a number that the tolerance is relative to, for results that suffer cancellation
    where      a test of the parameters' dtypes, which leaves out those that have no result
    """

    def __init__(self, code, *, expect=None, tolerance=8, floor=0, where=None, **parameters):
        self.spellings = [pair for each in ([code] if isinstance(code, str) else code) for pair in spelt(each, expect)]
        self.tolerance, self.floor, self.where, self.parameters = tolerance, floor, where, parameters

    def dtype_grid(self):
        free = {name: each.dtypes for name, each in self.parameters.items() if not each.like}
        for choice in itertools.product(*free.values()):
            chosen = dict(zip(free, choice, strict=True))
            chosen = {name: chosen[each.like or name] for name, each in self.parameters.items()}
            if self.where is None or self.where(*chosen.values()):
                yield chosen

    def instances(self, seed, count):
        """With no count: every combination of dtypes, every spelling, and every rank and layout of each parameter."""
        rng = random.Random(f"{seed} {self.spellings[0][0]}")
        choices = [list(self.dtype_grid()), self.spellings, *(each.forms() for each in self.parameters.values())]
        choices = [rng.sample(each, len(each)) for each in choices]
        for index in range(count or max(map(len, choices))):
            dtypes, (code, expect), *forms = (each[index % len(each)] for each in choices)
            types = {name: Type(dtype, *form) for (name, dtype), form in zip(dtypes.items(), forms, strict=True)}
            yield Instance(self, code, expect, types)

    def names(self):
        """Of the library, as it calls them."""
        for code, _ in self.spellings:
            for node in ast.walk(ast.parse(code)):
                if isinstance(node, ast.Attribute):
                    dotted = re.sub(r"^np\.", "numpy.", ast.unparse(node))
                    is_global = re.fullmatch(r"(numpy|math|cmath|random)[.\w]+", dotted)
                    yield dotted if is_global else f"array.{node.attr}"
                elif isinstance(node, ast.AugAssign):
                    yield "operator.i" + OPERATORS[type(node.op).__name__].rstrip("_")
                elif type(node).__name__ in OPERATORS:
                    yield "operator." + OPERATORS[type(node).__name__]


CHOICE = re.compile(r"<([^<>|\s][^<>|]*(?:\|[^<>|]*)+)>")


def spelt(code, expect):
    choice = CHOICE.search(code)
    if not choice:
        return [(code, expect or code)]
    other = expect and CHOICE.search(expect)
    pairs = []
    for index, word in enumerate(choice[1].split("|")):
        expected = expect.replace(other[0], other[1].split("|")[index]) if other else expect
        pairs += spelt(code.replace(choice[0], word), expected)
    return pairs


def outcome(function, arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return error


def function_source(name, parameters, code):
    *statements, result = ast.parse(code).body
    lines = [*"\n".join(map(ast.unparse, statements)).splitlines(), "return " + ast.unparse(result)]
    return f"def {name}({', '.join(parameters)}):\n" + "".join(f"    {line}\n" for line in lines)


@dataclass
class Instance:
    """As a kernel."""

    case: Case
    code: str
    expect: str
    types: dict

    SUFFIX = ".py"
    PREAMBLE = IMPORTS + "from numba import njit\n"

    def source(self, name):
        signature = "".join(f"{each}, " for each in self.types.values())
        return f'@njit("({signature})")\n' + function_source(name, self.types, self.code)

    def reference(self):
        return function_source("reference", self.types, self.expect)

    def passed(self, value):
        return value

    def __str__(self):
        return f"{self.code}  with  " + ", ".join(f"{name}: {each}" for name, each in self.types.items())


class Expression(Instance):
    """On memoryviews and C numbers, where NumPy's own promotion holds."""

    SUFFIX = ".pyx"
    PREAMBLE = IMPORTS + "from libc.stdint cimport *\n"

    def is_possible(self):
        """Whether it has an array, and NumPy takes its types."""
        ranks = [each.rank for each in self.types.values()]
        if not any(ranks) or 0 in ranks or "uint64" in map(str, self.types.values()):
            return False
        names = {}
        exec(IMPORTS + self.reference(), names)
        ones = [self.passed(np.ones((3,) * (each.rank or 0), each.dtype)) for each in self.types.values()]
        with warnings.catch_warnings(action="ignore"):
            error = outcome(names["reference"], ones)
        return not isinstance(error, TypeError | AttributeError)

    def on_arrays(self):
        """An operator makes an array of a memoryview, which NumPy's functions then leave to the library."""
        arrays = {name: each.dtype for name, each in self.types.items() if each.rank}
        made = (f"{name} = {name}_ > 0" if dtype == "bool" else f"{name} = +{name}_" for name, dtype in arrays.items())
        return "\n".join([*made, self.code])

    def source(self, name):
        parameters = []
        for parameter, each in self.types.items():
            element = C_TYPES.get(each.dtype, f"{each.dtype}_t")
            if each.rank:
                axes = ", ".join(":" * each.rank)
                parameters.append(f"{'uint8_t' if each.dtype == 'bool' else element}[{axes}] {parameter}_")
            else:
                parameters.append(f"{element} {parameter}")
        return function_source(name, parameters, self.on_arrays())

    def reference(self):
        parameters = (name + "_" * bool(each.rank) for name, each in self.types.items())
        return function_source("reference", parameters, self.on_arrays())

    def passed(self, value):
        return value.item() if value.ndim == 0 else value.view("uint8") if value.dtype == bool else value


def group_module(group):
    return importlib.import_module(f"properties.cases.{group}")


def instances_of(group, is_kernel, seed, count, pattern):
    found = [instance for case in group_module(group).CASES for instance in case.instances(seed, count)]
    if not is_kernel:
        found = list(filter(Expression.is_possible, (Expression(**vars(each)) for each in found)))
    return list({str(each): each for each in found if re.search(pattern, each.code)}.values())


def module_source(instances):
    functions = (instance.source(f"instance_{index}") for index, instance in enumerate(instances))
    return "\n\n".join([instances[0].PREAMBLE, *functions])
