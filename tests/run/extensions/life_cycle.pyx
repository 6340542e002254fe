"""Construction, destruction, garbage collection and pickling."""
cimport cython

import copy
import gc
import pickle
import weakref

events = []


def drain():
    happened = events[:]
    events.clear()
    return happened


cdef class Base:
    """
    >>> _ = Derived(1, b=2) and None
    >>> drain()
    ['base cinit sees base', ('cinit', (1,), {'b': 2}), ('init', 1, 2), 'del', 'derived dealloc', 'base dealloc']
    >>> blank() is None, drain()[:3]
    (False, ['base cinit sees base', ('cinit', (), {}), 'del'])
    >>> Derived(None, fail=True)
    Traceback (most recent call last):
    ValueError: refused
    >>> gc.collect() * 0, drain()[-1]
    (0, 'base dealloc')
    >>> class Child(Derived): pass
    >>> _ = Child(*range(2)) and None
    >>> drain()[2:]
    [('init', 0, 1), 'del', 'derived dealloc', 'base dealloc']
    """
    def __cinit__(self):
        events.append("base cinit sees " + self.kind())

    def __dealloc__(self):
        events.append("base dealloc")

    cdef str kind(self):
        return "base"


cdef class Derived(Base):
    def __cinit__(self, *arguments, **keywords):
        if "fail" in keywords:
            raise ValueError("refused")
        events.append(("cinit", arguments, keywords))

    def __init__(self, a, b):
        events.append(("init", a, b))

    def __del__(self):
        events.append("del")

    def __dealloc__(self):
        events.append("derived dealloc")

    cdef str kind(self):
        return "derived"


def blank():
    return Derived.__new__(Derived)


cdef class Owning(Base):
    """
    What a subclass holds is released before the base's `__dealloc__` runs.

    >>> _ = Owning() and None
    >>> drain()[-4:]
    ['del', 'derived dealloc', 'base dealloc', 'base dealloc']
    """
    cdef object part

    def __cinit__(self):
        self.part = Derived(1, 2)


cdef class Vector:
    cdef readonly double x
    cdef readonly short count
    cdef readonly Vector parent

    def __init__(self, double x, short count=1, Vector parent=None):
        if x < 0:
            raise ValueError("negative")
        self.x, self.count, self.parent = x, count, parent


cdef class Scaled(Vector):
    pass


def constructed(double x, long count, parent):
    """
    A call from compiled code checks what a call from Python would, whether or not the types match.

    >>> [(type(each).__name__, each.x, each.count, each.parent is None) for each in constructed(1.5, 2, None)]
    [('Vector', 1.5, 1, True), ('Scaled', 1.5, 3, False), ('Vector', 1.5, 2, True), ('Vector', 1.0, 1, True)]
    >>> constructed(-1, 2, None)
    Traceback (most recent call last):
    ValueError: negative
    >>> constructed(1, 1 << 20, None)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    OverflowError: ...
    >>> constructed(1, 2, "text")
    Traceback (most recent call last):
    TypeError: Argument 'parent' has incorrect type (expected life_cycle.Vector, got str)
    """
    return Vector(x), Scaled(x, 3, Vector(x)), Vector(x, count), Vector(1, parent=parent)


cdef class Phoenix:
    """
    >>> _ = Phoenix() and None
    >>> [type(each).__name__ for each in drain()], drain()
    (['Phoenix'], [])
    """
    cdef object anything

    def __del__(self):
        events.append(self)


cdef class Link:
    """
    >>> link = Link(None)
    >>> link.next = link
    >>> reference = weakref.ref(link)
    >>> del link
    >>> _ = gc.collect()
    >>> reference()
    >>> gc.is_tracked(Link(None)), gc.is_tracked(Pooled()), gc.is_tracked(Untracked())
    (True, False, False)
    """
    cdef public object next
    cdef object __weakref__

    def __init__(self, next):
        self.next = next


@cython.no_gc
cdef class Untracked:
    cdef public object next


@cython.no_gc
cdef class StillTracked(Link):
    """
    >>> gc.is_tracked(StillTracked(None))
    True
    """


def free_long_chains(int length):
    """
    >>> free_long_chains(200_000)
    """
    head = other = nested = None
    for _ in range(length):
        head = Link(head)
        nested = Table(inner=nested)
        node = Untracked()
        node.next = other
        other = node


@cython.freelist(2)
cdef class Pooled:
    """
    >>> for _ in range(3):
    ...     batch = [Pooled() for _ in range(4)]
    ...     print([(each.count, each.label) for each in batch] == [(0, None)] * 4)
    ...     for each in batch:
    ...         each.count, each.label = 5, "used"
    True
    True
    True
    """
    cdef public int count
    cdef public str label


cdef class Record(Link):
    """
    >>> record = Record(None)
    >>> record.fill(2.5)
    >>> record.next, record.note = record, "kept"
    >>> again = pickle.loads(pickle.dumps(record))
    >>> again.next is again, again.values(), again.note, copy.copy(record).values()
    (True, (2.5, [3, 4]), 'kept', (2.5, [3, 4]))
    >>> function, (cls, checksum, state), *_ = record.__reduce__()
    >>> function(cls, checksum + 1, state)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    _pickle.PickleError: Incompatible checksums (... = (next, pair, weight))
    >>> pickle.dumps(Pointing())
    Traceback (most recent call last):
    TypeError: self.target cannot be converted to a Python object for pickling
    >>> pickle.dumps(Base())
    Traceback (most recent call last):
    TypeError: no default __reduce__ due to non-trivial __cinit__
    >>> _ = gc.collect(), drain()
    >>> pickle.loads(pickle.dumps(Table(a=1)))
    {'a': 1}
    """
    cdef double weight
    cdef int[2] pair
    cdef dict __dict__

    def fill(self, weight):
        self.weight = weight
        self.pair = [3, 4]

    def values(self):
        return self.weight, self.pair


cdef class Pointing:
    cdef int* target


cdef class Table(dict):
    pass
