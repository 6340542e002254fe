"""Where values are: in sorted arrays, among the nonzero elements, and as sets."""

from typing import Any

import numpy as np
from intrinsics import (
    Constant,
    Number,
    Text,
    allocate,
    fail,
    implements,
    outlined,
    static_range,
)
from kernels.indexing import count_true, masked
from kernels.sorting import precedes

BATCH = 32  # searches that advance together, so that their waits for memory overlap


def stride_past(ordered: Any, start: Any, length: Any, value: Any, is_right: Any) -> Any:
    """How far one step of a binary search moves its start. The length halves whichever way it goes."""
    probe = ordered[start + (length >> 1)]
    return (not precedes(value, probe) if is_right else precedes(probe, value)) * (length - (length >> 1))


@outlined
def bisect(ordered: Any, value: Any, is_right: Any) -> Any:
    start = 0
    length = len(ordered)
    while length > 0:
        start += stride_past(ordered, start, length, value, is_right)
        length >>= 1
    return start


@outlined
def bisect_line(ordered: Any, values: Any, is_right: Any) -> Any:
    starts = np.zeros(len(values), np.int64)
    for first in range(0, len(values), BATCH):
        length = len(ordered)
        while length > 0:
            for i in range(first, min(first + BATCH, len(values))):
                starts[i] += stride_past(ordered, starts[i], length, values[i], is_right)
            length >>= 1
    return starts


def bisect_each(ordered: Any, values: Any, is_right: Any) -> Any:
    if ordered.ndim != 1:
        fail("only an array with one axis can be searched")
    if isinstance(values, Number):
        return bisect(ordered, values, is_right)
    sought = np.asarray(values)
    return bisect_line(ordered, sought.ravel(), is_right).reshape(sought.shape)


@implements("numpy.searchsorted", "array.searchsorted")
def searchsorted(a: Any, v: Any, side: Text = "left", sorter: Any = None) -> Any:
    if side != "left" and side != "right":
        fail("search side must be 'left' or 'right'")
    return bisect_each(np.asarray(a) if sorter is None else np.take(a, sorter), v, side == "right")


@outlined
def is_decreasing(bins: Any) -> Any:
    rises = False
    falls = False
    for i in range(1, len(bins)):
        rises |= bins[i] > bins[i - 1]
        falls |= bins[i] < bins[i - 1]
    if rises and falls:
        raise ValueError("bins must be monotonically increasing or decreasing")
    return falls


@implements("numpy.digitize")
def digitize(x: Any, bins: Any, right: Any = False) -> Any:
    edges = np.asarray(bins)
    if is_decreasing(edges):
        return len(edges) - bisect_each(edges[::-1], x, not right)
    return bisect_each(edges, x, not right)


# ---- Nonzero elements


@outlined
def nonzero_indices(a: Any) -> Any:
    """One row for each axis."""
    count = count_true(a)
    result = allocate((a.ndim, count), np.int64)
    found = 0
    for index in np.ndindex(a.shape):
        if found == count:
            break
        for k in static_range(a.ndim):
            result[k, found] = index[k]
        found += a[index] != 0
    return result


@implements("numpy.nonzero", "array.nonzero", "numpy.where")
def nonzero(a: Any) -> Any:
    source = np.atleast_1d(a)
    indices = nonzero_indices(source)
    return tuple(indices[k] for k in static_range(source.ndim))


@implements("numpy.flatnonzero")
def flatnonzero(a: Any) -> Any:
    return nonzero_indices(np.ravel(a))[0]


@implements("numpy.argwhere")
def argwhere(a: Any) -> Any:
    return nonzero_indices(np.asarray(a)).T.copy()


# ---- Sets


@outlined
def run_starts(ordered: Any) -> Any:
    """Marks the first of each run of equal values. Every NaN is one value."""
    is_first = allocate(ordered.shape, np.bool_)
    for i in range(len(ordered)):
        is_first[i] = i == 0 or (ordered[i] != ordered[i - 1] and ordered[i - 1] == ordered[i - 1])
    return is_first


@outlined
def run_lengths(is_first: Any) -> Any:
    lengths = np.zeros(count_true(is_first), np.int64)
    run = -1
    for starts in is_first:
        run += starts
        lengths[run] += 1
    return lengths


@outlined
def run_numbers(is_first: Any, order: Any) -> Any:
    numbers = allocate(order.shape, np.int64)
    run = -1
    for i in range(len(order)):
        run += is_first[i]
        numbers[order[i]] = run
    return numbers


@implements("numpy.unique")
def unique(
    ar: Any, return_index: Constant = False, return_inverse: Constant = False, return_counts: Constant = False
) -> Any:
    source = np.asarray(ar)
    order = np.argsort(source, None) if return_index or return_inverse else None
    ordered = np.sort(source, None) if order is None else source.take(order)
    is_first = run_starts(ordered)
    results = (
        (masked(ordered, is_first),)
        + ((masked(order, is_first),) if return_index else ())
        + ((run_numbers(is_first, order).reshape(source.shape),) if return_inverse else ())
        + ((run_lengths(is_first),) if return_counts else ())
    )
    return results[0] if len(results) == 1 else results


@outlined
def are_among(values: Any, ordered: Any, is_inverted: Any) -> Any:
    result = allocate(values.shape, np.bool_)
    for index in np.ndindex(values.shape):
        place = bisect(ordered, values[index], False)
        result[index] = (place < len(ordered) and ordered[place] == values[index]) != is_inverted
    return result


@implements("numpy.isin")
def isin(element: Any, test_elements: Any, assume_unique: Any = False, invert: Any = False) -> Any:
    return are_among(np.asarray(element), np.sort(test_elements, None), bool(invert))


@implements("numpy.intersect1d")
def intersect1d(ar1: Any, ar2: Any, assume_unique: Any = False) -> Any:
    both = np.concatenate((np.ravel(ar1), np.ravel(ar2)) if assume_unique else (unique(ar1), unique(ar2)))
    both.sort()
    return masked(both[1:], both[1:] == both[:-1])


@implements("numpy.union1d")
def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(np.concatenate((ar1, ar2), None))


@implements("numpy.setdiff1d")
def setdiff1d(ar1: Any, ar2: Any, assume_unique: Any = False) -> Any:
    values = np.ravel(ar1) if assume_unique else unique(ar1)
    return masked(values, isin(values, ar2, invert=True))


@implements("numpy.setxor1d")
def setxor1d(ar1: Any, ar2: Any, assume_unique: Any = False) -> Any:
    return np.sort(np.concatenate((setdiff1d(ar1, ar2, assume_unique), setdiff1d(ar2, ar1, assume_unique))))
