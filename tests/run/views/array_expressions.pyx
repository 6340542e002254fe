"""Operators on memoryviews have NumPy's meaning."""

from cython.parallel cimport prange

import numpy as np
from numpy import sqrt


def arithmetic(double[:] a, double[:] b, double scale):
    """
    >>> x, y = np.arange(1.0, 5.0), np.array([4.0, 0.0, -1.0, 2.0])
    >>> arithmetic(x, y, 2)
    (array([ 6.,  4.,  5., 10.]), array([-0.25,  -inf,  3.  , -2.  ]), array([ True, False, False, False]))
    >>> x.flags.writeable = False
    >>> arithmetic(x, y[:1], 0)[0]
    array([4., 4., 4., 4.])
    >>> arithmetic(x, y[:3], 0)
    Traceback (most recent call last):
    ValueError: operands could not be broadcast together with shapes (4,) (3,)\x20
    >>> arithmetic(x, None, 0)
    Traceback (most recent call last):
    TypeError: a memoryview that is None is no array
    """
    return a * scale + b, -a / b, a < b


def promotion(float[:] single, unsigned char[:] small, double[:] wide, double scale, int count):
    """A C number is weak, as a Python number is, and what a reduction gives is not.

    >>> given = np.ones(2, np.float32), np.ones(2, np.uint8), np.ones(2)
    >>> [str(each.dtype) for each in promotion(*given, 2.0, 3)]
    ['float32', 'uint8', 'float64', 'float32', 'float64', 'float32']
    >>> promotion(*given, 2.0, 300)
    Traceback (most recent call last):
    OverflowError: Python integer 300 out of bounds for uint8
    """
    return (single * scale, small + count, small * scale, single + small, single - wide.mean(),
            single / (single.sum() * 2.0))


def standardised(double[:, :] table):
    """Locals hold arrays, which are ndarrays to Python.

    >>> scores, shape, corner, rows, listed = standardised(np.array([[1.0, 10.0], [3.0, 30.0]]))
    >>> scores.tolist(), scores.flags.owndata, shape, corner, rows, listed
    ([[-1.0, -1.0], [1.0, 1.0]], True, (2, 2), 1.0, [-2.0, 2.0], [-1.0, -10.0])
    """
    centred = table - table.mean(axis=0)
    scores = centred / sqrt(np.mean(centred**2, axis=0))
    return scores, scores.shape, scores[-1, -1], [row.sum() for row in scores], centred[0].tolist()


def smooth(double[:, ::1] grid, int steps):
    """
    >>> grid = np.arange(16.0).reshape(4, 4) ** 2
    >>> expected = grid.copy()
    >>> for _ in range(2):
    ...     expected[1:-1, 1:-1] = (expected[:-2, 1:-1] + expected[2:, 1:-1] + expected[1:-1, :-2]) / 4
    >>> smooth(grid, 2)
    >>> bool((grid == expected).all())
    True
    """
    with nogil:
        for _ in range(steps):
            grid[1:-1, 1:-1] = (grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2]) / 4


def updated(double[:] a, long[:] places):
    """
    >>> a = np.array([1.0, -2.0, 3.0, -4.0])
    >>> updated(a, np.array([0, -1])), a
    (array([3., 1.]), array([3., 2., 6., 7.]))
    >>> updated(a, np.array([4]))
    Traceback (most recent call last):
    IndexError: index 4 is out of bounds for axis 0 with size 4
    """
    a *= 2
    a[a < 0] = 0
    a[1:] += a[:-1]
    chosen = a[:2] + 1
    chosen[1] = 1
    a[places] += 1
    return chosen


cdef double last_of(double[:] values) except? -1 nogil:
    return values[-1]


cdef class Model:
    """
    >>> model = Model(np.array([1.0, 2.0]))
    >>> model.score(np.array([3.0, 4.0])), np.asarray(model.weights)
    ((22.0, 12.0), array([2., 4.]))
    """

    cdef public double[::1] weights

    def __init__(self, double[:] start):
        self.weights = start + start

    def score(self, double[:] features):
        cdef double total, last
        with nogil:
            total = np.sum(self.weights * features)
            last = last_of(features * 3)
        return total, last


def rebound(double[:] start, bint keeps):
    """
    >>> halved, maybe = rebound(np.array([8.0]), False)
    >>> np.asarray(halved), maybe, rebound(np.array([8.0]), True)[1]
    (array([1.]), None, array([9.]))
    """
    x = start
    for _ in range(3):
        x = x / 2
    maybe = None
    if keeps:
        maybe = start + 1
    return x, maybe


def row_norms(double[:, :] table, double[:] norms):
    """
    >>> norms = np.empty(2)
    >>> row_norms(np.array([[3.0, 4.0], [5.0, 12.0]]), norms), norms
    (None, array([ 5., 13.]))
    """
    cdef Py_ssize_t i
    for i in prange(table.shape[0], nogil=True):
        norms[i] = np.sqrt((table[i] * table[i]).sum())


def beyond_the_library(double[:] a, other):
    """NumPy does what the library cannot, and anything with a Python object.

    >>> beyond_the_library(np.array([1.0, 2.0]), [10, 20])
    (array([12., 24.]), array([0., 2., 4., 0.]), array([ 6.+0.j, -2.+0.j]))
    """
    return a * 2 + other, np.pad(a * 2, 1), np.fft.fft(a * 2)


def as_before(double[:] a, double[:] b, other):
    """What Cython accepts keeps its meaning.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always")
    ...     as_before(np.array([0.0]), np.array([1.0]), np.array([2.0])), len(caught)
    ((array([2.]), np.float64(2.0), array([-inf]), False), 1)
    """
    return a + other, np.sum(np.sqrt(b) * 2), np.log(a) * 2, a is b


def through_asarray(double[:, :] a, double[:] b):
    """
    >>> through_asarray(np.eye(2), np.array([1.0, 2.0])).tolist()
    [[3.0, 2.0], [1.0, 4.0]]
    >>> through_asarray(np.ones((2, 3)).T, np.ones(2)).flags.f_contiguous
    True
    """
    return np.asarray(a) * 2 + b


def as_objects(double[:] a, key):
    """
    >>> as_objects(np.array([1.0, 2.0]), [1]), as_objects(np.array([1.0, 2.0]), slice(1))[0]
    ((array([4.]), True, False), array([2.]))
    """
    twice = a * 2
    first = a + 1
    second = first
    frozen = a - 1
    frozen.flags.writeable = False
    return twice[key], second is first, frozen.flags.writeable


def halves(double[:] a):
    """
    >>> [each.tolist() for each in halves(np.array([4.0]))]
    [[2.0], [1.0]]
    """
    half = a / 2
    yield half
    yield half / 2


def buffers(object[double, ndim=2] a, object[double] b):
    """Anything but an ndarray keeps its own operators.

    >>> buffers(np.eye(2), np.array([1.0, 2.0])).tolist()
    [[2.0, 2.0], [1.0, 3.0]]
    >>> type(buffers(np.ma.array(np.eye(2)), np.array([1.0, 2.0]))).__name__
    'MaskedArray'
    """
    return a * a + b
