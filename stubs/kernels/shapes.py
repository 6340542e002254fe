"""Arithmetic on shapes and strides, which are tuples of int64, and the attributes of an array."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Integer,
    Tuple,
    attribute,
    cast,
    data_address,
    fail,
    implements,
    is_constant,
    layout,
    present,
    requires,
    static_range,
    strided_view,
    structure,
)


def as_extent(value: Any) -> Any:
    if not isinstance(present(value), Integer):
        fail("a shape is made of integers")
    return cast(value, np.int64)


def as_shape(given: Any) -> Any:
    shape = present(given)
    if isinstance(shape, Tuple):
        return tuple(as_extent(shape[k]) for k in static_range(len(shape)))
    return (as_extent(shape),)


def shape_argument(arguments: Any) -> Any:
    """The shape that `f(2, 3)` or `f((2, 3))` was given."""
    return as_shape(arguments[0] if len(arguments) == 1 else arguments)


def filled(value: Any, length: Any) -> Any:
    return tuple(value for _ in static_range(length))


def product(extents: Any) -> Any:
    if len(extents) == 0:
        return 1
    if len(extents) == 1:
        return extents[0]
    return product(extents[:-1]) * extents[-1]


# The axis of these three is in range, and need not be a constant.
def without(items: Any, axis: Any) -> Any:
    return tuple(items[k] if k < axis else items[k + 1] for k in static_range(len(items) - 1))


def replaced(items: Any, axis: Any, value: Any) -> Any:
    return tuple(value if k == axis else items[k] for k in static_range(len(items)))


def inserted(items: Any, axis: Any, value: Any) -> Any:
    before = (*items, value)
    after = (value, *items)
    return tuple(before[k] if k < axis else value if k == axis else after[k] for k in static_range(len(before)))


def packed_strides(shape: Any, itemsize: Any) -> Any:
    return tuple(product(shape[k + 1 :]) * itemsize for k in static_range(len(shape)))


def unravelled(position: Any, shape: Any) -> Any:
    """The index of the element at a position in C order."""
    if len(shape) == 0:
        return ()
    if len(shape) == 1:
        return (position,)
    return (*unravelled(position // shape[-1], shape[:-1]), position % shape[-1])


def widened(shape: Any, rank: Any) -> Any:
    return filled(1, rank - len(shape)) + shape


def common_shape(first: Any, second: Any) -> Any:
    """What two shapes broadcast to, if they do."""
    if len(first) < len(second):
        return common_shape(second, first)
    other = widened(second, len(first))
    return tuple(other[k] if first[k] == 1 else first[k] for k in static_range(len(first)))


def broadcasts(shape: Any, target: Any) -> Any:
    """Whether an array of one shape can be assigned to one of another: it may have extra axes of extent 1."""
    if len(shape) < len(target):
        return broadcasts(widened(shape, len(target)), target)
    wanted = widened(target, len(shape))
    fits = True
    for k in static_range(len(shape)):
        fits &= (shape[k] == wanted[k]) | (shape[k] == 1)
    return fits


def stretched_stride(a: Any, axis: Any) -> Any:
    if axis < 0:
        return 0
    return 0 if a.shape[axis] == 1 else a.strides[axis]


def stretched(a: Any, shape: Any, readonly: Any = True) -> Any:
    """A view of an array whose shape `broadcasts` to this one."""
    strides = tuple(stretched_stride(a, k + a.ndim - len(shape)) for k in static_range(len(shape)))
    return strided_view(a, 0, shape, strides, readonly=readonly)


def is_contiguous(a: Any) -> Any:
    """Whether the array is in C order, at run time if its type does not say."""
    if layout(a) == "C":
        return True
    packed = packed_strides(a.shape, a.itemsize)
    follows = True
    for k in static_range(a.ndim):
        follows &= (a.shape[k] == 1) | (a.strides[k] == packed[k])
    return follows | (a.size == 0)


def are_all_fortran(arrays: Any) -> Any:
    return len(arrays) == 0 or (layout(arrays[0]) == "F" and are_all_fortran(arrays[1:]))


def address_limits(a: Any) -> Any:
    lowest = data_address(a)
    highest = data_address(a) + a.itemsize
    for k in static_range(a.ndim):
        span = (a.shape[k] - 1) * a.strides[k]
        lowest += min(span, 0)
        highest += max(span, 0)
    return lowest, highest


@implements("numpy.may_share_memory")
def may_overlap(a: Array, b: Array) -> Any:
    a_lowest, a_highest = address_limits(a)
    b_lowest, b_highest = address_limits(b)
    return (a_lowest < b_highest) & (b_lowest < a_highest) & (a.size > 0) & (b.size > 0)


def is_constant_tuple(items: Any) -> Any:
    if len(items) == 0:
        return True
    return is_constant(items[0]) and is_constant_tuple(items[1:])


@attribute("array.size")
def size(a: Array) -> Any:
    return product(a.shape)


@attribute("array.itemsize")
def itemsize(a: Array) -> Any:
    return a.dtype.itemsize


@attribute("array.nbytes")
def nbytes(a: Array) -> Any:
    return a.size * a.itemsize


@attribute("array.flags")
def flags(a: Array) -> Any:
    in_c_order = is_contiguous(a)
    return structure("array_flags", contiguous=in_c_order, c_contiguous=in_c_order, f_contiguous=is_contiguous(a.T))


@attribute("array.ctypes")
def ctypes(a: Array) -> Any:
    return structure("array_ctypes", data=cast(data_address(a), np.uintp), array=a)


@implements("builtins.len")
def length(a: Array) -> Any:
    if a.ndim == 0:
        fail("len() of unsized object")
    return a.shape[0]


@implements("operator.is_")
def is_same_array(a: Array, b: Any) -> Any:
    if not isinstance(b, Array) or a.ndim != b.ndim or a.dtype != b.dtype:
        return False
    return data_address(a) == data_address(b) and a.shape == b.shape and a.strides == b.strides


@implements("numpy.shape")
def shape_of(a: Any) -> Any:
    return np.asarray(a).shape


@implements("numpy.ndim")
def rank_of(a: Any) -> Any:
    return np.asarray(a).ndim


@implements("numpy.size")
def size_of(a: Any) -> Any:
    return np.asarray(a).size


@implements("numpy.broadcast_shapes")
def broadcast_shapes(*shapes: Any) -> Any:
    requires(len(shapes) > 0)
    first = as_shape(shapes[0])
    if len(shapes) == 1:
        return first
    rest = broadcast_shapes(*shapes[1:])
    shape = common_shape(first, rest)
    if not (broadcasts(first, shape) and broadcasts(rest, shape)):
        raise ValueError("shape mismatch: objects cannot be broadcast to a single shape")
    return shape
