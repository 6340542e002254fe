"""New arrays: of a shape, from other values, and of ranges and patterns."""

import math
from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Complex,
    DenseGrid,
    Integer,
    List,
    Number,
    OpenGrid,
    Range,
    Slice,
    Tuple,
    allocate,
    as_dtype,
    assume_layout,
    attribute,
    cast,
    copy_into,
    elementwise,
    fail,
    implements,
    layout,
    present,
    requires,
    static_range,
    structure,
    tabulate_into,
    type_of,
    zero,
)
from kernels.maps import assign
from kernels.promotion import promote_types
from kernels.shapes import as_shape, filled, is_contiguous, replaced


def dtype_or(dtype: Any, default: Any) -> Any:
    return default if dtype is None else as_dtype(dtype)


def order_like(a: Any, order: Any) -> Any:
    if order == "C" or order == "F":
        return order
    return "F" if layout(a) == "F" else "C"


def store_copy(target: Any, source: Any) -> None:
    """Assigns an array of the target's own shape, by the runtime's copy where that serves."""
    if target.dtype == source.dtype:
        copy_into(target, source)
    else:
        assign(target, source)


# ---- Of a shape


@implements("numpy.empty", "numpy.ndarray")
def empty(shape: Any, dtype: Any = None, order: Any = "C") -> Any:
    return allocate(as_shape(shape), dtype_or(dtype, np.float64), order)


@implements("numpy.zeros")
def zeros(shape: Any, dtype: Any = None, order: Any = "C") -> Any:
    return allocate(as_shape(shape), dtype_or(dtype, np.float64), order, True)


@implements("numpy.full")
def full(shape: Any, fill_value: Any, dtype: Any = None, order: Any = "C") -> Any:
    result = allocate(as_shape(shape), dtype_or(dtype, nested_dtype(present(fill_value))), order)
    result[...] = fill_value
    return result


@implements("numpy.ones")
def ones(shape: Any, dtype: Any = None, order: Any = "C") -> Any:
    return full(shape, 1, dtype_or(dtype, np.float64), order)


def allocate_like(model: Any, dtype: Any, order: Any, shape: Any, zeroed: Any) -> Any:
    a = np.asarray(model)
    return allocate(
        a.shape if shape is None else as_shape(shape), dtype_or(dtype, a.dtype), order_like(a, order), zeroed
    )


@implements("numpy.empty_like")
def empty_like(prototype: Any, dtype: Any = None, order: Any = "K", *, shape: Any = None) -> Any:
    return allocate_like(prototype, dtype, order, shape, False)


@implements("numpy.zeros_like")
def zeros_like(a: Any, dtype: Any = None, order: Any = "K", *, shape: Any = None) -> Any:
    return allocate_like(a, dtype, order, shape, True)


@implements("numpy.full_like")
def full_like(a: Any, fill_value: Any, dtype: Any = None, order: Any = "K", *, shape: Any = None) -> Any:
    result = allocate_like(a, dtype, order, shape, False)
    result[...] = fill_value
    return result


@implements("numpy.ones_like")
def ones_like(a: Any, dtype: Any = None, order: Any = "K", *, shape: Any = None) -> Any:
    return full_like(a, 1, dtype, order, shape=shape)


@implements("array.fill")
def fill(a: Array, value: Number) -> None:
    a[...] = value


# ---- From other arrays


@implements("array.copy")
def copy_in_order(a: Array, order: Any = "C") -> Any:
    result = allocate(a.shape, a.dtype, order_like(a, order))
    copy_into(result, a)
    return result


@implements("numpy.copy")
def copy(a: Any, order: Any = "K") -> Any:
    return np.array(a, order=order)


@implements("array.astype", "numpy.astype")
def astype(a: Array, dtype: Any, *, copy: Any = True) -> Any:
    wanted = as_dtype(dtype)
    if a.dtype == wanted:
        return a.copy("K") if copy else a
    if a.ndim == 0:
        return np.array(a, wanted)
    return elementwise(cast_element, a, wanted)


def cast_element(value: Any, dtype: Any) -> Any:
    return cast(value, dtype)


def in_c_order(a: Any) -> Any:
    """The array itself if it is contiguous, and otherwise a copy."""
    if layout(a) == "C":
        return a
    return assume_layout(a, "C") if is_contiguous(a) else a.copy()


@implements("numpy.asarray", "numpy.asanyarray")
def asarray(a: Any, dtype: Any = None) -> Any:
    a = present(a)
    if isinstance(a, Array):
        return a if dtype is None else astype(a, dtype, copy=False)
    return np.array(a, dtype)


@implements("numpy.ascontiguousarray")
def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return in_c_order(np.atleast_1d(asarray(a, dtype)))


@implements("numpy.asfortranarray")
def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return in_c_order(np.atleast_1d(asarray(a, dtype)).T).T


# ---- From numbers, and nested tuples and lists


def nested_dtype(value: Any) -> Any:
    if isinstance(value, Number):
        return type_of(value)
    if isinstance(value, Array):
        return value.dtype
    if isinstance(value, Range):
        return np.int64
    if isinstance(value, List):
        return nested_dtype(zero(value.item_type))
    if not isinstance(value, Tuple):
        fail("an array is made from numbers, arrays, tuples, lists and ranges")
    if len(value) == 0:
        return np.float64
    if len(value) == 1:
        return nested_dtype(value[0])
    half = len(value) // 2
    return promote_types(nested_dtype(value[:half]), nested_dtype(value[half:]))


def nested_rank(value: Any) -> Any:
    if isinstance(value, Number):
        return 0
    if isinstance(value, Array):
        return value.ndim
    if isinstance(value, List):
        return 1 + nested_rank(zero(value.item_type))
    if isinstance(value, Range) or len(value) == 0:
        return 1
    return 1 + nested_rank(value[0])


