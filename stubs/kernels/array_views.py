"""The same elements under another shape, order of axes or type. These copy only where NumPy does."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    DType,
    Integer,
    Number,
    Text,
    allocate,
    as_dtype,
    assume_layout,
    attribute,
    cast,
    fail,
    implements,
    layout,
    outlined,
    permuted,
    requires,
    static_range,
    strided_view,
    type_of,
)
from kernels.axes import checked_axis
from kernels.creation import in_c_order
from kernels.shapes import (
    as_shape,
    broadcasts,
    filled,
    inserted,
    is_constant_tuple,
    is_contiguous,
    packed_strides,
    replaced,
    shape_argument,
    stretched,
    without,
)

from runtime import reinterpret_bits

# ---- Shapes


def settled_shape(size: Any, shape: Any) -> Any:
    """The shape with its one negative extent worked out. A constant extent stays so, for fusion to see."""
    known = 1
    unknowns = 0
    for k in static_range(len(shape)):
        known *= 1 if shape[k] < 0 else shape[k]
        unknowns += 1 if shape[k] < 0 else 0
    if unknowns > 1:
        raise ValueError("can only specify one unknown dimension")
    if (known == 0 or size % known != 0) if unknowns == 1 else known != size:
        raise ValueError(f"cannot reshape array of size {size} into shape {shape}")
    return tuple(size // known if shape[k] < 0 else shape[k] for k in static_range(len(shape)))


@outlined
def strides_for(old_shape: Any, old_strides: Any, shape: Any) -> Any:
    """Whether there are strides that give the same elements, at least one, a new shape; and those."""
    strides = filled(0, len(shape))
    source = len(old_shape)
    # A run of evenly spaced elements is cut into the new axes, from the fastest, and lengthened as need be.
    run = 1
    spacing = old_strides[-1]
    for axis in range(len(shape) - 1, -1, -1):
        while run % shape[axis] != 0:
            source -= 1
            if run == 1:
                spacing = old_strides[source]
            elif old_shape[source] != 1 and old_strides[source] != run * spacing:
                return False, strides
            run *= old_shape[source]
        strides = replaced(strides, axis, spacing)
        spacing *= shape[axis]
        run //= shape[axis]
    return True, strides


def with_shape(a: Any, shape: Any) -> Any:
    if layout(a) == "C" or len(shape) == 0:
        return strided_view(a, 0, shape, packed_strides(shape, a.itemsize), "C")
    if a.size > 0:
        is_view, strides = strides_for(a.shape, a.strides, shape)
        if is_view:
            return strided_view(a, 0, shape, strides)
    return assume_layout(with_shape(a.copy(), shape), "A")


@implements("array.reshape")
def reshape_method(a: Array, *shape: Any, order: Any = "C") -> Any:
    requires(order == "C" or order == "F")
    settled = settled_shape(a.size, shape_argument(shape))
    return with_shape(a, settled) if order == "C" else with_shape(a.T, settled[::-1]).T


@implements("numpy.reshape")
def reshape(a: Any, shape: Any, order: Any = "C") -> Any:
    return reshape_method(np.asarray(a), shape, order=order)


@implements("numpy.ravel", "array.ravel")
def ravel(a: Any, order: Any = "C") -> Any:
    requires(order == "C" or order == "F")
    packed = in_c_order(np.asarray(a) if order == "C" else np.asarray(a).T)
    return packed if packed.ndim == 1 else with_shape(packed, (packed.size,))


@implements("array.flatten")
def flatten(a: Array, order: Any = "C") -> Any:
    requires(order == "C" or order == "F")
    return ravel((a if order == "C" else a.T).copy())


@implements("numpy.expand_dims")
def expand_dims(a: Any, axis: Integer) -> Any:
    source = np.asarray(a)
    place = checked_axis(axis, source.ndim + 1)
    if layout(source) == "C":
        return with_shape(source, inserted(source.shape, place, 1))
    return strided_view(source, 0, inserted(source.shape, place, 1), inserted(source.strides, place, 0), layout(source))


@implements("numpy.squeeze", "array.squeeze")
def squeeze(a: Array, axis: Integer) -> Any:
    place = checked_axis(axis, a.ndim)
    if a.shape[place] != 1:
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return strided_view(a, 0, without(a.shape, place), without(a.strides, place), layout(a))


@implements("numpy.atleast_1d")
def atleast_1d(value: Any) -> Any:
    a = np.asarray(value)
    return a if a.ndim >= 1 else expand_dims(a, 0)


@implements("numpy.atleast_2d")
def atleast_2d(value: Any) -> Any:
    a = atleast_1d(value)
    return a if a.ndim >= 2 else expand_dims(a, 0)


@implements("numpy.atleast_3d")
def atleast_3d(value: Any) -> Any:
    a = atleast_2d(value)
    return a if a.ndim >= 3 else expand_dims(a, 2)


@implements("numpy.broadcast_to")
def broadcast_to(array: Any, shape: Any) -> Any:
    a = np.asarray(array)
    wanted = as_shape(shape)
    for k in static_range(len(wanted)):
        if wanted[k] < 0:
            raise ValueError("all elements of broadcast shape must be non-negative")
    if a.ndim > len(wanted) or not broadcasts(a.shape, wanted):
        raise ValueError(f"operands could not be broadcast together with shapes {a.shape} and requested {wanted}")
    return stretched(a, wanted)


@implements("numpy.broadcast_arrays")
def broadcast_arrays(*args: Any) -> Any:
    arrays = tuple(np.asarray(args[k]) for k in static_range(len(args)))
    shape = np.broadcast_shapes(*tuple(arrays[k].shape for k in static_range(len(args))))
    return tuple(stretched(arrays[k], shape) for k in static_range(len(args)))


@implements("numpy.lib.stride_tricks.as_strided")
def as_strided(x: Array, shape: Any = None, strides: Any = None) -> Any:
    requires(strides is not None)
    return strided_view(x, 0, x.shape if shape is None else as_shape(shape), as_shape(strides))


@implements("numpy.lib.stride_tricks.sliding_window_view")
def sliding_window_view(x: Array, window_shape: Any, axis: Any = None) -> Any:
    window = as_shape(window_shape)
    axes = tuple(k for k in static_range(x.ndim)) if axis is None else as_shape(axis)
    if len(axes) != len(window):
        fail("the window needs one extent for each of its axes")
    shape, strides = x.shape, x.strides
    for k in static_range(len(window)):
        place = checked_axis(axes[k], x.ndim)
        if window[k] < 0:
            raise ValueError("`window_shape` cannot contain negative values")
        if window[k] > shape[place]:
            raise ValueError("window shape cannot be larger than input array shape")
        shape = (*replaced(shape, place, shape[place] - window[k] + 1), window[k])
        strides = (*strides, x.strides[place])
    return strided_view(x, 0, shape, strides, readonly=True)


# ---- The order of axes, and of the elements along them


def with_axes(a: Any, order: Any) -> Any:
    if is_constant_tuple(order):
        return permuted(a, order)
    shape = tuple(a.shape[order[k]] for k in static_range(a.ndim))
    return strided_view(a, 0, shape, tuple(a.strides[order[k]] for k in static_range(a.ndim)))


@implements("numpy.transpose")
def transpose(a: Any, axes: Any = None) -> Any:
    source = np.asarray(a)
    if axes is None:
        return source.T
    given = as_shape(axes)
    if len(given) != source.ndim:
        fail("axes don't match array")
    order = tuple(checked_axis(given[k], source.ndim) for k in static_range(source.ndim))
    for k in static_range(source.ndim):
        for earlier in static_range(k):
            if order[k] == order[earlier]:
                raise ValueError("repeated axis in transpose")
    return with_axes(source, order)


@implements("array.transpose")
def transpose_method(a: Array, *axes: Any) -> Any:
    return a.T if len(axes) == 0 else transpose(a, axes[0] if len(axes) == 1 else axes)


@implements("numpy.swapaxes", "array.swapaxes")
def swapaxes(a: Array, axis1: Integer, axis2: Integer) -> Any:
    first = checked_axis(axis1, a.ndim)
    second = checked_axis(axis2, a.ndim)
    return with_axes(a, tuple(second if k == first else first if k == second else k for k in static_range(a.ndim)))


@implements("numpy.moveaxis")
def moveaxis(a: Array, source: Integer, destination: Integer) -> Any:
    moved = checked_axis(source, a.ndim)
    place = checked_axis(destination, a.ndim)
    if a.ndim == 1:
        return a
    return with_axes(a, inserted(without(tuple(k for k in static_range(a.ndim)), moved), place, moved))


@implements("numpy.flip")
def flip(m: Any, axis: Any = None) -> Any:
    a = np.asarray(m)
    if axis is None:
        return a[filled(slice(None, None, -1), a.ndim)]
    requires(isinstance(axis, Integer))
    place = checked_axis(axis, a.ndim)
    last = max(a.shape[place] - 1, 0) * a.strides[place]
    return strided_view(a, last, a.shape, replaced(a.strides, place, -a.strides[place]))


@implements("numpy.flipud")
def flipud(m: Any) -> Any:
    return np.asarray(m)[::-1]


@implements("numpy.fliplr")
def fliplr(m: Any) -> Any:
    return np.asarray(m)[:, ::-1]


@implements("numpy.rot90")
def rot90(m: Any, k: Integer = 1) -> Any:
    a = assume_layout(np.asarray(m), "A")
    for _ in range(k % 4):
        a = swapaxes(fliplr(a), 0, 1)
    return a


@implements("numpy.trim_zeros")
def trim_zeros(filt: Array, trim: Text = "fb") -> Any:
    requires(filt.ndim == 1 and (trim == "fb" or trim == "f" or trim == "b"))
    start, end = 0, len(filt)
    while trim != "b" and start < end and filt[start] == 0:
        start += 1
    while trim != "f" and start < end and filt[end - 1] == 0:
        end -= 1
    return filt[start:end]


# ---- Types


@implements("array.view")
def view(a: Array, dtype: Any = None) -> Any:
    if dtype is None:
        return a
    wanted = as_dtype(dtype)
    if wanted.itemsize == a.itemsize:
        return strided_view(a, 0, a.shape, a.strides, layout(a), wanted)
    if a.ndim == 0:
        fail("Changing the dtype of a 0d array is only supported if the itemsize is unchanged")
    if a.shape[-1] != 1 and a.size != 0 and a.strides[-1] != a.itemsize:
        raise ValueError("To change to a dtype of a different size, the last axis must be contiguous")
    row = a.shape[-1] * a.itemsize
    if row % wanted.itemsize != 0:
        raise ValueError("When changing to a larger dtype, its size must be a divisor of the bytes in the last axis")
    shape = (*a.shape[:-1], row // wanted.itemsize)
    return strided_view(a, 0, shape, (*a.strides[:-1], wanted.itemsize), "C" if layout(a) == "C" else "A", wanted)


@implements("numpy.frombuffer")
def frombuffer(buffer: Array, dtype: DType = np.float64) -> Any:
    if not is_contiguous(buffer):
        raise ValueError("ndarray is not C-contiguous")
    if buffer.nbytes % dtype.itemsize != 0:
        raise ValueError("buffer size must be a multiple of element size")
    return strided_view(buffer, 0, (buffer.nbytes // dtype.itemsize,), (dtype.itemsize,), "C", dtype)


@implements("number.view")
def view_number(value: Number, dtype: DType) -> Any:
    if type_of(value).itemsize != dtype.itemsize:
        fail("Changing the dtype of a 0d array is only supported if the itemsize is unchanged")
    return reinterpret_bits(dtype, type_of(value), value)


def complex_part(a: Any, place: Any) -> Any:
    part = np.float32 if a.itemsize == 8 else np.float64
    return strided_view(a, place * part.itemsize, a.shape, a.strides, "A", part)


@attribute("array.real")
def real(a: Array) -> Any:
    return complex_part(a, 0) if a.dtype.kind == "c" else a


@attribute("array.imag")
def imag(a: Array) -> Any:
    return complex_part(a, 1) if a.dtype.kind == "c" else allocate(a.shape, a.dtype, "C", True)


@implements("array.item")
def item(a: Array) -> Any:
    if a.size != 1:
        raise ValueError("can only convert an array of size 1 to a Python scalar")
    return a[filled(0, a.ndim)]


@implements("conversion.convert")
def only_element(a: Array, dtype: DType) -> Any:
    requires(a.ndim == 0)
    return cast(a[()], dtype)
