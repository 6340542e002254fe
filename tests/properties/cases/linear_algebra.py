"""Products, and `numpy.linalg`. Factors that are not unique are compared through what they must satisfy."""

import numpy as np
from properties.inputs import ALL, COMPLEX, FLOATS, INEXACT, NUMBERS, Array, Axis, Number, Operand, flag, integer
from properties.model import Case

SUMMED = {"tolerance": 64, "floor": 512}
FACTORED = {"tolerance": 512, "floor": 16}


def factor(shape, dtypes=NUMBERS, **options):
    return Array(dtypes, shape=shape, special="nan", **options)


def matrix(shape, dtypes=INEXACT, **options):
    return Array(dtypes, shape=shape, special=False, **{"extents": (0, 17), "between": (-1, 1), **options})


def dominant(a):
    """Of full rank, and well conditioned."""
    return a + np.eye(*a.shape) * (2 * max(a.shape) + np.arange(a.shape[1]))


def sometimes_singular(a):
    return a * 0 if len(a) == 4 else dominant(a)


def hermitian(a):
    return dominant(a + a.T.conj()) * (-1 if len(a) == 4 else 1)


CASES = [
    *(
        Case(code, a=Array(dtypes, shape=a, special=special), b=Array(dtypes, shape=b, special=special), **SUMMED)
        for a, b in (("k", "k"), ("m k", "k"), ("k", "k n"), ("m k", "k n"))
        # NumPy's `dot` takes a single zero times NaN for zero.
        for code, dtypes, special in (
            (["a @ b", "np.matmul(a, b)"], INEXACT, "nan"),
            (["np.dot(a, b)", "a.dot(b)"], ALL, False),
        )
    ),
    Case("a @ b", a=factor("m k"), b=factor("j n", like="a"), **SUMMED),
    Case("a.T @ a, a @ a.T", a=factor("m n", FLOATS), **SUMMED),
    Case("a.T @ a, a[1:] @ a[:-1].T, a[:, :2].T @ a", a=factor("m n", INEXACT), **SUMMED),
    Case("a @ b", a=factor("i m k", FLOATS, layouts="C"), b=factor("k n", FLOATS), **SUMMED),
    Case("a @ b", a=factor("i m k"), b=Array(like="a", shape="k n", special=False), **SUMMED),
    Case("a @ b, b[0, :, 0] @ b", a=factor("j 1 m k", FLOATS), b=factor("2 k 3", FLOATS), **SUMMED),
    Case(
        "np.dot(a, b, <out=c|c>)",
        a=factor("m k", FLOATS),
        b=factor("k n", like="a"),
        c=factor("m n", like="a", layouts="C"),
        **SUMMED,
    ),
    Case("a @= b; a", a=factor("m n", INEXACT), b=factor("n n", like="a"), **SUMMED),
    Case("np.dot(a, x)", a=Operand(FLOATS), x=Number(like="a", between=(1, 8), special=False)),
    Case("np.vdot(a, b)", a=factor("m n", INEXACT), b=factor("n m", INEXACT), tolerance=64, floor=4096),
    Case("np.inner(a, b)", a=factor("m k"), b=factor("n k", like="a"), **SUMMED),
    Case("np.outer(a, b)", a=Array(), b=Array(like="a", shape="k", special="nan"), floor=1),
    Case("np.kron(a, b)", a=Array(NUMBERS, (1, 2), special="nan"), b=factor("m n", extents=(0, 6)), floor=1),
    Case("np.cross(a, b)", a=factor("n 3"), b=factor("3", like="a"), **SUMMED),
    Case("np.cross(a, b)", a=matrix("3"), b=matrix("2"), **SUMMED),
    Case(["np.trace(a, n)", "a.trace(n)"], a=Array(ranks=(2, 3)), n=integer(-3, 3), **SUMMED),
    Case(
        "np.linalg.solve(a, b)",
        a=matrix("n n", made=sometimes_singular),
        b=matrix("n", ("int32", *INEXACT)),
        **FACTORED,
    ),
    Case("np.linalg.solve(a, b)", a=matrix("n n", made=dominant), b=matrix("n k"), **FACTORED),
    Case("np.linalg.inv(a)", a=matrix("n n", ("int64", *INEXACT), made=sometimes_singular), **FACTORED),
    Case("np.linalg.<inv|det|cholesky|eigvalsh>(a)", a=matrix("m n", made=dominant, extents=(1, 3)), **FACTORED),
    Case(
        "np.linalg.det(a), np.linalg.slogdet(a)",
        a=matrix("n n", made=lambda a: sometimes_singular(a)[::-1]),
        **FACTORED,
    ),
    Case("np.linalg.cholesky(a)", a=matrix("n n", made=hermitian), **FACTORED),
    Case("q, r = np.linalg.qr(a); q @ r, q.T.conj() @ q, np.abs(r)", a=matrix("m n", made=dominant), **FACTORED),
    Case(
        "u, s, v = np.linalg.svd(a, c); (u[:, : len(s)] * s) @ v[: len(s)], s, u.T.conj() @ u, v @ v.T.conj()",
        a=matrix("m n"),
        c=flag(),
        **FACTORED,
    ),
    Case(
        ["np.linalg.svd(a, compute_uv=False)", "np.linalg.svdvals(a)"],
        a=factor("m n", INEXACT, extents=(1, 6)),
        **FACTORED,
    ),
    Case("w, v = np.linalg.eigh(a<, 'L'|, 'U'>); w, (v * w) @ v.T.conj()", a=matrix("n n"), **FACTORED),
    Case("np.linalg.eigvalsh(a)", a=matrix("n n"), **FACTORED),
    Case("w, v = np.linalg.eig(a); np.sort(w.real), a @ v - v * w", a=matrix("n n", made=hermitian), **FACTORED),
    Case("np.sort(np.abs(np.linalg.eigvals(a)))", a=matrix("n n", COMPLEX, made=dominant), **FACTORED),
    Case("np.linalg.lstsq(a, b)", a=matrix("m n", made=dominant, extents=(1, 17)), b=matrix("m", like="a"), **FACTORED),
    Case("np.linalg.lstsq(a, b, 1e-4)", a=matrix("m n", made=dominant), b=matrix("m k"), **FACTORED),
    Case("np.linalg.pinv(a)", a=matrix("m n", made=dominant, extents=(1, 17)), **FACTORED),
    Case(
        "np.linalg.matrix_rank(a<, None|, 1e-3>)",
        a=matrix("m n", extents=(1, 17), made=lambda a: dominant(a) * (np.arange(a.shape[1]) % 3)),
    ),
    Case(
        "np.linalg.matrix_power(a, n)",
        a=matrix("n n", made=lambda a: dominant(a) / max(2 * len(a), 1)),
        n=integer(-3, 6),
        **FACTORED,
    ),
    Case("np.linalg.matrix_power(a, n)", a=matrix("n n", ("int64",)), n=integer(0, 9)),
    Case("np.linalg.norm(a)", a=Array(special="nan"), tolerance=64),
    Case("np.linalg.norm(a, <0|1|2|3|0.5|np.inf|-np.inf>)", a=factor("n", extents=(1, 300)), tolerance=64),
    Case(
        "np.linalg.norm(a, n, axis, <False|True>)",
        a=Array(INEXACT, special="nan"),
        n=integer(-1, 3),
        axis=Axis(),
        tolerance=64,
    ),
    Case("np.linalg.norm(a, <'fro'|'nuc'|1|-1|2|-2|np.inf|-np.inf>)", a=matrix("m n", extents=(1, 17)), **FACTORED),
    Case("np.linalg.cond(a, <None|1|2|-2|'fro'|np.inf>)", a=matrix("n n", made=sometimes_singular), **FACTORED),
]
