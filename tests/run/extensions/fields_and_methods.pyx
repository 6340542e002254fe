"""Fields, properties, C methods and inheritance."""
cimport cython

import inspect

early = Shape("made above its class")


cdef class Shape:
    """
    >>> shape = Shape("blob")
    >>> shape.name, shape.sides, shape.extra, shape.corner
    ('blob', 0, None, [0.0, 0.0])
    >>> early.name, early.describe()
    ('made above its class', 'made above its class: 0.0')
    >>> shape.extra, shape.corner = [1], (1, 2)
    >>> del shape.extra
    >>> shape.extra, shape.corner
    (None, [1.0, 2.0])
    >>> shape.sides = 1
    Traceback (most recent call last):
    AttributeError: attribute 'sides' of 'fields_and_methods.Shape' objects is not writable
    >>> shape.name = 1  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: ...
    >>> del shape.corner
    Traceback (most recent call last):
    NotImplementedError: __del__
    >>> hasattr(shape, "scale"), hasattr(shape, "area"), str(inspect.signature(Shape.__init__))
    (False, False, '(self, name)')
    >>> Shape.describe = None
    Traceback (most recent call last):
    TypeError: cannot set 'describe' attribute of immutable type 'fields_and_methods.Shape'
    """
    cdef public str name
    cdef readonly int sides
    cdef public object extra
    cdef public double[2] corner
    cdef double scale

    def __init__(self, name):
        self.name = name
        self.scale = 1

    cdef double area(self):
        return 0

    cdef grow(self, double factor):
        self.scale *= factor

    cpdef str describe(self):
        return f"{self.name}: {self.area()}"

    @staticmethod
    cdef int twice(int value):
        return 2 * value


cdef class Square(Shape):
    """
    >>> square = Square(3)
    >>> square.describe(), square.sides, grown(square), square.grow(2, 1)
    ('square: 9.0', 4, 'square: 36.0', 5.0)
    >>> Square.unit().side, Square.unit.__self__ is Square, Square.doubled(4), Square.SIDES
    (1.0, True, 8, 4)
    >>> square.side = 2
    >>> del square.side
    >>> square.side, Square.side.__doc__, square.perimeter
    (0.0, 'The length of a side.', 0.0)
    >>> square.perimeter = 8
    >>> square.side
    2.0
    >>> del square.perimeter
    Traceback (most recent call last):
    NotImplementedError: __del__
    """
    cdef double length
    SIDES = 4

    def __init__(self, double length):
        super().__init__("square")
        self.length = length
        self.sides = self.SIDES

    cdef double area(self):
        return Shape.area(self) + (self.length * self.scale) ** 2

    cpdef grow(self, double factor, double extra=0):
        Shape.grow(self, factor)
        self.scale += extra
        return self.scale

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def doubled(value):
        return Shape.twice(value)

    @property
    def side(self):
        """The length of a side."""
        return self.length

    @side.setter
    def side(self, double value):
        self.length = value

    @side.deleter
    def side(self):
        self.length = 0

    property perimeter:
        def __get__(self):
            return 4 * self.length

        def __set__(self, value):
            self.length = value / 4


def grown(Shape shape):
    """
    Python subclasses and instance attributes override `cpdef` methods, for callers in C too.

    >>> class Loud(Square):
    ...     def describe(self):
    ...         return super().describe().upper()
    >>> class Plain(Square):
    ...     pass
    >>> plain = Plain(1)
    >>> grown(Loud(1)), grown(plain)
    ('SQUARE: 4.0', 'square: 4.0')
    >>> plain.describe = lambda: "replaced"
    >>> grown(plain)
    'replaced'
    >>> plain.describe = lambda: 3
    >>> grown(plain)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: ...
    >>> grown(None)
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'grow'
    """
    shape.grow(2)
    return shape.describe()


@cython.final
cdef class Sealed:
    """
    >>> class Opened(Sealed): pass
    Traceback (most recent call last):
    TypeError: type 'fields_and_methods.Sealed' is not an acceptable base type
    """


@cython.internal
cdef class Hidden:
    pass


def hidden():
    """
    >>> hidden(), "Hidden" in globals()
    ('Hidden', False)
    """
    return type(Hidden()).__name__


cdef class Stack(list):
    """
    >>> stack = Stack([1, 2])
    >>> stack.push(3)
    >>> stack, stack.pushes, isinstance(stack, list)
    ([1, 2, 3], 1, True)
    """
    cdef readonly int pushes

    def push(self, item):
        self.pushes += 1
        self.append(item)


cdef class Failure(Exception):
    """
    >>> raise Failure("broken", 3)
    Traceback (most recent call last):
    fields_and_methods.Failure: broken
    """
    cdef readonly object code

    def __init__(self, message, code):
        super().__init__(message)
        self.code = code


class Greeter:
    def greet(self):
        return "hello " + self.name


cdef class Friendly(Shape, Greeter):
    """
    >>> friend = Friendly("you")
    >>> friend.mood = "fine"
    >>> friend.greet(), friend.__dict__, [each.__name__ for each in Friendly.__mro__]
    ('hello you', {'mood': 'fine'}, ['Friendly', 'Shape', 'Greeter', 'object'])
    """
    cdef dict __dict__


class Named:
    def __set_name__(self, owner, name):
        self.place = owner.__name__, name


cdef class Owner:
    """
    >>> Owner.label.place, Owner.squares, Owner[int]
    (('Owner', 'label'), [0, 1, 4], ('Owner', <class 'int'>))
    """
    label = Named()
    squares = [n * n for n in range(3)]

    def __class_getitem__(cls, item):
        return cls.__name__, item
