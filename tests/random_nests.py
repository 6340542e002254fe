"""Makes random nests that invite vectorisation across their outer loops, and compares two builds of them.

Usage: random_nests.py FOLDER FOLDER, where each holds a module `nests` built from `source(seed)`. The results, the
exception with its line, and every byte of every array must be the same. Each array ends or begins at a page that
cannot be read, so a lane that loads what its turn would not crashes the process.
"""

import ctypes
import functools
import importlib.util
import mmap
import random
import re
import sys
import textwrap
import traceback
from pathlib import Path

import numpy as np

FUNCTION_COUNT = 8
CALL_COUNT = 80
SWITCHES = ["count_loops", "version_loops", "clone_loops", "vectorize_nests", "tile_registers", "interchange_loops"]
FENCED_BYTES = 1 << 20

PRELUDE = """
cimport cython
from libc.math cimport exp, fabs, floor, pow, sqrt, sqrtf
from libc.stdint cimport int32_t

cdef struct pair:
    double first
    int second

cdef int escape(double x, double y, int limit) noexcept:
    cdef int turn
    for turn in range(limit):
        x = x * x - y
        if x > 2:
            return turn
        if x < -1.5:
            break
    return -1

cdef double gap(const double[:] x, const double[:] y, Py_ssize_t count):
    cdef double total = 0
    cdef Py_ssize_t k
    for k in range(count):
        total += (x[k] - y[k]) * (x[k] - y[k])
    return total

cdef pair halve(double x, int limit) except *:
    cdef pair result = pair(x, 0)
    if x == 1.25:
        raise ValueError(limit)
    while result.first > 0.01 and result.second < limit:
        result.first *= 0.5
        result.second += 1
    return result
"""

HEADING = """
@cython.overflowcheck({overflowcheck})
def f{number}(const double[:, ::1] a, const double[:, :] b, float[:, ::1] g, const {narrow}[:, ::1] u, int[::1] w,
       double[:, {last}] out, long[:, ::1] tally, int n, int m, int p, double d):
    cdef {counter} i = 0, j = 0, k = 0, q = 0
    cdef double s = 0, t = 0, e = 0
    cdef double complex y = 0
    cdef float f = 0
    cdef {small} c = 0
    cdef {large} z = 0
    cdef pair both
    cdef double v[2]
"""

