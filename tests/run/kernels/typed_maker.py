# test: compiled-only
from numba import njit
from numba.typed import List


@njit("(int64,)")
def halves(n):
    """
    >>> halves(2)[1]
    0.5
    """
    return List([i / 2 for i in range(n)])
