"""The inner loop of what `@vectorize` makes."""

from typing import Any

from intrinsics import implements, outlined, static_range


@implements("intrinsics.ufunc_loop")
@outlined
def ufunc_loop(kernel: Any, operands: Any) -> None:
    """The output is last. In a reduction it is also an input, so the turns keep their order."""
    output = operands[len(operands) - 1]
    for index in range(output.shape[0]):
        output[index] = kernel(*tuple(operands[which][index] for which in static_range(len(operands) - 1)))
