"""Sorting, searching and sets."""

import numpy as np
from properties.inputs import ALL, FLOATS, INTEGERS, REAL, Array, Axis, Number, flag, integer
from properties.model import Case

KEYS = Array(ALL, special="nan")
LONG = Array(REAL, shape="n", extents=(40, 300))
SORTED = Array(REAL, shape="n", made=np.sort)


def placed(found):
    """Code that gives what a partition of `a` at `k` must share with any other."""
    return f"p = {found}; np.sort(p[:k]), p[k], np.sort(p[k:])"


CASES = [
    Case("np.sort(a), np.sort(a, None), np.sort(a, axis, kind='stable')", a=KEYS, axis=Axis()),
    Case("a.sort(); np.sort(a[::-1])", a=LONG),
    Case("np.argsort(a, axis, 'stable'), a.argsort(None, kind='mergesort')", a=KEYS, axis=Axis()),
    Case("np.argsort(a, kind='stable')", a=Array(FLOATS, shape="n", extents=(130, 300))),
    Case("np.argsort(a, kind='stable')", a=Array(INTEGERS, shape="n", extents=(130, 300))),
    Case(placed("np.partition(a, k)"), a=LONG, k=integer(-45, 45)),
    Case(placed("a[np.argpartition(a, k)]"), a=LONG, k=integer(-45, 45)),
    Case("p = np.partition(a, (k, 20, -1)); p[k], p[20], p[-1]", a=LONG, k=integer(-45, 45)),
    Case("b = a.copy(); b.partition(k, 0); b[k], a.argpartition(k, 0).shape", a=Array(REAL), k=integer(-3, 3)),
    Case("np.searchsorted(a, v), a.searchsorted(x, side='right')", a=SORTED, v=Array(REAL), x=Number(like="a")),
    Case("np.searchsorted(a, a, 'right', np.argsort(a))", a=LONG),
    Case(
        "np.digitize(x, a, right), np.digitize(x, a[::-1], right)",
        a=Array(REAL, shape="n", made=np.sort, special=False),
        x=Array(REAL, special="nan"),
        right=flag(),
    ),
    Case("np.digitize(1.5, a)", a=Array(REAL, shape="n", special=False)),
    Case("np.nonzero(a), a.nonzero(), np.where(a), np.flatnonzero(a), np.argwhere(a)", a=Array()),
    Case("np.unique(a), np.unique(a, return_counts=True), np.unique(a, True, True, True)", a=Array(REAL)),
    Case(
        "np.intersect1d(a, b), np.union1d(a, b), np.setdiff1d(a, b), np.setxor1d(a, b), np.isin(a, b)",
        a=Array(REAL),
        b=Array(shape="k", like="a"),
    ),
]
