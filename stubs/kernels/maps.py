"""Assignment and reduction of whole arrays, on the compiler's loops."""

from typing import Any

from intrinsics import Array, Tuple, elementwise_into, reduce_axes, static_range
from kernels.axes import checked_axis


def assign(target: Array, value: Any) -> None:
    elementwise_into(target, lambda element: element, value)


def checked_axes(axis: Any, rank: int) -> Any:
    if axis is None:
        return tuple(k for k in static_range(rank))
    if not isinstance(axis, Tuple):
        return (checked_axis(axis, rank),)
    axes = tuple(checked_axis(axis[k], rank) for k in static_range(len(axis)))
    for k in static_range(len(axes)):
        if is_among(axes[k], axes[:k]):
            raise ValueError("duplicate value in 'axis'")
    return axes


def is_among(axis: Any, axes: Any) -> Any:
    if len(axes) == 0:
        return False
    return axis == axes[0] or is_among(axis, axes[1:])


def raise_for_no_elements(op: str) -> None:
    if op == "argmin" or op == "argmax":
        raise ValueError(f"attempt to get {op} of an empty sequence")
    raise ValueError(f"zero-size array to reduction operation {op} which has no identity")


def reduce_chosen(op: str, a: Array, dtype: Any, keepdims: bool, axes: Any, chosen: Any, candidate: int) -> Any:
    """Has one loop for each set of axes that is possible, so only one if they are constants."""
    missing = len(axes) - len(chosen)
    if missing == 0 or candidate == a.ndim:
        return reduce_axes(op, a, dtype, keepdims, *chosen)
    if missing >= a.ndim - candidate or is_among(candidate, axes):
        return reduce_chosen(op, a, dtype, keepdims, axes, (*chosen, candidate), candidate + 1)
    return reduce_chosen(op, a, dtype, keepdims, axes, chosen, candidate + 1)


def reduce(op: str, a: Array, axis: Any = None, keepdims: bool = False, dtype: Any = None) -> Any:
    """The elements are cast to `dtype`, which is the array's own unless it is given."""
    axes = checked_axes(axis, a.ndim)
    if not (op == "add" or op == "multiply" or op == "and" or op == "or" or op == "xor"):
        for k in static_range(len(axes)):
            if a.shape[axes[k]] == 0:
                raise_for_no_elements(op)
    return reduce_chosen(op, a, a.dtype if dtype is None else dtype, keepdims, axes, (), 0)
