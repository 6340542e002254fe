"""Each kind of type slot."""
cimport cython


cdef class Number:
    """
    >>> n = Number(6)
    >>> n + 1, 1 + n, n - 1, 2 * n, n ** 2, pow(n, 2, 5), -n, bool(n), bool(Number(0)), hash(n), hash(Number(-1))
    (7, 'reflected', 5, 12, 36, 1, -6, True, False, 6, -2)
    >>> int(n), float(n), list(range(10))[n], repr(n), str(n)
    (6, 6.0, 6, 'Number(6)', 'six')
    >>> 1 - n
    Traceback (most recent call last):
    TypeError: unsupported operand type(s) for -: 'int' and 'special_methods.Number'
    >>> n += 4
    >>> n
    Number(10)
    >>> class Child(Number): pass
    >>> Child(1) + Number(2), 1 + Child(2), n.__radd__(n)
    (3, 'reflected', 'reflected')
    """
    cdef long value

    def __init__(self, value):
        self.value = value

    def __add__(self, other):
        return self.value + int(other)

    def __radd__(self, other):
        return "reflected"

    def __sub__(self, long other):
        return self.value - other

    def __rmul__(self, other):
        return self.value * other

    def __pow__(self, other, modulus):
        return pow(<object>self.value, other, modulus)

    def __iadd__(self, long other):
        self.value += other
        return self

    def __neg__(self):
        return -self.value

    def __bool__(self):
        return self.value != 0

    def __hash__(self):
        return self.value

    def __int__(self):
        return self.value

    def __index__(self):
        return self.value

    def __float__(self):
        return <double>self.value

    def __repr__(self):
        return f"Number({self.value})"

    def __str__(self):
        return "six"


cdef class Multiplier(Number):
    """
    >>> Multiplier(2) * 5, 7 * Multiplier(2)
    ('forward', 14)
    """
    def __mul__(self, other):
        return "forward"


@cython.c_api_binop_methods(True)
cdef class EitherSide:
    """
    >>> EitherSide() + 1, 1 + EitherSide()
    (('EitherSide', 'int'), ('int', 'EitherSide'))
    """
    def __add__(left, right):
        return type(left).__name__, type(right).__name__


