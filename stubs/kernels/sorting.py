"""Sorting and partitioning, with NaN last.

Values are sorted by a quicksort that falls back on a heap, and indices by merging or by radix, so `argsort` is
always stable. Where `keys` is not None, the items are indices into it, and are ordered by what they point at.
"""

from typing import Any

import numpy as np
from intrinsics import Array, Complex, Floating, Integer, Text, allocate, cast, copy_into, fail, implements, outlined
from kernels.radix_sort import number_line, radix_order

SHORT_RUN = 16  # sorted by insertion
FEWEST_FOR_RADIX = 128


def nan_rank(z: Any) -> Any:
    return 2 * (z.real != z.real) + (z.imag != z.imag)


def precedes(a: Any, b: Any) -> Any:
    if isinstance(a, Complex) or isinstance(b, Complex):
        if nan_rank(a) != nan_rank(b):
            return nan_rank(a) < nan_rank(b)
        return a.real < b.real or (not a.real > b.real and a.imag < b.imag)
    if isinstance(b, Floating):
        return (a < b) | ((b != b) & (a == a))
    return a < b


def is_before(a: Any, b: Any, keys: Any) -> Any:
    if keys is not None:
        return precedes(keys[a], keys[b])
    # `without_nan` has left none among real values.
    return precedes(a, b) if isinstance(a, Complex) else a < b


def swap(items: Any, i: Any, j: Any) -> None:
    items[i], items[j] = items[j], items[i]


def without_nan(items: Any) -> Any:
    """Moves every NaN to the end, and gives the number of items before those."""
    end = len(items)
    if items.dtype.kind == "f":
        for i in range(len(items) - 1, -1, -1):
            if items[i] != items[i]:
                end -= 1
                swap(items, i, end)
    return end


@outlined
def insertion_sort(items: Any, start: Any, end: Any, keys: Any) -> None:
    for i in range(start + 1, end):
        item = items[i]
        hole = i
        while hole > start and is_before(item, items[hole - 1], keys):
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = item


@outlined
def heap_sort(items: Any, start: Any, end: Any, keys: Any) -> None:
    size = end - start
    unheaped = size // 2
    while size > 1:
        if unheaped > 0:
            unheaped -= 1
        else:
            size -= 1
            swap(items, start, start + size)
        parent = unheaped
        while 2 * parent + 1 < size:
            child = 2 * parent + 1
            if child + 1 < size and is_before(items[start + child], items[start + child + 1], keys):
                child += 1
            if not is_before(items[start + parent], items[start + child], keys):
                break
            swap(items, start + parent, start + child)
            parent = child


def median_of_three(items: Any, i: Any, j: Any, k: Any, keys: Any) -> Any:
    first_rises = is_before(items[i], items[j], keys)
    if first_rises == is_before(items[j], items[k], keys):
        return j
    return k if first_rises == is_before(items[i], items[k], keys) else i


def move_forward(items: Any, start: Any, end: Any, belongs: Any) -> Any:
    """Moves the items that belong to the front, with no branch on them, and gives where the rest begin."""
    boundary = start
    for i in range(start, end):
        item = items[i]
        items[i] = items[boundary]
        items[boundary] = item
        boundary += belongs(item)
    return boundary


@outlined
def split_range(items: Any, start: Any, end: Any, keys: Any) -> Any:
    """Gives the ends of a run of items that are in their final places, with the lesser ones before it.

    No item before `start` may be greater than one in the range.
    """
    quarter = (end - start) // 4
    swap(items, start, median_of_three(items, start + quarter, start + 2 * quarter, end - 1 - quarter, keys))
    pivot = items[start]
    if start > 0 and not is_before(items[start - 1], pivot, keys):
        # Nothing here is less than the pivot, which may have many equals.
        return start, move_forward(items, start + 1, end, lambda item: not is_before(pivot, item, keys))
    boundary = move_forward(items, start + 1, end, lambda item: is_before(item, pivot, keys))
    swap(items, start, boundary - 1)
    return boundary - 1, boundary


