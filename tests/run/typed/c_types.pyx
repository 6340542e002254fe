"""Structs, unions, enums, pointers, arrays, C tuples and function pointers."""
cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, malloc, qsort

cdef enum:
    SIDE = 3
    CELLS = SIDE * SIDE

cpdef enum Colour:
    RED = 1
    GREEN
    BLUE = 1 << 2

cdef struct Point:
    double x
    double y

ctypedef struct Shape:
    Point corners[2]
    int errno
    Colour colour

cdef struct Link:
    int value
    Link* next

cdef union Bits:
    float real
    unsigned int whole

cdef packed struct Packed:
    uint8_t tag
    int64_t value

ctypedef double (*Curve)(double) except? -1


def structs(Shape shape):
    """
    >>> structs({'corners': [{'x': 0, 'y': 1}, {'x': 2, 'y': 3}], 'errno': 4, 'colour': 2})
    {'corners': [{'x': 2.0, 'y': 3.0}, {'x': 8.0, 'y': 9.0}], 'errno': 5, 'colour': <Colour.GREEN: 2>}
    >>> structs({'errno': 4})
    Traceback (most recent call last):
    ValueError: No value specified for struct attribute 'corners'
    """
    cdef Shape* pointer = &shape
    pointer.corners[0] = shape.corners[1]
    pointer.corners[1] = [8, 9]
    pointer.errno += 1
    return shape


def linked():
    """
    >>> linked()
    [1, 2]
    """
    cdef Link second = Link(2, NULL)
    cdef Link first = {"value": 1, "next": &second}
    values = []
    link = &first
    while link:
        values.append(link.value)
        link = link.next
    return values


def layouts():
    """
    >>> layouts()
    ('0x3f800000', 9, 36, 8)
    """
    cdef Bits bits
    cdef int[SIDE][SIDE] grid
    bits.real = 1
    return hex(bits.whole), sizeof(Packed), sizeof(grid), sizeof(Point.x)


def enums(Colour colour):
    """
    >>> enums(BLUE)
    (<Colour.BLUE: 4>, True, 5, 9)
    """
    return colour, colour == Colour.BLUE, colour | RED, CELLS


def arrays(values):
    """
    >>> arrays(range(4))
    ([0, 1, 2, 3], [9, 1, 7, 8], [[1, 2, 3], [4, 5, 6]], [1, 2], True)
    >>> arrays([1])
    Traceback (most recent call last):
    IndexError: not enough values found during array assignment, expected 4, got 1
    """
    cdef int[4] a = values
    cdef int b[4]
    cdef int[2][3] table = [[1, 2, 3], [4, 5, 6]]
    b = a
    b[0] = 9
    b[2:4] = [7, 8]
    return a, b, table, a[1:3], 7 in b


cdef int ascending(const void* a, const void* b) noexcept nogil:
    return (<const int*>a)[0] - (<const int*>b)[0]


def pointers(list values):
    """
    >>> pointers([3, 1, 2])
    ([1, 2, 3], 3, 3)
    """
    cdef Py_ssize_t i, n = len(values)
    cdef int* data = <int*>malloc(n * sizeof(int))
    if data is NULL:
        raise MemoryError
    try:
        for i in range(n):
            data[i] = values[i]
        qsort(data, n, sizeof(int), ascending)
        end = data + n
        return [value for value in data[:n]], end - data, (end - 1)[0]
    finally:
        free(data)


cdef (int, double) split(double value) noexcept nogil:
    return <int>value, value - <int>value


def tuples((int, int) pair):
    """
    >>> tuples((1, 2))
    (2, 0.5, (2, 1), 2)
    """
    whole, part = split(2.5)
    cdef (int, int) swapped = (pair[1], pair[0])
    return whole, part, swapped, pair[-1]


cdef double inverse(double x):
    return 1 / x


def through_pointer(double x):
    """
    >>> through_pointer(-1), through_pointer(4)
    (-1.0, 0.25)
    >>> through_pointer(0)
    Traceback (most recent call last):
    ZeroDivisionError: float division
    """
    cdef Curve curve = inverse
    return curve(x)


