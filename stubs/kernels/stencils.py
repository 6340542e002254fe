"""Applies what `@stencil` makes. Its kernel is given arrays of the family "relative", whose indices are offsets."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Integer,
    Tuple,
    cast,
    fail,
    family,
    implements,
    requires,
    static_range,
    stencil_is_relative,
    stencil_kernel,
    stencil_note_offsets,
    stencil_option,
    stencil_probe,
    structure,
    tabulate_into,
)


def shifted(offset: Any, position: Any, extent: Any) -> Any:
    if isinstance(offset, Integer):
        index = position + cast(offset, np.int64)
        if index < 0 or index >= extent:
            raise IndexError("a stencil reached outside its array")
        return index
    if family(offset) != "slice" or offset.start is None or offset.stop is None:
        fail("a stencil is indexed by offsets, or by slices that have both bounds")
    return slice(position + offset.start, position + offset.stop)


@implements("operator.getitem")
def neighbour(near: Any, index: Any) -> Any:
    requires(family(near) == "relative")
    offsets = index if isinstance(index, Tuple) else (index,)
    array = near.array
    if len(offsets) != array.ndim:
        fail("a stencil needs one offset for each axis")
    if near.neighborhood is None:
        stencil_note_offsets(offsets)
        return array[tuple(near.position[axis] + offsets[axis] for axis in static_range(array.ndim))]
    return array[
        tuple(shifted(offsets[axis], near.position[axis], array.shape[axis]) for axis in static_range(array.ndim))
    ]


def is_relative(stencil: Any, operands: Any, which: Any) -> Any:
    return isinstance(operands[which], Array) and stencil_is_relative(stencil, which)


def value_at(stencil: Any, operands: Any, position: Any) -> Any:
    neighborhood = stencil_option(stencil, "neighborhood")
    arguments = tuple(
        structure("relative", array=operands[which], position=position, neighborhood=neighborhood)
        if is_relative(stencil, operands, which)
        else operands[which]
        for which in static_range(len(operands))
    )
    return stencil_kernel(stencil)(*arguments)


def check_covers(array: Any, first: Any) -> None:
    if array.ndim != first.ndim:
        fail("the arrays of a stencil must have one number of axes")
    for axis in static_range(first.ndim):
        if array.shape[axis] < first.shape[axis]:
            raise ValueError("an array of a stencil is smaller than its first")


@implements("stencil.__call__")
def apply_stencil(stencil: Any, *operands: Any, out: Any = None) -> Any:
    if len(operands) == 0 or not is_relative(stencil, operands, 0):
        fail("the first argument of a stencil must be an array that is indexed by offsets")
    first = operands[0]
    rank = first.ndim
    for which in static_range(1, len(operands)):
        if is_relative(stencil, operands, which):
            check_covers(operands[which], first)
    probe = stencil_probe(rank, lambda *position: value_at(stencil, operands, position))
    given = stencil_option(stencil, "neighborhood")
    reach = probe[1] if given is None else given
    if len(reach) != rank:
        fail("the neighborhood of a stencil needs one pair for each axis")

    starts = tuple(max(-reach[axis][0], 0) for axis in static_range(rank))
    stops = tuple(max(first.shape[axis] - max(reach[axis][1], 0), 0) for axis in static_range(rank))
    border = stencil_option(stencil, "cval")
    if out is None:
        result = np.empty(first.shape, probe[0])
    else:
        check_covers(out, first)
        result = out
    if out is None or border is not None:
        for axis in static_range(rank):
            rows = np.moveaxis(result, axis, 0)
            rows[: starts[axis]] = 0 if border is None else border
            rows[stops[axis] :] = 0 if border is None else border
    tabulate_into(
        result[tuple(slice(starts[axis], stops[axis]) for axis in static_range(rank))],
        lambda *index: value_at(stencil, operands, tuple(index[axis] + starts[axis] for axis in static_range(rank))),
    )
    return result
