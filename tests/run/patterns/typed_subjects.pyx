"""The match statement on C values and extension types."""

cimport cython

cdef enum Kind:
    SMALL = 1
    LARGE = 2


def integer(int subject):
    """
    >>> [integer(each) for each in (0, 1, 2, 7)]
    ['zero', 'small', 'two or three', 7]
    """
    match subject:
        case "0" | None | []:
            return "never"
        case 0:
            return "zero"
        case Kind.SMALL:
            return "small"
        case 2 | 3:
            return "two or three"
        case other:
            return other


def largest_is_not_minus_one(size_t subject):
    """
    >>> largest_is_not_minus_one(2**64 - 1)
    False
    """
    match subject:
        case -1:
            return True
    return False


def without_gil(double subject):
    """
    >>> without_gil(0.5), without_gil(3), without_gil(-3)
    (1, 2, 0)
    """
    cdef int result = 0
    with nogil:
        match subject:
            case 0.5 | 1.5:
                result = 1
            case _ if subject > 0:
                result = 2
    return result


cdef class Box:
    cdef int hidden

    def __init__(self, hidden):
        self.hidden = hidden

    @property
    def shown(self):
        return -self.hidden


class Impostor:
    __class__ = Box


def private_field(subject):
    """
    >>> private_field(Box(1)), private_field(Box(4)), private_field(None), private_field(Impostor())
    ('one', (4, -4), None, None)
    """
    match subject:
        case Box(hidden=1):
            return "one"
        case Box(hidden=a, shown=b):
            return a, b
