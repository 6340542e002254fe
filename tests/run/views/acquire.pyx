"""
Which buffers a view accepts. An exact ndarray takes a shorter path after the first, so most cases are tried twice.

>>> import array, ctypes, sys
>>> import numpy as np
>>> def frozen(values, dtype='f8'):
...     result = np.array(values, dtype=dtype)
...     result.flags.writeable = False
...     return result
>>> def refusal(function, *arguments):
...     try:
...         function(*arguments)
...     except (ValueError, TypeError, BufferError) as error:
...         print(f'{type(error).__name__}: {error}')

Any exporter will do, in any layout:

>>> [total(each) for each in (np.arange(4.0), np.arange(4.0), array.array('d', [1, 2]), (ctypes.c_double * 2)(3, 4))]
[6.0, 6.0, 3.0, 7.0]
>>> total(np.zeros(0)), total(np.arange(6.0)[::-2]), total(np.broadcast_to(2.0, (5,))), total(None)
(0.0, 9.0, 10.0, 0.0)
>>> total(np.frombuffer(b'.' + np.arange(99.0).tobytes(), offset=1))
4851.0
>>> total(np.array([(1, 2.5), (2, 4.0)], dtype=[('tag', 'i1'), ('value', 'f8')])['value'])
6.5
>>> huge(np.broadcast_to(np.uint8(7), (2**32 + 5,)))
(4294967301, 4294967296, 7)

The element type must match in kind and size:

>>> for dtype in ('f4', 'i8', 'c16', '?', 'O', 'e', '>f8'):
...     refusal(total, np.zeros(2, dtype))
ValueError: Buffer dtype mismatch, expected 'double' but got 'float'
ValueError: Buffer dtype mismatch, expected 'double' but got 'long'
ValueError: Buffer dtype mismatch, expected 'double' but got 'complex double'
ValueError: Buffer dtype mismatch, expected 'double' but got 'bool'
ValueError: Buffer dtype mismatch, expected 'double' but got Python object
ValueError: Does not understand character buffer dtype format string ('e')
ValueError: Big-endian buffer not supported on little-endian compiler
>>> refusal(total, with_format("999999999T{999999999T{999999999T{999999999x}}}d"))  # doctest: +ELLIPSIS
ValueError: Buffer dtype mismatch; next field is at offset ... but 0 expected
>>> total(with_format("999999999T{999999999T{}}d"))
0.0
>>> refusal(total, np.zeros((2, 2)))
ValueError: Buffer has wrong number of dimensions (expected 1, got 2)
>>> refusal(total, 3)
TypeError: a bytes-like object is required, not 'int'
>>> first_char(np.array([65], 'u1')), first_char(np.array([b'B'])), first_char(b'C'), first_char(np.array([True]))
(65, 66, 67, 1)
>>> first_wide(np.array([5], np.int_)), first_wide(np.array([6], np.longlong)), first_complex(np.array([1 + 2j]))
(5, 6, (1+2j))
>>> refusal(first_wide, np.zeros(1, np.uint64))
ValueError: Buffer dtype mismatch, expected 'long long' but got 'unsigned long'

Structs are matched scalar by scalar:

>>> fields = [('tag', 'i1'), ('point', 'f8', 2), ('inner', [('count', 'i2')])]
>>> record = np.zeros(2, np.dtype(fields, align=True))
>>> fill_record(record)
{'tag': 1, 'point': [0.0, 2.5], 'inner': {'count': 7}}
>>> record['inner']['count'].tolist()
[0, 7]
>>> refusal(fill_record, np.zeros(2, fields))
ValueError: Buffer dtype mismatch; next field is at offset 1 but 8 expected
>>> refusal(fill_record, np.zeros(2, np.dtype(fields[:2], align=True)))
ValueError: Buffer dtype mismatch, expected 'short' but got end in 'Inner.count'
>>> refusal(fill_record, np.zeros(2, np.dtype(fields + [('more', 'f8')], align=True)))
ValueError: Buffer dtype mismatch, expected end but got 'double'
>>> pair_sum(np.array([1 + 2j]))
3.0
>>> refusal(unequal_pair, np.array([1 + 2j]))
ValueError: Buffer dtype mismatch, expected 'double' but got 'complex double' in 'Unequal.first'
>>> packed_value(np.array([(1, 9)], [('tag', 'i1'), ('value', 'i4')]))
9

Contiguity is checked, but an axis of one element has no stride to speak of:

>>> grid = np.arange(6.0).reshape(2, 3)
>>> c_corner(grid), fortran_corner(grid.T), rows_corner(np.arange(8.0).reshape(2, 4)[:, :3])
(5.0, 5.0, 6.0)
>>> c_corner(grid[:1]), fortran_corner(grid[:1]), c_corner(grid.T[:, :1])
(2.0, 2.0, 2.0)
>>> refusal(c_corner, grid.T); refusal(fortran_corner, grid); refusal(rows_corner, grid.T)
ValueError: ndarray is not C-contiguous
ValueError: ndarray is not Fortran contiguous
ValueError: Buffer and memoryview are not contiguous in the same dimension.

A read-only buffer is accepted wherever nothing can write to it:

>>> only_reads(frozen([1, 2, 3])), copies_from(frozen([4, 5]), np.zeros(2))
(9.0, 5.0)
>>> for function in (writes, writes_through_slice, writes_in_callee, fills, takes_address, escapes, keeps, swaps):
...     refusal(function, frozen([1, 2]))
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
ValueError: buffer source array is read-only
>>> np.asarray(constant_escapes(np.zeros(2))).flags.writeable
False

A view holds its exporter for exactly as long as it lives:

>>> data = bytearray(b'ab')
>>> held = hold(data)
>>> refusal(data.extend, b'c')
BufferError: Existing exports of data: object cannot be re-sized
>>> del held
>>> data.extend(b'c')
>>> values = np.zeros(3)
>>> before = sys.getrefcount(values)
>>> total(values), only_reads(values), refusal(first_wide, values)
ValueError: Buffer dtype mismatch, expected 'long long' but got 'double'
(0.0, 0.0, None)
>>> sys.getrefcount(values) - before
0
"""
cimport cython
from cython cimport view