def complex_numbers(double complex z):
    """
    >>> complex_numbers(1 + 2j)
    ((-3+5j), (1-2j), 2.0, (7+2j))
    """
    cdef double complex w = z
    w.real = 7
    return z * z + 1j, z.conjugate(), z.imag, w


cdef list collected(item, list into=[]):
    into.append(item)
    return into


cpdef int scaled(int value, int factor=2, int offset=0):
    return value * factor + offset


def optional_arguments():
    """A default is evaluated once, as in Python.

    >>> optional_arguments()
    (True, [3], 2, 3, 7, 5)
    >>> scaled(1, offset=1)
    3
    """
    first = collected(1)
    shared = first is collected(2)
    first.clear()
    return shared, collected(3, []), scaled(1), scaled(1, 3), scaled(1, 3, offset=4), scaled(1, offset=3)


def directives(int a, int b):
    """
    >>> directives(-7, 2)
    (-4, 1, -3.5, -3, -1, -3)
    """
    python = a // b, a % b, a / b
    with cython.cdivision(True):
        return python + (a // b, a % b, a / b)


@cython.overflowcheck(True)
def checked_product(int a, int b):
    """
    >>> checked_product(2**15, 2**15)
    1073741824
    >>> checked_product(2**16, 2**15)
    Traceback (most recent call last):
    OverflowError: value too large
    """
    return a * b


def powers(int a, int b, double x):
    """
    >>> powers(2, -1, -4.0)[:4]
    (4, 0.5, 16.0, 0.25)
    >>> isinstance(powers(2, -1, -4.0)[4], complex)
    True
    """
    cdef double root = (-x) ** -1.0
    return a ** 2, a ** b, x ** 2, root, x ** 0.5


def huge_literals(int n):
    """
    >>> huge_literals(3)
    (1e+50, 0.5, 8, b'abab')
    """
    cdef double large = 10 ** 50, small = 2 ** -1
    cdef int i, count = 0
    cdef const char* text = b"ab" * 2
    for i in range(2 ** n):
        count += 1
    return large, small, count, text


def array_slices():
    """
    >>> array_slices()
    ([1.0, 2.0, 3.0], [8.0, 9.0, 2.0])
    """
    cdef double[3] source = [1, 2, 3]
    cdef double[3] copy
    cdef double* pointer = copy
    with nogil:
        copy[:] = source[:]
        copy[1:3] = source[0:2]
    pointer[:] = [8, 9]
    return source, copy


def slice_length(int n):
    """
    >>> slice_length(2)
    [1, 2, 0]
    >>> slice_length(3)
    Traceback (most recent call last):
    ValueError: Assignment to slice of wrong length, expected 2, got 3
    """
    cdef int[2] source = [1, 2]
    cdef int[3] target = [0, 0, 0]
    with nogil:
        target[:n] = source
    return target


cdef enum Status:
    FINE
    BROKEN


cdef int status_of(int code) noexcept nogil:
    result = code
    if result < 0:
        result = BROKEN
    return result


cdef named_like_a_type(Point):
    return Point


def inferred_from_enumerators():
    """
    >>> inferred_from_enumerators()
    (5, 1, 'text')
    """
    return status_of(5), status_of(-5), named_like_a_type("text")


def unsigned_and_shifts(unsigned int u, int n):
    """
    >>> unsigned_and_shifts(2, 40)
    (4294967294, 4294967295, 1099511627776)
    """
    return -u, u - 3, 1 << n


def null_default(const char* text=NULL):
    """
    >>> null_default(), null_default(b"x")
    (None, b'x')
    """
    return None if text is NULL else text


def searched(item):
    """
    >>> searched(2), searched(5)
    ((True, True), (False, False))
    >>> searched([])  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    TypeError: unhashable type: 'list'
    """
    return item in [1, 2], item in {1, 2}
