from "geometry.hpp" cimport Point, Ring, Shape, Square, Unit, kind, larger
cimport "geometry.hpp" as geometry
from libcpp.string cimport string


def classes(double side):
    """
    >>> classes(3)
    (9.0, b'shape', True, 2, 2, 36.0, 16.0, True, 4.0)
    >>> classes(-1)
    Traceback (most recent call last):
    ValueError: negative side
    """
    cdef Square square = Square(side)
    cdef Square unit
    cdef Shape* shape = &square
    cdef Shape.Style style = shape.style()
    return (shape.area(), square.name(), shape.fill() == Shape.Solid, style.width, Shape.dimensions(),
            (square * 2).area(), (square + unit).area(), unit == unit, geometry.make_square(2).get().area())


def overloads():
    """
    >>> overloads()
    (b'int', b'double', b'string', b'old', 20, 6, 7, {b'ab': 2})
    """
    cdef string text = b"text"
    return (kind(1), kind(1.5), kind(text), geometry.geometry_old_kind(1), geometry.scaled(2), geometry.scaled(2, 3),
            geometry.scaled(2, 3, 1), geometry.lengths([b"ab"]))


def templates():
    """
    >>> templates()
    (2.5, 4, [3.0, 1.0, 2.0], 5)
    """
    cdef Ring[double, 3] ring
    cdef geometry.Pair pair
    for value in range(4):
        ring.push(value)
    pair.push(5)
    return larger(1.5, 2.5), larger[int](4, 3), ring.copy().all(), pair[0]


def constants():
    """
    >>> constants()
    (360.0, 4, {'x': 1.0, 'y': 2.0})
    """
    cdef Point point = Point(1, 2)
    return geometry.kTurn, <int>Unit.Foot, point


cdef int successor(int value) noexcept:
    return value + 1


def standard_types():
    """
    >>> standard_types()
    (4, 1)
    """
    cdef string text = b"abc"
    results = geometry.applied(successor, text)
    return results[0], results[1]
