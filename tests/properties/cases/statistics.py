"""Statistics and signals."""

import numpy as np
from properties.inputs import FLOATS, INEXACT, INTEGERS, NUMBERS, SIGNED, Array, Axis, Operand, flag, integer, real
from properties.model import Case

ORDERED = INTEGERS + FLOATS
SUMMED = {"tolerance": 64, "floor": 64}


def sample(dtypes=ORDERED, **options):
    return Array(dtypes, special="nan", **{"extents": (1, 300), **options})


def fractions(whole):
    return Operand(
        ("float64",), shape="q", between=(-0.02 * whole, whole), special=False, extents=(1, 6), broadcasts=False
    )


def rising(shape):
    return Array(("int32", "float64"), shape=shape, special=False, made=np.sort, extents=(1, 40))


CASES = [
    Case("np.median(a)", expect="np.median(a.astype(float))", a=Array(ORDERED)),
    Case("np.nanmedian(a)", expect="np.nanmedian(a.astype(float))", a=Array(ORDERED)),
    Case("np.<median|nanmedian>(a, axis, keepdims=<False|True>)", a=sample(), axis=Axis()),
    *(
        Case(f"np.{name}(a, q)", expect=f"np.{name}(a.astype(float), q)", a=sample(), q=fractions(whole), **SUMMED)
        for name, whole in (("quantile", 1), ("nanquantile", 1), ("percentile", 100), ("nanpercentile", 100))
    ),
    Case(
        "np.<quantile|nanquantile>(a, q, axis, keepdims=<False|True>)",
        a=sample(("int64", "float64")),
        q=fractions(1),
        axis=Axis(),
        **SUMMED,
    ),
    Case("np.percentile(a, (25, 75))", a=sample(("int16", "float64")), **SUMMED),
    Case("np.average(a<, None|, axis>)", a=sample(NUMBERS), axis=Axis(), **SUMMED),
    Case(
        "np.average(a, <None|axis>, w)",
        a=sample(NUMBERS, shape="m n"),
        w=sample(FLOATS, shape="m n", between=(0, 3)),
        axis=Axis(),
        **SUMMED,
    ),
    Case("np.average(a, -1, w)", a=sample(("float64",), ranks=(2, 3)), w=sample(ranks=(1,), between=(0, 3)), **SUMMED),
    Case("np.cov(a, rowvar=c, bias=d)", a=sample(NUMBERS, ranks=(1, 2), extents=(2, 40)), c=flag(), d=flag(), **SUMMED),
    Case(
        "np.cov(a, b, ddof=n)", a=sample(shape="m n", extents=(3, 40)), b=sample(shape="n"), n=integer(0, 2), **SUMMED
    ),
    Case(
        "np.corrcoef(a<, None|, a[::-1]>)",
        a=sample(INEXACT, ranks=(1, 2), extents=(3, 40), made=lambda a: a + np.arange(a.shape[-1]) * 20),
        **SUMMED,
    ),
    Case(
        "np.histogram(a, n)",
        expect="np.histogram(a.astype(float), n)",
        a=Array(ORDERED, special="nan"),
        n=integer(0, 12),
        floor=8,
    ),
    Case(
        "np.histogram(a, n, (x, y))",
        a=Array(("int32", "float64")),
        n=integer(1, 12),
        x=real(-8, 1),
        y=real(0, 8),
        floor=8,
    ),
    Case("np.histogram(a, b)", a=Array(ORDERED), b=rising("k")),
    Case(
        "np.histogram(a, 5, density=<True|False>, weights=w)",
        a=sample(("float64",), shape="n"),
        w=Array(("float64",), shape="n", between=(1, 2), special=False),
        **SUMMED,
    ),
    Case("np.bincount(a, minlength=n)", a=Array(SIGNED, (1,), between=(0, 20), special=False), n=integer(-1, 30)),
    Case(
        "np.bincount(a, w)",
        a=Array(INTEGERS[:-1], (1,), between=(-1, 60), special=False, extents=(1, 40)),
        w=Array(ORDERED, (1,)),
    ),
    *(
        Case(
            f"np.{name}(a, b, '{mode}')",
            a=Array(NUMBERS, shape="m", special="nan"),
            b=Array(("int16", *INEXACT), shape="n", special=False),
            tolerance=64,
            floor=512,
        )
        for name in ("convolve", "correlate")
        for mode in ("full", "same", "valid")
    ),
    Case(
        "np.interp(x, a, b<, None|, -1.0, 2>)",
        x=Operand(ORDERED),
        a=rising("k"),
        b=Array(NUMBERS, shape="k", extents=(1, 40)),
        **SUMMED,
    ),
    Case(
        "np.polyval(p, x)",
        p=Array(("int64", "float64"), shape="k", extents=(1, 6), special=False),
        x=Operand(("int64", "float64"), between=(-2, 2)),
        **SUMMED,
    ),
    *(Case(f"np.{name}(n)", n=integer(-1, 20), floor=1) for name in ("hanning", "hamming", "blackman", "bartlett")),
    Case("np.kaiser(n, x)", n=integer(0, 20), x=real(0, 20), tolerance=64, floor=1),
]
