"""C declarators, structs, unions, enums and typedefs."""

ctypedef int (*operation)(int, int) noexcept nogil
ctypedef int[3] triple

cdef struct Node

cdef struct Node:
    int value
    Node* next

cdef packed struct Packed:
    char tag
    int value

ctypedef union Bits:
    float real
    unsigned int whole

cdef struct Shape:
    triple sides
    operation combine

cdef enum Level:
    LOW, MIDDLE = 5,
    HIGH
    DOUBLE = HIGH * 2

cpdef enum Suit:
    CLUBS = 1
    HEARTS

cdef extern from *:
    """
    typedef unsigned short narrow_t;
    struct c_pair { int left_value, unlisted, right_value; };
    static int c_counter = 3;
    #define TWICE(x) (2 * (x))
    enum { C_LIMIT = 4 };
    """
    ctypedef int narrow_t
    struct Pair "c_pair":
        int left "left_value"
        int right "right_value"
    int counter "c_counter"
    int twice "TWICE"(int)
    enum: LIMIT "C_LIMIT"

cdef:
    int first = 1, *pointer_to_first = &first
    const char* greeting = "hello"


cdef int add(int a, int b) noexcept nogil:
    return a + b


cdef int multiply(int a, int b) noexcept nogil:
    return a * b


cdef operation pick(bint product):
    return multiply if product else add


def function_pointers():
    """
    >>> function_pointers()
    (7, 12, 12, 9)
    """
    cdef int (*table[2])(int, int) noexcept nogil
    cdef Shape shape
    table[0] = add
    table[1] = &multiply
    shape.combine = add
    shape.sides = [2, 3, 7]
    return table[0](3, 4), table[1](3, 4), pick(True)(3, 4), shape.combine(shape.sides[0], shape.sides[2])


def arrays():
    """
    >>> arrays()
    ([[0, 1, 2], [10, 11, 12]], 12, 11, (24, 24, 16, 8))
    """
    cdef int after[2][3]
    cdef int[2][3] before
    cdef int *pointers[2]
    cdef int (*row)[3]
    cdef int i, j
    for i in range(2):
        for j in range(3):
            after[i][j] = before[i][j] = 10 * i + j
        pointers[i] = after[i]
    row = &before[1]
    return after, row[0][2], pointers[1][1], (sizeof(after), sizeof(before), sizeof(pointers), sizeof(row))


def named_array_dimensions():
    """
    >>> named_array_dimensions()
    (2, 3)
    """
    cdef Node[2][3] grid
    return sizeof(grid) // sizeof(grid[0]), sizeof(grid[0]) // sizeof(Node)


def basic_types():
    """
    >>> basic_types()
    (1, 2, 4, 8, 8, 16, 8, 12)
    """
    return (sizeof(signed char), sizeof(unsigned short int), sizeof(unsigned), sizeof(long long int),
            sizeof(float complex), sizeof(double complex), sizeof(const char**), sizeof(triple))


def records():
    """
    >>> records()
    (3, 5, '0x3f800000', {'tag': 1, 'value': 2})
    """
    cdef Node tail = Node(2, NULL)
    cdef Node head = Node(value=1, next=&tail)
    cdef Packed both = {"tag": 1, "value": 2}
    cdef Bits bits
    bits.real = 1
    return head.value + head.next.value, sizeof(Packed), hex(bits.whole), both


def enumerations():
    """
    >>> enumerations()
    (0, 5, 6, 12, 6)
    >>> Suit.HEARTS.name, int(Suit.HEARTS)
    ('HEARTS', 2)
    """
    cdef Level level = Level.HIGH
    return LOW, MIDDLE, HIGH, DOUBLE, level


def externals(narrow_t small):
    """
    >>> externals(65535)
    (65535, 2, {'left': 3, 'right': 8}, 16)
    >>> externals(65536)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    OverflowError: ...
    """
    cdef Pair pair
    cdef int[LIMIT] sized
    pair.left = counter
    pair.right = twice(LIMIT)
    return small, sizeof(narrow_t), pair, sizeof(sized)


def module_variables():
    """
    >>> module_variables()
    (1, b'hello')
    """
    return pointer_to_first[0], greeting


def tuples(int a):
    """
    >>> tuples(2)
    ((2, (0.5, 3)), 3)
    """
    cdef (int, (double, int)) nested = (a, (0.5, a + 1))
    return nested, nested[1][1]
