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
    type_of_call,
)
from kernels.promotion import dtype_of, is_inexact, is_integer, is_weak, kind_rank, type_beside


def are_operands(values: Any) -> bool:
    return isinstance(values[0], Array | Number) and isinstance(values[-1], Array | Number)


def loop_result(ufunc: Any, dtype: Any) -> Any:
    return type_of_call(ufunc.element, *tuple(cast(0, dtype) for _ in static_range(ufunc.inputs)))


def entering(ufunc: Any, x: Any, other: Any) -> Any:
    """A weak number takes the type of the loop, except that an integer is compared as it is."""
    if not is_weak(x):
        return x
    dtype = type_beside(x, other)
    result = loop_result(ufunc, dtype)
    if is_integer(dtype) and result.kind == "b":
        return x
    value = cast(x, result if is_inexact(result) else dtype)
    if is_integer(result) and (cast(value, np.int64) != x or (dtype.kind == "u" and x < 0)):
        raise OverflowError(f"Python integer {x} out of bounds for {dtype.name}")
    return value


def settled(ufunc: Any, operands: Any) -> Any:
    if len(operands) == 1 or not setting("numpy_dialect"):
        return operands
    return entering(ufunc, operands[0], operands[1]), entering(ufunc, operands[1], operands[0])


def lowers_kind(result: Any, stored: Any) -> bool:
    """A kernel may store a signed result as unsigned, since there even `uint8_array + 1` is signed."""
    loses_sign = setting("numpy_dialect") and result.kind == "i" and stored.kind == "u"
    return loses_sign or kind_rank(result) > kind_rank(stored)


def store_results(ufunc: Any, out: Any, operands: Any) -> Any:
    if is_readonly(out):
        fail(f"the output of ufunc '{ufunc.name}' is read-only")

    def checked(*numbers: Any) -> Any:
        result = ufunc.element(*numbers)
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
        requires(loop_result(ufunc, as_dtype(dtype)) == as_dtype(dtype))
        operands = tuple(
            elementwise(lambda x: cast(x, as_dtype(dtype)), arguments[index]) for index in static_range(ufunc.inputs)
        )
    return elementwise(ufunc.element, *operands) if out is None else store_results(ufunc, out, operands)


@implements("ufunc.operator")
def apply_operator(ufunc: Any, *operands: Any) -> Any:
    requires(len(operands) == ufunc.inputs and are_operands(operands))
    return elementwise(ufunc.element, *settled(ufunc, operands))


@implements("ufunc.in_place")
def apply_in_place(ufunc: Any, target: Array, other: Array | Number) -> Any:
    return store_results(ufunc, target, settled(ufunc, (target, other)))


@implements("ufunc.outer")
def outer(ufunc: Any, a: Array | Number, b: Array | Number, out: Array | None = None) -> Any:
    # Unlike a plain call, this takes a Python number at its full type.
    if isinstance(a, Array) and isinstance(b, Array):
        a = a[(..., *tuple(np.newaxis for _ in static_range(b.ndim)))]
    return elementwise(ufunc.element, a, b) if out is None else store_results(ufunc, out, (a, b))
