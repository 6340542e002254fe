"""Kernels of array statements, called on arrays of many shapes, layouts and overlaps.

The numbers are int64, whose arithmetic is the same in any order, or floats that stay small whole numbers.
"""

import numpy as np

from .on_arrays import OnArrays

SHAPES = [(0, 3), (1, 1), (2, 3), (5, 4), (9, 37), (300, 3), (260, 530)]
PACKED_FORMS = ["apart", "same", "shifted", "one row", "one column", "mismatched"]


class Kernel:
    """Each variable is a matrix that lacks so many rows and columns of the arguments' shape."""

    def __init__(self, generator, is_float):
        self.random = generator
        self.is_float = is_float
        self.variables = {"a": (0, 0), "b": (0, 0)}
        self.lines = []

    def range_lacking(self, count):
        start = self.random.randint(0, count)
        text = f"{start or ''}:{start - count or ''}"
        if self.random.random() < 0.1:
            text = f"{start} * one:{start - count or ''}"
        return text

    def view(self, lacks):
        name = self.random.choice([name for name, has in self.variables.items() if np.less_equal(has, lacks).all()])
        has = self.variables[name]
        text = name
        if has != lacks:
            text += f"[{self.range_lacking(lacks[0] - has[0])}, {self.range_lacking(lacks[1] - has[1])}]"
        return text + self.random.choice([""] * 12 + ["[::-1]", "[:, ::-1]", ".T.T", ".copy()", ".astype(a.dtype)"])

    def broadcast(self, lacks, depth):
        choice = self.random.randrange(6)
        if choice == 0:
            vector = self.random.choice(
                ["row", "row", "(row + 1)[row.astype(np.int64) - 1]", "np.arange(len(row)) % 3"]
            )
            return f"({vector})[{self.range_lacking(lacks[1])}]"
        if choice == 1:
            return self.view(lacks) + self.random.choice(["[:1]", "[:, :1]", "[0]", "[:, -1][:, None]"])
        if choice == 2:
            return self.random.choice(["2", "one", "a[0, 0]"])
        method = self.random.choice(["sum", "sum", "max", "min", "argmax"])
        reduced = f"({self.expression(lacks, depth - 1)}).{method}"
        return (
            reduced + self.random.choice(["()", "(axis=0)", "(axis=1)[:, None]", "(axis=-1, keepdims=True)"]) + " % 5"
        )

    def expression(self, lacks, depth):
        if depth <= 0 or self.random.random() < 0.15:
            return self.view(lacks)
        left = self.expression(lacks, depth - 1)
        right = self.broadcast(lacks, depth) if self.random.random() < 0.3 else self.expression(lacks, depth - 1)
        product = f"({left} * 2 - {right})" if self.is_float else f"({left} * {right})"
        return self.random.choice(
            [
                f"({left} + {right})",
                f"({right} - {left})",
                product,
                f"np.maximum({left}, {right})",
                f"np.where({left} > 1, {right}, 3)",
                f"np.abs({left})",
            ]
        )

    def statement(self, indent):
        name = self.random.choice(list(self.variables))
        lacks = tuple(each + self.random.choice([0, 0, 1, 2]) for each in self.variables[name])
        choice = self.random.randrange(12)
        if choice < 4 and not indent:
            value = self.expression(lacks, self.random.choice([0, 1, 2, 2]))
            name = f"t{len(self.variables)}"
            self.variables[name] = lacks
            line = f"{name} = {value}"
        elif choice < 6:
            target = self.view(lacks).removesuffix(".copy()").removesuffix(".astype(a.dtype)")
            line = f"{target}[...] {self.random.choice(['=', '=', '+=', '-='])} {self.expression(lacks, 2)}"
        elif choice < 8:
            line = f"{name} {self.random.choice(['=', '+=', '+='])} {self.expression(self.variables[name], 1)}"
        elif choice < 10 or indent:
            whole = self.expression(self.variables[name], 1)
            line = self.random.choice(
                [
                    f"{name}[-1, 0] = 7",
                    f"{name}[:, 0] = {whole}.sum(axis=1)",
                    f"{name}[0] = {whole}.max(axis=0)",
                    f"{name}, row = {whole}, row[::-1].copy()",
                    f"for i in range(len({name})): {name}[i] -= {name}[i - 1] + {name}[i].max()",
                ]
            )
        else:
            heading = self.random.choice(["for _ in range(2 * one):", "if one == row[0]:", "try:"])
            self.lines.append(heading)
            for _ in range(2):
                self.statement("    ")
            if heading == "try:":
                self.lines += ["except Exception:", "    row += 1"]
            return
        self.lines.append(indent + line)

    def text(self):
        for _ in range(self.random.randint(2, 5)):
            self.statement("")
        result = self.expression(list(self.variables.values())[-1], 2)
        number = "f8" if self.is_float else "i8"
        matrix = f"{number}[:, {self.random.choice([':', ':', '::1'])}]"
        options = self.random.choice(["", "", ", parallel=True"])
        body = "".join(f"    {line}\n" for line in [*self.lines, f"return {result}"])
        return f'@njit("({matrix}, {matrix}, {number}[::1], i8)"{options})\ndef case_X(a, b, row, one):\n{body}'


class Arrays(OnArrays):
    def write(self, rng):
        return Kernel(rng, is_float=rng.random() < 0.5).text()

    def calls(self, rng, source):
        forms = (
            PACKED_FORMS if "[:, ::1]," in source.partition("def ")[0] else [*PACKED_FORMS, "interleaved", "fortran"]
        )
        dtype = "f8" if "f8[" in source else "i8"
        return [(seed, shape, form, dtype) for seed, shape in enumerate(SHAPES) for form in forms]

    def arguments(self, seed, shape, form, dtype):
        generator = np.random.default_rng(seed)
        rows, columns = shape
        memory = generator.integers(-3, 4, (2 * rows + 2, 2 * columns)).astype(dtype)
        packed = memory.reshape(4 * rows + 4, columns)
        a, b = {
            "apart": lambda: (packed[:rows], packed[rows : 2 * rows]),
            "same": lambda: (packed[:rows], packed[:rows]),
            "shifted": lambda: (packed[2 : rows + 2], packed[:rows]),
            "one row": lambda: (packed[:rows], packed[rows : rows + 1]),
            "one column": lambda: (packed[:rows], memory.reshape(-1, 1)[:rows]),
            "mismatched": lambda: (packed[:rows], packed[: rows + 1]),
            "interleaved": lambda: (memory[:rows, ::2], memory[:rows, 1::2]),
            "fortran": lambda: (memory.reshape(2 * columns, 2 * rows + 2)[:columns, :rows].T, memory[:rows, :columns]),
        }[form]()
        return a, b, generator.integers(0, 3, columns).astype(dtype), 1
