"""Instances that come from a type's free list are as new."""
import gc
import sys


cdef class Link:
    cdef public object first, second
    cdef public long number

    def __init__(self, first=None, second="default"):
        if first == "fail":
            raise ValueError(first)
        self.first = first
        self.second = second


cdef object rebinding(object given=None, object kept=None):
    given = [given]
    return given, kept


def reused():
    """
    >>> reused()
    (None, None, 0, True)
    >>> Link("fail")
    Traceback (most recent call last):
    ValueError: fail
    >>> Link(1).__init__(2) is None
    True
    """
    cdef Link link = Link([], [])
    link.number = 5
    link = None
    link = Link.__new__(Link)
    return link.first, link.second, link.number, gc.is_tracked(link)


def cycles_are_collected():
    """
    >>> cycles_are_collected()
    0
    """
    cdef Link link
    witness = object()
    before = sys.getrefcount(witness)
    for _ in range(3):
        for _ in range(20_000):
            link = Link(None, witness)
            link.first = link
        link = None
        gc.collect()
    return sys.getrefcount(witness) - before


def optional_arguments():
    """
    >>> optional_arguments()
    ([2], 'default', ([[1]], [2]), ([None], None))
    """
    return Link([1], [2]).second, Link([1]).second, rebinding([1], [2]), rebinding()
