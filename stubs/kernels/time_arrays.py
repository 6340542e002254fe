"""Arrays of datetime64 and timedelta64, as operations on their ticks.

A call of `numpy.NAME` or `array.NAME` that involves a time is looked up as `times.numpy.NAME` or `times.array.NAME`.
"""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Datetime,
    DType,
    Number,
    TimeArray,
    Timedelta,
    accepts,
    attribute,
    call,
    called_name,
    elementwise,
    implements,
    requires,
    type_of,
    type_of_call,
    with_ticks,
    zero,
)
from kernels.times import NOT_A_TIME, Time, is_time_type, ticks_as

Operand = TimeArray | Datetime | Timedelta | Array | Number


@attribute("time_array.shape")
def shape(a: TimeArray) -> Any:
    return a.ticks.shape


@attribute("time_array.strides")
def strides(a: TimeArray) -> Any:
    return a.ticks.strides


@attribute("time_array.ndim")
def ndim(a: TimeArray) -> Any:
    return a.ticks.ndim


@attribute("time_array.size")
def size(a: TimeArray) -> Any:
    return a.ticks.size


@attribute("time_array.T")
def transposed(a: TimeArray) -> Any:
    return with_ticks(a.ticks.T, a.dtype)


@implements("builtins.len", "iteration.count")
def length(a: TimeArray) -> Any:
    return len(a.ticks)


@implements("iteration.item")
def row(a: TimeArray, position: Any) -> Any:
    return a[position]


# ---- New arrays, and views


@implements("times.numpy.empty")
def empty(shape: Any, dtype: Any, order: Any = "C") -> Any:
    requires(is_time_type(dtype))
    return with_ticks(np.empty(shape, np.int64, order), dtype)


@implements("times.numpy.zeros")
def zeros(shape: Any, dtype: Any, order: Any = "C") -> Any:
    requires(is_time_type(dtype))
    return with_ticks(np.zeros(shape, np.int64, order), dtype)


@implements("times.numpy.full")
def full(shape: Any, fill_value: Time, dtype: Any = None, order: Any = "C") -> Any:
    wanted = type_of(fill_value) if dtype is None else dtype
    return with_ticks(np.full(shape, ticks_as(fill_value, wanted), np.int64, order), wanted)


@implements("times.numpy.empty_like")
def empty_like(prototype: TimeArray) -> Any:
    return with_ticks(np.empty_like(prototype.ticks), prototype.dtype)


@implements("times.numpy.zeros_like")
def zeros_like(a: TimeArray) -> Any:
    return with_ticks(np.zeros_like(a.ticks), a.dtype)


@implements("times.numpy.asarray")
def asarray(a: TimeArray) -> Any:
    return a


@implements("times.numpy.ascontiguousarray")
def ascontiguousarray(a: TimeArray) -> Any:
    return with_ticks(np.ascontiguousarray(a.ticks), a.dtype)


@implements("time_array.copy")
def copy(a: TimeArray, order: Any = "C") -> Any:
    return with_ticks(a.ticks.copy(order), a.dtype)


@implements("time_array.ravel", "times.numpy.ravel")
def ravel(a: TimeArray) -> Any:
    return with_ticks(a.ticks.ravel(), a.dtype)


@implements("time_array.reshape")
def reshape(a: TimeArray, *shape: Any) -> Any:
    return with_ticks(a.ticks.reshape(*shape), a.dtype)


@implements("time_array.view")
def view_ticks(a: TimeArray, dtype: DType) -> Any:
    return a.ticks.view(dtype)


@implements("times.array.view")
def view_as_times(a: Array, dtype: Any) -> Any:
    requires(is_time_type(dtype))
    return with_ticks(a.view(np.int64), dtype)


@implements("time_array.astype")
def tick_counts(a: TimeArray, dtype: DType) -> Any:
    requires(dtype == np.int64)
    return a.ticks.copy("K")


@implements("times.stored")
def stored_ticks(a: TimeArray, dtype: Any) -> Any:
    requires(a.dtype == dtype)
    return a.ticks


# ---- Order. NaT is the least int64 and sorts last, so one less than each tick, wrapping, is its key.


@implements("times.numpy.sort")
def sort(a: TimeArray, axis: Any = -1, kind: Any = None) -> Any:
    return with_ticks(np.sort(a.ticks - 1, axis, kind) + 1, a.dtype)


@implements("times.numpy.argsort", "time_array.argsort")
def argsort(a: TimeArray, axis: Any = -1, kind: Any = None) -> Any:
    return np.argsort(a.ticks - 1, axis, kind)


# ---- Element by element


@implements("times.numpy.isnat")
def are_not_times(a: TimeArray) -> Any:
    return a.ticks == NOT_A_TIME


def element_type(operand: Any) -> Any:
    return operand.dtype if isinstance(operand, TimeArray | Array) else type_of(operand)


def bare(value: Any) -> Any:
    return value.ticks if isinstance(value, TimeArray | Datetime | Timedelta) else value


def typed(value: Any, dtype: Any) -> Any:
    return with_ticks(value, dtype) if is_time_type(dtype) else value


def apply_to_elements(name: Any, a: Any, b: Any) -> Any:
    first, second = element_type(a), element_type(b)
    requires(is_time_type(first) or is_time_type(second))
    requires(accepts(name, zero(first), zero(second)))
    result = type_of_call(lambda: call(name, zero(first), zero(second)))
    return typed(
        elementwise(lambda x, y: bare(call(name, typed(x, first), typed(y, second))), bare(a), bare(b)), result
    )


@implements("operator.add", "operator.sub", "operator.mul", "operator.truediv")
@implements("operator.eq", "operator.ne", "operator.lt", "operator.le", "operator.gt", "operator.ge")
def operate(a: Operand, b: Operand) -> Any:
    requires(isinstance(a, TimeArray | Array) or isinstance(b, TimeArray | Array))
    return apply_to_elements(called_name(), a, b)


@implements("operator.iadd", "operator.isub")
def update(a: TimeArray, b: TimeArray | Datetime | Timedelta) -> Any:
    result = apply_to_elements("operator.add" if called_name() == "operator.iadd" else "operator.sub", a, b)
    a.ticks[...] = stored_ticks(result, a.dtype)
    return a
