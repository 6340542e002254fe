"""C values whose spelling differs between C and C++, and reads that must not move past writes."""
cdef extern from *:
    """
    static int v_shadowed = 5;
    typedef struct { unsigned flag : 1; const char *name; long hidden; short count; } partial;
    #define TWICE(x) \\
        ((x) + (x))
    """
    int outer "v_shadowed"
    ctypedef struct partial:
        int count
        char *name
        bint flag
    int TWICE(int x)

cdef enum Colour:
    red = 1
    green = 2

cdef struct Outer:
    Inner inner[2]
    Outer *next

cdef struct Inner:
    int values[3]
    Colour colour

ctypedef int (*Step)(int *) noexcept


def approximate_declarations():
    """
    >>> approximate_declarations()
    (6, 3, b'a??/"\\n', True, 12)
    """
    cdef int shadowed = 1
    cdef partial value = partial(3, b'a??/"\n', True)
    return shadowed + outer, value.count, value.name, value.flag, TWICE(shadowed + outer)


def records():
    """
    >>> records()
    ({'values': [1, 2, 3], 'colour': 3}, 7)
    """
    cdef Outer whole
    whole.next = &whole
    whole.inner[1] = Inner([1, 2, 3], <Colour>(red | green))
    whole.inner[0] = whole.next.inner[1]
    whole.inner[1].values[0] = 7
    return whole.inner[0], whole.next.next.inner[1].values[0]


cdef int advance(int *counter) noexcept:
    counter[0] += 1
    return counter[0]


def reads_in_order():
    """
    >>> reads_in_order()
    (12, 234, 2, 1)
    """
    cdef int counter = 1, a = 1, b = 2
    cdef int[1] cell = [2]
    cdef Step step = advance
    cdef int first = counter * 10 + step(&counter)
    cdef int second = cell[0] * 100 + advance(cell) * 10 + advance(cell)
    a, b = b, a
    return first, second, a, b


def extreme_literals():
    """
    >>> extreme_literals()
    (-9223372036854775808, 18446744073709551615, -2147483648, -0.0, inf, 5e-324, 0.10000000149011612, 255)
    """
    cdef long long lowest = -9223372036854775808
    cdef unsigned long long highest = 18446744073709551615
    cdef int lowest_int = -2147483648
    cdef double negative_zero = -0.0, infinite = 1e999, tiny = 5e-324
    cdef float tenth = 0.1
    cdef unsigned char byte = 0
    return lowest, highest, lowest_int, negative_zero, infinite, tiny, tenth, <unsigned char>~byte


def suspended_c_values(double[:] view, int größe):
    """
    >>> from array import array
    >>> list(suspended_c_values(array("d", [0.5, 1.5]), 2))
    [0.5, 1.5, (1, 3)]
    >>> items = array("d", [0.5])
    >>> abandoned = suspended_c_values(items, 1)
    >>> next(abandoned)
    0.5
    >>> del abandoned
    >>> items.append(0)
    """
    cdef int[2] seen = [0, 0]
    cdef int *cursor = seen
    cdef int i
    for i in range(größe):
        yield view[i]
        cursor[i] = 2 * i + 1
    yield seen[0], seen[1]