# `$name` is replaced by a random entry of that name. Only the first entry of each is used beyond some depth.
GRAMMAR = {
    "lane": ["j"] * 8
    + ["j + 1", "j + k", "j + k", "j - 1", "2 * (j >> 1)", "m - 1 - j", "min(j + k, m - 1)", "w[j] & 7"],
    "inner": ["k"] * 6 + ["k + 1", "0", "p - 1 - k"],
    "real": [
        "a[$inner, $lane]",
        *["a[$inner, $lane]", "b[i, $inner]", "b[$inner, $lane]", "a[$lane, $inner]", "($real * $real)"] * 2,
        *["t", "d", "0.75", "g[$inner, $lane]", "out[i, j]", "<double>$whole", "($real + $real)", "($real - $real)"],
        *["($real / $real)", "($real / (2 + t * t))", "sqrt(fabs($real))", "min($real, $real)", "-$real"],
        *["floor($real * 3)", "pow($real, 3)", "<double>$single", "($real if $test else $real)"],
    ],
    "single": ["g[$inner, $lane]", "g[i, $inner]", "f", "($single * $single)", "($single - $single)", "sqrtf($single)"],
    "whole": [
        "u[$inner, $lane]",
        *["u[$inner, $lane]", "w[$inner]", "w[$lane]", "c", "j", "k", "p", "3", "($whole * $whole)"],
        *["($whole + $whole)", "($whole - $whole)", "($whole >> 2)", "($whole << (p & 3))", "($whole ^ $whole)"],
        *[
            "($whole // 4)",
            "($whole % 7)",
            "($whole // w[$lane])",
            "max($whole, $whole)",
            "(<long>($test))",
            "(<long>$whole * 77)",
            "(<unsigned int>$whole % 5u)",
            "(<int>($test))",
        ],
        *["(<signed char>$whole)", "(<unsigned short>$whole)", "(<int>(a[k, j] * 9))"],
    ],
    "test": [
        "a[k, j] > 0.5",
        *["$real < $real", "$whole > $whole", "j + k < m", "k != j", "p > 3", "i > k", "($test and $test)"],
        *["($test or $test)", "not $test", "w[j] & 1"],
    ],
    "turns": ["p"] * 6 + ["1, p", "p - 1, -1, -1", "0, p, 2", "3", "7", "min(j, p)", "j & 3, p", "w[j] & 7"],
    "step": [
        "s += $real * $real",
        *["s += $real * $real", "s += $real", "t = $real\ns += t * t", "f += $single * $single", "c += $whole"] * 2,
        *["z = z * 3 + $whole", "s = max(s, $real)", "out[i, j] += $real", "tally[i, j] += $whole"],
        *["y = y * y * 0.25 + $real", "s += a[k, j] / (b[i, k] + d)"],
        *["if $test:\n    $step", "if $test:\n    $step\nelse:\n    $step", "if $test:\n    $leave"],
        *["if 0 <= j + k - 2 < a.shape[1]:\n    s += a[k, j + k - 2]", "if $test:\n    $step\n    $leave"],
        "for q in range(w[k] & 3):\n    $step",
    ],
    "leave": ["break", "break", "continue", "continue", "raise KeyError(j)"],
    "work": [
        "for k in range($turns):\n    $step",
        *["for k in range($turns):\n    $step", "for k in range($turns):\n    $step\n    $step"] * 3,
        *["k = 0\nwhile k < p and s < 3:\n    k += 1\n    s += a[k, j] * $real", "s = gap(b[i], a[j], p)"],
        *[
            "z = escape(a[i, j], b[0, j], 4 * p)",
            "for k in range(p):\n    c += escape($real, a[k, j], 5)",
            "both = halve(a[i, j] * d, p)\ns = both.first\nc = both.second",
        ],
        *["s = sqrt(a[i, j] * a[i, j] + d * d) / (b[1, j] + d)", "if w[j] > 2:\n    $work"],
        "out[i, j] = 0\nfor k in range(p):\n    out[i, j] += $real",
        "while k < p:\n    s += $real * $real\n    k += 1",
        "for k in range(p):\n    for q in range(2):\n        v[q] = a[k + q, j] * $real\n    s += v[0] / v[1]",
        "for k in range(p):\n    for q in range(2):\n        tally[j, q] += $whole",
    ],
    "skip": [""] * 9 + ["if w[j] == 3:\n    continue", "tally[0, 0] += 1", "e *= 0.5"],
    "use": [
        "out[i, j] = s",
        *["out[i, j] = s + f + y.imag", "out[i, j] += s / d", "tally[i, j] = z + c", "e += s + f"] * 2,
        *["out[i, j + 1] = s", "out[i + 1, j] = s", "out[i, j - 1] = s", "out[i, 0] += s", "g[i, j] = f"],
        *["tally[0, c & 63] += 1", "e = e * 0.5 + 1 / s", "if s > e:\n    e = s\n    tally[i, 0] = j"],
        *["w[j] = c", "out[i, j] = exp(-s * s)", "if s == 0:\n    raise KeyError(i)"],
    ],
    "lanes": ["m"] * 6 + ["1, m", "m - 1, -1, -1", "0, m, 2", "i, m"],
    "row": [""] * 6 + ["e = 0", "d = b[i, 0]", "out[i, 0] = 1", "d += 0.25", "if i == 2:\n    continue"],
    "nest": [
        *["$row\nfor j in range($lanes):\n    s = t = f = y = c = z = k = 0\n    $skip\n    $work\n    $use\n    $use"]
        * 5,
        "$row\nfor k in range(p):\n    t = b[i, k]\n    for j in range(m):\n        $sweep",
        "for k in range(1, m):\n    $column\n    $column",
        "j = 0\nwhile j < m:\n    s = k = 0\n    $work\n    $use\n    j += 1",
        "for k in range(p):\n    if b[i, k] > 0:\n        for j in range(m):\n            $sweep\n$row",
    ],
    "column": [
        "out[k, i] += a[k, i] * d",
        *["out[k, i] = out[k - 1, i] * 0.5 + b[k, i]", "g[k, i] = g[k - 1, i + 1]", "g[k, i + 1] -= g[k - 1, i]"],
        *["s = a[k, i]\nout[k, i] = s * s", "if a[k, i] > 1:\n    s = out[k, i]", "tally[k, i] += tally[k + 1, i]"],
    ],
    "sweep": [
        *["out[i, j] += t * a[k, j]"] * 3,
        *["out[i, j] = min(out[i, j], t + $real)", "tally[i, j] += w[k] * u[k, j]", "out[i, j] += $real"],
        *["s = t * a[k, j]\nout[i, j] -= s", "out[i, j] += out[i, j + 1] * t", "out[i, j] += out[k, j] * t"],
    ],
}


def expand(rng, text, depth=0):
    def replace(found):
        entries = GRAMMAR[found[1]]
        indent = re.match(" *", text[text.rfind("\n", 0, found.start()) + 1 :])[0]
        return expand(rng, rng.choice(entries) if depth < 6 else entries[0], depth + 1).replace("\n", "\n" + indent)

    return re.sub(r"\$(\w+)", replace, text)


