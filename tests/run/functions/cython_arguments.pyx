"""Wrong calls of functions in .pyx files are worded as Cython words them."""


def nothing():
    """
    >>> nothing(1)
    Traceback (most recent call last):
    TypeError: nothing() takes no arguments (1 given)
    >>> nothing(a=1)
    Traceback (most recent call last):
    TypeError: nothing() takes no keyword arguments
    """


def optional(int a, double b=1.5, *, key):
    """
    >>> optional(1, key=2), optional(b=3, a=2, key=None)
    ((1, 1.5, 2), (2, 3.0, None))
    >>> optional(b=1)
    Traceback (most recent call last):
    TypeError: optional() takes at least 1 positional argument (0 given)
    >>> optional(1, 2, 3)
    Traceback (most recent call last):
    TypeError: optional() takes at most 2 positional arguments (3 given)
    >>> optional(1)
    Traceback (most recent call last):
    TypeError: optional() needs keyword-only argument key
    >>> optional(1, a=2)
    Traceback (most recent call last):
    TypeError: optional() got multiple values for keyword argument 'a'
    """
    return a, b, key


cdef class Counter:
    """
    >>> Counter().add()
    Traceback (most recent call last):
    TypeError: add() takes exactly 1 positional argument (0 given)
    >>> Counter.add()
    Traceback (most recent call last):
    TypeError: add() needs an argument
    >>> Counter.add(None, 1)
    Traceback (most recent call last):
    TypeError: Argument 'self' has incorrect type (expected cython_arguments.Counter, got NoneType)
    """
    cdef int total

    def add(self, int amount):
        self.total += amount


def typed(list items, Counter counter not None, object anything not None=1):
    """
    >>> typed(None, Counter())
    >>> typed((), Counter())
    Traceback (most recent call last):
    TypeError: Argument 'items' has incorrect type (expected list, got tuple)
    >>> typed([], None)
    Traceback (most recent call last):
    TypeError: Argument 'counter' has incorrect type (expected cython_arguments.Counter, got NoneType)
    >>> typed([], Counter(), None)
    Traceback (most recent call last):
    TypeError: Argument 'anything' must not be None
    """


def accumulator(double total):
    """
    >>> add = accumulator(1.0)
    >>> add(2), add(0.5)
    (3.0, 3.5)
    """
    def add(double amount):
        nonlocal total
        total += amount
        return total
    return add
