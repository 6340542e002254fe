# cython: embedsignature=True
"""
>>> circle(), "tau" in globals(), "pi" in globals()
(3.141592653589793, True, False)
>>> sorted(name.split()[0] for name in __test__)
['hidden']
>>> print(described.__doc__)
described(int count, label='x', *, double scale=1.5)
<BLANKLINE>
Its own text.
>>> Box.__doc__
'Box(int size=0)\\n\\nA box.'
"""

cdef double pi

from math import *


def circle():
    return pi


def described(int count, label='x', *, double scale=1.5):
    """
    Its own text.
    """


def hide(function):
    return function()


@hide
def hidden():
    """
    >>> hidden
    7
    """
    return 7


cdef class Box:
    """A box."""

    def __init__(self, int size=0):
        pass

    def __len__(self):
        """
        >>> len(Box())
        2
        """
        return 2