def source(seed):
    rng = random.Random(seed)
    text = PRELUDE
    for number in range(FUNCTION_COUNT):
        text += HEADING.format(
            number=number,
            overflowcheck=rng.random() < 0.1,
            narrow=rng.choice(["unsigned char", "short"]),
            last=rng.choice(["::1", ":"]),
            counter=rng.choice(["int", "Py_ssize_t", "int32_t"]),
            small=rng.choice(["int", "int", "unsigned int", "short", "unsigned char"]),
            large=rng.choice(["long", "unsigned long"]),
        )
        body = "    for i in range(n):\n        $nest\n"
        if rng.random() < 0.2:
            body = f"    try:\n{textwrap.indent(body, '    ')}    except IndexError:\n        return i, j, s, e\n"
        text += expand(rng, body) + f"    return {rng.choice(['e', 'e', 'e, i', 'e, j, s, c'])}\n"
    return text


@functools.cache
def fenced_memory(number):
    """Bytes with a page that cannot be touched on each side. There is one such range for each `number`."""
    memory = np.frombuffer(mmap.mmap(-1, FENCED_BYTES + 2 * mmap.PAGESIZE), np.uint8)
    for offset in (0, FENCED_BYTES + mmap.PAGESIZE):
        page = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(page, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    return memory[mmap.PAGESIZE : -mmap.PAGESIZE]


def fenced(number, values, at_end):
    first = FENCED_BYTES - values.nbytes if at_end else 0
    copy = fenced_memory(number)[first : first + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def arguments(seed, narrow):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    n, p = rng.choice([1, 3, 8, 9, 21]), rng.choice([0, 1, 2, 5, 9, 9, 10])
    m = rng.choice([3, 8, 16, 17, 31, 33, 40, 70]) if rng.random() < 0.98 else 590
    roomy = rng.random() < 0.75

    def array(dtype, low, high):
        side = max(n, m, p + 1)
        shape = [side + 12 if roomy else rng.choice([side - 1, side, side, side + 12]) for _ in range(2)]
        shape[0] = min(shape[0], 82)
        values = numbers.uniform(low, high, shape)
        if rng.random() < 0.2:
            values = np.round(values * 4) / 4
        if rng.random() < 0.05 and np.dtype(dtype).kind == "f":
            values[rng.randrange(shape[0]), :] = rng.choice([np.nan, np.inf, -0.0])
        return values.astype(dtype)

    at_end = rng.random() < 0.7
    real = [array(np.float64, -0.5, 1.5) for _ in range(3)]
    whole = [array(narrow, 0, 255), array(np.intc, rng.choice([-3, 1, 1]), 12)[0], array(np.int64, -9, 9)]
    a, b, out, g, u, w, tally = (
        fenced(number, each, at_end) for number, each in enumerate([*real, array(np.float32, 0, 1), *whole])
    )
    arrays = [a, b, out, g, u, w, tally]
    if rng.random() < 0.15:
        b = rng.choice([b.T, b[::-1], b[:, ::2], out, out[1:], out.T])
    if rng.random() < 0.04:
        out = a
    return arrays, [a, b, g, u, w, out, tally, n, m, p, rng.choice([1.0, 0.5, 0.3, 2.5, -0.25, 0.0])]


def outcome(function, seed, narrow):
    arrays, given = arguments(seed, narrow)
    try:
        result = repr(function(*given))
    except (ArithmeticError, LookupError, ValueError) as error:
        result = repr(error), [frame.lineno for frame in traceback.extract_tb(error.__traceback__)]
    # Which NaN an operation on two of them gives is the C compiler's choice.
    return result, [np.where(each == each, each, 7).tobytes() for each in arrays]


def load(folder):
    spec = importlib.util.spec_from_file_location("nests", next(Path(folder).glob("nests.*.so")))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compare(folders):
    modules = [load(folder) for folder in folders]
    text = Path(folders[0]).resolve().with_name("nests.pyx").read_text()
    for number, element in enumerate(re.findall(r"const ([a-z ]+)\[:, ::1\] u", text)):
        for seed in range(CALL_COUNT * number, CALL_COUNT * (number + 1)):
            narrow = np.short if element == "short" else np.uint8
            first, second = (outcome(getattr(module, f"f{number}"), seed, narrow) for module in modules)
            if first != second:
                return f"f{number} differs for the arguments of seed {seed}: {first[0]} and {second[0]}"
    return None


if __name__ == "__main__":
    sys.exit(compare(sys.argv[1:]))
