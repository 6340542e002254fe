from "oddities.h" cimport SMALL, colour, node, twice as double_it
from "colour_names.h" cimport name_of, paint
cimport "oddities.h" as odd
cimport "<errno.h>" as errors
from "sys/stat.h" cimport stat, struct_stat
from "math.h" cimport *
from libc.stdio cimport stdout


def macros():
    """
    >>> macros()
    (3, -6, 18446744073709551615, 0.25, b'hello', True, 7)
    """
    cdef char[SMALL] sized
    return (sizeof(sized), odd.NEGATIVE, odd.HUGE_MASK, odd.RATIO, odd.GREETING, odd.NOTHING == NULL,
            odd.VALUE_AFTER_THE_BLOCK)


def enumerations():
    """
    >>> enumerations()
    (5, 1, 11, b'blue', 6)
    """
    cdef colour painted = odd.RED
    cdef odd.state power = odd.ON
    paint(&painted)
    return odd.GREEN, power, odd.None_, name_of(painted), odd.value_of(painted)


def records():
    """
    >>> records()
    (4, 1, 1, {'x': 1.5, 'y': 2.0}, 9, -1)
    """
    cdef node first
    cdef odd.struct_size measured = odd.struct_size(9)
    first.next = &first
    first.from_ = 4
    first.flag = 1
    first.whole = 0x01010101
    first.points[1].x = 1.5
    first.points[1].y = 2
    return first.next.from_, first.flag, first.bytes[2], first.points[1], odd.size(&measured), odd.reveal(NULL)


cdef int negate(int value) noexcept:
    return -value


def functions():
    """
    >>> functions()
    (2, 4, 6, -4, 6, True, 10, 12)
    """
    cdef int[3] values = [1, 2, 3]
    return (double_it(1), odd.chosen()(2), odd.chosen_directly(0)(3), odd.apply(negate, 4), odd.sum(values, 3),
            odd.is_standard_output(stdout), odd.doubled(5), odd.apply_twice(6))


def variables():
    """
    >>> variables()
    8
    """
    odd.counter = 8
    return odd.current_count


def system_headers():
    """
    >>> import errno
    >>> system_headers() == (-1, errno.ENOENT, errno.ENOENT, 5.0, -1.0)
    True
    """
    cdef struct_stat status
    cdef double length
    result = stat("", &status)
    code = errors.errno
    with nogil:
        length = hypot(3, 4)
    return result, code, errors.ENOENT, length, cos(M_PI)


def remainder(a, b):
    """The module's own name wins over that of a star import.

    >>> remainder(7, 4), call_remainder()
    (3, 3)
    """
    return a % b


def call_remainder():
    return remainder(7, 4)
