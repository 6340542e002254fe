# test: compiled-only
import numpy as np
from numba import njit


@njit("(int64[:],)")
def set_order(values):
    """
    As in Numba:

    >>> set_order(np.array([17, 1, 33, 49, 2, 17, -5, 100, 64, 80, 96]))
    ([64, 1, 2, 80, 17, 96, 33, 100, 49, -5], 1)
    """
    seen = set()
    for x in values:
        seen.add(x)
    return list(seen), seen.pop()


@njit("(int64[:], int64[:])")
def set_algebra(x, y):
    """
    >>> x, y = np.random.default_rng(3).integers(-40, 40, (2, 50))
    >>> for pair in [(x, y), (x, x), (x[:3], x), (x[:0], y)]:
    ...     assert set_algebra(*pair) == set_algebra.py_func(*pair)
    """
    a, b = set(x), set(y)
    c = a.copy()
    c ^= b
    c.update(y[:5])
    c.discard(1000)
    return a | b, a & b, a - b, c, (a <= b, a < b, a == b, a >= b, a.isdisjoint(b), 3 in a)


@njit("(int64,)")
def set_churn(n):
    """
    Removed items must not fill the table.

    >>> set_churn(500)
    {499}
    >>> set_churn(-1)
    Traceback (most recent call last):
    KeyError: -1
    """
    live = {-2}
    live.remove(-2 if n > 0 else n)
    for i in range(n):
        live.add(i)
        live.discard(i - 1)
    return live


@njit("(Set(int64, True),)")
def reflected_set(members):
    """
    >>> members = {1, 2}
    >>> reflected_set(members), members
    (None, {2, 3})
    """
    members.remove(1)
    members.add(3)


@njit("(int64[:],)")
def counting(values):
    """
    >>> counting(np.array([5, 3, 5, 9, 3, 5]))
    ([(5, 3), (3, 2), (9, 1)], [1.5, 1.0, 0.5], [(0, 5), (1, 3), (2, 9)])
    """
    counts = {}
    halves = dict()
    for x in values:
        if x in counts:
            counts[x] += 1
        else:
            counts[x] = 1
        halves[x] = 0.5 * counts[x]
    return list(counts.items()), list(halves.values()), list(enumerate(counts))


@njit("(int64,)")
def dict_methods(key):
    """
    >>> dict_methods(2)
    (4, None, -1, 9, 7, (5, 7), 0, [1, 3], True)
    >>> dict_methods(8)
    Traceback (most recent call last):
    KeyError: 8
    """
    squares = {i: i * i for i in range(4)}
    del squares[0]
    results = squares.pop(key), squares.get(key), squares.get(key, -1), squares.setdefault(3, 0), squares.setdefault(5, 7)
    other = squares.copy()
    other.update({1: 1})
    is_equal = other == squares
    return (*results, squares.popitem(), squares.pop(5, 0), list(squares.keys()), is_equal)


@njit("(int64[:],)")
def dict_churn(keys):
    """
    >>> keys = np.random.default_rng(4).integers(0, 60, 3000)
    >>> dict_churn(keys) == dict_churn.py_func(keys)
    True
    """
    rows = {(-1, 0.5): np.zeros(1)}
    for step, k in enumerate(keys):
        key = (k << 32, k / 4)
        if key in rows:
            del rows[key]
        else:
            rows[key] = np.zeros(step % 5)
        if step % 97 == 5:
            rows.popitem()
    return [(key, len(row)) for key, row in rows.items()]


@njit("(int64,)")
def changed_while_looping(n):
    """
    >>> changed_while_looping(1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    RuntimeError: dictionary ... during iteration
    """
    table = {0: n}
    for key in table:
        table[key + 1] = n


@njit("(int64, float64, complex128)")
def hashes(i, x, z):
    """
    >>> for values in [(-1, -1.0, 1j), (2**62, 0.1, -2.5 + 0j), (-(2**63), 5e-324, 1e300j), (7, -np.inf, 0j)]:
    ...     assert hashes(*values) == hashes.py_func(*values)
    """
    return hash(i), hash(x), hash(z), hash((i, (x,)))
