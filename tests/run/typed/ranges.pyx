"""Every C `range` loop visits what Python's does, whatever the types of its bounds and its counter."""
import itertools

ctypedef fused bound:
    signed char
    unsigned char
    int
    unsigned int
    long long
    size_t

ctypedef fused other_bound:
    int
    unsigned int
    long long
    size_t

LIMITS = {
    "signed char": (-2**7, 2**7 - 1), "unsigned char": (0, 2**8 - 1), "int": (-2**31, 2**31 - 1),
    "unsigned int": (0, 2**32 - 1), "long long": (-2**63, 2**63 - 1), "size_t": (0, 2**64 - 1),
}


def edges(name):
    low, high = LIMITS[name]
    return sorted({v for v in (low, low + 1, low + 9, -3, 0, 1, 7, high - 9, high - 1, high) if low <= v <= high})


def first_of_one_type(bound start, bound stop, long step):
    cdef bound k
    seen = []
    for k in range(start, stop, step):
        seen.append(k)
        if len(seen) == 4:
            break
    return seen


def one_type():
    """
    >>> one_type()
    []
    """
    return [
        (name, start, stop, step)
        for name in LIMITS
        for start, stop, step in itertools.product(edges(name), edges(name), (1, -1, 7, -7, 100, 2**62, -2**63))
        if first_of_one_type[name](start, stop, step) != list(itertools.islice(range(start, stop, step), 4))
    ]


def count_up_to_four(bound start, other_bound stop, bint upwards):
    cdef int count = 0
    cdef long long k
    if upwards:
        for k in range(start, stop):
            count += 1
            if count == 4:
                break
    else:
        for k in range(start, stop, -3):
            count += 1
            if count == 4:
                break
    return count


def two_types():
    """
    >>> two_types()
    []
    """
    return [
        (first, second, start, stop, step)
        for first in LIMITS
        for second in ("int", "unsigned int", "long long", "size_t")
        for start, stop, step in itertools.product(edges(first), edges(second), (1, -3))
        if count_up_to_four[first, second](start, stop, step == 1) != len(list(itertools.islice(range(start, stop, step), 4)))
    ]


def untyped_counter(size_t n, int m):
    """
    >>> untyped_counter(2, -2)
    ([-2, -1, 0, 1], [2, 1, 0], [-2, -1, 0, 1], [])
    """
    return [k for k in range(-2, n)], [k for k in range(n, -1, -1)], [k for k in range(m, n)], [k for k in range(n, m)]


def step_without_gil(long first, long last, long step):
    """
    >>> step_without_gil(1, 10, 4), step_without_gil(10, 1, -4), step_without_gil(1, 10, -1)
    (15, 18, 0)
    >>> step_without_gil(1, 10, 0)
    Traceback (most recent call last):
    ValueError: range() arg 3 must not be zero
    """
    cdef long k, total = 0
    with nogil:
        for k in range(first, last, step):
            total += k
    return total


def counter_afterwards(int n):
    """The body may change the counter and the bound without changing the loop.

    >>> counter_afterwards(7), counter_afterwards(0)
    ((3, 106, 'else'), (0, -5, 'else'))
    """
    cdef int k = -5, trips = 0
    for k in range(0, n, 3):
        k += 100
        n = 0
        trips += 1
    else:
        return trips, k, "else"


def object_bounds(start, stop):
    """
    >>> object_bounds(True, 3)
    [1, 2]
    >>> object_bounds(0, 2.0)
    Traceback (most recent call last):
    TypeError: 'float' object cannot be interpreted as an integer
    """
    cdef int k
    return [k for k in range(start, stop)]


def for_from(int n):
    """
    >>> for_from(3)
    ([0, 1, 2], 3, [2, 1, 0], [1, 3, 5], [0, 2])
    """
    cdef int i, j
    cdef unsigned int u
    up, down, odd, skipping = [], [], [], []
    for i from 0 <= i < n:
        up.append(i)
    for u from n > u >= 0:
        down.append(u)
    for x from 0 < x <= 2 * n by 2:
        odd.append(x)
    for j from 0 <= j < n:
        skipping.append(j)
        j += 1
    return up, i, down, odd, skipping
