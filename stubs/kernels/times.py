"""Single values of datetime64 and timedelta64, with NumPy's results. What is not here runs on Python objects."""

import math
from typing import Any

import numpy as np
from intrinsics import (
    Datetime,
    DType,
    Floating,
    Integer,
    TimeArray,
    Timedelta,
    Type,
    call,
    called_name,
    cast,
    family,
    implements,
    object_type,
    operation,
    requires,
    structure,
    ticks_per_unit,
    type_of,
    unsupported,
    with_ticks,
    zero,
)

from runtime import kernel_import_name

Time = Datetime | Timedelta
NOT_A_TIME = -0x7FFFFFFFFFFFFFFF - 1


def is_time_type(dtype: Any) -> bool:
    return isinstance(dtype, Type) and isinstance(zero(dtype), Datetime | Timedelta)


def is_missing(time: Any) -> bool:
    return time.ticks == NOT_A_TIME


# ---- Units


def finer_unit(a: Any, b: Any) -> Any:
    """Declines where neither is a whole number of the other, as with months and days."""
    if ticks_per_unit(a.unit, b.unit) != 0:
        return b.unit
    requires(ticks_per_unit(b.unit, a.unit) != 0)
    return a.unit


def scaled(time: Any, unit: Any) -> Any:
    """Its ticks in a unit that is no coarser, unless it is NaT."""
    return time.ticks * ticks_per_unit(time.unit, unit)


def fits(time: Any, other: Any) -> bool:
    return family(time) == family(other) and ticks_per_unit(time.unit, other.unit) != 0


@implements("times.stored")
def ticks_as(time: Time, dtype: Any) -> Any:
    requires(is_time_type(dtype) and fits(time, zero(dtype)))
    if time.unit == zero(dtype).unit:
        return time.ticks
    return NOT_A_TIME if is_missing(time) else scaled(time, zero(dtype).unit)


@implements("conversion.convert")
def in_finer_unit(time: Time, dtype: Any) -> Any:
    return with_ticks(ticks_as(time, dtype), dtype)


@implements("conversion.unify")
def finer_type(a: Any, b: Any) -> Any:
    requires(is_time_type(a) and is_time_type(b) and fits(zero(a), zero(b)))
    return b


# ---- Operators


@implements("operator.eq", "operator.ne", "operator.lt", "operator.le", "operator.gt", "operator.ge")
def compare_times(a: Time, b: Time) -> bool:
    requires(family(a) == family(b))
    unit = finer_unit(a, b)
    holds = call(called_name(), scaled(a, unit), scaled(b, unit))
    either_is_missing = is_missing(a) | is_missing(b)
    return holds | either_is_missing if called_name() == "operator.ne" else holds & ~either_is_missing


@implements("operator.add", "operator.sub")
def combine_times(a: Time, b: Time) -> Any:
    adds = called_name() == "operator.add"
    are_dates = isinstance(a, Datetime) and isinstance(b, Datetime)
    requires(not are_dates if adds else isinstance(a, Datetime) or isinstance(b, Timedelta))
    unit = finer_unit(a, b)
    ticks = call(called_name(), scaled(a, unit), scaled(b, unit))
    return structure(
        "timedelta" if family(a) == family(b) else "datetime",
        ticks=NOT_A_TIME if is_missing(a) | is_missing(b) else ticks,
        unit=unit,
    )


@implements("operator.neg", "operator.pos", "operator.abs", "builtins.abs")
def change_sign(value: Timedelta) -> Any:
    """NaT is the one int64 that wraps to itself."""
    return with_ticks(call(called_name(), value.ticks), type_of(value))


def truncated(span: Any, ticks: Any) -> Any:
    is_valid = not is_missing(span) and math.fabs(ticks) < 2.0**63
    return with_ticks(cast(ticks, np.int64) if is_valid else NOT_A_TIME, type_of(span))


@implements("operator.mul")
def multiply_span(span: Timedelta, factor: Integer | Floating) -> Any:
    requires(type_of(factor) != np.uint64)
    if isinstance(factor, Floating):
        return truncated(span, span.ticks * cast(factor, np.float64))
    return with_ticks(NOT_A_TIME if is_missing(span) else span.ticks * cast(factor, np.int64), type_of(span))


@implements("operator.mul")
def multiply_by_span(factor: Integer | Floating, span: Timedelta) -> Any:
    return multiply_span(span, factor)


@implements("operator.truediv")
def divide_span(span: Timedelta, divisor: Integer | Floating) -> Any:
    requires(type_of(divisor) != np.uint64 and type_of(divisor) != np.bool_)
    if isinstance(divisor, Floating):
        return truncated(span, span.ticks / cast(divisor, np.float64))
    if is_missing(span) or divisor == 0:
        return with_ticks(NOT_A_TIME, type_of(span))
    return with_ticks(operation("cdiv", span.ticks, cast(divisor, np.int64)), type_of(span))


@implements("operator.truediv")
def ratio_of_spans(a: Timedelta, b: Timedelta) -> float:
    unit = finer_unit(a, b)
    return math.nan if is_missing(a) or is_missing(b) else scaled(a, unit) / scaled(b, unit)


@implements("operator.truth")
def truth_of_time(value: Time | TimeArray) -> bool:
    unsupported("the truth of ", value)


@implements("dtype.__call__")
def tick_count(dtype: DType, time: Time) -> Any:
    requires(dtype == np.int64)
    return time.ticks


@implements("datetime.view", "timedelta.view", "datetime.astype", "timedelta.astype")
def viewed_as_ticks(time: Time, dtype: DType) -> Any:
    return tick_count(dtype, time)


@implements("times.numpy.isnat")
def is_not_a_time(time: Time) -> bool:
    return is_missing(time)


# ---- To and from Python


def spelling(dtype: Any) -> Any:
    time = zero(dtype)
    return ("M8" if isinstance(time, Datetime) else "m8") + ("" if time.unit == "" else "[" + time.unit + "]")


@implements("conversion.box")
def box_time(time: Time) -> Any:
    return kernel_import_name("numpy.int64")(time.ticks).view(spelling(type_of(time)))


@implements("conversion.box")
def box_times(times: TimeArray) -> Any:
    return cast(times.ticks, object_type()).view(spelling(times.dtype))


@implements("conversion.box")
def box_time_type(dtype: Type) -> Any:
    requires(is_time_type(dtype))
    return kernel_import_name("numpy.dtype")(spelling(dtype))


@implements("conversion.unbox")
def unbox_times(source: Any, target: Any) -> Any:
    model = zero(target)
    requires(isinstance(model, Datetime | Timedelta | TimeArray))
    dtype = model.dtype if isinstance(model, TimeArray) else target
    checked = source.astype(spelling(dtype), casting="safe", copy=False)
    return with_ticks(cast(checked.view("int64"), type_of(model.ticks)), dtype)