def nested_shape(value: Any) -> Any:
    if isinstance(value, Number):
        return ()
    if isinstance(value, Array):
        return value.shape
    if nested_rank(value) == 1:
        return (len(value),)
    return (len(value), *nested_shape(value[0])) if len(value) > 0 else filled(0, nested_rank(value))


def store_nested(target: Any, value: Any) -> None:
    if nested_rank(value) != target.ndim:
        fail("setting an array element with a sequence: the items are nested to different depths")
    if nested_shape(value) != target.shape:
        raise ValueError("setting an array element with a sequence. The requested array has an inhomogeneous shape")
    if isinstance(value, Array):
        store_copy(target, value)
    elif isinstance(value, Number):
        target[()] = value
    else:
        for k in static_range(len(value)) if isinstance(value, Tuple) else range(len(value)):
            if target.ndim == 1:
                target[k] = value[k]
            else:
                store_nested(target[k], value[k])


@implements("numpy.array")
def array(object: Any, dtype: Any = None, *, order: Any = "K") -> Any:
    object = present(object)
    wanted = dtype_or(dtype, nested_dtype(object))
    if isinstance(object, Array):
        result = allocate(object.shape, wanted, order_like(object, order))
    else:
        result = allocate(nested_shape(object), wanted, "F" if order == "F" else "C")
    store_nested(result, object)
    return result


# ---- Ranges


def steps_between(start: Any, stop: Any, step: Any) -> Any:
    if step == 0:
        raise ZeroDivisionError("division by zero")
    if isinstance(start, Integer):
        return len(range(start, stop, step))
    steps = (stop - start) / step
    if steps != steps:
        raise ValueError("arange: cannot compute length")
    if abs(steps) >= 2.0**63:
        raise ValueError("Maximum allowed size exceeded")
    return max(math.ceil(steps), 0)


@implements("numpy.arange")
def arange(start: Number, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    if stop is None:
        return arange(0, start, step, dtype)
    if step is None:
        return arange(start, stop, 1, dtype)
    requires(not isinstance(start + stop + step, Complex))
    are_integers = isinstance(start, Integer) and isinstance(stop, Integer) and isinstance(step, Integer)
    working = np.int64 if are_integers else np.float64
    first = cast(start, working)
    spacing = cast(step, working)
    result = allocate((steps_between(first, cast(stop, working), spacing),), dtype_or(dtype, working))
    tabulate_into(result, lambda i: first + i * spacing)
    return result


@implements("numpy.linspace")
def linspace(start: Number, stop: Number, num: Integer = 50, endpoint: Any = True, *, dtype: Any = None) -> Any:
    count = cast(num, np.int64)
    if count < 0:
        raise ValueError(f"Number of samples, {count}, must be non-negative.")
    working = np.complex128 if isinstance(start + stop, Complex) else np.float64
    first = cast(start, working)
    last = cast(stop, working)
    step = (last - first) / max(count - 1 if endpoint else count, 1)
    end = count - 1 if endpoint and count > 1 else -1
    result = allocate((count,), working)
    tabulate_into(result, lambda i: last if i == end else i * step + first)
    if dtype is None:
        return result
    return (np.floor(result) if as_dtype(dtype).kind == "i" or as_dtype(dtype).kind == "u" else result).astype(dtype)


@implements("numpy.logspace")
def logspace(start: Number, stop: Number, num: Integer = 50, endpoint: Any = True, base: Number = 10.0) -> Any:
    return np.power(cast(base, np.float64), linspace(start, stop, num, endpoint))


def along(values: Any, axis: Any, rank: Any) -> Any:
    """The values as one axis of an array whose other extents are 1."""
    return values.reshape(replaced(filled(1, rank), axis, values.size))


def slice_values(bounds: Any) -> Any:
    requires(isinstance(bounds, Slice) and bounds.stop is not None)
    return arange(0 if bounds.start is None else bounds.start, bounds.stop, bounds.step)


def dense_grid(axes: Any) -> Any:
    result = allocate((len(axes), *tuple(len(axes[k]) for k in static_range(len(axes)))), axes[0].dtype)
    for k in static_range(len(axes)):
        copy_into(result[k], np.broadcast_to(along(axes[k], k, len(axes)), result.shape[1:]))
    return result


@attribute("numpy.mgrid")
def mgrid() -> Any:
    return structure("dense_grid")


@attribute("numpy.ogrid")
def ogrid() -> Any:
    return structure("open_grid")


@implements("operator.getitem")
def grid_item(grid: DenseGrid | OpenGrid, key: Any) -> Any:
    if not isinstance(key, Tuple):
        return slice_values(key)
    axes = tuple(slice_values(key[k]) for k in static_range(len(key)))
    if isinstance(grid, DenseGrid):
        return dense_grid(axes)
    return tuple(along(axes[k], k, len(axes)) for k in static_range(len(axes)))


@implements("numpy.indices")
def indices(dimensions: Tuple, dtype: Any = None) -> Any:
    return dense_grid(tuple(arange(dimensions[k], dtype=dtype) for k in static_range(len(dimensions))))


@implements("numpy.meshgrid")
def meshgrid(*xi: Any, indexing: Any = "xy") -> Any:
    requires(indexing == "xy" or indexing == "ij")
    rank = len(xi)
    places = tuple(1 - k if indexing == "xy" and rank > 1 and k < 2 else k for k in static_range(rank))
    shape = tuple(np.size(xi[places[k]]) for k in static_range(rank))
    return tuple(np.broadcast_to(along(np.ravel(xi[k]), places[k], rank), shape).copy() for k in static_range(rank))
