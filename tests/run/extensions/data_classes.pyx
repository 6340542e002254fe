"""Extension types that are dataclasses."""
cimport cython

import dataclasses
import typing


@cython.dataclasses.dataclass(order=True)
cdef class Item:
    """
    >>> item = Item("nail", 0.5)
    >>> item, item == Item("nail", 0.5), item < Item("nail", 1), item == 3, item.tags is not Item("a", 1).tags
    (Item(name='nail', price=0.5, count=1, tags=[]), True, True, False, True)
    >>> [each.name for each in dataclasses.fields(Item)], Item.__match_args__, Item.LIMIT
    (['name', 'price', 'count', 'tags'], ('name', 'price', 'count', 'tags'), 10)
    >>> dataclasses.asdict(dataclasses.replace(item, count=3))
    {'name': 'nail', 'price': 0.5, 'count': 3, 'tags': []}
    >>> item.tags.append(item)
    >>> item
    Item(name='nail', price=0.5, count=1, tags=[...])
    >>> hash(item)
    Traceback (most recent call last):
    TypeError: unhashable type: 'data_classes.Item'
    """
    name: str
    price: cython.double
    count: cython.int = 1
    tags: list = cython.dataclasses.field(default_factory=list, compare=False)
    LIMIT: typing.ClassVar[int] = 10


@dataclasses.dataclass
cdef class Discounted(Item):
    """
    >>> Discounted("saw", 10, share=0.25)
    Discounted(name='saw', price=7.5, count=1, tags=[], note='cheap')
    """
    note: str = dataclasses.field(init=False, default="cheap")
    _: dataclasses.KW_ONLY
    share: dataclasses.InitVar[float] = 0

    def __post_init__(self, share):
        self.price *= 1 - share


@dataclasses.dataclass(frozen=True)
cdef class Point:
    """
    >>> {Point(1, 2): "found"}[Point(1, 2)]
    'found'
    >>> Point(1, 2).x = 3
    Traceback (most recent call last):
    AttributeError: attribute 'x' of 'data_classes.Point' objects is not writable
    """
    x: cython.int
    y: cython.int
