"""New arrays, and the limits of their types."""

from properties.inputs import FLOATS, INEXACT, INTEGERS, NUMBERS, REAL, Array, Number, flag, integer, real
from properties.model import Case

EXTENT = integer(-1, 6)
OFFSET = integer(-4, 4)
SMALL = Array(REAL, between=(0, 100), special=False)

CASES = [
    Case("np.zeros(n), np.ones((n, 2), np.int8), np.full((2, n), x), np.zeros((), bool)", n=EXTENT, x=Number()),
    Case("np.<empty|ndarray>((n, 3), 'f4').shape, np.zeros((n, 2), order='F').flags.c_contiguous", n=EXTENT),
    Case(
        "np.zeros_like(a), np.ones_like(a), np.full_like(a, n, np.int16), np.empty_like(a).shape", a=Array(), n=EXTENT
    ),
    Case("a.fill(x)", a=Array(), x=Number(like="a")),
    Case("a.copy(), np.copy(a), np.array(a), np.<asarray|asanyarray>(a), a.astype(np.dtype('c16'))", a=Array()),
    Case("np.ascontiguousarray(a), np.asfortranarray(a), np.asfortranarray(a).flags.f_contiguous", a=Array()),
    Case("a.astype(np.float32), a.astype(int), np.astype(a, np.uint8), np.asarray(a, np.bool_)", a=SMALL),
    Case("np.array(x), np.array((x, x)), np.array([[x], [x]]), np.array(range(n + 2))", x=Number(), n=EXTENT),
    Case("np.array(((n, 2.5), (True, 1))), np.array([(n, 1), (2, n)], np.int8)", n=EXTENT),
    Case("rows = [[x] * k for k in (2, n)]; np.array(rows)", x=Number(), n=integer(1, 3)),
    Case("np.array((a, b))", a=Array(ranks=(2,)), b=Array(ranks=(2,), broadcasts=True)),
    Case("np.arange(n), np.arange(i, n), np.arange(0.5, n), np.arange(n, dtype=np.float32)", n=EXTENT, i=OFFSET),
    Case("np.arange(int(i), int(n), int(k)), np.arange(i, n, k / 4)", n=EXTENT, i=OFFSET, k=OFFSET),
    Case("np.linspace(x, y, n, e), np.linspace(1j, x)", x=real(-8, 8), y=real(-8, 8), n=EXTENT, e=flag(), floor=8),
    Case("np.logspace(x, 2, n)", x=real(-2, 2), n=EXTENT, tolerance=64),
    Case("np.mgrid[0:n, 1:7:2], np.mgrid[1:n], np.ogrid[:2, :n], np.indices((2, n))", n=integer(1, 5)),
    Case(
        "np.meshgrid(a, b), np.meshgrid(a, b, a, indexing='ij')", a=Array(shape="m", extents=(0, 6)), b=Array(shape="n")
    ),
    Case("np.eye(n), np.eye(3, n, k, np.int32), np.identity(n), np.tri(3, n, k)", n=EXTENT, k=OFFSET),
    Case("np.diag(a, k), np.diagflat(a, k)", a=Array(ranks=(1, 2), extents=(0, 6)), k=OFFSET),
    Case("np.diagonal(a, k), a.diagonal()", a=Array(ranks=(2, 3)), k=OFFSET),
    Case("np.fill_diagonal(a, x)", a=Array(ranks=(2,)), x=Array(shape="k", like="a")),
    Case("np.triu(a, k), np.tril(a, k)", a=Array(), k=OFFSET),
    Case("np.triu_indices(n, k), np.tril_indices(n, k, 4)", n=EXTENT, k=OFFSET),
    Case("np.triu_indices_from(a, k), np.tril_indices_from(a, k)", a=Array(ranks=(2,)), k=OFFSET),
    Case("i = np.iinfo(a.dtype); i.min, i.max, i.bits", a=Array(INTEGERS)),
    Case("f = np.finfo(a.dtype); f.eps, f.epsneg, f.max, f.min, f.tiny, f.resolution, f.bits", a=Array(INEXACT)),
    Case("f = np.finfo(a.dtype); f.nmant, f.nexp, f.machep, f.negep, f.maxexp, f.minexp, f.precision", a=Array(FLOATS)),
    Case("a.real, a.imag", a=Array(NUMBERS)),
]
