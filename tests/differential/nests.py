"""Nests of loops over floats, which must give the bits of serial code however they are vectorised or reordered."""

import numpy as np

from .grammar import Grammar, Sort, Writer, choices, paragraphs
from .kind import Anything
from .on_arrays import OnArrays

SORTS = {
    "Float": Sort("s; s; t; u"),
    "outer": Sort("i; i; i; i; i; i; i; i; i - 1; i + 1; n - 1 - i; 0; order[i]"),
    "inner": Sort("j; j; j; j; j; j; j - 1; j + 1; 0; order[j]"),
    "read": Sort("""
        a[$outer, $inner]; a[$inner, $outer]; b[$outer, $inner]; b[$inner, $outer]; x[$outer]; x[$inner]; x[$inner]
        y[$outer]; y[$inner]
    """),
    "float": Sort(
        "$read; $read; $Float; $Float; 0.1; scale",
        """
        ($float + $float); ($float - $float); ($float * $float); ($float * $float); ($float * $float + $float)
        abs($float); ($float / (1.0 + abs($float))); math.sqrt(abs($float)); ($float if $test else $float)
        (0.5 * i + $float); (-$float); min($float, $float); max($float, $float); ($float * (j - c))
        """,
    ),
    "test": Sort("($read > 0.0); ($Float < 1.5); (i != j); (j < i)", "($float < $float); ($test and $test); (c < 3)"),
    "outers": Sort("n; n; n; len(y); 1, n; 1, n - 1; n - 1, -1, -1; 0, n, 2"),
    "inners": Sort("m; m; m; m; len(x); 1, m - 1; i; i + 1, m; m - 1, 0, -1; order[i]"),
    "start": Sort("s = 0.0; s = 0.0; s = x[i]; s = y[i]; s, t = 0.0, 1.0; s, t, c = x[i], 0.5, 0; pass; y[i] = 0.0"),
    "finish": Sort("""
        y[i] = $Float; y[i] = s; y[i] = s; y[i] += s; y[$outer] -= $float; u += s; b[i, 0] = $float; order[i] = c % 3
        x[i] = s * t; u = max(u, s); y[i] = s + c; if s > 2.0: y[i] = t; if s > 9.0: break
    """),
}
SIMPLE = choices("""
    s += $float; s += $float; s += $float; s += $read * $read; s -= $float; t *= $float; t = $float; $Float = $float
    s, t = s * s - t * t + $read, 2.0 * s * t + $read; s = max(s, $float); c += 1; y[$outer] += $float
    y[$inner] += $float; b[$outer, $inner] = $float; b[$inner, $outer] += $float; b[i, j] = $float
""")
COMPOUND = paragraphs("""
    if $test:
        $block

    if $test:
        $block
    else:
        $block
""")
NESTS = paragraphs("""
    for i in range($outers):
        $start
        for j in range($inners):
            $body
        $finish

    for i in range($outers):
        for j in range($inners):
            $start
            for k in range(m):
                s += a[$outer, k] * $read + a[k, $inner]
            b[$outer, $inner] = $float

    for i in range($outers):
        for j in range($inners):
            s, t, c = 0.0, $read, 0
            while c < 9 and s * s + t * t < 4.0:
                s, t = s * s - t * t + x[j], 2.0 * s * t + $read
                c += 1
            b[i, j] = c + $float

    for i in range($outers):
        $start
        for j in range($inners):
            $body
        for j in range($inners):
            $body
        $finish
""")
FORMS = ["apart", "apart", "apart", "same matrix", "same vector", "shifted", "row"]


class KernelNests(OnArrays):
    grammar = Grammar(SORTS, SIMPLE, COMPOUND)
    per_module = 40
    has_signed_zeros = True

    def heading(self, last_axis):
        matrix, vector = f"f8[:, {last_axis}]", f"f8[{last_axis}]"
        signature = f"({matrix}, {matrix}, {vector}, {vector}, i8[::1], i8, i8, f8)"
        return f'@njit("{signature}")\ndef case_X(a, b, x, y, order, n, m, scale):\n'

    def write(self, rng):
        nest = rng.choice([NESTS[0], *NESTS]).replace("\n", "\n    ")
        template = f"    s, t, u, i, j, c = 0.0, 1.0, 0.0, 0, 0, 0\n    {nest}\n"
        template += f"    return {rng.choice(['u', 'u', 's, t, u, i, j, c'])}"
        return self.heading(rng.choice(["::1", "::1", ":"])) + Writer(self.grammar, rng).text(template, 1)

    def calls(self, rng, source):
        sizes = [(size, size - rng.choice([0, 1, 1]), size - rng.choice([0, 1, 3])) for size in (1, 3, 9, 18, 18, 35)]
        return [(seed, *size, rng.choice(FORMS)) for seed, size in enumerate([*sizes, (12, 13, 5), (12, 11, 0)])]

    def arguments(self, seed, size, n, m, form):
        numbers = np.random.default_rng(seed)
        a, b, vectors = numbers.uniform(-1.5, 1.5, (3, size + 2, size))[:, 1:]
        x, y = vectors[:2]
        a, b = a[:size], b[:size]
        if form == "same matrix":
            a = b
        elif form != "apart":
            x = {"same vector": y, "shifted": vectors.ravel()[size - 1 : 2 * size - 1], "row": b[size // 2]}[form]
        return a, b, x, y, numbers.integers(0, size, size), n, m, 0.75


class ViewNests(KernelNests):
    suffix = ".pyx"
    prelude = "cimport cython\nfrom libc cimport math\n"
    flags = ()

    def heading(self, last_axis):
        matrix, vector = f"cython.double[:, {last_axis}]", f"cython.double[{last_axis}]"
        return (
            "@cython.locals(s=cython.double, t=cython.double, u=cython.double, i=cython.long, j=cython.long,"
            " k=cython.long, c=cython.long)\n"
            f"def case_X(a: {matrix}, b: {matrix}, x: {vector}, y: {vector}, order: cython.long[::1], n: cython.long,"
            " m: cython.long, scale: cython.double):\n"
        )

    def reference_globals(self):
        return super().reference_globals() | {"cython": Anything()}
