"""What every ufunc does with its arguments.

`@ufunc("numpy.add", "operator.add", "operator.iadd")` marks a function of numbers. A call by one of those names comes
here, with a first argument that holds the function as `element`, its `name` and its number of `inputs`.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Number,
    as_dtype,
    cast,
    elementwise,
    elementwise_into,
    fail,
    implements,
    is_readonly,
    requires,
    setting,
    static_range,
)
from kernels.promotion import adopted, dtype_of, is_integer, kind_rank


def are_operands(values: Any) -> bool:
    return isinstance(values[0], Array | Number) and isinstance(values[-1], Array | Number)


def settled(ufunc: Any, operands: Any) -> Any:
    """With weak numbers converted."""
    if len(operands) == 1:
        return operands
    x, y = operands
    if ufunc.takes_any_integer and is_integer(dtype_of(x)) and is_integer(dtype_of(y)):
        return operands
    return adopted(x, y), adopted(y, x)


def lowers_kind(result: Any, stored: Any) -> bool:
    """A kernel may store a signed result as unsigned, since there even `uint8_array + 1` is signed."""
    loses_sign = setting("numpy_dialect") and result.kind == "i" and stored.kind == "u"
    return loses_sign or kind_rank(result) > kind_rank(stored)


def store_results(ufunc: Any, out: Any, element: Any, operands: Any) -> Any:
    if is_readonly(out):
        fail(f"the output of ufunc '{ufunc.name}' is read-only")

    def checked(*numbers: Any) -> Any:
        result = element(*numbers)
        if lowers_kind(dtype_of(result), out.dtype):
            fail(f"cannot cast the output of ufunc '{ufunc.name}' from {dtype_of(result).name} to {out.dtype.name}")
        return result

    elementwise_into(out, checked, *operands)
    return out


@implements("ufunc.call")
def call(ufunc: Any, *arguments: Any, out: Array | None = None, dtype: Any = None) -> Any:
    if len(arguments) == ufunc.inputs + 1 and out is None:
        out = arguments[-1]
        arguments = arguments[:-1]
        requires(out is None or isinstance(out, Array))
    requires(len(arguments) == ufunc.inputs and are_operands(arguments))
    if dtype is None:
        operands = settled(ufunc, arguments)
    else:
        requires(not ufunc.takes_any_integer)  # its loops are not named by the type of their inputs
        operands = tuple(
            elementwise(lambda x: cast(x, as_dtype(dtype)), arguments[index]) for index in static_range(ufunc.inputs)
        )
    return elementwise(ufunc.element, *operands) if out is None else store_results(ufunc, out, ufunc.element, operands)


@implements("ufunc.operator")
def apply_operator(ufunc: Any, *operands: Any) -> Any:
    requires(len(operands) == ufunc.inputs and are_operands(operands))
    return elementwise(ufunc.element, *settled(ufunc, operands))


@implements("ufunc.in_place")
def apply_in_place(ufunc: Any, target: Array, other: Array | Number) -> Any:
    return store_results(ufunc, target, ufunc.element, settled(ufunc, (target, other)))


@implements("ufunc.outer")
def outer(ufunc: Any, a: Array | Number, b: Array | Number, out: Array | None = None) -> Any:
    # Unlike a plain call, this takes a Python number at its full type.
    if isinstance(a, Array) and isinstance(b, Array):
        a = a[(..., *tuple(np.newaxis for _ in static_range(b.ndim)))]
    return elementwise(ufunc.element, a, b) if out is None else store_results(ufunc, out, ufunc.element, (a, b))
