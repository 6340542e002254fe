"""Loops of C values that only a signal ends."""
from array import array


def announced():
    cdef unsigned long state = 1
    try:
        print("looping", flush=True)
        while state:
            state = state * 3
    finally:
        print("cleaned up")


def in_pieces(long start, long stop, long step, long wanted):
    cdef long i = -1, total = 0
    for i in range(start, stop, step):
        if i == wanted:
            break
        total += i
    else:
        return total, i, True
    return total, i, False


def endless_range(long n):
    cdef long i
    cdef double x = 0
    for i in range(n):
        x = x * 0.5 + i
    return x


cdef double stepped(double x, long n):
    cdef long i, j
    for i in range(n):
        for j in range(100):
            x = x * 0.5 + j
    return x


def endless_callee(long n):
    return stepped(1, n)


def endless_steps(long n):
    cdef double[::1] cells = array("d", range(40))
    cdef long step, i, j
    for step in range(n):
        for i in range(cells.shape[0]):
            for j in range(i):
                cells[i] = cells[i] * 0.5 + cells[j] * 0.25
    return cells[0]


def endless_objects(n):
    cdef list items = [0]
    cdef long i
    for i in range(n):
        items[0] = i
