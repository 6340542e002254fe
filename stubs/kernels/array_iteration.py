"""Loops over an array's rows, elements and indices.

What has an "iteration.shape" runs as a nest of loops, one for each axis. It also has a count, for `zip` and the like.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Flat,
    Integer,
    NdEnumerate,
    NdIndex,
    NdIter,
    Tuple,
    attribute,
    fail,
    implements,
    layout,
    static_range,
    strided_view,
    structure,
)
from kernels.indexing import checked_index
from kernels.shapes import are_all_fortran, product, shape_argument, stretched, unravelled


@implements("iteration.count")
def row_count(a: Array) -> Any:
    if a.ndim == 0:
        fail("iteration over a 0-d array")
    return a.shape[0]


@implements("iteration.item")
def row(a: Array, position: Any) -> Any:
    return a[position]


@implements("iteration.shape")
def nest_shape(nest: NdIndex | NdEnumerate | NdIter | Flat) -> Any:
    return nest.shape


@implements("iteration.count")
def nest_count(nest: NdIndex | NdEnumerate | NdIter | Flat) -> Any:
    return product(nest.shape)


@implements("iteration.item")
def nest_item(nest: NdIndex | NdEnumerate | NdIter | Flat, position: Any) -> Any:
    return item_at(nest, unravelled(position, nest.shape))


@implements("iteration.item_at")
def item_at(nest: NdIndex | NdEnumerate | NdIter | Flat, index: Tuple) -> Any:
    if isinstance(nest, NdIndex):
        return index
    if isinstance(nest, NdEnumerate):
        return index, nest.array[index]
    if isinstance(nest, Flat):
        return nest.array[index]
    cells = tuple(cell(nest.arrays[k], index) for k in static_range(len(nest.arrays)))
    return cells[0] if len(cells) == 1 else cells


def cell(a: Any, index: Any) -> Any:
    """An element as an array with no axes, through which it can be assigned."""
    offset = 0
    for k in static_range(a.ndim):
        offset += index[k] * a.strides[k]
    return strided_view(a, offset, (), ())


@implements("numpy.ndindex")
def ndindex(*shape: Any) -> Any:
    extents = shape_argument(shape)
    for k in static_range(len(extents)):
        if extents[k] < 0:
            raise ValueError("negative dimensions are not allowed")
    return structure("nd_index", shape=extents)


@implements("numpy.ndenumerate")
def ndenumerate(arr: Any) -> Any:
    a = np.asarray(arr)
    return structure("nd_enumerate", shape=a.shape, array=a)


@implements("numpy.nditer")
def nditer(op: Any) -> Any:
    if not isinstance(op, Tuple):
        return nditer((op,))
    given = tuple(np.asarray(op[k]) for k in static_range(len(op)))
    shape = np.broadcast_shapes(*tuple(given[k].shape for k in static_range(len(op))))
    arrays = tuple(stretched(given[k], shape, False) for k in static_range(len(op)))
    if are_all_fortran(given):
        return structure("nd_iter", shape=shape[::-1], arrays=tuple(arrays[k].T for k in static_range(len(op))))
    return structure("nd_iter", shape=shape, arrays=arrays)


@attribute("array.flat")
def flat(a: Array) -> Any:
    elements = a.ravel() if layout(a) == "C" else a
    return structure("flat", shape=elements.shape, array=elements)


@implements("builtins.len")
def flat_length(elements: Flat) -> Any:
    return elements.array.size


def flat_index(elements: Any, position: Any) -> Any:
    return unravelled(checked_index(position, 0, elements.array.size), elements.shape)


@implements("operator.getitem")
def flat_item(elements: Flat, key: Any) -> Any:
    if isinstance(key, Integer):
        return elements.array[flat_index(elements, key)]
    return elements.array.ravel()[key].copy()


@implements("operator.setitem")
def set_flat_item(elements: Flat, position: Integer, value: Any) -> None:
    elements.array[flat_index(elements, position)] = value
