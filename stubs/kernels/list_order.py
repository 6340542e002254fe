"""Sorting lists, and heaps."""

from typing import Any

import numpy as np
from intrinsics import (
    Integer,
    List,
    Number,
    admit,
    cast,
    implements,
    outlined,
    type_of,
    type_of_call,
    type_of_items,
    zero,
)
from kernels.lists import collected, copy, item_at, new_list, pop, push, put_item

from runtime import items_permute, items_reserve


def is_before(a: Any, b: Any, keys: Any) -> Any:
    return a < b if keys is None else item_at(keys, a) < item_at(keys, b)


def merge(target: Any, source: Any, start: Any, middle: Any, stop: Any, keys: Any) -> None:
    left, right, position = start, middle, start
    while left < middle and right < stop:
        a, b = item_at(source, left), item_at(source, right)
        takes_right = is_before(b, a, keys)
        put_item(target, position, b if takes_right else a)
        right += np.int64(takes_right)
        left += 1 - np.int64(takes_right)
        position += 1
    rest = left if left < middle else right
    for offset in range(stop - position):
        put_item(target, position + offset, item_at(source, rest + offset))


@outlined
def merge_sort(items: Any, keys: Any) -> None:
    """Of numbers, or of indices into `keys`. It is stable."""
    count = len(items)
    width = 8
    for position in range(1, count):
        moved = item_at(items, position)
        hole = position
        while hole & (width - 1) != 0 and is_before(moved, item_at(items, hole - 1), keys):
            put_item(items, hole, item_at(items, hole - 1))
            hole -= 1
        put_item(items, hole, moved)
    if count <= width:
        return
    source, target = items, copy(items)
    while width < count:
        for start in range(0, count, 2 * width):
            merge(target, source, start, min(start + width, count), min(start + 2 * width, count), keys)
        source, target = target, source
        width *= 2
    if source is not items:
        for position in range(count):
            put_item(items, position, item_at(source, position))


@outlined
def sort_by(items: Any, keys: Any, reverse: Any) -> None:
    # Equal items keep their order in a reversed sort too.
    order = new_list(np.int64)
    items_reserve(order.handle, len(keys))
    for position in range(len(keys)):
        push(order, len(keys) - 1 - position if reverse else position)
    merge_sort(order, keys)
    if reverse:
        order.reverse()
    items_permute(items.handle, order.handle)


def first_of(items: Any) -> Any:
    return item_at(items, 0)


def key_of_first(items: Any, key: Any) -> Any:
    return key(first_of(items))


@implements("list.sort")
def sort(items: Any, key: Any = None, reverse: Integer = False) -> None:
    if key is not None:
        keys = new_list(type_of_call(key_of_first, items, key))
        for item in items:
            push(keys, key(item))
        sort_by(items, keys, bool(reverse))
    elif isinstance(zero(items.item_type), Number):
        if reverse:
            items.reverse()
        merge_sort(items, None)
        if reverse:
            items.reverse()
    else:
        sort_by(items, items, bool(reverse))


@implements("builtins.sorted")
def sorted_list(iterable: Any, key: Any = None, reverse: Integer = False) -> Any:
    result = collected(iterable, type_of_items(iterable), False)
    sort(result, key, reverse)
    return result


# ---- Heaps. Equal items end up where Python's heapq puts them.


@outlined
def rise(heap: Any, top: Any, hole: Any, item: Any) -> None:
    while hole > top:
        parent = item_at(heap, (hole - 1) >> 1)
        if not item < parent:
            break
        put_item(heap, hole, parent)
        hole = (hole - 1) >> 1
    put_item(heap, hole, item)


@outlined
def sink(heap: Any, top: Any, item: Any) -> None:
    """Most items belong near the leaves, so it takes fewer comparisons to go all the way down and then rise."""
    count = len(heap)
    hole = top
    while 2 * hole + 1 < count:
        child = 2 * hole + 1
        if child + 1 < count:
            child += np.int64(not item_at(heap, child) < item_at(heap, child + 1))
        put_item(heap, hole, item_at(heap, child))
        hole = child
    rise(heap, top, hole, item)


@implements("heapq.heapify")
def heapify(heap: List) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        sink(heap, top, item_at(heap, top))


@implements("heapq.heappush")
def heappush(heap: List, item: Any) -> None:
    admit(heap, type_of(item))
    push(heap, item)
    rise(heap, 0, len(heap) - 1, cast(item, heap.item_type))


@implements("heapq.heapreplace")
def heapreplace(heap: List, item: Any) -> Any:
    admit(heap, type_of(item))
    if len(heap) == 0:
        raise IndexError("index out of range")
    least = first_of(heap)
    sink(heap, 0, cast(item, heap.item_type))
    return least


@implements("heapq.heappop")
def heappop(heap: List) -> Any:
    if len(heap) == 0:
        raise IndexError("index out of range")
    least = first_of(heap)
    last = pop(heap)
    if len(heap) > 0:
        sink(heap, 0, last)
    return least


@implements("heapq.heappushpop")
def heappushpop(heap: List, item: Any) -> Any:
    admit(heap, type_of(item))
    given = cast(item, heap.item_type)
    return heapreplace(heap, given) if len(heap) > 0 and first_of(heap) < given else given


@implements("heapq.nsmallest")
def nsmallest(n: Integer, iterable: Any, key: Any = None) -> Any:
    return sorted_list(iterable, key)[: max(np.int64(n), 0)]


@implements("heapq.nlargest")
def nlargest(n: Integer, iterable: Any, key: Any = None) -> Any:
    return sorted_list(iterable, key, True)[: max(np.int64(n), 0)]
