"""Lists, both Python's own and numba.typed.List. An index is always checked."""

from typing import Any

import numpy as np
from intrinsics import (
    Dict,
    Integer,
    List,
    Set,
    Slice,
    admit,
    attribute,
    cast,
    container_type,
    implements,
    inferred_container,
    is_unknown,
    new_container,
    outlined,
    owner_of,
    read_part,
    type_of,
    type_of_items,
    unify,
    with_handle,
    write_part,
)

from runtime import (
    container_clear,
    container_copy,
    container_is,
    container_size,
    items_assign,
    items_drop_last,
    items_extend,
    items_open,
    items_push,
    items_remove,
    items_repeat,
    items_reserve,
    items_reverse,
    slice_bound,
    slice_extent,
)


def new_list(item_type: Any, is_typed: Any = False) -> Any:
    return new_container(container_type("list", is_typed, item_type))


def item_at(items: Any, index: Any) -> Any:
    return read_part(items, index, 0)


def put_item(items: Any, index: Any, item: Any) -> None:
    write_part(items, index, 0, item)


def push(items: Any, item: Any) -> None:
    stored = cast(item, items.item_type)  # first, since it may raise
    write_part(items, items_push(owner_of(items)), 0, stored)


def wrapped(index: Any, length: Any) -> Any:
    position = np.int64(index)
    if type_of(index).kind != "i":
        return position
    return position + length if position < 0 else position


def is_outside(position: Any, length: Any) -> Any:
    return np.uint64(position) >= np.uint64(length)


def slice_range(chosen: Any, length: Any) -> Any:
    """The start, the step and the count."""
    step = 1 if chosen.step is None else chosen.step
    if step == 0:
        raise ValueError("slice step cannot be zero")
    start = (length - 1 if step < 0 else 0) if chosen.start is None else slice_bound(chosen.start, length, step)
    stop = (-1 if step < 0 else length) if chosen.stop is None else slice_bound(chosen.stop, length, step)
    return start, step, slice_extent(start, stop, step)


def push_all(items: Any, iterable: Any) -> None:
    if type_of(iterable) == type_of(items):
        items_extend(items.handle, iterable.handle, 0, 1, len(iterable))
    else:
        for item in iterable:
            push(items, item)


def collected(iterable: Any, item_type: Any, is_typed: Any) -> Any:
    result = new_list(item_type, is_typed)
    push_all(result, iterable)
    return result


# ---- Making one


@implements("display.list")
def display(*items: Any) -> Any:
    result = inferred_container("list", False, *items)
    if len(items) > 0:
        items_reserve(result.handle, len(items))
    for item in items:
        push(result, item)
    return result


@implements("builtins.list")
def construct(iterable: Any = None, /) -> Any:
    if iterable is None:
        return inferred_container("list", False)
    return collected(iterable, type_of_items(iterable), False)


@implements("numba.typed.List", "numba.typed.typedlist.List")
def construct_typed(iterable: Any = None, /) -> Any:
    if iterable is None:
        return inferred_container("list", True)
    return collected(iterable, type_of_items(iterable), True)


@implements("numba.typed.List.empty_list", "numba.typed.typedlist.List.empty_list")
def empty_list(item_type: Any, allocated: Integer = 0) -> Any:
    if allocated < 0:
        raise RuntimeError("expecting *allocated* to be >= 0")
    result = new_list(item_type, True)
    if allocated > 0:
        items_reserve(result.handle, allocated)
    return result


@implements("list.copy")
def copy(items: Any) -> Any:
    return with_handle(type_of(items), container_copy(items.handle))


@implements("operator.add")
def concatenate(a: List, b: List) -> Any:
    if is_unknown(a.item_type):
        admit(a, b.item_type)
    if is_unknown(b.item_type):
        admit(b, a.item_type)
    result = new_list(unify(a.item_type, b.item_type), a.is_typed)
    items_reserve(result.handle, len(a) + len(b))
    push_all(result, a)
    push_all(result, b)
    return result


@implements("operator.mul")
def repeated(items: List, times: Integer) -> Any:
    return repeat(copy(items), times)


@implements("operator.mul")
def repeated_reflected(times: Integer, items: List) -> Any:
    return repeated(items, times)


# ---- Reading


@implements("builtins.len")
def length(items: List) -> Any:
    return container_size(items.handle)


@attribute("list._dtype")
def dtype(items: Any) -> Any:
    return items.item_type


@implements("operator.getitem")
def get(items: List, index: Integer) -> Any:
    position = wrapped(index, len(items))
    if is_outside(position, len(items)):
        raise IndexError("list index out of range")
    return item_at(items, position)


@implements("list.getitem_unchecked")
def get_unchecked(items: Any, index: Integer) -> Any:
    return item_at(items, index)


@implements("operator.getitem")
def get_slice(items: List, chosen: Slice) -> Any:
    start, step, count = slice_range(chosen, len(items))
    result = new_container(type_of(items))
    items_extend(result.handle, items.handle, start, step, count)
    return result


@implements("iteration.continues")
def continues(items: List, position: Any) -> Any:
    return position < len(items)


