"""Indexing with arrays, and assignment to more than one element.

The compiler has already applied the integers and slices of the key. What is left is a view, in which the axes that the
selectors stand for begin at `first`. A selector is an array of integers or a mask, and `axes` names each in messages.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Constant,
    Number,
    allocate,
    cast,
    elementwise,
    fail,
    implements,
    outlined,
    present,
    static_range,
    tabulate_into,
)
from kernels.axes import checked_axis
from kernels.joining import around_axis
from kernels.maps import assign, reduce
from kernels.shapes import broadcasts, common_shape, may_overlap, product, replaced, stretched


@implements("arrays.assign")
def assign_any(target: Array, value: Any) -> None:
    assign(target, as_values(value, target.dtype))


def as_values(value: Any, dtype: Any) -> Any:
    if isinstance(present(value), Number):
        return cast(value, dtype)
    return np.asarray(value)


def unshared(a: Any, target: Any) -> Any:
    """An array with the elements of `a`, which writing to the target will not change."""
    return a.copy("K") if may_overlap(a, target) else a


@outlined
def raise_out_of_bounds(index: Any, axis: Any, extent: Any) -> None:
    raise IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")


def checked_index(value: Any, axis: Any, extent: Any) -> Any:
    index = cast(value, np.int64)
    position = index + extent if index < 0 else index
    if cast(position, np.uint64) >= cast(extent, np.uint64):
        raise_out_of_bounds(index, axis, extent)
    return position


# ---- Masks


def check_mask(mask: Any, extents: Any, axis: Any) -> None:
    for k in static_range(mask.ndim):
        # NumPy lets an empty mask select nothing from any array.
        if mask.shape[k] != extents[k] and mask.shape[k] != 0:
            raise IndexError(
                f"boolean index did not match indexed array along axis {axis + k}; size of axis is {extents[k]} "
                f"but size of corresponding boolean axis is {mask.shape[k]}"
            )


def is_whole_mask(view: Any, selectors: Any) -> Any:
    return len(selectors) == 1 and selectors[0].dtype.kind == "b" and selectors[0].ndim == view.ndim


def count_true(mask: Any) -> Any:
    count = 0
    for value in mask.flat:
        count += value != 0
    return count


@outlined
def masked(a: Any, mask: Any) -> Any:
    count = count_true(mask)
    result = allocate((count,), a.dtype)
    # Every element is stored, and only a wanted one is kept, so that there is no branch to predict.
    kept = 0
    for index in np.ndindex(mask.shape):
        if kept == count:
            break
        result[kept] = a[index]
        kept += mask[index] != 0
    return result


@outlined
def fill_masked(a: Any, mask: Any, value: Any) -> None:
    # The other elements are not written, even with their own values: another thread may be writing those.
    for index in np.ndindex(mask.shape):
        if mask[index]:
            a[index] = value


@outlined
def store_masked(a: Any, mask: Any, values: Any) -> None:
    count = count_true(mask)
    if values.ndim > 1:
        fail("boolean array indexing assignment requires a 0 or 1-dimensional input")
    if not broadcasts(values.shape, (count,)):
        raise ValueError(
            f"NumPy boolean array indexing assignment cannot assign {values.size} input values "
            f"to the {count} output values where the mask is true"
        )
    source = stretched(values, (count,))
    taken = 0
    for index in np.ndindex(mask.shape):
        if mask[index] and taken < count:
            a[index] = source[taken]
            taken += 1


# ---- Arrays of integers


def index_arrays(extents: Any, selectors: Any, axes: Any) -> Any:
    """One array of integers for each selected axis, and the number of that axis."""
    if len(selectors) == 0:
        return (), ()
    if selectors[0].dtype.kind == "b":
        check_mask(selectors[0], extents, axes[0])
        own = np.nonzero(selectors[0])
    else:
        own = selectors[:1]
    others, other_axes = index_arrays(extents[len(own) :], selectors[1:], axes[1:])
    return own + others, tuple(axes[0] + k for k in static_range(len(own))) + other_axes


def shape_of_all(arrays: Any) -> Any:
    return arrays[0].shape if len(arrays) == 1 else common_shape(arrays[0].shape, shape_of_all(arrays[1:]))


def broadcast_indices(arrays: Any) -> Any:
    if len(arrays) == 1:
        return arrays
    shape = shape_of_all(arrays)
    for k in static_range(len(arrays)):
        if not broadcasts(arrays[k].shape, shape):
            raise IndexError("shape mismatch: indexing arrays could not be broadcast together")
    return tuple(stretched(arrays[k], shape) for k in static_range(len(arrays)))


def chosen_at(indices: Any, at: Any, extents: Any, axes: Any) -> Any:
    return tuple(checked_index(indices[k][at], axes[k], extents[k]) for k in static_range(len(indices)))


def check_indices(indices: Any, extents: Any, axes: Any) -> None:
    for at in np.ndindex(indices[0].shape):
        chosen_at(indices, at, extents, axes)


@outlined
def gathered(view: Any, first: Constant, indices: Any, axes: Any) -> Any:
    inner_shape = view.shape[first + len(indices) :]
    result = allocate(view.shape[:first] + indices[0].shape + inner_shape, view.dtype)
    if product(view.shape[:first]) == 0:
        check_indices(indices, view.shape[first:], axes)
    for outer in np.ndindex(view.shape[:first]):
        for at in np.ndindex(indices[0].shape):
            chosen = chosen_at(indices, at, view.shape[first:], axes)
            for inner in np.ndindex(inner_shape):
                result[outer + at + inner] = view[outer + chosen + inner]
    return result


def wrapped(value: Any, extent: Any) -> Any:
    index = cast(value, np.int64)
    return cast(index + extent if index < 0 else index, np.uint64)


def gathered_elements(a: Any, indices: Any, axis: Any) -> Any:
    """`a[indices]` for a vector, as a loop that fuses with what reads it."""
    extent = len(a)
    if reduce("or", elementwise(lambda index: wrapped(index, extent) >= cast(extent, np.uint64), indices)):
        check_indices((indices,), a.shape, (axis,))
    # Another thread may have changed an index since.
    last = cast(extent - 1, np.uint64)
    result = allocate(indices.shape, a.dtype)
    tabulate_into(result, lambda *at: a[cast(min(wrapped(indices[at], extent), last), np.int64)])
    return result


@outlined
def scatter_values(view: Any, first: Constant, indices: Any, axes: Any, values: Any) -> None:
    inner_shape = view.shape[first + len(indices) :]
    shape = view.shape[:first] + indices[0].shape + inner_shape
    if isinstance(values, Array):
        if not broadcasts(values.shape, shape):
            raise ValueError(
                f"shape mismatch: value array of shape {values.shape} could not be broadcast "
                f"to indexing result of shape {shape}"
            )
        source = stretched(values, shape)
    # A bad index leaves the array as it was.
    check_indices(indices, view.shape[first:], axes)
    for outer in np.ndindex(view.shape[:first]):
        for at in np.ndindex(indices[0].shape):
            chosen = chosen_at(indices, at, view.shape[first:], axes)
            for inner in np.ndindex(inner_shape):
                view[outer + chosen + inner] = source[outer + at + inner] if isinstance(values, Array) else values


@implements("arrays.gather")
def gather(view: Array, first: Any, selectors: Any, axes: Any) -> Any:
    if is_whole_mask(view, selectors):
        check_mask(selectors[0], view.shape, axes[0])
        return masked(view, selectors[0])
    indices, index_axes = index_arrays(view.shape[first:], selectors, axes)
    if view.ndim == 1 and indices[0].ndim > 0:
        return gathered_elements(view, indices[0], index_axes[0])
    return gathered(view, first, broadcast_indices(indices), index_axes)


@implements("arrays.scatter")
def scatter(view: Array, first: Any, selectors: Any, axes: Any, value: Any) -> None:
    given = as_values(value, view.dtype)
    values = unshared(given, view) if isinstance(given, Array) else given
    apart = tuple(unshared(selectors[k], view) for k in static_range(len(selectors)))
    if not is_whole_mask(view, selectors):
        indices, index_axes = index_arrays(view.shape[first:], apart, axes)
        scatter_values(view, first, broadcast_indices(indices), index_axes, values)
    else:
        check_mask(apart[0], view.shape, axes[0])
        if isinstance(values, Array):
            store_masked(view, apart[0], values)
        else:
            fill_masked(view, apart[0], values)


# ---- The same by name


def integer_array(indices: Any) -> Any:
    array = np.asarray(indices)
    if array.dtype.kind == "f" or array.dtype.kind == "c":
        fail("the indices must be integers")
    return array


@implements("numpy.take", "array.take")
def take(a: Any, indices: Any, axis: Any = None) -> Any:
    if axis is None:
        return take(np.ravel(a), indices, 0)
    source = np.asarray(a)
    place = checked_axis(axis, source.ndim)
    if source.ndim == 1 and isinstance(indices, Number):
        return source[checked_index(indices, 0, len(source))]
    chosen = integer_array(indices)
    if source.ndim == 1:
        return gathered(source, 0, (chosen,), (place,))
    shape = tuple(
        taken_extent(source.shape, place, chosen.shape, k) for k in static_range(source.ndim - 1 + chosen.ndim)
    )
    return gathered(around_axis(source, place), 1, (chosen,), (place,)).reshape(shape)


def taken_extent(shape: Any, axis: Any, chosen: Any, k: Any) -> Any:
    """Item `k` of the shape in which `chosen` stands in the place of one axis."""
    both = shape + chosen
    return both[k if k < axis else len(shape) + k - axis if k < axis + len(chosen) else k + 1 - len(chosen)]


@implements("numpy.take_along_axis")
def take_along_axis(arr: Array, indices: Array, axis: Any = -1) -> Any:
    if axis is None:
        return take_along_axis(arr.ravel(), indices, 0)
    if arr.ndim != indices.ndim:
        fail("`indices` and `arr` must have the same number of dimensions")
    place = checked_axis(axis, arr.ndim)
    lines = replaced(arr.shape, place, 1)
    shape = common_shape(integer_array(indices).shape, lines)
    if not (broadcasts(indices.shape, shape) and broadcasts(lines, shape)):
        raise IndexError("shape mismatch: indexing arrays could not be broadcast together")
    chosen = stretched(indices, shape)
    source = stretched(arr, replaced(shape, place, arr.shape[place]))
    result = allocate(shape, arr.dtype)
    for at in np.ndindex(shape):
        result[at] = source[replaced(at, place, checked_index(chosen[at], place, arr.shape[place]))]
    return result


@implements("numpy.extract")
def extract(condition: Any, arr: Any) -> Any:
    return take(arr, np.flatnonzero(condition))