cdef struct Inner:
    short count

cdef struct Record:
    signed char tag
    double point[2]
    Inner inner

cdef packed struct Packed:
    char tag
    int value

cdef struct Pair:
    double first, second

cdef struct Unequal:
    double first
    float second

cdef double[:] kept


def total(const double[:] v):
    cdef double result = 0
    for k in range(v.shape[0]):
        result += v[k]
    return result

def with_format(format):
    cdef view.array items = view.array((1,), 8, format)
    (<double*>items.data)[0] = 0
    return items

def huge(const unsigned char[:] v): return len(v), v[5:].shape[0], v[-1]
def first_char(char[:] v): return v[0]
def first_wide(long long[:] v): return v[0]
def first_complex(double complex[:] v): return v[0]
def packed_value(Packed[:] v): return v[0].value
def pair_sum(Pair[:] v): return v[0].first + v[0].second
def unequal_pair(Unequal[:] v): pass
def c_corner(double[:, ::1] m): return m[-1, -1]
def fortran_corner(double[::1, :] m): return m[-1, -1]
def rows_corner(double[:, ::view.contiguous] m): return m[-1, -1]

def fill_record(Record[:] v):
    v[1].tag = 1
    v[1].point[1] = 2.5
    v[1].inner.count += 7
    return v[1]

cdef double last_of(double[:] v): return v[-1]
cdef void clear_first(double[:] v): v[0] = 0

def only_reads(double[:] v):
    cdef double[:] tail = v[1:]
    cdef double result = last_of(tail) + v.copy()[0] + v.size - v.shape[0]
    for item in tail:
        result += item
    return result

def copies_from(double[:] source, double[:] target):
    target[:] = source
    return target[1]

def writes(double[:] v): v[0] += 1
def writes_through_slice(double[:] v): v[::2][0] = 1
def writes_in_callee(double[:] v): clear_first(v[1:])
def fills(double[:] v): v[:] = 0
def escapes(double[:] v): return v
def constant_escapes(const double[:] v): return v
def hold(unsigned char[:] v): return v[1:]

def takes_address(double[:] v):
    cdef double* first = &v[0]
    first[0] = 0

def keeps(double[:] v):
    global kept
    kept = v

def swaps(double[:] v):
    cdef double[:] other = v.copy()
    v, other = other, v
    other[0] = 1
