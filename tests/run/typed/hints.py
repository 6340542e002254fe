"""In plain Python an annotation may choose a faster path, and never changes a result."""


class Loud(float):
    def __mul__(self, other):
        return "loud"


def summed(x: float, n: int, start=0.0):
    """
    >>> from fractions import Fraction
    >>> summed(0.5, 4), summed(2, 4), summed(Fraction(1, 2), True, 0), summed("a", 3, "")
    (3.0, 12.0, Fraction(0, 1), 'aaa')
    >>> summed(Loud(1), 1, "")
    'loud'
    >>> summed(0.5, 2.0)
    Traceback (most recent call last):
    TypeError: 'float' object cannot be interpreted as an integer
    """
    for i in range(n):
        start += x * i
    return start


def squared_often(n: int, times: int):
    """
    >>> squared_often(2**31 - 1, 2) == (2**31 - 1) ** 4, squared_often(2**70, 1) == 2**140, squared_often(True, 0)
    (True, True, True)
    """
    while times:
        n *= n
        times -= 1
    return n


def products(a: int, b: int):
    """
    >>> products(-2**31, -2**31)
    [4611686018427387904, 9223372036854775808, 13835058055282163712]
    """
    return [a * b * k for k in range(1, 4)]


def rebound(x: float):
    """
    >>> rebound(8.0), rebound(0.5)
    ('1.0', '0.5')
    """
    while x > 1:
        x /= 2
    x = str(x)
    return x


def found(x: float, items):
    """
    >>> nan = float("nan")
    >>> found(nan, [[nan]]), found(1.5, [[1.5], []])
    ([True], [True, False])
    """
    return [x in each for each in items]


def failing(n: int):
    """
    >>> try:
    ...     failing(1)
    ... except ZeroDivisionError as error:
    ...     inner = error.__traceback__.tb_next
    >>> inner.tb_next is None
    True
    """
    for k in range(3):
        n = 1 // (n - k)
    return n
