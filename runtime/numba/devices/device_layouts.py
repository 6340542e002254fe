"""Shapes and strides, worked out without touching any element."""

from __future__ import annotations

from math import prod
from operator import index as as_index
from typing import Any, Literal

Sizes = tuple[int, ...]


def as_sizes(given: Any) -> Sizes:
    return tuple(map(as_index, given)) if hasattr(given, "__len__") else (as_index(given),)


def packed_strides(shape: Sizes, item_size: int, order: str) -> Sizes:
    if order not in ("C", "F"):
        raise ValueError(f"order must be 'C' or 'F', not {order!r}")
    return tuple([item_size * prod(shape[:axis] if order == "F" else shape[axis + 1 :]) for axis in range(len(shape))])


def is_packed(array: Any, order: str) -> bool:
    shape = array.shape
    axes = zip(shape, array.strides, packed_strides(shape, array.dtype.itemsize, order), strict=True)
    return 0 in shape or all([extent == 1 or stride == packed for extent, stride, packed in axes])


def order_of(array: Any) -> Literal["C", "F"]:
    return "F" if is_packed(array, "F") and not is_packed(array, "C") else "C"


def indexed(shape: Sizes, strides: Sizes, key: Any) -> tuple[int, Sizes, Sizes]:
    """The offset, the shape and the strides of what integers, slices, None and `...` select."""
    items = list(key) if isinstance(key, tuple) else [key]
    dots = [place for place, item in enumerate(items) if item is ...] or [len(items)]
    missing = len(shape) - len([item for item in items if item is not None and item is not ...])
    if missing < 0 or len(dots) > 1:
        raise IndexError(f"too many indices for an array of {len(shape)} dimensions")
    items[dots[0] : dots[0] + 1] = [slice(None)] * missing
    offset = axis = 0
    extents, steps = [], []
    for item in items:
        if item is None:
            extents.append(1)
            steps.append(0)
            continue
        if isinstance(item, slice):
            chosen = range(shape[axis])[item]
            offset += chosen.start * strides[axis] if chosen else 0
            extents.append(len(chosen))
            steps.append(strides[axis] * (chosen.step if len(chosen) > 1 else 1))
        elif isinstance(item, bool) or getattr(item, "ndim", False) or not hasattr(item, "__index__"):
            raise IndexError("only integers, slices, None and `...` index a device array")
        elif -shape[axis] <= as_index(item) < shape[axis]:
            offset += as_index(item) % shape[axis] * strides[axis]
        else:
            raise IndexError(f"index {item} is out of bounds for axis {axis} with size {shape[axis]}")
        axis += 1
    return offset, tuple(extents), tuple(steps)


def completed_shape(shape: Sizes, size: int) -> Sizes:
    """Works out an extent of -1."""
    known = prod([extent for extent in shape if extent != -1])
    whole = tuple([size // known if extent == -1 and known else extent for extent in shape])
    if shape.count(-1) > 1 or prod(whole) != size or min(whole, default=0) < 0:
        raise ValueError(f"cannot reshape an array of size {size} into the shape {shape}")
    return whole


def broadcast_strides(array: Any, shape: Sizes) -> Sizes:
    axes = list(zip(array.shape, array.strides, strict=True))
    while len(axes) > len(shape) and axes[0][0] == 1:
        del axes[0]
    axes = [(1, 0)] * (len(shape) - len(axes)) + axes
    if len(axes) > len(shape) or any([axis[0] not in (1, extent) for axis, extent in zip(axes, shape, strict=True)]):
        raise ValueError(f"cannot assign an array of shape {array.shape} to one of shape {shape}")
    return tuple([0 if extent == 1 else stride for extent, stride in axes])


def merged_axes(shape: Sizes, strides: list[Sizes], fewest: int) -> tuple[Sizes, list[Sizes]]:
    """The same elements of several arrays, with as few axes as all of them allow, but at least `fewest`."""
    axes: list[tuple[int, list[int]]] = []
    for axis, extent in enumerate(shape):
        steps = [each[axis] for each in strides]
        if axes and axes[-1][1] == [extent * step for step in steps]:
            axes[-1] = axes[-1][0] * extent, steps
        elif extent != 1:
            axes.append((extent, steps))
    axes = [(1, [0] * len(strides))] * (fewest - len(axes)) + axes
    merged = [tuple([steps[place] for _, steps in axes]) for place in range(len(strides))]
    return tuple([extent for extent, _ in axes]), merged
