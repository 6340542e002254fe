# test: compiled-only
# test: flags --strict
"""Arrays enter and leave kernels with no copy, whoever made them."""

import numpy as np
from numba import njit


class Tensor:
    """Has only DLPack, as a tensor of PyTorch's does."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class OldTensor(Tensor):
    def __dlpack__(self):
        return self.array.__dlpack__()


class NegatedTensor(Tensor):
    def is_neg(self):
        return True


@njit("(f8[:, :],)")
def doubled(a):
    """
    >>> a = np.arange(6.0).reshape(2, 3)
    >>> doubled(a) is a
    True
    >>> doubled(Tensor(a[:, ::-2])).tolist(), doubled(OldTensor(a[:1])).tolist(), doubled(memoryview(a.T)).shape
    ([[8.0, 0.0], [20.0, 12.0]], [[0.0, 4.0, 16.0]], (3, 2))
    >>> a.tolist()
    [[0.0, 8.0, 32.0], [24.0, 16.0, 40.0]]
    >>> a.flags.writeable = False
    >>> tensors = Tensor(a), Tensor(a.astype("f2")), NegatedTensor(-a)
    >>> for refused in (a, a.astype(">f8"), np.ma.array(a.copy()), *tensors):
    ...     try:
    ...         doubled(refused)
    ...     except TypeError:
    ...         print("refused", end=";")
    refused;refused;refused;refused;refused;refused;
    """
    for i, j in np.ndindex(a.shape):
        a[i, j] *= 2
    return a


@njit(["(i4[::1],)", "(Array(u1, 1, 'C', readonly=True),)"])
def tail(a):
    """A view keeps what it was taken from.

    >>> import array
    >>> a = np.arange(3, dtype=np.int32)
    >>> tail(a).base is a, tail(a).flags.writeable
    (True, True)
    >>> tail(b"abc"), tail(b"abc").flags.writeable
    (array([98, 99], dtype=uint8), False)
    >>> numbers = array.array("i", [1, 2, 3])
    >>> part = tail(numbers)
    >>> numbers.append(4)
    Traceback (most recent call last):
    BufferError: cannot resize an array that is exporting buffers
    >>> del part
    >>> numbers.append(4)
    >>> tail(Tensor(np.arange(3, dtype=np.int32)))
    array([1, 2], dtype=int32)
    """
    return a[1:]


@njit("(i8,)", nogil=True)
def made(n):
    """A new array is like any of NumPy's.

    >>> whole, part = made(100)
    >>> whole.base, whole.flags.owndata, whole.ctypes.data % 64, np.shares_memory(whole, part)
    (None, True, 0, True)
    >>> whole.resize(3, refcheck=False)
    >>> whole, part[:2], part.base.shape
    (array([0, 1, 2]), array([99, 98]), (100,))
    >>> made(-1)
    Traceback (most recent call last):
    ValueError: negative dimensions are not allowed
    >>> made(2**61)
    Traceback (most recent call last):
    ValueError: array is too big: its size in bytes does not fit a Py_ssize_t
    >>> made(2**58)
    Traceback (most recent call last):
    MemoryError: Unable to allocate 2305843009213693952 bytes for an array
    """
    a = np.zeros(n, np.int64)
    for i in range(n):
        a[i] = i
    return a, a[::-1]


@njit("(i8, i8)")
def outliving(n, wanted):
    """A view takes a reference of its own only when it needs one. The later arrays would reuse freed memory.

    >>> outliving(3, 1), outliving(3, 5)
    ((4.0, 2.0), (7.0, 4.0))
    """
    table = np.empty((n, 2))
    kept = np.zeros(2)
    for i in range(n):
        row = table[i]
        row[0], row[1] = i, 2 * i
        kept = row
        if i == wanted:
            end = row[1:]
            return np.ones((n, 2))[0, 0] + row[0] + end[0], kept[1]
    last = table[n - 1][::-1]
    return np.ones((n, 2))[0, 0] + last[0] + last[1], kept[1]


@njit("(f8[::1], optional(f8[::1]))")
def odd_operands(a, other):
    """
    >>> odd_operands(np.array([1.0, -2.0]), np.array([3.0]))
    (1.0, array([ 1., -2.,  3.]), array([3.]), 4607182418800017409, True, False)
    >>> odd_operands(np.ones(1), None)
    Traceback (most recent call last):
    TypeError: expected float64[::1], got None
    """
    total = 0.0
    for x in np.nditer(a):
        if x > 0:
            total += x
    scratch = np.zeros(1)
    scratch[0] = 1.0
    scratch.view(np.int64)[0] += 1
    return total, np.append(a, other), np.copy(other), scratch.view(np.int64)[0], a is a, a is scratch
