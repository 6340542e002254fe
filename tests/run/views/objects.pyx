"""
The Python object of a view, `cython.view.array`, views of C memory, and the older buffer syntax.

>>> import collections.abc
>>> import numpy as np
>>> a = np.arange(6, dtype='i4').reshape(2, 3)
>>> m = as_object(a)
>>> m.shape, m.strides, m.suboffsets, m.ndim, m.size, m.nbytes, m.itemsize, len(m), m.base is a, m.T.base is a
((2, 3), (12, 4), (-1, -1), 2, 6, 24, 4, 2, True, True)
>>> str(m), as_object(m).base is a, as_object(None), isinstance(m, collections.abc.Sequence)
("<MemoryView of 'ndarray' object>", True, None, True)
>>> m[1, -1], list(m[0]), list(m[::-1, 1]), m[..., None].shape, list(m.T.copy()[2]), m[0].index(2), m[0].count(9)
(5, [0, 1, 2], [4, 1], (2, 3, 1), [2, 5], 2, 0)
>>> m.is_c_contig(), m.T.is_f_contig(), m[:, :2].is_c_contig(), m[:1].is_c_contig(), m[None].is_c_contig()
(True, True, False, True, False)
>>> m[0, 0] = -7; m[1] = 9; m[:, 1:] = m[:, :2]; a.tolist()
[[-7, -7, 1], [9, 9, 9]]
>>> m[2]
Traceback (most recent call last):
IndexError: Out of bounds on buffer access (axis 0)
>>> m['a']
Traceback (most recent call last):
TypeError: Cannot index with type '<class 'str'>'
>>> m[0, 0] = 2**31
Traceback (most recent call last):
OverflowError: value too large to convert to int
>>> m[0] = np.zeros(3, 'f4')
Traceback (most recent call last):
ValueError: Buffer dtype mismatch, expected 'int' but got 'float'
>>> memoryview(m).tolist() == a.tolist(), np.shares_memory(np.asarray(m[:, ::2]), a)
(True, True)
>>> np.frombuffer(m[:, ::2], 'i4')
Traceback (most recent call last):
ValueError: Buffer and memoryview are not contiguous in the same dimension.
>>> text = as_constant(b'ab')
>>> text[0] = 1
Traceback (most recent call last):
TypeError: Cannot assign to read-only memoryview
>>> np.asarray(as_constant(np.array([True]))).dtype
dtype('bool')
"""
from cython cimport view
from libc.stdlib cimport free, malloc

cdef struct Sample:
    char name[4]
    double weight

cdef int freed = 0


def as_object(int[:, :] m): return m
def as_constant(const unsigned char[:] v): return v


def new_array(shape, itemsize, format, mode='c'):
    """
    >>> import numpy as np
    >>> a = new_array((2, 3), 8, 'd', 'fortran')
    >>> a[...] = 1.5; a[1, 2] = 4
    >>> a.mode, a.shape, a.strides, len(a), a[1, 2], np.asarray(a).tolist()
    ('fortran', (2, 3), (8, 16), 2, 4.0, [[1.5, 1.5, 1.5], [1.5, 1.5, 4.0]])
    >>> pairs = new_array((1,), 8, b'ii'); pairs[0] = 1, 2; pairs[0]
    (1, 2)
    >>> things = new_array((2,), 8, 'O'); things[0] = 'x'; list(things)
    ['x', None]
    >>> new_array((0,), 1, 'b')
    Traceback (most recent call last):
    ValueError: Invalid shape in axis 0: 0.
    >>> new_array((1,), 1, 'b', 'x')
    Traceback (most recent call last):
    ValueError: Invalid mode, expected 'c' or 'fortran', got x
    >>> new_array((2**40, 2**40), 1, 'b')
    Traceback (most recent call last):
    MemoryError: unable to allocate array data.
    """
    return view.array(shape, itemsize, format, mode=mode)


cdef void release(void* data) noexcept:
    global freed
    freed += 1
    free(data)


def owned_memory(int rows):
    """
    >>> owned_memory(2)
    ((4, 8), 7, 0, 1)
    """
    cdef int before = freed
    cdef view.array block = <int[:rows:1, :3]> malloc(rows * 3 * sizeof(int))
    block.callback_free_data = release
    cdef int[::1, :] m = block
    m[1, 0] = 7
    result = block.strides, (<int*>block.data)[1]
    block = None
    while_viewed = freed - before
    m = None
    return result + (while_viewed, freed - before)


def null_pointer():
    """
    >>> null_pointer()
    Traceback (most recent call last):
    ValueError: Cannot create cython.array from NULL pointer
    """
    cdef double* nothing = NULL
    return <double[:1]> nothing


def c_array():
    """
    >>> c_array()
    [[5, 5, 5], [5, 9, 5]]
    """
    cdef int grid[2][3]
    cdef int[:, ::1] m = grid
    m[...] = 5
    m[1, 1] = 9
    return grid


def structs():
    """
    >>> structs()
    ({'name': b'ab', 'weight': 1.5}, 1.5, ('name', 'weight'))
    """
    import numpy as np
    cdef Sample samples[2]
    cdef Sample[:] v = samples
    items = <object>v
    items[1] = {'name': b'ab', 'weight': 1.5}
    return items[1], samples[1].weight, np.asarray(items).dtype.names


def older_syntax(object[double, ndim=2] m, other):
    """
    >>> import numpy as np
    >>> a = np.ones((2, 2))
    >>> older_syntax(a, np.full((1, 1), 5.0)), a.tolist()
    (((2, 2), 5.0), [[1.0, 1.0], [1.0, 3.0]])
    >>> older_syntax(a, np.zeros(1))
    (((2, 2), 1.0), 'kept')
    >>> older_syntax(np.zeros(1), None)
    Traceback (most recent call last):
    ValueError: Buffer has wrong number of dimensions (expected 2, got 1)
    """
    with nogil:
        m[-1, 1] += 2
    shape = m.shape
    try:
        m = other
    except ValueError:
        return (shape, m[0, 0]), 'kept'
    return shape, m[0, 0]


def older_options(object[unsigned int, cast=True, negative_indices=False, mode='c'] v, int i):
    """
    >>> import numpy as np
    >>> hex(older_options(np.ones(1, 'f4'), 0))
    '0x3f800000'
    >>> older_options(np.ones(1, 'f4'), -1)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 0)
    """
    return v[i]
