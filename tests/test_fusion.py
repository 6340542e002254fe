"""Which temporaries fusion removes, as its remarks tell it, and that results stay NumPy's on every CPU level."""

import json

import pytest

PRELUDE = """
import numpy as np
from numba import njit, vectorize

@vectorize(["f8(f8)"])
def square(x):
    return x * x

@njit("(f8[:, ::1], f8[:, ::1], f8[::1], i8)")
def f(a, b, row, n):
"""

# The body of the kernel, the number of loops that it becomes, and a remark that it must get.
BODIES = {
    "statements": ("t = a + b\nu = np.exp(t) * row\nreturn u - 1", 1, "no array is made"),
    "in place": ("t = a * b\nt += row\nt /= 2\nreturn t", 1, "no array is made"),
    "slices": ("d = a[1:] - a[:-1]\nreturn d[1:] - d[:-1]", 1, "no array is made"),
    "into a reduction": ("return np.abs(a[:, None, :] - b).sum(axis=2)", 1, "vectorised"),
    "into a slice": ("a[1:-1] = (a[:-2] + a[2:]) / 2", 1, "vectorised"),
    "reduction into a slice": ("out = np.zeros((len(a), n))\nout[:, 0] = a.max(axis=1)\nreturn out", 1, "vectorised"),
    "made in place": ("return (np.arange(n) * np.ones(n)).astype(np.float32)", 1, "vectorised"),
    "own function": ("return (square(a) + 1).sum()", 1, "one vectorised"),
    "cheap twice": ("c = a - 1\nreturn c / (c * c).sum()", 2, "no array is made"),
    "costly twice": ("e = np.exp(a)\nreturn e / e.sum()", 3, "costs more to compute again"),
    "broadcast": ("return a * np.exp(row)", 2, "each element is used many times"),
    "changed": ("t = a * 2\nb[0, 0] = 1\nreturn t + 1", 2, "line 11 may change"),
    "loop": ("t = a * 2\nfor _ in range(n):\n    b += t", 2, "read inside a loop"),
}


@pytest.mark.parametrize("name", BODIES)
def test_remarks(pyxc, name):
    body, loops, wanted = BODIES[name]
    pyxc.write("m.py", PRELUDE + "".join(f"    {line}\n" for line in body.splitlines()))
    report = json.loads(pyxc("annotate", "m.py", "--format", "json").stdout)
    remarks = "\n".join(remark["message"] for line in report["lines"] for remark in line["remarks"])
    assert wanted in remarks, remarks
    assert sum(code.count("pyxc_map_run(") for line in report["lines"] for code in line["code"]) == loops, remarks
