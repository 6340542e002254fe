# test: compiled-only
"""The objects that Numba's decorators give, seen from Python.

>>> import pickle, sys, warnings
>>> "numba" in sys.modules
False

Arguments bind as Python binds them, and convert as a signature says.

>>> scaled(np.ones(3)), scaled(np.ones(3), 3.9), scaled(offset=1, values=np.ones(4)[::2])
(6.0, 9.0, 5.0)
>>> scaled(np.ones(3), values=1)
Traceback (most recent call last):
TypeError: scaled() got multiple values for argument 'values'
>>> scaled(np.ones(3), size=1)
Traceback (most recent call last):
TypeError: scaled() got an unexpected keyword argument 'size'
>>> scaled(np.ones(3, np.float32))
Traceback (most recent call last):
TypeError: No matching definition for argument type(s) float32[::1], int64, float64
>>> [width(each) for each in (np.int8(1), 1, True, np.float32(1), 1.0, np.uint8(1), 1)]
[-112, 400, -112, 400.0, 400.0, 400, 400]
>>> scaled.py_func([1, 2], 2, 0.5), scaled.__name__, scaled.__doc__, scaled.signatures
(6.5, 'scaled', 'Sums.', [(float64[:], int32, float64)])
>>> Holder().twice(2.0)
4.0

A read-only array is accepted where it is never written.

>>> fixed = np.frombuffer(np.ones(3).tobytes())
>>> scaled(fixed), combine(fixed, np.zeros(3), np.zeros(3), np.zeros(3))
(6.0, 12.0)
>>> for position in range(1, 4):
...     try:
...         combine(*[fixed if each == position else np.zeros(3) for each in range(4)])
...     except TypeError as error:
...         print("read-only" in str(error))
True
True
True

Ufuncs are NumPy's own.

>>> type(add) is np.ufunc, add.types, add.identity, type(cumulative) is np.ufunc, cumulative.signature
(True, ['ii->i', 'dd->d'], 0, True, '(n)->(n)')
>>> add(np.int8(1), np.arange(2, dtype=np.int16)), add.reduce(np.ones((2, 3)), axis=None), add.reduce(np.ones(0))
(array([1, 2], dtype=int32), np.float64(6.0), np.float64(0.0))
>>> cumulative(np.ones((2, 3)), axis=0).tolist()
[[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]]
>>> positive(np.arange(2000.0, -2000, -1).reshape(40, 100)[:, ::3])
Traceback (most recent call last):
ValueError: negative

A type that was not compiled runs as Python, in a ufunc too.

>>> with warnings.catch_warnings():
...     warnings.simplefilter("ignore", numba.NumbaPerformanceWarning)
...     print(unseen(1, 2, 3, last=4), larger.accumulate(np.array([1, 3, 2])), shifted(np.eye(2), 1, np.empty((2, 2))))
(1, (2, 3), 4) [1 3 3] [[2. 1.]
 [1. 2.]]

They are pickled by name.

>>> [pickle.loads(pickle.dumps(each)) is each for each in (scaled, add, cumulative, larger, shifted, alias)]
[True, True, True, True, True, True]

With `nogil`, another thread runs while a kernel does. Without that, this would give up and give False.

>>> import threading
>>> flags = np.zeros(2)
>>> def answer():
...     while flags[0] == 0:
...         pass
...     flags[1] = 1
>>> thread = threading.Thread(target=answer)
>>> thread.start(); wait_for_answer(flags); thread.join()
True

Types:

>>> numba.float64[:, ::1](numba.typeof(np.ones((2, 2)).T), numba.typeof((1, 2.0)), numba.optional(numba.b1))
float64[:, ::1](float64[::1, :], Tuple((int64, float64)), Optional(bool))
>>> numba.uint8(257), np.zeros(1, numba.int16).dtype, isinstance(numba.intp, numba.types.Integer)
(np.uint8(1), dtype('int16'), True)
>>> numba.set_num_threads(1); numba.get_num_threads(), threads()
(1, (1, 0))
>>> numba.set_num_threads(0)  # doctest: +ELLIPSIS
Traceback (most recent call last):
ValueError: The number of threads must be between 1 and ...
>>> import_missing()
Traceback (most recent call last):
ModuleNotFoundError: No module named 'numba.core.ir' in pyxc's interface for Numba code
"""

import numba
import numpy as np
from numba import guvectorize, njit, vectorize


@njit("f8(f8[:], i4, f8)")
def scaled(values, factor=2, offset=0.0):
    """Sums."""
    total = offset
    for value in values:
        total += value * factor
    return total


@njit(["i1(i1)", "i8(i8)", "f8(f8)"])
def width(x):
    return x * 400


@njit
def fill_first(values):
    values[0] = 1


@njit("f8(f8[::1], f8[::1], f8[::1], f8[::1])")
def combine(source, in_place, through_view, through_call):
    in_place += source
    through_view.reshape(3, 1).T[:] = 2 * source[::-1]
    fill_first(through_call[1:])
    return (source * 3).sum() + np.sum(source)


class Holder:
    @staticmethod
    @njit("f8(f8)")
    def twice(x):
        return 2 * x


def _negated(x):
    return -x


alias = njit("f8(f8)")(_negated)


@vectorize(["i4(i4, i4)", "f8(f8, f8)"], identity=0)
def add(a, b):
    return a + b


@vectorize(["f8(f8)"])
def positive(x):
    if x < 0:
        raise ValueError("negative")
    return x


@guvectorize(["(f8[:], f8[:])"], "(n)->(n)")
def cumulative(values, out):
    total = 0.0
    for index in range(len(values)):
        total += values[index]
        out[index] = total


@njit
def unseen(first, *rest, last):
    return first, rest, last


@vectorize
def larger(a, b):
    return max(a, b)


@guvectorize("(n),()->(n)")
def shifted(values, amount, out):
    out[:] = values + amount


@njit("b1(f8[:])", nogil=True)
def wait_for_answer(flags):
    flags[0] = 1
    for _ in range(10**9):
        # A copy is a call that the C compiler cannot see through, so the flag is read again.
        if flags.copy()[1] == 1:
            return True
    return False


@njit("()")
def threads():
    numba.set_num_threads(numba.get_num_threads())
    return numba.get_num_threads(), numba.get_thread_id()


def import_missing():
    import numba.core.ir
