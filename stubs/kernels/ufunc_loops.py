"""The inner loop of what `@vectorize` makes."""

from typing import Any

from intrinsics import implements, outlined, static_range


@implements("intrinsics.ufunc_loop")
@outlined
def ufunc_loop(kernel: Any, operands: Any) -> None:
    """The output is last. In a reduction it is also an input, so the turns keep their order."""
    inputs = tuple(operands[which] for which in static_range(len(operands) - 1))
    output = operands[len(inputs)]
    for index in range(output.shape[0]):
        output[index] = kernel(*tuple(inputs[which][index] for which in static_range(len(inputs))))
