"""`prange` and `parallel()`: sharing iterations, reductions, private variables, and every way out."""
import os
import signal
import warnings

import numpy as np

from cython.parallel cimport parallel, prange, threadid


def visits(int start, int stop, int step, int threads):
    """
    Each schedule runs each iteration once.

    >>> import itertools
    >>> for case in itertools.product((0, 3, 49), (-1, 3, 50), (-7, -1, 1, 4), (1, 3)):
    ...     wanted = [5 * (i in range(*case[:3])) for i in range(50)]
    ...     assert visits(*case) == wanted, case
    """
    cdef int[::1] seen = np.zeros(50, np.intc)
    cdef int i
    with nogil:
        for i in prange(start, stop, step, num_threads=threads):
            seen[i] += 1
        with parallel(num_threads=threads):
            for i in prange(start, stop, step, schedule='static', chunksize=3):
                seen[i] += 1
            for i in prange(start, stop, step, schedule='dynamic', chunksize=2):
                seen[i] += 1
            for i in prange(start, stop, step, schedule='guided'):
                seen[i] += 1
            for i in prange(start, stop, step, schedule='runtime'):
                seen[i] += 1
    return list(seen)


def threads_used(bint wanted):
    """
    >>> threads_used(True), threads_used(False)
    ([0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 0, 0])
    """
    cdef int owner[6]
    cdef int i
    for i in prange(6, nogil=True, num_threads=3, use_threads_if=wanted):
        owner[i] = threadid()
    return owner


def reductions(int n):
    """
    >>> reductions(10)
    (1001, 3628800.0, 1024, 1023, 2, 491, 500, (45+10j))
    >>> reductions(0)
    (1000, 1.0, 2047, 0, 3, 1000, -1, 0j)
    """
    cdef long balance = 1000, both = 2047, either = 0, parity = 3, lowest = 1000, highest = -1
    cdef double product = 1
    cdef double complex rotation = 0
    cdef int i
    for i in prange(n, nogil=True, num_threads=3):
        if i < 3:
            balance += 5
        else:
            balance -= 2
        product *= i + 1
        both &= ~(1 << i)
        either |= 1 << i
        parity ^= i
        lowest = min(lowest, 500 - i)
        highest = max(500 - i, highest)
        rotation = rotation + i + 1j
    return balance, product, both, either, parity, lowest, highest, rotation


def reduction_of_objects(factor):
    """
    >>> reduction_of_objects(3)
    (136, -45)
    """
    cdef int i, total = 1, debt = 0
    for i in prange(10, nogil=True, num_threads=3):
        with gil:
            total += factor * i
            debt -= int(str(i))
    return total, debt


def privates(double[:, ::1] m):
    """
    >>> privates(np.arange(12.0).reshape(4, 3))
    (3, 30.0, 66.0)
    >>> privates(np.zeros((0, 3)))
    (-1, -1.0, 0.0)
    """
    cdef Py_ssize_t i = -1, j
    cdef double row_sum = -1, total = 0
    cdef double[::1] row
    for i in prange(m.shape[0], nogil=True, num_threads=3):
        row = m[i]
        row_sum = 0
        for j in prange(row.shape[0]):
            row_sum += row[j]
        total += row_sum
    return i, row_sum, total


def scale(double[:] v, Py_ssize_t n):
    """
    >>> a = np.ones(100); scale(a, 100); float(a.sum())
    200.0
    >>> scale(a, 101)
    Traceback (most recent call last):
    IndexError: Out of bounds on buffer access (axis 0)
    """
    for i in prange(n, nogil=True, num_threads=2):
        v[i] *= 2


cdef int share(int k, int bad) except -1 nogil:
    return 1000 // (bad - k)


cpdef long spread(int n, int bad) except -1 nogil:
    """
    This is called with the GIL, which the thread that raises needs.

    >>> spread(2, 2)
    1500
    >>> for bad in (0, 20, 39):
    ...     try:
    ...         spread(40, bad)
    ...     except ZeroDivisionError:
    ...         print('raised')
    raised
    raised
    raised
    """
    cdef int k
    cdef long total = 0
    for k in prange(n, num_threads=3):
        total += share(k, bad)
    return total


