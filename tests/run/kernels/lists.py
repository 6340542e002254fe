# test: compiled-only
import heapq

import numpy as np
from numba import literal_unroll, njit


@njit("(int64,)")
def methods(n):
    """
    >>> methods(4)
    ([7, 3, 9, 1, 1, 0, 5], 3, 2, 2, 3, True, False)
    """
    items = [i for i in range(n)]
    items.extend((1, 3))
    items.insert(-100, 5)
    items.insert(100, 7)
    taken = items.pop(3)
    items.remove(3)
    items.insert(-2, 9)
    items.reverse()
    return items, items.index(1), items.count(1), taken, items.index(1, -4, 6), 9 in items, 9.5 in items


@njit("(int64, int64, int64)")
def slices(start, stop, step):
    """
    >>> for bounds in [(1, 5, 1), (5, 1, 1), (-2, -9, -2), (0, 99, 3), (6, 0, -1)]:
    ...     deleted, assigned = list(range(7)), list(range(7))
    ...     del deleted[slice(*bounds)]
    ...     part = assigned[slice(*bounds)]
    ...     assigned[slice(*bounds)] = part[::-1]
    ...     assert slices(*bounds) == (part, deleted, assigned)
    >>> slices(0, 1, 0)
    Traceback (most recent call last):
    ValueError: slice step cannot be zero
    """
    deleted, assigned = list(range(7)), list(range(7))
    del deleted[start:stop:step]
    part = assigned[start:stop:step]
    assigned[start:stop:step] = part[::-1]
    return part, deleted, assigned


@njit("(int64,)")
def arrays_as_items(index):
    """
    >>> arrays_as_items(-1)
    ([3, 1, 2, 1, 2], 2)
    >>> arrays_as_items(5)
    Traceback (most recent call last):
    IndexError: list index out of range
    """
    rows = [np.zeros(n) for n in range(4)]
    rows[0] = rows.pop()
    rows += rows[1:]
    kept = rows[index]
    lengths = [len(row) for row in rows]
    rows.clear()
    return lengths, len(kept)


@njit("(int64,)")
def operators(n):
    """
    >>> operators(2)
    ([1, 2, 1, 2, 3], [], [True, False, True, True, False, True])
    """
    a = [1, n]
    b = a * n + [3]
    return b, 0 * a, [a < b, b <= a, a == [1, 2], a != b, a is a.copy(), bool(a)]


@njit("(float64[:],)")
def read_before_added(heights):
    """
    >>> read_before_added(np.array([2.0, 1.0, 3.0, 0.5]))
    [-1, 0, -1, 2]
    """
    stack = []
    taller = []
    for i in range(len(heights)):
        while stack and heights[stack[-1]] < heights[i]:
            stack.pop()
        taller.append(stack[-1] if stack else -1)
        stack.append(i)
    return taller


@njit("(int64,)")
def widened_by_later_items(n):
    """
    >>> widened_by_later_items(3)
    ([0.0, 0.5, 1.0], [0.0, 2.5], [0, 1, 2])
    """
    steps = []
    whole = []
    x = 0
    for i in range(n):
        whole.append(i)
        steps.append(x)
        x += 0.5
    started = [0]
    started.append(2.5)
    return steps, started, whole


@njit("(int64,)")
def nested(n):
    """
    >>> nested(3)
    [[(1, 0.0), (2, 0.0)], [(2, 0.5)], []]
    """
    edges = [[(0, 0.0) for _ in range(0)] for _ in range(n)]
    for i in range(n):
        for j in range(i + 1, n):
            edges[i].append((j, i / 2))
    return edges


@njit("(int64[:],)")
def sorting(values):
    """
    >>> values = np.random.default_rng(1).integers(0, 50, 100)
    >>> plain = values.tolist()
    >>> ascending, descending, by_digit, pairs = sorting(values)
    >>> ascending == sorted(plain), descending == sorted(plain, reverse=True)
    (True, True)
    >>> by_digit == sorted(plain, key=lambda x: x % 10, reverse=True), pairs == sorted((x % 3, x) for x in plain)
    (True, True)
    """
    by_digit = list(values)
    by_digit.sort(key=lambda x: x % 10, reverse=True)
    return sorted(values), sorted(values, reverse=True), by_digit, sorted([(x % 3, x) for x in values])


@njit("(int64[:],)")
def heaps(values):
    """
    >>> values = np.random.default_rng(2).integers(0, 20, 30)
    >>> heaps(values) == heaps.py_func(values)
    True
    >>> heaps(values[:0])
    Traceback (most recent call last):
    IndexError: index out of range
    """
    heap = [(x, i) for i, x in enumerate(values)]
    heapq.heapify(heap)
    taken = [heapq.heappop(heap), heapq.heappushpop(heap, (7, -1)), heapq.heapreplace(heap, (9, -2))]
    heapq.heappush(heap, (3, -3))
    return heap, taken, heapq.nsmallest(2, heap), heapq.nlargest(3, heap)


@njit("(List(int64, True), List(int64, True))")
def reflected(a, b):
    """
    >>> a, b = [1, 2], [3]
    >>> reflected(a, b) is a, a, b
    (True, [1, 2, 1], [2])
    >>> reflected(a, a)
    [4, 2, 1, 3]
    >>> a = [0]
    >>> reflected(a, [-1])
    Traceback (most recent call last):
    ValueError: negative
    >>> a
    [0, 1]
    >>> reflected([1, 2.5], [1])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: can't unbox heterogeneous list: ...
    """
    a.append(len(b))
    if b[0] < 0:
        raise ValueError("negative")
    b[0] = len(a) - (a is not b)
    return a


@njit("(int64[:],)")
def iterators(values):
    """
    >>> iterators(np.arange(6))
    (0, [(1, 2), (3, 4)], -1, [1, 9, 25], [])
    >>> iterators(np.arange(0))
    Traceback (most recent call last):
    StopIteration
    """
    rest = iter(values)
    squares = filter(lambda x: x % 2, map(lambda a, b: a * b, values, values))
    return next(rest), list(zip(rest, rest)), next(rest, -1), list(squares), list(squares)


@njit("(int64,)")
def one_display_with_two_types(n):
    """
    >>> one_display_with_two_types(2**60 + 1)
    ([1152921504606846977], [0.5], 1)
    """

    def alone(x):
        return [x for _ in range(1)]

    odd = 0
    for item in literal_unroll((n, 2.0)):
        items = []
        items.append(item)
        odd += int(items[0] % 2)
    return alone(n), alone(0.5), odd
