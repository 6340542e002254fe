"""Changes of shape, and arrays that are joined, split or repeated."""

from properties.inputs import SIGNED, Array, Axis, Number, integer
from properties.model import Case

EXTENT = integer(-2, 6)
SHORT = Array(extents=(0, 6))


def alike(rank):
    return {"a": Array(ranks=(rank,)), "b": Array(ranks=(rank,), broadcasts=True)}


def counts(low, high):
    return Array(SIGNED, shape="k", between=(low, high), special=False, extents=(0, 6))


CASES = [
    Case("a.reshape(-1), a.reshape(-1, 1), np.reshape(a, (1, a.size), order='F')", a=Array()),
    Case("a.reshape(m, n)", a=SHORT, m=integer(-1, 3), n=EXTENT),
    Case("a.reshape(m, -1)[...] = x; None", a=SHORT, m=integer(1, 4), x=Number(like="a")),
    Case("a.ravel(), np.ravel(a, 'F'), a.flatten()", a=Array()),
    Case("a.T, a.transpose(), a.transpose(1, 0, 2), np.transpose(a, (2, 0, -2))", a=Array(ranks=(3,))),
    Case("a.transpose(i, j)", a=Array(ranks=(2,)), i=Axis(), j=Axis()),
    Case("np.swapaxes(a, i, j), a.swapaxes(0, -1), np.moveaxis(a, i, j)", a=Array(), i=Axis(), j=Axis()),
    Case("np.expand_dims(a, axis), np.expand_dims(a, -1)", a=Array(), axis=Axis()),
    Case("np.squeeze(a, axis), a.squeeze(axis)", a=Array(), axis=Axis()),
    Case("np.atleast_1d(x), np.atleast_2d(x), np.atleast_2d(a), np.atleast_3d(a)", a=Array(), x=Number()),
    Case("np.broadcast_to(a, (n, 2, *a.shape[1:]))", a=SHORT, n=EXTENT),
    Case("np.broadcast_arrays(a, b), np.broadcast_shapes(a.shape, b.shape)", a=Array(), b=Array(broadcasts=True)),
    Case("np.lib.stride_tricks.as_strided(a, (2, len(a)), (0, a.strides[0]))", a=Array(ranks=(1,))),
    Case("np.flip(a), np.flip(a, axis), np.flipud(a), np.fliplr(a)", a=Array(ranks=(2, 3)), axis=Axis()),
    Case("a.view(np.uint8)", a=Array(SIGNED, (1, 2), layouts="AC")),
    Case("a.view(np.int64)", a=Array(SIGNED, layouts="C")),
    Case("x.view(np.uint32), np.uint32(1).view(np.float32)", x=Number(("float32", "int32"))),
    Case("a[:1].item()", a=Array(ranks=(1, 2), extents=(0, 2))),
    Case("np.<concatenate|concat>((a, b, a), axis), np.append(a, b, axis)", **alike(2), axis=Axis()),
    Case("np.concatenate((a, b), None), np.concatenate([a, a]), np.append(a, x)", a=Array(), b=Array(), x=Number()),
    Case("np.stack((a, b), axis), np.stack([a, a], -1)", **alike(2), axis=Axis()),
    Case("np.<vstack|row_stack>((a, b))", a=Array(ranks=(1, 2)), b=Array(ranks=(1, 2), broadcasts=True)),
    Case("np.hstack((a, b)), np.hstack((a[0], b[0]))", **alike(2)),
    Case("np.dstack((a, b)), np.column_stack((a[:, 0], b))", **alike(2)),
    Case("np.delete(a, n), np.delete(a, i, axis)", a=Array(), n=EXTENT, i=counts(-2, 1), axis=Axis()),
    Case("np.roll(a, n), np.roll(a, n, axis)", a=Array(), n=integer(-9, 9), axis=Axis()),
    Case("np.repeat(a, n), a.repeat(n, axis)", a=Array(extents=(1, 300)), n=EXTENT, axis=Axis()),
    Case("a.repeat(n, axis)", a=SHORT, n=counts(0, 3), axis=Axis()),
    Case("np.tile(a, n), np.tile(a, (2, n))", a=Array(), n=integer(0, 3)),
    Case("np.array_split(a, n, axis), np.split(a, i, axis)", a=Array(), n=EXTENT, i=counts(-4, 4), axis=Axis()),
    Case("np.vsplit(a, n), np.hsplit(a, (1, 2)), np.dsplit(a, 1)", a=Array(ranks=(3,)), n=integer(1, 2)),
    Case(
        "np.insert(a, n, a.ravel()), np.insert(a, i, x)",
        a=Array(extents=(2, 4)),
        n=EXTENT,
        i=counts(-2, 2),
        x=Number(like="a"),
    ),
    Case("np.resize(a, (n, 3)), np.rot90(a, n), np.trim_zeros(a.ravel())", a=Array(ranks=(2, 3)), n=EXTENT),
    Case("np.lib.stride_tricks.sliding_window_view(a, n, axis)", a=Array(), n=integer(-1, 3), axis=Axis()),
    Case("np.frombuffer(a, np.uint16)", a=Array(SIGNED, extents=(1, 6), layouts="C")),
    Case("np.split(a, n)", a=Array(), n=integer(1, 3)),
]