cdef class Row:
    """
    >>> row = Row()
    >>> row[0] = 5
    >>> len(row), row[0], row[-1], 5 in row, 7 in row, list(row), list(reversed(row)), Row.__len__.__doc__
    (3, 5, 3, True, False, [5, 2, 3], [3, 2, 5], 'How many.')
    >>> del row[0]
    Traceback (most recent call last):
    NotImplementedError: Subscript deletion not supported by special_methods.Row
    >>> row(1, 2, scale=10)
    30
    """
    cdef list items

    def __cinit__(self):
        self.items = [1, 2, 3]

    def __len__(self):
        """How many."""
        return len(self.items)

    def __getitem__(self, Py_ssize_t index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        yield from self.items

    def __call__(self, *values, scale=1):
        return sum(values) * scale


cdef class Odd:
    """
    >>> len(Odd())
    Traceback (most recent call last):
    ValueError: __len__() should return >= 0
    >>> Odd()[0]
    Traceback (most recent call last):
    RecursionError: maximum recursion depth exceeded
    >>> 1 in Odd(), bool(Odd())
    (True, False)
    >>> "text" in Odd()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: ...
    """
    def __len__(self):
        return -1

    def __getitem__(self, key):
        return (<object>self)[key]

    def __contains__(self, int value):
        return -value

    def __bool__(self):
        return


cdef class Countdown:
    """
    >>> list(Countdown(3))
    [2, 1, 0]
    """
    cdef int left

    def __cinit__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


@cython.total_ordering
cdef class Ranked:
    """
    >>> import operator
    >>> tests = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]
    >>> all(test(Ranked(a), Ranked(b)) == test(a, b) for test in tests for a in (1, 2) for b in (1, 2))
    True
    >>> Ranked(1) == 1, Ranked.__hash__
    (False, None)
    >>> Ranked(1) >= 1
    Traceback (most recent call last):
    TypeError: '>=' not supported between instances of 'special_methods.Ranked' and 'int'
    """
    cdef int rank

    def __init__(self, rank):
        self.rank = rank

    def __eq__(self, other):
        return self.rank == (<Ranked>other).rank if isinstance(other, Ranked) else NotImplemented

    def __lt__(self, other):
        return self.rank < (<Ranked>other).rank if isinstance(other, Ranked) else NotImplemented


cdef class Operation:
    """
    >>> Operation() < 0, Operation() != 0, 0 < Operation()
    (0, 3, 4)
    """
    def __richcmp__(self, other, int operation):
        return operation


cdef class Attributes:
    """
    >>> bag = Attributes()
    >>> bag.colour = "red"
    >>> bag.colour, bag.stored
    ('red', {'colour': 'red'})
    >>> del bag.colour
    >>> hasattr(bag, "colour")
    False
    >>> Upper().stored, Upper().loud, hasattr(Upper(), "colour")
    ({}, 'LOUD', False)
    """
    cdef readonly dict stored

    def __cinit__(self):
        self.stored = {}

    def __getattr__(self, name):
        if name not in self.stored:
            raise AttributeError(name)
        return self.stored[name]

    def __setattr__(self, name, value):
        self.stored[name] = value

    def __delattr__(self, name):
        del self.stored[name]


cdef class Upper(Attributes):
    def __getattribute__(self, name):
        return name.upper() if name == "loud" else object.__getattribute__(self, name)


cdef class Descriptor:
    """
    >>> class Host:
    ...     slot = Descriptor()
    >>> Host.slot, Host().slot
    ((True, 'Host'), (False, 'Host'))
    >>> Host().slot = 3
    set 3
    >>> del Host().slot
    Traceback (most recent call last):
    NotImplementedError: __delete__
    """
    def __get__(self, instance, owner):
        return instance is None, owner.__name__

    def __set__(self, instance, value):
        print("set", value)


cdef class Stream:
    """
    >>> async def consume():
    ...     return await Stream(), [item async for item in Stream()]
    >>> try:
    ...     consume().send(None)
    ... except StopIteration as stop:
    ...     stop.value
    ('awaited', [1, 2])
    """
    cdef int count

    def __await__(self):
        yield from ()
        return "awaited"

    def __aiter__(self):
        return self

    async def __anext__(self):
        self.count += 1
        if self.count > 2:
            raise StopAsyncIteration
        return self.count


cdef class Bytes:
    """
    >>> exporter = Bytes()
    >>> with memoryview(exporter) as view:
    ...     view[1] = 7
    ...     view.tolist(), exporter.exports, view.obj is exporter
    ([0, 7, 0, 0], 1, True)
    >>> exporter.exports
    0
    >>> exporter.exports = -1
    >>> memoryview(exporter)
    Traceback (most recent call last):
    BufferError: closed
    """
    cdef unsigned char[4] data
    cdef Py_ssize_t length
    cdef public int exports

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        buffer.obj = self
        if self.exports < 0:
            raise BufferError("closed")
        self.length = 4
        self.exports += 1
        buffer.buf = self.data
        buffer.len = 4
        buffer.itemsize = 1
        buffer.readonly = 0
        buffer.ndim = 1
        buffer.format = "B"
        buffer.shape = &self.length
        buffer.strides = NULL
        buffer.suboffsets = NULL

    def __releasebuffer__(self, Py_buffer* buffer):
        self.exports -= 1


cdef class Forward:
    def __sub__(self, other):
        return "forward" if isinstance(other, Forward) else NotImplemented


cdef class OnlyReflected(Forward):
    """
    >>> OnlyReflected() - OnlyReflected(), Forward() - OnlyReflected(), OnlyReflected() - Forward(), 1 - OnlyReflected()
    ('forward', 'reflected', 'forward', 'reflected')
    """

    def __rsub__(self, other):
        return "reflected"
