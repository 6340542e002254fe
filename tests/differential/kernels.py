"""Kernels on square matrices and vectors, which must do what NumPy does with the same source.

They mix array expressions, views of one another and updates in place with loops, jumps and inner functions, which is
where fusion and the flow of types could go wrong. Only integers are used, so every result is exact.
"""

import numpy as np

from .on_arrays import OnArrays

SIZE = 5
# The names that hold each kind of value. A short vector lacks one element.
NAMES = {
    "matrix": ["m0", "m1", "m2"],
    "vector": ["v0", "v1", "v2"],
    "short": ["w0", "w1"],
    "scalar": ["s0", "s1", "s2"],
}
SHORTENED = ["1:", ":-1", ":0:-1", "-2::-1"]
PROLOGUE = ["m2 = m0 + m1", "v2 = v0 * 2", "w0 = v0[1:]", "w1 = v1[1:] - v1[:-1]", "s1 = 3", "s2 = s0 + 1"]


class Writer:
    def __init__(self, rng):
        self.random = rng
        self.lines = []
        self.loops = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, kind):
        return self.random.choice(NAMES[kind])

    def index(self):
        return self.pick("0", "-1", "2", lambda: f"{self.name('scalar')} % n", *(f"i{k}" for k in range(self.loops)))

    def view(self, kind):
        if kind == "scalar":
            return self.pick(
                lambda: f"{self.name('vector')}[{self.index()}]",
                lambda: f"{self.name('matrix')}[{self.index()}, {self.index()}]",
            )
        if kind == "short":
            return self.pick(lambda: f"{self.name(kind)}[:]", lambda: f"{self.view('vector')}[{self.pick(*SHORTENED)}]")
        if kind == "matrix":
            return self.name(kind) + self.pick("[:]", "[...]", ".T[:]", "[::-1]", "[:, ::-1]")
        return self.pick(
            lambda: self.name(kind) + self.pick("[:]", "[::-1]"),
            lambda: f"{self.name('matrix')}[{self.index()}]",
            lambda: f"{self.name('matrix')}[:, {self.index()}]",
        )

    def operand(self, kind, depth):
        """What broadcasts to `kind`."""
        narrower = [lambda: self.value("scalar", depth)]
        if kind == "matrix":
            narrower += [lambda: self.value("vector", depth), lambda: f"{self.value('vector', depth)}[:, None]"]
        return self.pick(*narrower, *[lambda: self.value(kind, depth)] * 3)

    def scalar(self, depth):
        def inner():
            return self.value("scalar", depth)

        return self.pick(
            lambda: str(self.random.randrange(9)),
            lambda: f"(({inner()} {self.pick('+', '-', '*', '^')} {inner()}) % 101)",
            lambda: f"({inner()} if {self.test()} else {inner()})",
            lambda: f"{self.pick('min', 'max')}({inner()}, {inner()})",
            lambda: f"({self.value(self.pick('matrix', 'vector', 'short'), depth)}.{self.reduction()}() % 101)",
        )

    def reduction(self):
        return self.pick("sum", "sum", "max", "min", "argmax")

    def value(self, kind, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            return self.pick(lambda: self.name(kind), lambda: self.name(kind), lambda: self.view(kind))
        depth -= 1
        if kind == "scalar":
            return self.scalar(depth)
        own, other = self.value(kind, depth), self.operand(kind, depth)
        choices = [f"({own} {operator} {other})" for operator in "+-*"] + [f"({other} - {own})", f"({own} % 7)"]
        choices += [f"np.maximum({own}, {other})", f"np.where({own} > 3, {other}, 1)", f"{own}.copy()", f"{own}[::-1]"]
        if kind == "matrix":
            choices.append(f"{own}.T")
        if kind == "vector":
            choices += [f"{self.value('matrix', depth)}.{self.reduction()}(axis={self.pick(0, 1)})"] * 2
            choices += [f"{self.value('matrix', depth)}[{self.index()}]", f"{own}[{self.value(kind, 0)} % n]"]
        if kind == "short":
            choices += [f"{self.value('vector', depth)}[{self.pick(*SHORTENED)}]"] * 3
        return self.pick(*choices)

    def test(self):
        def comparison():
            return f"{self.value('scalar', 0)} % 3 {self.pick('<', '==', '>=')} {self.random.randrange(3)}"

        return self.pick(
            comparison, comparison, lambda: f"({comparison()} {self.pick('and', 'or not')} {comparison()})"
        )

    def simple_statement(self):
        kind = self.pick(*NAMES, "vector")
        name = self.name(kind)
        if kind == "scalar":
            return self.pick(
                f"{name} = {self.value(kind)} % 101", f"{self.view(kind)} {self.pick('=', '+=')} {self.value(kind)}"
            )
        return self.pick(
            *[lambda: f"{name} = {self.value(kind)}"] * 4,
            lambda: f"{name} {self.pick('+=', '-=', '*=')} {self.operand(kind, 2)}",
            lambda: f"{self.view(kind)} {self.pick('=', '=', '+=')} {self.operand(kind, 2)}",
            lambda: f"{name}[{self.value(kind, 1)} % 2 == 0] = {self.value('scalar', 1)}",
            lambda: f"{name}, {self.name(kind)} = {self.value(kind, 1)}, {name}",
            lambda: f"{name} = (lambda x: x + {self.name(kind)})({self.value(kind, 1)})",
        )

    def block(self, indent, count):
        for _ in range(count):
            chance = self.random.random() + 0.1 * indent
            if chance < 0.22:
                self.add(indent, f"for i{self.loops} in range({self.pick('2', 's0 % 3', '1, n, 2')}):")
                self.loops += 1
                self.block(indent + 1, self.random.randint(1, 3))
                self.loops -= 1
            elif chance < 0.36:
                self.add(indent, f"if {self.test()}:")
                self.block(indent + 1, self.random.randint(1, 2))
                if self.random.random() < 0.4:
                    self.add(indent + 1, self.pick(self.result, *["break", "continue"] * self.loops))
                if self.random.random() < 0.4:
                    self.add(indent, "else:")
                    self.block(indent + 1, 1)
            else:
                self.add(indent, self.simple_statement())

    def result(self):
        return "return " + ", ".join(self.value(kind, 1) for kind in NAMES)

    def add(self, indent, line):
        self.lines.append("    " * indent + line)

    def kernel(self):
        matrix, vector = self.pick("i8[:, ::1]", "i8[:, :]"), self.pick("i8[::1]", "i8[:]")
        self.add(0, f'@njit("({matrix}, {matrix}, {vector}, {vector}, i8)", parallel={self.random.random() < 0.2})')
        self.add(0, "def case_X(m0, m1, v0, v1, s0):")
        for line in ["n = len(v0)", *PROLOGUE]:
            self.add(1, line)
        self.block(1, self.random.randint(3, 7))
        self.add(1, self.result())
        return "\n".join(self.lines) + "\n"


class Kernels(OnArrays):
    def write(self, rng):
        return Writer(rng).kernel()

    def calls(self, rng, source):
        # The larger size reaches the vector loops.
        return [(seed, SIZE if seed < 3 else 4 * SIZE + 1) for seed in range(6)]

    def arguments(self, seed, size):
        """For an odd seed, they share memory."""
        numbers = np.random.default_rng(seed)
        m0, m1 = numbers.integers(-9, 9, (2, size, size))
        v0, v1 = numbers.integers(-9, 9, (2, size))
        return (m0, m0, m0[1], m0[1], seed) if seed % 2 else (m0, m1, v0, v1, seed)
