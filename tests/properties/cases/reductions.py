"""Reductions and scans."""

import numpy as np
from properties.inputs import ALL, COMPLEX, FLOATS, NUMBERS, REAL, WHOLE, Array, Axis, Number, integer, real
from properties.model import Case

SUMMED = {"tolerance": 64, "floor": 64}


def doubled(a):
    """Numba's moments of a whole array are in double precision."""
    return a.astype(np.promote_types(a.dtype, np.float64))


def reduction(name, dtypes=ALL, is_method=True, in_double=False, options=None, **values):
    options = options or {}
    whole = [f"np.{name}(a)", f"np.{name}(a, keepdims=True)"] + [f"a.{name}()"] * is_method
    for code in whole if in_double else [whole]:
        expect = f"a = doubled(a); {code}" if in_double else None
        if not in_double or "keepdims" not in code:
            yield Case(code, expect=expect, a=Array(dtypes, **values), **options)
    along = [f"np.{name}(a, axis)", f"np.{name}(a, axis, keepdims=True)", f"np.{name}(a, axis=<0|-1>)"]
    yield Case(along + [f"a.{name}(axis=axis)"] * is_method, a=Array(dtypes, **values), axis=Axis(), **options)
    if name in ("sum", "max", "var", "any"):
        code = f"np.{name}(a, (axis, other), keepdims=<False|True>)"
        yield Case(
            code, a=Array(REAL if name == "max" else dtypes, (3,), **values), axis=Axis(), other=Axis(), **options
        )


# In another order, a product may overflow or meet a zero sooner.
FACTORS = {"between": (-1.25, 1.25), "special": "nan", "extents": (0, 17), "options": {"tolerance": 256, "floor": 1e-9}}
MOMENTS = {"special": "nan", "options": SUMMED}

GROUPS = [
    reduction("sum", options=SUMMED),
    reduction("nansum", is_method=False, options=SUMMED),
    reduction("prod", **FACTORS),
    reduction("nanprod", is_method=False, **FACTORS),
    reduction("mean", **MOMENTS),
    *(reduction(name, in_double=True, **MOMENTS) for name in ("var", "std")),
    *(reduction(name, is_method=False, in_double=True, **MOMENTS) for name in ("nanmean", "nanvar", "nanstd")),
    *(reduction(name) for name in ("any", "all", "min", "max", "argmin", "argmax")),
    *(reduction(name, REAL, is_method=False) for name in ("nanmin", "nanmax", "nanargmin", "nanargmax")),
    reduction("count_nonzero", is_method=False),
    reduction("ptp", NUMBERS, is_method=False),
]

CASES = [
    *(case for group in GROUPS for case in group),
    Case("np.<amin|amax>(a)", a=Array()),
    Case("np.<min|max|argmin|argmax|nanmin|nanmax>(a, axis)", a=Array(COMPLEX), axis=Axis()),
    Case("a.ptp()", expect="np.ptp(a)", a=Array(NUMBERS)),
    Case("np.sum(a), np.prod(a), np.min(a), np.any(a), np.all(a), np.mean(a)", a=Number()),
    Case("np.sum(a, 0, np.<int8|bool_|float64|uint64>)", a=Array(WHOLE, special=False)),
    Case(
        "np.<var|std|nanvar>(a, axis, ddof=n)", a=Array(FLOATS, special="nan"), axis=Axis(), n=integer(0, 2), **SUMMED
    ),
    Case("np.<min|max|sum|mean>((x, y, 2.0))", x=real(-8, 8), y=real(-8, 8), floor=8),
    Case("np.<add|minimum|maximum|fmin|fmax>.reduce(a<, axis|, keepdims=True>)", a=Array(REAL), axis=Axis(), **SUMMED),
    Case("np.multiply.reduce(a)", a=Array(WHOLE)),
    Case("np.logical_<and|or|xor>.reduce(a, axis)", a=Array(), axis=Axis()),
    Case("np.bitwise_<and|or|xor>.reduce(a, axis)", a=Array(WHOLE), axis=Axis()),
    Case(["np.<cumsum|nancumsum>(a)", "a.cumsum()"], a=Array()),
    Case(["np.<cumsum|nancumsum>(a, axis)", "np.add.accumulate(a, axis)"], a=Array(), axis=Axis()),
    Case("np.cumsum(a, dtype=np.<float32|int16>)", a=Array(WHOLE)),
    Case(["np.<cumprod|nancumprod>(a)", "a.cumprod()"], a=Array(REAL)),
    Case(
        ["np.cumprod(a, axis)", "np.multiply.accumulate(a, axis)"],
        a=Array(between=(-1.25, 1.25), special="nan", extents=(0, 17)),
        axis=Axis(),
        tolerance=64,
    ),
    Case("np.<minimum|maximum>.accumulate(a, axis)", a=Array(), axis=Axis()),
    Case("np.diff(a)", a=Array()),
    Case("np.diff(a, n, axis)", a=Array(), n=integer(-1, 4), axis=Axis(), expect="np.diff(a, n, axis if n else -1)"),
    Case("np.ediff1d(a<, None|, b|, to_begin=b>)", a=Array(NUMBERS), b=Array(like="a", shape="k")),
    Case(
        "np.<trapezoid|trapz>(a, dx=x, axis=axis)",
        expect="np.trapezoid(a, dx=x, axis=axis)",
        a=Array(("int64", "float64", "complex128"), special="nan"),
        x=real(0, 2),
        axis=Axis(),
        **SUMMED,
    ),
    Case(
        "np.trapezoid(a, x)",
        a=Array(FLOATS, (1, 2), special="nan"),
        x=Array(like="a", ranks=(1,), special=False),
        tolerance=64,
        floor=512,
    ),
]
