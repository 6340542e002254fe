"""`a[index] += value` and the like, where other turns of a parallel loop may update the same element."""

from typing import Any

from intrinsics import (
    Array,
    Integer,
    Real,
    Text,
    Tuple,
    cast,
    element_address,
    fail,
    implements,
    is_readonly,
    operation,
    unsupported,
)

import runtime


@implements("operator.update_atomically")
def update_atomically(a: Array, index: Any, operator: Text, value: Any) -> None:
    indices = index if isinstance(index, Tuple) else (index,)
    if is_readonly(a):
        fail("assignment destination is read-only")
    for each in indices:
        if not isinstance(each, Integer):
            unsupported("an update that several threads may make, of more than one element")
    if not isinstance(value, Real) or (a.dtype.kind != "f" and not isinstance(value, Integer)):
        unsupported("an update that several threads may make, by a value that the element's type cannot hold")
    address = element_address(a, indices)
    operand = cast(value, a.dtype)
    if operator == "add":
        runtime.atomic_add(a.dtype, address, operand)
    elif operator == "sub":
        runtime.atomic_add(a.dtype, address, operation("neg", operand))
    elif operator == "mul":
        runtime.atomic_multiply(a.dtype, address, operand)
    elif operator == "and_":
        runtime.atomic_and(a.dtype, address, operand)
    elif operator == "or_":
        runtime.atomic_or(a.dtype, address, operand)
    else:
        runtime.atomic_xor(a.dtype, address, operand)
