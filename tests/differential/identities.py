"""Functions that compute with untyped numbers, copy them and let them escape. What was one object must stay one."""

from .kind import Kind

VARIABLES = ["a", "b", "c", "d"]
ARGUMENTS = [(1001, 3), (2**31 - 1, -7), (2**61 + 5, 2**20), (1.5, 1000), (1e30, 0.25), (True, 2**70)]
LITERALS = ["0", "1", "2", "3", "-5", "1000003", "0.5", "2305843009213693951"]


class Writer:
    def __init__(self, rng):
        self.random = rng
        self.is_generator = rng.random() < 1 / 4

    def expression(self, depth=2):
        forms = [self.random.choice(VARIABLES)] * 3 + ["items[i % 3]"]
        if depth:
            forms += ["({} + {})", "({} - {})", "({} * {} % 4611686018427387847)", "({} if {} < {} else c)"] * 2
            forms += ["({} // 3)", "({} / 7)", "(int({}) >> 1)", "(int({}) ^ i)", "min({}, {})", "max({}, {})"]
            forms += ["({} or {})", "abs(-{} - 1)", "(({} + 1) % {} + 1)", f"({{}} + {self.random.choice(LITERALS)})"]
        return self.random.choice(forms).format(*(self.expression(depth - 1) for _ in range(3 if depth else 0)))

    def simple(self, in_loop):
        first, second, third = self.random.sample(VARIABLES, 3)
        forms = [f"{first} = {{}}", f"{first} += {{}}", f"{first} = {second}", f"out.append({first})"] * 2
        forms += [f"{first} = {second} = {{}}", f"{first}, {second} = {second}, {third} + 1", "items[i % 3] = {}"]
        forms += [f"items[0] = {first}", f"out.append({first} is {second} or {first} == {second})"]
        forms += [f"if {first} > {second}: break", f"if {first} < {second}: continue"] * in_loop
        forms += [f"yield {first}", f"yield {first} + 1"] * self.is_generator
        return [self.random.choice(forms).format(self.expression())]

    def compound(self, depth, in_loop):
        clauses = self.random.choice(
            [
                [f"if {self.expression(1)} > {self.expression(1)}:", "else:"],
                ["for i in range(n):"],
                ["for i in range(n, 0, -2):", "else:"],
                ["try:", "except ArithmeticError:"],
                ["try:", "finally:"],
            ]
        )
        lines = []
        for clause in clauses:
            may_jump = clause.startswith("for") or (in_loop and clause != "finally:")
            lines += [clause, *("    " + line for line in self.block(depth - 1, may_jump))]
        return lines

    def block(self, depth, in_loop):
        lines = []
        for _ in range(self.random.randint(2, 4)):
            lines += self.compound(depth, in_loop) if depth and self.random.random() < 0.45 else self.simple(in_loop)
        return lines

    def function(self):
        body = ["c, d, i = a + b, a - b, n - 3", "items = [a + 1, b * 2, a * b]", "for _ in range(n):"]
        body += ["    " + line for line in self.block(2, True)]
        body += [f"out += [{self.random.choice(VARIABLES)}, *items]"]
        return "\n".join(["def case_X(a, b, n, out):", *("    " + line for line in body), ""])


class Identities(Kind):
    def write(self, rng):
        return Writer(rng).function()

    def calls(self, rng, source):
        return range(len(ARGUMENTS))

    def observe(self, function, call):
        out = []
        try:
            for item in function(*ARGUMENTS[call], 3, out) or ():
                out.append(item)
        except (ArithmeticError, ValueError) as error:
            out.append(type(error).__name__)
        return " ".join(f"{item!r}@{[each is item for each in out].index(True)}" for item in out)
