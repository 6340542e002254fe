"""The functions that work element by element and are not ufuncs."""

from properties.inputs import (
    ALL,
    BOOL,
    COMPLEX,
    FLOATS,
    INEXACT,
    INTEGERS,
    NUMBERS,
    REAL,
    Array,
    Number,
    Operand,
    flag,
    integer,
)
from properties.model import Case

CASES = [
    Case("np.where(c, a, b)", c=Array(), a=Operand(), b=Operand(("bool", "uint8", "int32", *INEXACT))),
    Case("np.select([a > 3, a > 0, a < -2], [a * a, a + a, -a])", a=Array(NUMBERS)),
    Case("np.where(a > 0, 0.0, a)", expect="np.where(a > 0, np.float64(0), a)", a=Array(REAL)),
    Case("np.select((c, d), (a, b), 2)", c=Array(BOOL), d=Array(BOOL), a=Array(NUMBERS), b=Array(FLOATS)),
    Case(["np.clip(a, b, c)", "a.clip(b, c)"], a=Array(REAL), b=Operand(like="a"), c=Operand(like="a")),
    Case(["np.clip(a, b, None)", "np.clip(a, None, b)", "a.clip(max=b)"], a=Array(NUMBERS), b=Number(like="a")),
    Case("np.clip(a, <0, 3|-300, 300|0.5, 2.5>)", a=Array(REAL[1:])),
    Case("np.clip(a, -1, 1, <out=a|a>)", a=Array(FLOATS)),
    Case("np.clip(a, 0, 1)", a=Number(REAL[1:])),
    Case(["np.round(a)", "np.around(a)", "a.round()"], a=Array(NUMBERS)),
    Case("np.round(a, n)", a=Operand(INEXACT, between=(-900, 900)), n=integer(-2, 3)),
    Case(
        "np.round(a, n)",
        a=Array(INTEGERS, between=(-120, 120), special=False),
        n=integer(-2, 1),
    ),
    Case("np.round(a, 1, a)", a=Array(FLOATS)),
    Case("np.isclose(a, b, 0.2, 1.0, c)", a=Array(NUMBERS), b=Operand(INEXACT), c=flag()),
    Case("np.allclose(a, a + 1e-9), np.allclose(a, a, equal_nan=True), np.allclose(a, 1)", a=Array(FLOATS)),
    Case(
        "np.array_equal(a, b), np.array_equal(a, a), np.array_equal(a, a, True)",
        a=Array(),
        b=Operand(("int8", "float64")),
    ),
    Case("np.nan_to_num(a, <True|False|nan=2.0, posinf=3, neginf=-4.0>)", a=Array()),
    Case("np.real(a), np.imag(a), np.iscomplexobj(a), np.isrealobj(a), np.isscalar(a)", a=Operand(NUMBERS)),
    Case("np.iscomplex(a), np.isreal(a), a.conj(), a.conjugate()", a=Array(NUMBERS)),
    Case("np.angle(a, c)", a=Operand(("int32", *INEXACT)), c=flag()),
    Case("np.sinc(a)", a=Operand(("int64", *FLOATS, *COMPLEX), between=(-2, 2), special="nan"), tolerance=32, floor=1),
    Case("np.isposinf(a), np.isneginf(a)", a=Operand(REAL)),
    Case("x.view(np.int64), x.view(np.uint64), x.astype(np.float32)", x=Number(("float64", "int64"))),
    Case("b in a", a=Array(), b=Number(like="a")),
    Case("not a", a=Array(extents=(0, 2), ranks=(0, 1, 2), layouts="AC", made=lambda a: a[(slice(1),) * (a.ndim - 1)])),
    Case(
        "np.zeros(1, np.result_type(a, b)), np.zeros(1, np.promote_types(a.dtype, b.dtype))", a=Array(ALL), b=Array(ALL)
    ),
]
