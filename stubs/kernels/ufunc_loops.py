"""The loops of what `@vectorize` and `@guvectorize` make."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    assume_layout,
    data_address,
    elementwise_into,
    fail,
    implements,
    outlined,
    setting,
    static_range,
)
from kernels.shapes import may_overlap
from numba import prange


@implements("intrinsics.elementwise_loop")
@outlined
def elementwise_loop(kernel: Any, operands: Any, layouts: Any) -> None:
    """The output is last. In a reduction it is also an input, so the turns keep their order."""
    inputs = tuple(operands[which] for which in static_range(len(operands) - 1))
    output = operands[len(inputs)]
    if setting("parallel") and are_independent(inputs, output):
        for index in prange(len(output)):
            output[index] = apply_at(kernel, inputs, index)
    else:
        for index in range(len(output)):
            output[index] = apply_at(kernel, inputs, index)


@implements("intrinsics.elementwise_launch")
@outlined
def elementwise_launch(kernel: Any, operands: Any, layouts: Any) -> None:
    count = len(operands) - 1
    elementwise_into(operands[count], kernel, *tuple(operands[which] for which in static_range(count)))


def apply_at(kernel: Any, inputs: Any, index: Any) -> Any:
    return kernel(*tuple(inputs[which][index] for which in static_range(len(inputs))))


def are_independent(inputs: Any, output: Any) -> Any:
    """Whether there are several turns, and none reads or writes the output of another."""
    holds = (len(output) > 1) & (output.strides[0] != 0)
    for which in static_range(len(inputs)):
        each = inputs[which]
        is_in_step = (data_address(each) == data_address(output)) & (each.strides[0] == output.strides[0])
        holds &= is_in_step | ~may_overlap(each, output)
    return holds


@implements("intrinsics.generalized_loop")
@outlined
def generalized_loop(kernel: Any, operands: Any, layouts: Any) -> None:
    """`layouts` has that in which the kernel takes each operand, or "" if it takes a number."""
    arrays = tuple(operands[which] for which in static_range(len(operands)))
    for index in prange(arrays[0].shape[0]):
        kernel(*tuple(core_of(arrays[which], index, layouts[which]) for which in static_range(len(arrays))))


def core_of(array: Any, index: Any, layout: Any) -> Any:
    if layout == "":
        return array[index]
    return array[index, ...] if layout == "A" else assume_layout(array[index, ...], layout)


def rank_of(operand: Any) -> Any:
    return operand.ndim if isinstance(operand, Array) else 0


def check_core(operand: Any, core: Any, other: Any, other_core: Any) -> None:
    for axis in static_range(len(core)):
        for other_axis in static_range(len(other_core)):
            if core[axis] == other_core[other_axis]:  # noqa: SIM102
                if operand.shape[axis - len(core)] != other.shape[other_axis - len(other_core)]:
                    raise ValueError("the operands of a ufunc differ in a core dimension")


def deepest(depths: Any) -> Any:
    result = 0
    for which in static_range(len(depths)):
        if depths[which] > result:
            result = depths[which]
    return result


def call_broadcast(kernel: Any, operands: Any, depths: Any) -> None:
    """`depths` has the number of axes that each operand has before its core."""
    depth = deepest(depths)
    if depth == 0:
        kernel(*operands)
        return
    count = 1
    for which in static_range(len(operands)):
        if depths[which] == depth:
            extent = len(operands[which])
            if extent != 1 and count != 1 and extent != count:
                raise ValueError("the operands of a ufunc could not be broadcast together")
            count = count if extent == 1 else extent
    inner_depths = tuple(depth - 1 if depths[which] == depth else depths[which] for which in static_range(len(depths)))
    for index in range(count):
        parts = tuple(
            operands[which][min(index, len(operands[which]) - 1)] if depths[which] == depth else operands[which]
            for which in static_range(len(operands))
        )
        call_broadcast(kernel, parts, inner_depths)


@implements("intrinsics.generalized_call")
def generalized_call(kernel: Any, cores: Any, is_output: Any, operands: Any) -> None:
    """`cores` numbers the core axes of each operand, with one number for those of one name."""
    count = len(operands)
    depths = tuple(rank_of(operands[which]) - len(cores[which]) for which in static_range(count))
    for which in static_range(count):
        if depths[which] < 0 or (is_output[which] and not isinstance(operands[which], Array)):
            fail("an operand of this ufunc has fewer axes than its layout")
        for other in static_range(which + 1):
            check_core(operands[which], cores[which], operands[other], cores[other])
    # The kernel sees an output that has no axes as an array of one element.
    given = tuple(
        np.expand_dims(operands[which], -1) if is_output[which] and len(cores[which]) == 0 else operands[which]
        for which in static_range(count)
    )
    call_broadcast(kernel, given, depths)
