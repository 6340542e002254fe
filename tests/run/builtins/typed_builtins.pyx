"""Builtins, methods and loops on C values and on variables of builtin types."""

cimport cython
from cython.operator cimport comma, dereference, postincrement, predecrement


def extremes(int small, size_t large, double real):
    """
    >>> extremes(-1, 2**64 - 1, -0.5)
    (-1, 18446744073709551615, 0, 0.0, 1, 0.5)
    >>> extremes(5, 3, 2.0)
    (3, 5, 4, 2.0, 5, 2.0)
    """
    return min(small, large), max(small, large), min(max(small, 0), 4), max(real, 0), abs(small), abs(real)


def without_gil(long a, long b, double real):
    """
    >>> without_gil(-7, 2, -2.9)
    (-4, 1, -2, -3.5)
    >>> without_gil(1, 0, 0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ZeroDivisionError: ...
    """
    cdef long quotient, remainder, whole
    cdef double ratio
    with nogil:
        quotient, remainder = divmod(a, b)
        whole = int(real)
        ratio = float(a) / b
    return quotient, remainder, whole, ratio


def characters(str text):
    """
    >>> characters("a1 \u0101\u0663")
    ('a\u0101', '1\u0663', 1, '\u0663\u0101 1a', 'aa', True)
    >>> characters(None)
    Traceback (most recent call last):
    TypeError: 'NoneType' object is not iterable
    """
    cdef Py_UCS4 character
    letters = digits = backwards = ""
    cdef int spaces = 0
    for character in text:
        if character.isalpha():
            letters += character
        elif character.isdigit():
            digits += character
        spaces += character.isspace()
    for character in reversed(text):
        backwards += character
    return letters, digits, spaces, backwards, text[0] + text[0], text[1] in "0123"


def string_methods(str text):
    """
    >>> string_methods(" a,b ")
    ('A,B', [' a', 'b '], -1, True, b' a,b ', 'a,b ', ' a,b  a,b ')
    >>> string_methods(None)
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'strip'
    """
    return (text.strip().upper(), text.split(","), text.find("z"), text.startswith((" ", "x")), text.encode("ascii"),
            text[1:], text * 2)


def raw_bytes(bytes data):
    """
    >>> raw_bytes(b"a\\xff")
    (255, [97, 255], bytearray(b'\\xff\\xff'), True)
    >>> raw_bytes(b"")
    Traceback (most recent call last):
    IndexError: index out of range
    """
    cdef char last = data[-1]
    cdef char each
    cdef bytearray copy = bytearray()
    for each in data:
        copy.append(each)
    copy[0] = last
    return data[1], [byte for byte in data], copy, last in data


def byte_out_of_range(bytearray data):
    """
    >>> byte_out_of_range(bytearray(1))
    Traceback (most recent call last):
    ValueError: byte must be in range(0, 256)
    """
    data[0] = -1


def containers(list items, dict table, set members):
    """
    >>> containers([1, 2, 3], {(1,): 2}, {frozenset(), 1})
    ([2, 3], 4, 1, [((1,), 2), ('new', 0)], {1, 2})
    >>> containers([1], {}, set())
    Traceback (most recent call last):
    KeyError: (1,)
    >>> containers(None, {}, set())
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'append'
    """
    items.append(4)
    members.add(table[1,])
    members.discard(set())
    table.setdefault("new", 0)
    return items, items.pop(), items.pop(0), [(key, value) for key, value in table.items()], members


class Doubling(dict):
    """
    >>> Doubling(a=2)["a"]
    4
    """

    def __getitem__(self, key):
        return 2 * (<dict>self)[key]


def c_memory(int count):
    """
    >>> c_memory(3)
    ([1, 2, 3, 4], [2, 3], [4, 2], [3, 2, 1], [1.0, 3.0], 4)
    """
    cdef int[4] numbers = [1, 2, 3, 4]
    cdef int* pointer = numbers
    cdef double real
    reals = []
    for real in (1, count):
        reals.append(real)
    return ([n for n in numbers], [n for n in pointer[1:count]], [n for n in numbers[::-2]],
            [n for n in reversed(pointer[:count])], reals, len(numbers))


def c_slices(int sought, char* text):
    """
    >>> c_slices(3, b"abc"), c_slices(2, b"ab")[0]
    ((True, [98, 99], [97], True), False)
    """
    cdef int[4] numbers = [1, 2, 3, 4]
    return sought in numbers[::2], [c for c in text[1:]], [c for c in text[None:1]], bool(text)


def strings_without_gil(bytearray data, str text):
    """
    >>> strings_without_gil(bytearray(b"ab"), "x\u0101")
    (bytearray(b'a\\x02'), '\u0101')
    >>> strings_without_gil(bytearray(b"ab"), "x")
    Traceback (most recent call last):
    IndexError: string index out of range
    """
    cdef Py_UCS4 second = 0
    with nogil:
        if data:
            data[-1] = len(text)
            second = text[1]
    return data, second


def old_builtins(text):
    """
    >>> import sys
    >>> old_builtins("a b")[0] is sys.intern("a b"), old_builtins("a")[1]
    (True, 0)
    """
    return intern(text), getattr3(text, "missing", 0)


def old_methods(dict table, str text):
    """
    >>> old_methods({1: 2}, "a")
    ([(1, 2)], True, b'a', 97)
    >>> old_methods({}, "ab")
    Traceback (most recent call last):
    ValueError: only single character unicode strings can be converted to Py_UCS4, got length 2
    >>> old_methods(None, "a")
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'iteritems'
    """
    return list(table.iteritems()), table.has_key(1), text.encode(b"ascii"), ord(text)


def magic(int value):
    """
    >>> magic(-7)
    (-3, -1, 249, 2, ['int', 'int *', 'list object', 'Python object'], -7, -7, 5)
    """
    cdef int* pointer = cython.address(value)
    names = [cython.typeof(value), cython.typeof(pointer), cython.typeof([]), cython.typeof(print)]
    return (cython.cdiv(value, 2), cython.cmod(value, 2), cython.cast(cython.uchar, value), cython.sizeof(cython.short),
            names, postincrement(value), predecrement(dereference(pointer)), comma(value, 5))
