"""Whether arrays that have different names keep the turns of a loop from running at once."""

from typing import Any

from intrinsics import Array, Tuple, data_address, implements, outlined, static_range
from kernels.shapes import may_overlap


@implements("intrinsics.may_race")
def may_race(is_known: Any, a: Any, b: Any, is_in_step: Any) -> Any:
    """`is_in_step` if it would do no harm for the two to be the same array."""
    races = is_known
    if isinstance(a, Tuple):
        for which in static_range(len(a)):
            races = may_race(races, a[which], b, False)
    elif isinstance(b, Tuple):
        races = may_race(races, b, a, False)
    elif isinstance(a, Array) and isinstance(b, Array):
        races = races or (may_overlap(a, b) and may_share_element(a, b, is_in_step))
    return races


@outlined
def may_share_element(a: Any, b: Any, is_in_step: Any) -> Any:
    if a.ndim == b.ndim and a.itemsize == b.itemsize:  # noqa: SIM102
        if is_in_step and data_address(a) == data_address(b) and a.shape == b.shape and a.strides == b.strides:
            return False
    for axis in static_range(a.ndim):
        period = abs(a.strides[axis])
        if period != 0:
            (a_start, a_length), (b_start, b_length) = reach_within(a, period), reach_within(b, period)
            if a_length <= (b_start - a_start) % period <= period - b_length:
                return False  # as of two columns
    return True


def reach_within(a: Any, period: Any) -> Any:
    """The start and the length of its bytes, for addresses that are taken modulo `period`."""
    start, length = data_address(a), a.itemsize + 0 * period
    for axis in static_range(a.ndim):
        span = (a.shape[axis] - 1) * a.strides[axis] if a.strides[axis] % period else 0
        start += min(span, 0)
        length += abs(span)
    return start, length
