"""
Loops that lose their checks under a guard. Each is run on a grid of arguments, in and out of range, beside the same
loop in plain Python: the outcome, and all that was written before an IndexError, must be the same.

>>> import itertools
>>> import numpy as np
>>> def outcome(function, arguments):
...     arguments = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
...     try:
...         result = function(*arguments)
...     except (IndexError, ZeroDivisionError) as error:
...         result = type(error)
...     return result, [each.tolist() for each in arguments if isinstance(each, np.ndarray)]
>>> def compare(compiled, source, *choices):
...     scope = {}
...     exec('def plain' + source, scope)
...     raised = set()
...     for arguments in itertools.product(*choices):
...         got, wanted = outcome(compiled, arguments), outcome(scope['plain'], arguments)
...         assert got == wanted, (arguments, got, wanted)
...         raised.add(isinstance(got[0], type))
...     return 'both' if len(raised) == 2 else 'raised' if True in raised else 'returned'
>>> vectors = [np.arange(size) for size in (0, 1, 7, 40)]
>>> grids = [np.arange(rows * columns).reshape(rows, columns) for rows, columns in ((0, 3), (3, 3), (4, 20), (9, 2))]
>>> near = (-41, -8, -1, 0, 1, 6, 7, 8, 40, 41)

>>> compare(shifted, '(a, b, lo, hi, k):\\n for i in range(lo, hi): a[i] += b[i + k]', vectors, vectors, near, near, (-1, 0, 2))
'both'
>>> compare(backwards, '(a, hi, lo):\\n for i in range(hi, lo, -1): a[i] = a[i - 1] + 1', vectors, near, near)
'both'
>>> compare(stepped, '(a, lo, hi):\\n for i in range(lo, hi, 3): a[2 * i + 1] = i', vectors, near, near)
'both'
>>> compare(mirrored, '(a, n):\\n for i in range(n): a[n - 1 - i] += i', vectors, near)
'both'
>>> compare(triangle, '(m, n):\\n for i in range(n):\\n  for j in range(i, n): m[i, j - i] += j', grids, range(-1, 6))
'both'
>>> compare(flattened, '(a, rows, width):\\n for i in range(rows):\\n  for j in range(3): a[i * width + j] += i + 1',
...         vectors, range(-1, 6), (-3, 0, 2, 3, 13))
'both'
>>> compare(clamped, '(a, b, n):\\n for i in range(len(b)): a[min(max(b[i] - 3, 0), n - 1)] += 1', vectors, vectors, near)
'both'
>>> compare(window, '(a, b, n):\\n for i in range(n):\\n  for j in range(max(i - 2, 0), min(i + 3, n)): a[i] += b[j]',
...         vectors, vectors, near)
'both'
>>> compare(masked, '(a, n):\\n for i in range(50): a[i & 7] += 1; a[i % n] += 2', vectors, near)
'both'
>>> compare(gathered, '(a, b):\\n for i in range(len(b)): a[b[i]] += 1', vectors, vectors)
'both'
>>> compare(optional, '(a, b):\\n for i in range(len(a)):\\n  if b is not None: a[i] += b[i]\\n  if i > 0: a[i] += a[i - 1]',
...         vectors, vectors + [None])
'both'
>>> compare(moves_counter, '(a, n):\\n for i in range(n):\\n  i += 2\\n  a[i] = 1', vectors, near)
'both'
>>> compare(moves_offset, '(a, n):\\n k = 0\\n for i in range(n):\\n  a[i + k] = -1\\n  if i & 1: k += 1', vectors, near)
'both'
>>> compare(shrinks, '(a):\\n for i in range(len(a)):\\n  a[i] = -1\\n  a = a[1:]', vectors)
'both'
>>> compare(stops, '(a, n):\\n for i in range(n):\\n  if a[i] == 5: return i\\n return -1', vectors, near)
'both'
>>> compare(survives, '(a, n):\\n i = -5\\n try:\\n  for i in range(n): a[i] = 2\\n except IndexError: pass\\n return i', vectors, near)
'returned'
>>> compare(in_field, '(a, b, n):\\n for i in range(n): a[i] += 1\\n for i in range(n):\\n  a[i] += 1\\n  if i == 1: a = b',
...         vectors, vectors, near)
'both'
>>> compare(divided, '(a, d):\\n for i in range(len(a)): a[i] = -1; a[i] = i / d', [np.zeros(0), np.zeros(20)], (0.0, 4.0))
'both'

Arithmetic that wraps, or is too large for a guard, is still checked:

>>> a = np.zeros(300, int)
>>> wrapping_byte(a, 260); a[:5].tolist(), int(a[256:].sum())
([2, 2, 2, 2, 1], 0)
>>> for k in (2**63 - 1, -2**63, 2**62, 2**41):
...     assert outcome(shifted, (a, a, 0, 3, k))[0] is IndexError
>>> outcome(flattened, (a, 3, 2**31 - 1))[0], outcome(below_zero, (a,))[0]
(<class 'IndexError'>, <class 'IndexError'>)

Vectorised loops give the bits of the serial ones, whatever the overlap, the strides and the alignment:

>>> def serial(out, x, y, scale):
...     for i in range(len(out)):
...         out[i] = x[i] * scale + y[i]
>>> layouts = [lambda m: m[:67], lambda m: m[1:68], lambda m: m[5:72], lambda m: m[100:167], lambda m: m[::3],
...            lambda m: m[66::-1]]
>>> noise = np.random.default_rng(1).random(200)
>>> for offset, places in itertools.product((0, 1), itertools.product(layouts, repeat=3)):
...     got = np.frombuffer(bytearray(offset) + noise.tobytes(), offset=offset)
...     wanted = noise.copy()
...     assert scaled_sum(*[place(got) for place in places], 1 / 3) == 66
...     serial(*[place(wanted) for place in places], 1 / 3)
...     assert got.tobytes() == wanted.tobytes()
>>> ordered_sum(noise) == float(np.add.accumulate(noise)[-1]), integer_sum(np.arange(1001, dtype='i4'))
(True, 500500)
>>> unchecked(noise)[:2] == (2 * noise[:2]).tolist()
True
"""
cimport cython
from libc.stdint cimport uint8_t


