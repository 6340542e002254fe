"""Indexing, slicing and assigning to views, with NumPy as the reference."""
cimport cython

import itertools

import numpy as np


def cut(long[:] v, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t step):
    return [list(each) for each in (v[start:stop:step], v[start::step], v[:stop:step], v[::step], v[start:stop])]


def slices_match_numpy():
    """
    >>> slices_match_numpy()
    1176
    >>> cut(np.arange(3), 0, 1, 0)
    Traceback (most recent call last):
    ValueError: Step may not be zero (axis 0)
    """
    cases = 0
    for size in (0, 1, 5):
        a = np.arange(size)
        for start, stop, step in itertools.product((-9, -5, -1, 0, 2, 5, 9), (-9, -6, -1, 0, 2, 5, 9),
                                                   (-2**63, -7, -2, -1, 1, 2, 7, 2**63 - 1)):
            wanted = a[start:stop:step], a[start::step], a[:stop:step], a[::step], a[start:stop]
            assert cut(a, start, stop, step) == [each.tolist() for each in wanted], (size, start, stop, step)
            cases += 1
    return cases


def parts(long[:, :, ::1] v):
    """
    >>> a = np.arange(24).reshape(2, 3, 4)
    >>> wanted = a[1], a[-1, 1], a[:, 2], a[..., 1], a[0, ..., ::-1], a[None, 1, :, None], a.T, a[1].T[2], a[...]
    >>> [np.array_equal(got, each) for got, each in zip(parts(a), wanted)]
    [True, True, True, True, True, True, True, True, True]
    """
    return v[1], v[-1, 1], v[:, 2], v[..., 1], v[0, ..., ::-1], v[None, 1, :, None], v.T, v[1].T[2], v[...]


def element(long[:, :] m, i, int j):
    """
    >>> m = np.arange(6).reshape(2, 3)
    >>> element(m, 1, 2), element(m, -2, -1)
    ((5, 5), (2, 2))
    >>> element(m, 2, 0)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 0)
    >>> element(m, 0, -4)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 1)
    >>> element(None, 0, 0)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 0)
    """
    return m[i, j], m[i][j]


@cython.nonecheck(True)
@cython.boundscheck(False)
def checked_for_none(long[:] v):
    """
    >>> checked_for_none(np.arange(2))
    1
    >>> checked_for_none(None)
    Traceback (most recent call last):
    TypeError: Cannot index None memoryview slice
    """
    return v[1]


def unsigned_index(long[:] v, size_t i):
    """
    >>> unsigned_index(np.arange(3), 2**64 - 1)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 0)
    """
    return v[i]


def row(long[:, :] m, int i):
    """
    >>> row(np.zeros((2, 2), int), 2)
    Traceback (most recent call last):
    IndexError: Index out of bounds (axis 0)
    """
    with nogil:
        m[i].shape[0]


def attributes(double[:, ::1] m):
    """
    >>> attributes(np.zeros((2, 3)))
    (2, 3, 0, 24, 2, 6, 48, 8, 2, True, False, False, True, False)
    """
    return (m.shape[0], m.shape[1], m.shape[2], m.strides[0], m.ndim, m.size, m.nbytes, m.itemsize, len(m),
            m.is_c_contig(), m.is_f_contig(), m[:, 1:].is_c_contig(), m.T.is_f_contig(), m is None)


def rows(long[:, :] m):
    """
    >>> rows(np.arange(4).reshape(2, 2))
    [[0, 1], [2, 3]]
    >>> rows(None)
    Traceback (most recent call last):
    TypeError: 'NoneType' object is not iterable
    """
    return [[item for item in each] for each in m]


def copies(long[:, :] m):
    """
    >>> a = np.arange(12).reshape(3, 4)[::2, ::-1]
    >>> c, f = map(np.asarray, copies(a))
    >>> np.array_equal(a, c), np.array_equal(a, f), c.flags.c_contiguous, f.flags.f_contiguous, np.shares_memory(a, c)
    (True, True, True, True, False)
    >>> np.asarray(copies(np.zeros((0, 2), int))[0]).shape
    (0, 2)
    """
    cdef long[:, ::1] c = m.copy()
    cdef long[::1, :] f = m.copy_fortran()
    return c, f


def copy(long[:, :] target, long[:, :] source):
    target[...] = source


