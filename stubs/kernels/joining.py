"""Arrays put together from others, or from copies of one."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Integer,
    List,
    Tuple,
    allocate,
    assume_layout,
    called_name,
    cast,
    copy_into,
    fail,
    implements,
    is_constant,
    layout,
    outlined,
    requires,
    static_range,
    strided_view,
    type_of,
    type_of_call,
    type_of_items,
    zero,
)
from kernels.axes import checked_axis
from kernels.creation import nested_dtype, store_copy
from kernels.lists import new_list, push
from kernels.shapes import are_all_fortran, as_shape, product, replaced, stretched, widened, without


def part_along(a: Any, axis: Any, start: Any, length: Any) -> Any:
    return strided_view(a, start * a.strides[axis], replaced(a.shape, axis, length), a.strides)


def each_changed(change: Any, arrays: Any) -> Any:
    if isinstance(arrays, Tuple):
        return tuple(change(arrays[k]) for k in static_range(len(arrays)))
    changed = new_list(type_of_call(change, zero(type_of_items(arrays))))
    for a in arrays:
        push(changed, change(a))
    return changed


def first_of(arrays: Any) -> Any:
    if len(arrays) == 0:
        raise ValueError("need at least one array to concatenate")
    return arrays[0]


@outlined
def joined(arrays: Any, axis: Any) -> Any:
    first = first_of(arrays)
    if first.ndim == 0:
        fail("zero-dimensional arrays cannot be concatenated")
    place = checked_axis(axis, first.ndim)
    length = 0
    for a in arrays:
        if a.ndim != first.ndim:
            fail("all the input arrays must have same number of dimensions")
        if without(a.shape, place) != without(first.shape, place):
            raise ValueError("all the input array dimensions except for the concatenation axis must match exactly")
        length += a.shape[place]
    order = "F" if are_all_fortran(arrays if isinstance(arrays, Tuple) else (first,)) else "C"
    result = allocate(replaced(first.shape, place, length), nested_dtype(arrays), order)
    start = 0
    for part in arrays:
        store_copy(part_along(result, place, start, part.shape[place]), part)
        start += part.shape[place]
    return result


@implements("numpy.concatenate", "numpy.concat")
def concatenate(arrays: Tuple | List | Array, axis: Any = 0) -> Any:
    if axis is None:
        return joined(each_changed(np.ravel, arrays), 0)
    return joined(each_changed(np.asarray, arrays), axis)


@implements("numpy.stack")
def stack(arrays: Tuple | List, axis: Integer = 0) -> Any:
    parts = each_changed(np.asarray, arrays)
    for a in parts:
        if a.shape != parts[0].shape:
            raise ValueError("all input arrays must have the same shape")
    return joined(each_changed(lambda part: np.expand_dims(part, axis), parts), axis)


@implements("numpy.vstack", "numpy.row_stack")
def vstack(tup: Tuple | List) -> Any:
    return joined(each_changed(np.atleast_2d, tup), 0)


@implements("numpy.hstack")
def hstack(tup: Tuple | List) -> Any:
    parts = each_changed(np.atleast_1d, tup)
    return joined(parts, 0 if first_of(parts).ndim == 1 else 1)


@implements("numpy.dstack")
def dstack(tup: Tuple | List) -> Any:
    return joined(each_changed(np.atleast_3d, tup), 2)


def as_columns(value: Any) -> Any:
    a = np.atleast_1d(value)
    return a if a.ndim > 1 else np.expand_dims(a, 1)


@implements("numpy.column_stack")
def column_stack(tup: Tuple | List) -> Any:
    return joined(each_changed(as_columns, tup), 1)


@implements("numpy.append")
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return concatenate((arr, values), axis)


@implements("numpy.delete")
def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    if axis is None:
        return delete(np.ravel(arr), obj, 0)
    a = np.asarray(arr)
    is_kept = np.ones(a.shape[checked_axis(axis, a.ndim)], np.bool_)
    if isinstance(obj, Integer):
        is_kept[(obj,),] = False
    else:
        is_kept[obj] = False
    return np.take(a, np.flatnonzero(is_kept), axis)


@implements("numpy.insert")
def insert(arr: Any, obj: Any, values: Any) -> Any:
    a = np.ravel(arr)
    given = np.asarray(obj, np.int64).ravel()
    places = np.where(given < 0, given + len(a), given)
    for i in range(len(places)):
        if not 0 <= places[i] <= len(a):
            raise IndexError(f"index {given[i]} is out of bounds for axis 0 with size {len(a)}")
    added = np.asarray(values, a.dtype).ravel()
    if len(places) == 1:
        return concatenate((a[: places[0]], added, a[places[0] :]))
    # Each value is moved on by those that go before it.
    places[np.argsort(places)] += np.arange(len(places))
    result = allocate((len(a) + len(places),), a.dtype)
    is_old = np.ones(len(result), np.bool_)
    is_old[places] = False
    result[places] = added
    result[is_old] = a
    return result


@implements("numpy.resize")
def resize(a: Any, new_shape: Any) -> Any:
    source = np.ravel(a)
    result = np.zeros(new_shape, source.dtype)
    line = result.ravel()
    for start in range(0, len(line) if len(source) > 0 else 0, max(len(source), 1)):
        copy_into(line[start : start + len(source)], source[: len(line) - start])
    return result


@implements("numpy.roll")
def roll(a: Any, shift: Integer, axis: Any = None) -> Any:
    source = np.asarray(a)
    if axis is None:
        return roll(source.ravel(), shift, 0).reshape(source.shape)
    requires(isinstance(axis, Integer))
    place = checked_axis(axis, source.ndim)
    result = np.empty_like(source)
    extent = source.shape[place]
    moved = cast(shift, np.int64) % max(extent, 1)
    copy_into(part_along(result, place, moved, extent - moved), part_along(source, place, 0, extent - moved))
    copy_into(part_along(result, place, 0, moved), part_along(source, place, extent - moved, moved))
    return result


@outlined
def repeated(blocks: Any, counts: Any) -> Any:
    """Repeats along the middle one of three axes."""
    total = 0
    for count in counts:
        if count < 0:
            raise ValueError("repeats may not contain negative values.")
        total += cast(count, np.int64)
        if total < 0:
            raise ValueError("array is too big")
    result = allocate((blocks.shape[0], total, blocks.shape[2]), blocks.dtype)
    for outer in range(blocks.shape[0]):
        filled_rows = 0
        for row in range(blocks.shape[1]):
            for _ in range(cast(counts[row], np.int64)):
                for inner in range(blocks.shape[2]):
                    result[outer, filled_rows, inner] = blocks[outer, row, inner]
                filled_rows += 1
    return result


def around_axis(a: Any, axis: Any) -> Any:
    """The array with three axes: all those before this one, this one, and all those after it."""
    outer = product(tuple(a.shape[k] if k < axis else 1 for k in static_range(a.ndim)))
    inner = product(tuple(a.shape[k] if k > axis else 1 for k in static_range(a.ndim)))
    return a.ravel().reshape(outer, a.shape[axis], inner)


@implements("numpy.repeat", "array.repeat")
def repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    if axis is None:
        return repeat(np.ravel(a), repeats, 0)
    source = np.atleast_1d(a)
    counts = np.asarray(repeats)
    if counts.dtype.kind == "f" or counts.dtype.kind == "c" or counts.ndim > 1:
        fail("the repeats are an integer, or one for each element")
    place = checked_axis(axis, source.ndim)
    result = repeated(around_axis(source, place), np.broadcast_to(counts, source.shape[place]))
    return result.reshape(replaced(source.shape, place, result.shape[1]))


@outlined
def copy_tiles(result: Any, tile: Any, counts: Any) -> None:
    for index in np.ndindex(counts):
        start = 0
        for k in static_range(tile.ndim):
            start += index[k] * tile.shape[k] * result.strides[k]
        copy_into(strided_view(result, start, tile.shape, result.strides), tile)


@implements("numpy.tile")
def tile(A: Any, reps: Any) -> Any:
    a = np.asarray(A)
    given = as_shape(reps)
    rank = a.ndim if a.ndim > len(given) else len(given)
    shape = widened(a.shape, rank)
    counts = widened(given, rank)
    result = allocate(tuple(shape[k] * counts[k] for k in static_range(rank)), a.dtype)
    copy_tiles(result, stretched(a, shape), counts)
    return result


@implements("numpy.array_split")
def array_split(ary: Array, indices_or_sections: Any, axis: Integer = 0) -> Any:
    place = checked_axis(axis, ary.ndim)
    extent = ary.shape[place]
    if isinstance(indices_or_sections, Integer):
        count = cast(indices_or_sections, np.int64)
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        ends = np.arange(count + 1) * (extent // count) + np.minimum(np.arange(count + 1), extent % count)
    else:
        given = np.asarray(indices_or_sections, np.int64)
        inner = np.where(given < 0, np.maximum(given + extent, 0), np.minimum(given, extent))
        ends = concatenate(((0,), inner, (extent,)))
    is_outermost = ary.ndim == 1 or (is_constant(place) and place == 0)
    order = "C" if layout(ary) == "C" and is_outermost else "A"
    parts = new_list(type_of(assume_layout(ary, order)))
    for k in range(len(ends) - 1):
        push(parts, assume_layout(part_along(ary, place, ends[k], max(ends[k + 1] - ends[k], 0)), order))
    return parts


@implements("numpy.split")
def split(ary: Array, indices_or_sections: Any, axis: Integer = 0) -> Any:
    parts = array_split(ary, indices_or_sections, axis)
    if isinstance(indices_or_sections, Integer) and ary.shape[checked_axis(axis, ary.ndim)] % len(parts) != 0:
        raise ValueError("array split does not result in an equal division")
    return parts


@implements("numpy.vsplit", "numpy.hsplit", "numpy.dsplit")
def split_along(ary: Array, indices_or_sections: Any) -> Any:
    axis = 0 if called_name() == "numpy.vsplit" else 1 if called_name() == "numpy.hsplit" else 2
    if ary.ndim < (2, 1, 3)[axis]:
        fail(called_name(), " needs an array with more axes")
    return split(ary, indices_or_sections, 0 if ary.ndim == 1 else axis)