def shifted(long[:] a, long[::1] b, int lo, int hi, long k):
    cdef int i
    for i in range(lo, hi):
        a[i] += b[i + k]

def backwards(long[:] a, Py_ssize_t hi, Py_ssize_t lo):
    for i in range(hi, lo, -1):
        a[i] = a[i - 1] + 1

def stepped(long[:] a, int lo, int hi):
    cdef int i
    for i in range(lo, hi, 3):
        a[2 * i + 1] = i

def mirrored(long[::1] a, int n):
    cdef int i
    for i in range(n):
        a[n - 1 - i] += i

def triangle(long[:, ::1] m, int n):
    cdef int i, j
    for i in range(n):
        for j in range(i, n):
            m[i, j - i] += j

def flattened(long[::1] a, int rows, int width):
    cdef int i, j
    for i in range(rows):
        for j in range(3):
            a[i * width + j] += i + 1

def clamped(long[:] a, long[:] b, long n):
    for i in range(len(b)):
        a[min(max(b[i] - 3, 0), n - 1)] += 1

def window(long[:] a, long[:] b, int n):
    cdef int i, j
    for i in range(n):
        for j in range(max(i - 2, 0), min(i + 3, n)):
            a[i] += b[j]

def masked(long[:] a, int n):
    cdef int i
    for i in range(50):
        a[i & 7] += 1
        a[i % n] += 2

def gathered(long[:] a, long[:] b):
    for i in range(len(b)):
        a[b[i]] += 1

def optional(long[:] a, long[:] b):
    for i in range(len(a)):
        if b is not None:
            a[i] += b[i]
        if i > 0:
            a[i] += a[i - 1]

def moves_counter(long[:] a, int n):
    cdef int i
    for i in range(n):
        i += 2
        a[i] = 1

def moves_offset(long[:] a, int n):
    cdef int i, k = 0
    for i in range(n):
        a[i + k] = -1
        if i & 1:
            k += 1

def shrinks(long[:] a):
    for i in range(len(a)):
        a[i] = -1
        a = a[1:]

def stops(long[:] a, int n):
    cdef int i
    for i in range(n):
        if a[i] == 5:
            return i
    return -1

def survives(long[:] a, int n):
    cdef int i = -5
    try:
        for i in range(n):
            a[i] = 2
    except IndexError:
        pass
    return i

cdef class Box:
    cdef long[:] items

cdef void refill(Box box, long[:] items) noexcept:
    box.items = items

def in_field(a, long[:] b, int n):
    cdef Box box = Box()
    cdef int i
    box.items = a
    for i in range(n):
        box.items[i] += 1
    for i in range(n):
        box.items[i] += 1
        if i == 1:
            refill(box, b)

def divided(double[:] a, double d):
    for i in range(len(a)):
        a[i] = -1
        a[i] = i / d

def wrapping_byte(long[:] a, int n):
    cdef int i
    for i in range(n):
        a[<uint8_t>i] += 1

def below_zero(long[:] a):
    cdef size_t i
    for i in range(3):
        a[i - 1] = 0

def scaled_sum(double[:] out, const double[:] x, const double[:] y, double scale):
    cdef int i
    for i in range(out.shape[0]):
        out[i] = x[i] * scale + y[i]
    return i

def ordered_sum(double[::1] v):
    cdef double total = 0
    for i in range(len(v)):
        total += v[i]
    return total

def integer_sum(int[::1] v):
    cdef long total = 0
    for item in v:
        total += item
    return total

@cython.boundscheck(False)
@cython.wraparound(False)
def unchecked(double[:] v):
    cdef double[::1] out = v.copy()
    for i in range(len(v)):
        out[i] += v[i]
    return list(out)