def find(long[:] v, long wanted):
    """
    >>> find(np.arange(100), 77), find(np.arange(100), -1)
    (77, 'absent')
    """
    cdef Py_ssize_t i
    for i in prange(v.shape[0], nogil=True, num_threads=3):
        if v[i] == wanted:
            break
    else:
        return 'absent'
    return i


cpdef long position(long[:] v, long wanted) noexcept nogil:
    """
    >>> position(np.arange(100), 98), position(np.arange(100), 100)
    (98, -1)
    """
    cdef Py_ssize_t i
    for i in prange(v.shape[0], num_threads=3, schedule='dynamic'):
        if v[i] != wanted:
            continue
        return i
    return -1


def with_objects(list log, int stop):
    """
    >>> log = []; with_objects(log, -1), sorted(log)
    ('0123', [0, 1, 2, 3])
    >>> with_objects([], 3)
    [3]
    >>> with_objects(None, -1)
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'append'
    """
    cdef int i
    for i in prange(4, nogil=True, num_threads=2):
        with gil:
            log.append(i)
            if i == stop:
                return [i]
    return ''.join(map(str, sorted(log)))


def phases(int failing, int breaking):
    """
    A thread that has left does not keep the others waiting at a barrier, and `break` ends only its own loop.

    >>> phases(-1, -1), phases(-1, 5)
    ((28, 8), (0, 8))
    >>> phases(1, -1)
    Traceback (most recent call last):
    KeyError: 1
    """
    cdef int first[8]
    cdef int i, total = 0, count = 0
    with nogil, parallel(num_threads=3):
        if threadid() == failing:
            with gil:
                raise KeyError(failing)
        for i in prange(8, schedule='dynamic'):
            first[i] = i
            if i == breaking:
                break
        else:
            for i in prange(8):
                total += first[7 - i]
        for i in prange(8, schedule='dynamic'):
            count += 1
    return total, count


def holding_gil():
    """
    >>> holding_gil()
    ([0, 1, 2], [0, 1, 2, 3, 4, 10, 11, 12, 13, 14])
    """
    cdef int i
    threads, items = [], []
    with parallel(num_threads=3):
        threads.append(threadid())
        for i in prange(5):
            items.append(i)
        for i in prange(5):
            items.append(10 + i)
    return sorted(threads), sorted(items)


def in_generator(int n):
    """
    >>> list(in_generator(5))
    [10, 20]
    """
    cdef int i, total = 0
    read = lambda: total
    for _ in range(2):
        for i in prange(n, nogil=True, num_threads=2):
            total += i
        yield read()


def child_exit_code():
    """
    >>> spread(2, 2), child_exit_code(), spread(2, 2)
    (1500, 0, 1500)
    """
    with warnings.catch_warnings():
        warnings.simplefilter('ignore')
        child = os.fork()
    if child == 0:
        code = 1
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(60)
            code = 0 if spread(2, 2) == 1500 else 2
        finally:
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def assigned_by_few_iterations(int n):
    """
    >>> assigned_by_few_iterations(100), assigned_by_few_iterations(3)
    ((True, 40, 7, 12), (False, 0, -1, 2))
    """
    cdef int i, round, multiple = -1, skipping = -1, repeated = -1
    cdef bint found = False
    for i in prange(n, nogil=True, num_threads=3, schedule="dynamic"):
        if i == 5:
            found = True
        if i % 20 == 0 and i < 50:
            multiple = i
        if i != 7:
            continue
        skipping = i
    with nogil, parallel(num_threads=3):
        for round in range(2):
            for i in prange(n):
                if i == (90 if round == 0 else min(n - 1, 12)):
                    repeated = i
    return found, multiple, skipping, repeated


def all_differ_from(int unwanted):
    """
    >>> all_differ_from(2), all_differ_from(20)
    (False, True)
    """
    cdef int i
    cdef bint holds = True
    for i in prange(10, nogil=True, num_threads=3):
        holds = holds & (i != unwanted)
    return holds
