"""Functions that mix loops, handlers, `finally`, `with`, `del`, jumps and yields, and fail at each step in turn."""

import random
import sys
import traceback

from .kind import Kind

VARIABLES = ["a", "b", "c"]
STEPS_TRIED = 12


class Writer:
    def __init__(self, rng):
        self.random = rng
        self.is_generator = rng.random() < 1 / 3

    def expression(self, depth=2):
        variable = self.random.choice(VARIABLES)
        forms = ["step()", "step()", variable]
        if depth:
            forms += ["step({}, {})", "({} or {})", "({} if step() else {})", f"({variable} := {{}})", "step([{}, {}])"]
            forms += ["(yield {})"] * self.is_generator
        return self.random.choice(forms).format(*(self.expression(depth - 1) for _ in range(2 if depth else 0)))

    def simple(self, in_loop, in_handler):
        variable = self.random.choice(VARIABLES)
        forms = [f"{variable} = {{}}"] * 5 + ["{}"] * 3 + [f"del {variable}", "return {}", "raise KeyError({})"]
        forms += ["break", "continue"] * in_loop + ["raise"] * in_handler
        form = self.random.choice(forms)
        guard = "if step(): " if form.startswith(("return", "raise", "break", "continue")) else ""
        return [self.random.choice([guard, guard, ""]) + form.format(self.expression())]

    def compound(self, depth, in_loop, in_handler):
        variable = self.random.choice(VARIABLES)
        clauses = self.random.choice(
            [
                [f"if {self.expression()}:", "else:"],
                [f"for {variable} in step():", "else:"],
                ["for _ in range(2):"],
                ["while step():"],
                [f"with step() as {variable}:"],
                ["try:", "finally:"],
                ["try:", "except Exception:"],
                ["try:", f"except KeyError as {variable}:", "else:", "finally:"],
            ]
        )
        lines = []
        for clause in clauses:
            loops, handles = clause.startswith(("for", "while")), clause.startswith("except")
            lines += [clause, *self.block(depth - 1, in_loop or loops, in_handler or handles)]
        return lines

    def block(self, depth, in_loop=False, in_handler=False):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            is_compound = depth and self.random.random() < 0.7
            lines += self.compound(depth, in_loop, in_handler) if is_compound else self.simple(in_loop, in_handler)
        return ["    " + line for line in lines]

    def function(self):
        return "\n".join(["def case_X(step, a):", "    b = step()", "    if step(): c = step()", *self.block(3), ""])


class Run:
    """The `step` of one call: it logs each thing that happens, and raises at one of them."""

    def __init__(self, failing):
        self.failing, self.log, self.choices = failing, [], random.Random(failing)

    def note(self, *words):
        self.log.append((*words, type(sys.exception()).__name__))
        if len(self.log) == 3 + self.failing:
            raise KeyError
        return len(self.log)

    def __call__(self, *arguments):
        return Token(self, self.note("step", repr(arguments)))


class Token:
    def __init__(self, run, number):
        self.run, self.number, self.is_true = run, number, run.choices.random() < 0.5 and number < 60

    def __repr__(self):
        return f"<{self.number}>"

    def __bool__(self):
        return self.is_true

    def __iter__(self):
        return map(self.run, "xy")

    def __enter__(self):
        return self.run("enter")

    def __exit__(self, kind, value, trace):
        return self.run("exit", kind)


def observe(function, failing):
    run = Run(failing)
    try:
        result = function(run, Token(run, 0))
        if hasattr(result, "send"):
            generator, result = result, result.send(None)
            while True:
                is_thrown = len(run.log) % 7 == 6
                result = generator.throw(KeyError) if is_thrown else generator.send(run(result))
    except Exception as error:
        lines = [entry.lineno for entry in traceback.extract_tb(error.__traceback__) if "case" in entry.name]
        if isinstance(error, UnboundLocalError):
            lines = len(lines)  # CPython 3.11 may name the line before, once it has fused two instructions
        result = type(error).__name__, str(error), type(error.__context__).__name__, lines
    return repr((result, run.log))


class Flow(Kind):
    def write(self, rng):
        return Writer(rng).function()

    def calls(self, rng, source):
        return range(STEPS_TRIED)

    def observe(self, function, call):
        return observe(function, call)
