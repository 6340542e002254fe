"""Makes random loop nests over views, and runs two builds of them on the same random arguments.

Usage: random_loops.py FOLDER FOLDER, where each holds a module `nests` built from `source(seed)`. With `--debug`
no check is removed, so any difference from the default build is a fault of the loop passes.
"""

import array
import importlib.util
import random
import sys
from pathlib import Path

FUNCTION_COUNT = 24
CALL_COUNT = 400
MARGIN = 64  # elements on each side of a view, in which a stray write shows
INTEGERS = ["int", "int", "long", "Py_ssize_t", "size_t", "unsigned int", "short", "unsigned char", "int32_t"]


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
            f"(<{rng.choice(INTEGERS)}>{left})",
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


def source(seed):
    rng = random.Random(seed)
    lines = ["from libc.stdint cimport int32_t"]
    for number in range(FUNCTION_COUNT):
        counters = ["i", "j"][: rng.randrange(1, 3)]
        lines += [f"def f{number}(long[::1] a, long[:] b, long[:, ::1] m, long first, long second):"]
        for name, value in (("p", "first"), ("q", "second")):
            kind = rng.choice(INTEGERS)
            lines += [f"    cdef {kind} {name} = <{kind}>{value}"]
        lines += [f"    cdef {rng.choice(INTEGERS)} {name} = 0" for name in counters]
        lines += ["    cdef int fuel = 600", *nest(rng, ["a.shape[0]", "p", "q"], counters, "    ")]
        lines += [f"    return {', '.join(counters)}, q"]
    return "\n".join(lines) + "\n"


def outcome(function, sizes, numbers):
    memory = [array.array("l", range(size + 2 * MARGIN)) for size in (sizes[0], sizes[1], sizes[2] * sizes[3])]
    a, b, flat = (memoryview(each)[MARGIN:-MARGIN] for each in memory)
    try:
        result = function(a, b, flat.cast("B").cast("l", sizes[2:]), *numbers)
    except (IndexError, OverflowError) as error:
        result = repr(error)
    return result, memory


def load(folder):
    spec = importlib.util.spec_from_file_location("nests", next(Path(folder).glob("nests.*.so")))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compare(folders):
    modules = [load(folder) for folder in folders]
    rng = random.Random(0)
    extremes = [127, 255, 256, 2**15, 2**31 - 1, -(2**31), 2**32 - 1, 2**40, 2**63 - 1, -(2**63)]
    for number in range(FUNCTION_COUNT):
        for _ in range(CALL_COUNT):
            sizes = [rng.choice([0, 1, 5, 12, 40]), rng.choice([0, 5, 40]), rng.choice([1, 12]), rng.choice([3, 20])]
            numbers = [rng.choice(extremes) if rng.random() < 0.15 else rng.randrange(-3, 14) for _ in range(2)]
            first, second = (outcome(getattr(module, f"f{number}"), sizes, numbers) for module in modules)
            if first != second:
                return f"f{number} differs for sizes {sizes} and numbers {numbers}: {first[0]} and {second[0]}"
    return None


if __name__ == "__main__":
    sys.exit(compare(sys.argv[1:]))
