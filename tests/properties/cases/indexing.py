"""Indexing, as a value and as a target, and loops over arrays."""

from properties.inputs import BOOL, FLOATS, INTEGERS, SIGNED, Array, Axis, Number, integer
from properties.model import Case

INDEX = integer(-4, 4)
BOUND = integer(-7, 7)
LINE, MATRIX, BLOCK = (Array(ranks=(rank,)) for rank in (1, 2, 3))
VALUE = Number(like="a")


def indices(ranks=(1, 2), **options):
    return Array(SIGNED, ranks, between=(-2, 1), special=False, extents=(0, 6), **options)


def mask(shape):
    return Array(BOOL, shape=shape, broadcasts=True)


def values(ranks=(1,), **options):
    return Array(ranks=ranks, like="a", broadcasts=True, **options)


CASES = [
    Case("a.shape, a.ndim, a.size, a.nbytes, a.itemsize, len(a), np.shape(a), np.ndim(a), np.size(a)", a=Array()),
    Case("a.flags.c_contiguous, a.flags.f_contiguous, a.size == 0 or a.ctypes.data % a.itemsize == 0", a=Array()),
    Case("np.may_share_memory(a[:i], a[j:])", a=Array(ranks=(1,)), i=BOUND, j=BOUND),
    Case("a[i]", a=Array(), i=Number(INTEGERS, (-4, 4), special=False)),
    Case("a[i, j], a[i][j]", a=Array(ranks=(2, 3)), i=INDEX, j=INDEX),
    Case("a[i:j], a[:i], a[j:], a[::-1], a[1:-1], a[i:j:k]", a=Array(), i=BOUND, j=BOUND, k=integer(-3, 3)),
    Case("a[i:, :j], a[:, 1:], a[:, i:].copy(), a[i:].ravel(), a.T[j:]", a=Array(ranks=(2, 3)), i=BOUND, j=BOUND),
    Case("a[..., i], a[None, i, ..., None, ::2], a[...], a[:, np.newaxis]", a=Array(ranks=(2, 3)), i=INDEX),
    Case(
        "a[:, None] @ a[None], a[:, None] - a[None], a[:, None].copy()",
        a=Array(FLOATS, (1,), special=False, layouts="C"),
    ),
    Case("a[i], a[..., i], a[..., i, None]", a=Array(), i=indices()),
    Case("a[i, j]", a=Array(ranks=(2, 3)), i=indices(broadcasts=True), j=indices(broadcasts=True)),
    Case("a[i, :, j], a[k, :, i], a[:, k, i]", a=BLOCK, i=indices((1,)), j=indices((1,)), k=integer(-1, 0)),
    Case("a[[0, -1]], a[(1, 0), ...]", a=Array()),
    Case("a[b]", a=Array(shape="m"), b=mask("m")),
    Case("a[b], a[c], a[:, d]", a=Array(shape="m n"), b=mask("m n"), c=mask("m"), d=mask("n")),
    Case("a[b], a[b[:, 0], :, 0]", a=Array(shape="m n k"), b=mask("m n")),
    Case("a[i] = x; None", a=Array(), i=INDEX, x=VALUE),
    Case("a[i] = x; None", a=MATRIX, i=INDEX, x=values()),
    Case("a[..., i:j] = x; None", a=Array(), i=BOUND, j=BOUND, x=VALUE),
    Case("a[...] = x; None", a=Array(), x=values((1, 2, 3))),
    Case("a[0] = (1, 0, 1); None", a=MATRIX),
    Case("a[1:] = a[:-1]; a[::-1] = a; None", a=Array()),
    Case("a[i] = x; a[..., i] = x; None", a=Array(), i=indices(), x=VALUE),
    Case("a[i] = x; None", a=Array(ranks=(1, 2)), i=indices((1,), shape="k"), x=values()),
    Case("a[i, j] = x; None", a=MATRIX, i=indices((1,)), j=indices((1,), broadcasts=True), x=values()),
    Case("a[i] = a; None", a=LINE, i=indices((1,))),
    Case("i[i] = 1; None", i=indices((1,))),
    Case("a[i] += 1; None", a=Array(SIGNED, special=False), i=indices((1,))),
    Case("a[b] = x; None", a=Array(shape="m n"), b=mask("m n"), x=VALUE),
    Case("a[b] = x; None", a=Array(shape="m"), b=mask("m"), x=values(shape="k")),
    Case("a[b] = x; None", a=Array(shape="m n"), b=mask("m"), x=values(shape="n")),
    Case("a.flat[i] = x; a.flat[j], len(a.flat)", a=Array(), i=BOUND, j=BOUND, x=VALUE),
    Case("np.take(a, i), a.take(k)", a=Array(extents=(1, 300)), i=indices(), k=INDEX),
    Case("np.take(a, i, axis), a.take(-1, axis)", a=Array(extents=(2, 300)), i=indices(), axis=Axis()),
    Case("np.take_along_axis(a, i, axis)", a=Array(ranks=(2,), extents=(1, 6)), i=indices((2,)), axis=Axis()),
    Case("np.extract(b, a)", a=Array(shape="m n"), b=mask("m n")),
    Case("[x for x in a], [x for x in a.flat], [x for x in np.ndenumerate(a)]", a=Array()),
    Case("[x for x in np.ndindex(i, j)], [x for x in zip(np.ndindex(a.shape), a.flat)]", a=Array(), i=INDEX, j=INDEX),
    Case("[x.item() for x in np.nditer(a)]", a=Array(extents=(1, 6), layouts="CF")),
    Case(
        "[(x.item(), y.item()) for x, y in np.nditer((a, b))]",
        a=Array(extents=(1, 6), layouts="C"),
        b=values(extents=(1, 6), layouts="C"),
    ),
]
