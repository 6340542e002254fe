"""`iter`, `next`, `map` and `filter`: iterators that are used up, so their position lives on the heap.

Each loop over one has a cursor of its own, which takes an item in `continues` and holds it for `item`. So `zip(it, it)`
gives pairs.
"""

from typing import Any

import iteration
import numpy as np
from intrinsics import Cursor, Filter, Iterator, Map, implements, structure, type_of_call
from kernels.iteration import goes_on, in_sequence
from kernels.lists import item_at, new_list, push, put_item


@implements("builtins.iter")
def iterator_of(iterable: Any) -> Any:
    if isinstance(iterable, Iterator | Map | Filter):
        return iterable
    position = new_list(np.int64)
    push(position, 0)
    return structure("iterator", inner=in_sequence(iterable), position=position)


@implements("builtins.map")
def mapped(function: Any, *iterables: Any) -> Any:
    return structure("map", function=function, source=iterator_of(zip(*iterables)))  # noqa: B905


@implements("builtins.filter")
def filtered(function: Any, iterable: Any) -> Any:
    return structure("filter", function=function, source=iterator_of(iterable))


def advanced(source: Any) -> Any:
    """The next item as a tuple of one, or None."""
    if isinstance(source, Iterator):
        turn = item_at(source.position, 0)
        if not goes_on(source.inner, turn):
            return None
        put_item(source.position, 0, turn + 1)
        return (iteration.item(source.inner, turn),)
    while True:
        taken = advanced(source.source)
        if taken is None:
            return None
        item = taken[0]
        if isinstance(source, Map):
            return (source.function(*item),)
        if item if source.function is None else source.function(item):
            return (item,)


@implements("builtins.next")
def next_item(source: Iterator | Map | Filter) -> Any:
    taken = advanced(source)
    if taken is None:
        raise StopIteration
    return taken[0]


@implements("builtins.next")
def next_or_default(source: Iterator | Map | Filter, default: Any) -> Any:
    taken = advanced(source)
    return default if taken is None else taken[0]


@implements("iteration.start")
def start(source: Iterator | Map | Filter) -> Any:
    return structure("cursor", source=source, held=new_list(type_of_call(next_item, source)))


@implements("iteration.continues")
def continues(cursor: Cursor, turn: Any) -> Any:
    taken = advanced(cursor.source)
    if taken is None:
        return False
    if len(cursor.held) != 0:
        cursor.held.pop()
    push(cursor.held, taken[0])
    return True


@implements("iteration.item")
def item_of_turn(cursor: Cursor, turn: Any) -> Any:
    return item_at(cursor.held, 0)