@implements("iteration.item")
def item_of_turn(items: List, position: Any) -> Any:
    return item_at(items, position)


@outlined
def find(items: Any, sought: Any, start: Any, stop: Any) -> Any:
    for position in range(start, stop):
        if item_at(items, position) == sought:
            return position
    return -1


@implements("operator.contains")
def contains(items: List, sought: Any) -> Any:
    return find(items, sought, 0, len(items)) >= 0


@implements("list.index")
def index_of(items: Any, sought: Any, start: Any = None, end: Any = None) -> Any:
    first = 0 if start is None else slice_bound(start, len(items), 1)
    position = find(items, sought, first, len(items) if end is None else slice_bound(end, len(items), 1))
    if position < 0:
        raise ValueError("list.index(x): x not in list")
    return position


@implements("list.count")
def count_of(items: Any, sought: Any) -> Any:
    count = 0
    for position in range(len(items)):
        if item_at(items, position) == sought:
            count += 1
    return count


@outlined
def first_difference(a: Any, b: Any) -> Any:
    """-1 if the shorter is the start of the other."""
    for position in range(min(len(a), len(b))):
        if item_at(a, position) != item_at(b, position):
            return position
    return -1


@implements("operator.eq")
def equal(a: List, b: List) -> Any:
    return len(a) == len(b) and first_difference(a, b) < 0


@implements("operator.ne")
def unequal(a: List, b: List) -> Any:
    return not equal(a, b)


@implements("operator.lt")
def less(a: List, b: List) -> Any:
    position = first_difference(a, b)
    return len(a) < len(b) if position < 0 else item_at(a, position) < item_at(b, position)


@implements("operator.le")
def less_or_equal(a: List, b: List) -> Any:
    position = first_difference(a, b)
    return len(a) <= len(b) if position < 0 else item_at(a, position) < item_at(b, position)


@implements("operator.gt")
def greater(a: List, b: List) -> Any:
    return less(b, a)


@implements("operator.ge")
def greater_or_equal(a: List, b: List) -> Any:
    return less_or_equal(b, a)


@implements("operator.is_")
def identical(a: List | Set | Dict, b: List | Set | Dict) -> Any:
    return container_is(a.handle, b.handle)


# ---- Changing


def changed_position(items: Any, index: Any) -> Any:
    position = wrapped(index, len(items))
    if is_outside(position, len(items)):
        raise IndexError("list assignment index out of range")
    return position


@implements("operator.setitem")
def assign(items: List, index: Integer, item: Any) -> None:
    put_item(items, changed_position(items, index), item)


@implements("operator.setitem")
def assign_slice(items: List, chosen: Slice, iterable: Any) -> None:
    if is_unknown(items.item_type):
        admit(items, type_of_items(iterable))
    source = iterable if type_of(iterable) == type_of(items) else collected(iterable, items.item_type, False)
    start, step, count = slice_range(chosen, len(items))
    items_assign(items.handle, start, step, count, source.handle)


@implements("operator.delitem")
def delete(items: List, index: Integer) -> None:
    items_remove(items.handle, changed_position(items, index), 1, 1)


@implements("operator.delitem")
def delete_slice(items: List, chosen: Slice) -> None:
    start, step, count = slice_range(chosen, len(items))
    items_remove(items.handle, start, step, count)


@implements("list.append")
def append(items: Any, item: Any) -> None:
    admit(items, type_of(item))
    push(items, item)


@implements("list.extend")
def extend(items: Any, iterable: Any) -> None:
    admit(items, type_of_items(iterable))
    push_all(items, iterable)


@implements("operator.iadd")
def extend_in_place(items: List, iterable: Any) -> Any:
    extend(items, iterable)
    return items


@implements("operator.imul")
def repeat(items: List, times: Integer) -> Any:
    items_repeat(items.handle, times)
    return items


@implements("list.insert")
def insert(items: Any, index: Integer, item: Any) -> None:
    admit(items, type_of(item))
    stored = cast(item, items.item_type)
    position = slice_bound(index, len(items), 1)
    items_open(items.handle, position, 1)
    put_item(items, position, stored)


@implements("list.pop")
def pop(items: Any, index: Integer | None = None) -> Any:
    if len(items) == 0:
        raise IndexError("pop from empty list")
    if index is None:
        last = item_at(items, len(items) - 1)
        items_drop_last(items.handle)
        return last
    position = wrapped(index, len(items))
    if is_outside(position, len(items)):
        raise IndexError("pop index out of range")
    item = item_at(items, position)
    items_remove(items.handle, position, 1, 1)
    return item


@implements("list.remove")
def remove(items: Any, sought: Any) -> None:
    position = find(items, sought, 0, len(items))
    if position < 0:
        raise ValueError("list.remove(x): x not in list")
    items_remove(items.handle, position, 1, 1)


@implements("list.clear", "dict.clear")
def clear(items: Any) -> None:
    container_clear(items.handle)


@implements("list.reverse")
def reverse(items: Any) -> None:
    items_reverse(items.handle)
