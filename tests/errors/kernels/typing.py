from numba import njit


@njit
def inner(x):
    return x + None  # error: cannot apply '+' to float64 and None


@njit("f8(f8)")
def outer(x):
    return inner(x)


@njit("(b1,)")
def conflict(flag):
    x = 1 if flag else 2
    if flag:
        x = (1, 2)
    return x  # error: 'x' may be (int64, int64) or int64 here


@njit("(b1,)")
def conflict_that_nothing_reads(flag):
    x = 1
    if flag:
        x = (1, 2)
    return flag


@njit("(b1,)")
def two_results(flag):
    if flag:
        return 1
    return 1, 2  # error: no type holds both


@njit("(i8,)")
def mixed_tuple(i):
    return (1, 2.5)[i]  # error: must be constant


@njit("(i8,)")
def misspelt(n):
    return m  # error: 'm' is not defined


@njit("(i8,)")
def unassigned(n):
    for _ in range(n):
        y = y + 1  # error: 'y' is read before it is assigned


@njit("(i8,)")
def wrong_count(n):
    return inner(n, n)  # error: inner() cannot take 2 arguments


@njit("(i8,)")
def wrong_unpacking(n):
    a, b = n, n, n  # error: cannot unpack 3 values into 2 targets


@njit("(i8,)")
def grows(n):
    x = None
    for _ in range(n):  # error: changes with every turn
        x = (x,)
    return x


@njit("(int64,)")
def loops_over_a_class(n):
    table = {0: n}
    for key in Exception:  # warning: the kernel will run as ordinary Python
        table[key + 1] = n
