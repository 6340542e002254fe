from numba import njit, types
from numba.typed import List


@njit("(int64,)")
def never_filled(n):
    items = []
    return items[n]  # error: the type of these items cannot be inferred, since nothing adds any


@njit("(int64,)")
def mixed(n):
    items = [n]
    items.append((n, n))  # error: list[int64] cannot hold (int64, int64)


@njit("(int64,)")
def holds_itself(n):
    items = []
    items.append(items)  # error: the type of these items cannot be inferred


@njit("(float64,)")
def loses_fraction(x):
    items = List.empty_list(types.int64)
    items.append(x)  # warning: this list[int64] would have to hold float64; the kernel will run as ordinary Python