def split_budget(length: Any) -> Any:
    """How deep the splitting may go before the pivots count as bad."""
    budget = 0
    while length >> (budget // 2) > 0:
        budget += 2
    return budget


@outlined
def sort_range(items: Any, first: Any, last: Any, allowed: Any) -> None:
    start, end, budget = first, last, allowed
    while end - start > SHORT_RUN:
        if budget == 0:
            heap_sort(items, start, end, None)
            return
        budget -= 1
        placed, rest = split_range(items, start, end, None)
        sort_range(items, start, placed, budget)
        start = rest
    insertion_sort(items, start, end, None)


@outlined
def sort_line(items: Any) -> None:
    sort_range(items, 0, without_nan(items), split_budget(len(items)))


@outlined
def select(items: Any, first: Any, last: Any, kth: Any, keys: Any) -> None:
    start, end, budget = first, last, split_budget(last - first)
    while end - start > SHORT_RUN:
        if budget == 0:
            heap_sort(items, start, end, keys)
            return
        budget -= 1
        placed, rest = split_range(items, start, end, keys)
        if placed <= kth < rest:
            return
        start, end = (start, placed) if kth < placed else (rest, end)
    insertion_sort(items, start, end, keys)


@outlined
def partition_line(items: Any, places: Any, keys: Any) -> None:
    end = without_nan(items)
    start = 0
    for kth in places:
        if start <= kth < end:
            select(items, start, end, kth, keys)
            start = kth + 1


@outlined
def merge_runs(keys: Any, order: Any, merged_keys: Any, merged_order: Any, width: Any) -> None:
    for start in range(0, len(keys), 2 * width):
        middle = min(start + width, len(keys))
        end = min(middle + width, len(keys))
        left, right = start, middle
        for place in range(start, end):
            takes_right = left == middle or (right < end and precedes(keys[right], keys[left]))
            taken = left + (right - left) * takes_right
            merged_keys[place] = keys[taken]
            merged_order[place] = order[taken]
            right += takes_right
            left += 1 - takes_right


def merged_order(line: Any) -> Any:
    # The keys travel with their indices, so that a merge reads memory in order.
    keys, spare_keys = line.copy(), allocate(line.shape, line.dtype)
    order, spare_order = allocate(line.shape, np.int64), allocate(line.shape, np.int64)
    number_line(order)
    width = 1
    while width < len(line):
        merge_runs(keys, order, spare_keys, spare_order, width)
        keys, spare_keys, order, spare_order = spare_keys, keys, spare_order, order
        width *= 2
    return order


@outlined
def order_line(result: Any, line: Any) -> None:
    if len(line) <= SHORT_RUN:
        number_line(result)
        insertion_sort(result, 0, len(line), line)
    elif line.dtype.kind == "c" or len(line) < FEWEST_FOR_RADIX:
        copy_into(result, merged_order(line))
    else:
        copy_into(result, radix_order(line))


def lines_along(a: Any, axis: Any) -> Any:
    if a.ndim == 0:
        fail("an array with no axes cannot be sorted")
    return np.moveaxis(a, axis, -1)


def check_kind(kind: Any) -> None:
    if not (kind is None or kind == "quicksort" or kind == "mergesort" or kind == "heapsort" or kind == "stable"):
        fail("sort kind must be one of 'quicksort', 'mergesort', 'heapsort' or 'stable'")


@implements("array.sort")
def sort_in_place(a: Array, axis: Integer = -1, kind: Text | None = None) -> None:
    check_kind(kind)
    lines = lines_along(a, axis)
    for index in np.ndindex(lines.shape[:-1]):
        sort_line(lines[index])


@implements("numpy.sort")
def sort(a: Any, axis: Any = -1, kind: Text | None = None) -> Any:
    if axis is None:
        return sort(np.ravel(a), -1, kind)
    result = np.array(a)
    sort_in_place(result, axis, kind)
    return result


@implements("numpy.argsort", "array.argsort")
def argsort(a: Any, axis: Any = -1, kind: Text | None = None) -> Any:
    if axis is None:
        return argsort(np.ravel(a), -1, kind)
    check_kind(kind)
    source = np.atleast_1d(a)
    result = allocate(source.shape, np.int64)
    lines, result_lines = lines_along(source, axis), lines_along(result, axis)
    for index in np.ndindex(lines.shape[:-1]):
        order_line(result_lines[index], lines[index])
    return result


def checked_place(kth: Any, a: Any, extent: Any) -> Any:
    place = kth + extent if kth < 0 else kth
    if a.size != 0 and not 0 <= place < extent:
        raise ValueError(f"kth(={place}) out of bounds ({extent})")
    return place


def partition_places(kth: Any, lines: Any) -> Any:
    if isinstance(kth, Integer):
        return (checked_place(cast(kth, np.int64), lines, lines.shape[-1]),)
    if np.asarray(kth).dtype.kind != "i" and np.asarray(kth).dtype.kind != "u":
        fail("Partition index must be integer")
    places = np.array(kth, np.int64).ravel()
    for i in range(len(places)):
        places[i] = checked_place(places[i], lines, lines.shape[-1])
    insertion_sort(places, 0, len(places), None)
    return places


@implements("array.partition")
def partition_in_place(a: Array, kth: Any, axis: Integer = -1) -> None:
    lines = lines_along(a, axis)
    places = partition_places(kth, lines)
    for index in np.ndindex(lines.shape[:-1]):
        partition_line(lines[index], places, None)


@implements("numpy.partition")
def partition(a: Any, kth: Any, axis: Any = -1) -> Any:
    if axis is None:
        return partition(np.ravel(a), kth)
    result = np.array(a)
    partition_in_place(result, kth, axis)
    return result


@implements("numpy.argpartition", "array.argpartition")
def argpartition(a: Any, kth: Any, axis: Any = -1) -> Any:
    if axis is None:
        return argpartition(np.ravel(a), kth)
    source = np.asarray(a)
    result = allocate(source.shape, np.int64)
    lines, result_lines = lines_along(source, axis), lines_along(result, axis)
    places = partition_places(kth, lines)
    for index in np.ndindex(lines.shape[:-1]):
        number_line(result_lines[index])
        partition_line(result_lines[index], places, lines[index])
    return result
