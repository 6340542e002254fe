"""Closures, `finally`, recursion and the order of evaluation, with C variables."""

cdef int total = 0


cdef int bump() noexcept:
    global total
    total += 1
    return total


def left_to_right():
    """
    >>> left_to_right()
    (1, 12)
    """
    global total
    total = 0
    cdef int first = total + bump()
    cdef int second = total * 10 + bump()
    return first, second


def captured_values(int start, double[:] view):
    """
    >>> import array
    >>> step = captured_values(1, array.array("d", [0.5]))
    >>> step(), step()
    ((2, 2, 0.5), (3, 5, 0.5))
    """
    cdef int[2] sums = [0, 0]

    def step():
        nonlocal start
        start += 1
        sums[1] += start
        return start, sums[1], view[0]

    return step


cdef int divide(int a, int b, int* cleaned) except -1 nogil:
    try:
        return a // b
    finally:
        cleaned[0] += 1


cdef int swallow(int b) except -1 nogil:
    try:
        return 1 // b
    finally:
        return 7


def finally_without_gil(int b):
    """
    >>> finally_without_gil(2), finally_without_gil(0)
    ((3, 1, 7), ('failed', 1, 7))
    """
    cdef int cleaned = 0
    cdef int result
    try:
        with nogil:
            result = divide(6, b, &cleaned)
    except ZeroDivisionError:
        return "failed", cleaned, swallow(b)
    return result, cleaned, swallow(b)


cdef long ping(long depth) except -1:
    return pong(depth + 1) ^ depth


cdef long pong(long depth) except -1:
    return ping(depth + 1) * 3 + 1


def mutual_recursion():
    """
    >>> mutual_recursion()
    'stopped'
    """
    try:
        return ping(0)
    except RecursionError:
        return "stopped"


cdef bytes copy_of(const char* text, other):
    return text + other


def pointer_into_temporary(count, bint is_conditional):
    """
    The bytes behind a `char*` argument live until the statement ends, though the next ones would fit their memory.

    >>> pointer_into_temporary(3, False), pointer_into_temporary(3, True)
    (b'aaabbb', b'aaabbb')
    """
    if is_conditional:
        return copy_of(b"a" * count, b"b" * count) if count else b""
    return copy_of(b"a" * count, b"b" * count)


def unpack_in_cython_words(value):
    """
    >>> unpack_in_cython_words([]), unpack_in_cython_words("a"), unpack_in_cython_words(1)
    ('need more than 0 values to unpack', 'need more than 1 value to unpack', "'int' object is not iterable")
    """
    try:
        first, second = value
    except (TypeError, ValueError) as error:
        return str(error)
