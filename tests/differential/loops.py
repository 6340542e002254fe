"""Loops over views whose counters and indices may wrap. Their reference is a build in which no check is removed."""

import array
import zlib

from .kind import Anything, Kind

CALLS = 200
MARGIN = 64  # elements on each side of a view, in which a stray write shows
INTEGERS = [f"cython.{name}" for name in ("int", "int", "long", "Py_ssize_t", "size_t", "uint", "short", "uchar")]
INTEGERS += ["int32_t"]
EXTREMES = [127, 255, 256, 2**15, 2**31 - 1, -(2**31), 2**32 - 1, 2**40, 2**63 - 1, -(2**63)]


def expression(rng, names, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice([*names, *names[-2:] * 3, str(rng.randrange(4))])
    left, right = expression(rng, names, depth - 1), expression(rng, names, depth - 1)
    return rng.choice(
        [
            *[f"({left} + {right})", f"({left} - {right})", f"({left} + 1)", f"({left} - 1)"] * 2,
            f"({left} * {right})",
            f"(2 * {left})",
            f"min({left}, {right})",
            f"max({left}, {right})",
            f"({left} & 7)",
            f"({left} % 5)",
            f"({left} // 2)",
            f"cython.cast({rng.choice(INTEGERS)}, {left})",
            f"({left} if p > 2 else {right})",
        ]
    )


def statement(rng, names):
    def index():
        return expression(rng, names, rng.randrange(3))

    store = rng.choice(
        [f"a[{index()}] += b[{index()}]", f"m[{index()}, {index()}] += 1", f"b[{index()}] = {names[-1]}"]
    )
    return rng.choice(
        [
            *[store] * 6,
            f"if {index()} < {index()}: {store}",
            f"if {index()} == {index()}: {rng.choice(['break', 'continue'])}",
            f"q = {index()}",
            "a = a[1:]",
        ]
    )


def nest(rng, names, counters, indent):
    def bound():
        return expression(rng, names, rng.randrange(2))

    bounds = rng.choice([bound(), f"{bound()}, {bound()}", f"{bound()}, {bound()}, {rng.choice([-2, -1, 2, 3])}"])
    names = [*names, counters[0]]
    # A bound that wraps can make a loop all but endless.
    body = ["fuel -= 1", "if fuel < 0: return -1"] if rng.random() < 0.9 else []
    bounds = bounds if body else rng.choice(["len(a)", "1, len(b) - 1", "m.shape[1]"])
    body += [statement(rng, names) for _ in range(rng.randrange(1, 3) if len(counters) == 1 else rng.randrange(2))]
    lines = [f"{indent}for {counters[0]} in range({bounds}):", *(f"{indent}    {line}" for line in body or ["pass"])]
    return lines + (nest(rng, names, counters[1:], indent + "    ") if counters[1:] else [])


class Loops(Kind):
    suffix = ".pyx"
    prelude = "cimport cython\nfrom libc.stdint cimport int32_t\n"
    reference_options = ("--debug",)
    per_module = 50
    patience = 5

    def write(self, rng):
        counters = ["i", "j"][: rng.randrange(1, 3)]
        views = "a: cython.long[::1], b: cython.long[:], m: cython.long[:, ::1]"
        lines = [f"def case_X({views}, first: cython.long, second: cython.long):"]
        for name, value in (("p", "first"), ("q", "second")):
            kind = rng.choice(INTEGERS)
            lines += [f"    {name}: {kind} = cython.cast({kind}, {value})"]
        lines += [f"    {name}: {rng.choice(INTEGERS)} = 0" for name in counters]
        lines += ["    fuel: cython.int = 600", *nest(rng, ["a.shape[0]", "p", "q"], counters, "    ")]
        return "\n".join([*lines, f"    return {', '.join(counters)}, q", ""])

    def reference_globals(self):
        return {"cython": Anything()}

    def must_not_leak(self, source):
        return False

    def calls(self, rng, source):
        def call():
            sizes = [rng.choice([0, 1, 5, 12, 40]), rng.choice([0, 5, 40]), rng.choice([1, 12]), rng.choice([3, 20])]
            return sizes, [rng.choice(EXTREMES) if rng.random() < 0.15 else rng.randrange(-3, 14) for _ in range(2)]

        return [call() for _ in range(CALLS)]

    def observe(self, function, call):
        sizes, numbers = call
        memory = [array.array("l", range(size + 2 * MARGIN)) for size in (sizes[0], sizes[1], sizes[2] * sizes[3])]
        a, b, flat = (memoryview(each)[MARGIN:-MARGIN] for each in memory)
        try:
            result = function(a, b, flat.cast("B").cast("l", sizes[2:]), *numbers)
        except (IndexError, OverflowError) as error:
            result = error
        return f"{result!r} | {[zlib.crc32(each) for each in memory]}"