def overlaps_match_numpy():
    """
    >>> overlaps_match_numpy()
    49
    >>> copy(np.zeros((2, 3), int), np.zeros((2, 2), int))
    Traceback (most recent call last):
    ValueError: got differing extents in dimension 1 (got 3 and 2)
    """
    windows = [lambda a: a[:3, :3], lambda a: a[1:4, 2:5], lambda a: a[::2, ::2], lambda a: a[2::-1, :3],
               lambda a: a[:3, :3].T, lambda a: a[3:, 3:], lambda a: a.ravel()[4:13].reshape(3, 3)]
    cases = 0
    for target, source in itertools.product(windows, repeat=2):
        got, wanted = np.arange(36).reshape(6, 6), np.arange(36).reshape(6, 6)
        copy(target(got), source(got))
        target(wanted)[...] = source(wanted).copy()
        assert np.array_equal(got, wanted)
        cases += 1
    return cases


def broadcast(long[:, :] m, long[:] v, long[:, :] column):
    """
    >>> m = np.zeros((4, 2), int)
    >>> broadcast(m, np.array([1, 2]), np.array([[7], [8]])); m.tolist()
    [[1, 2], [1, 2], [7, 7], [8, 8]]
    """
    with nogil:
        m[:2] = v
        m[2:] = column


def assign_object(double[:, :] m, value):
    """
    >>> m = np.zeros((2, 3))
    >>> for value in (1, np.float32(2), np.array([3.0, 4.0]), np.array([[5.0], [6.0]])):
    ...     assign_object(m, value); print(m.tolist())
    [[0.0, 1.0, 1.0], [0.0, 1.0, 1.0]]
    [[0.0, 2.0, 2.0], [0.0, 2.0, 2.0]]
    [[0.0, 3.0, 4.0], [0.0, 3.0, 4.0]]
    [[0.0, 5.0, 5.0], [0.0, 6.0, 6.0]]
    >>> assign_object(m, np.zeros(2, 'f4'))
    Traceback (most recent call last):
    ValueError: Buffer dtype mismatch, expected 'double' but got 'float'
    """
    m[:, 1:] = value


def fill(short[::1] left, double[:, ::1] right):
    """
    >>> a, b = np.zeros(10001, 'i2'), np.zeros((2, 3))
    >>> fill(a, b); int(a.sum()), int(a[-1]), b.tolist()
    (30000, 0, [[0.0, 3.0, 3.0], [0.0, 3.0, 3.0]])
    """
    left[:-1] = right[:, 1:] = 3


def objects(object[:] v, item):
    """
    >>> import sys
    >>> item = []
    >>> before = sys.getrefcount(item)
    >>> a = np.array([1, 2, 3, 4], object)
    >>> print((objects(a, item), a.tolist()))
    ([1, [], [], 'last'], [1, 1, [], []])
    >>> del a
    >>> sys.getrefcount(item) - before
    0
    """
    v[1:3] = item
    v[-1] = 'last'
    result = list(v.copy())
    v[1:] = v[:-1]
    return result


cdef long[:] kept

cdef long[:] keep(long[:] v, int more):
    global kept
    kept = v
    v = v[more:]
    return v


def sliced_arguments():
    """
    A slice that is only an argument borrows from its variable, but whatever the callee keeps of it must outlive that.

    >>> sliced_arguments()
    ([1, 2, 3], [2, 3], [6, 7])
    """
    cdef long[:] v = np.arange(4)
    cdef long[:] returned = keep(v[1:], 1)
    v = np.arange(5, 8)
    first = list(kept)
    return first, list(returned), list(keep(v[1:], (v := None) is not None))


cdef int next_index(list log):
    log.append('index')
    return 1


def update_once(long[:] v):
    """
    >>> a = np.arange(3); update_once(a), a.tolist()
    (['index'], [0, 11, 2])
    """
    log = []
    v[next_index(log)] += 10
    return log


cdef class Holder:
    """
    >>> holder = Holder()
    >>> holder.first()
    Traceback (most recent call last):
    AttributeError: Memoryview is not initialized
    >>> holder.whole()
    Traceback (most recent call last):
    AttributeError: Memoryview is not initialized
    >>> hasattr(holder, 'values')
    False
    >>> holder.values = np.arange(1.0, 3.0)
    >>> holder.first(), list(holder.whole())
    (2.0, [2.0, 2.0])
    >>> holder.values = None
    >>> holder.values is None
    True
    """
    cdef public double[:] values

    def first(self):
        self.values[0] *= 2
        return self.values[0]

    cpdef double[:] whole(self):
        return self.values


def captured(double[:] v):
    """
    >>> read, items = captured(np.arange(3.0))
    >>> read(-1), list(items)
    (2.0, [0.0, 2.0, 4.0])
    """
    return (lambda i: v[i]), (2 * item for item in v)


def unbound(bint assigns):
    """
    >>> unbound(True)
    0.0
    >>> unbound(False)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    UnboundLocalError: v
    """
    cdef double[:] v
    if assigns:
        v = np.zeros(1)
    return v[0]
