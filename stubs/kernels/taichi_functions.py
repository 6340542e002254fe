"""Taichi's functions of numbers, each of which also applies to every entry of a matrix."""

import builtins

import numpy as np
import taichi as ti
from intrinsics import (
    Any,
    Floating,
    Matrix,
    combine,
    each_entry,
    entries,
    fail,
    fill_field,
    implements,
    is_constant,
    type_of,
)


def real(x: Any) -> Any:
    return x if isinstance(x, Floating) else float(x)


def of_reals(function: Any, x: Any) -> Any:
    return each_entry(lambda each: function(real(each)), x)


def folded(operation: str, first: Any, *rest: Any) -> Any:
    for each in rest:
        first = combine(operation, first, each)
    return first


@implements("taichi.sin", "taichi.math.sin")
def sin(x: Any) -> Any:
    return of_reals(np.sin, x)


@implements("taichi.cos", "taichi.math.cos")
def cos(x: Any) -> Any:
    return of_reals(np.cos, x)


@implements("taichi.tan", "taichi.math.tan")
def tan(x: Any) -> Any:
    return of_reals(np.tan, x)


@implements("taichi.asin", "taichi.math.asin")
def asin(x: Any) -> Any:
    return of_reals(np.arcsin, x)


@implements("taichi.acos", "taichi.math.acos")
def acos(x: Any) -> Any:
    return of_reals(np.arccos, x)


@implements("taichi.tanh", "taichi.math.tanh")
def tanh(x: Any) -> Any:
    return of_reals(np.tanh, x)


def exponential(x: Floating) -> Any:
    """The C library is slow to find that a result underflows, as it does over most of a steep falloff."""
    return 0 if x < (-104 if type_of(x) == ti.f32 else -746) else np.exp(x)


@implements("taichi.exp", "taichi.math.exp")
def exp(x: Any) -> Any:
    return of_reals(exponential, x)


@implements("taichi.log", "taichi.math.log")
def log(x: Any) -> Any:
    return of_reals(np.log, x)


@implements("taichi.sqrt", "taichi.math.sqrt")
def sqrt(x: Any) -> Any:
    return of_reals(np.sqrt, x)


@implements("taichi.rsqrt")
def rsqrt(x: Any) -> Any:
    return 1 / sqrt(x)


@implements("taichi.atan2", "taichi.math.atan2")
def atan2(y: Any, x: Any) -> Any:
    return each_entry(lambda a, b: np.arctan2(type_of(real(a + b))(a), type_of(real(a + b))(b)), y, x)


@implements("taichi.floor", "taichi.math.floor")
def floor(x: Any, dtype: Any = None) -> Any:
    return of_reals(np.floor, x) if dtype is None else dtype(of_reals(np.floor, x))


@implements("taichi.ceil", "taichi.math.ceil")
def ceil(x: Any, dtype: Any = None) -> Any:
    return of_reals(np.ceil, x) if dtype is None else dtype(of_reals(np.ceil, x))


def away_from_zero(x: Floating) -> Any:
    whole = np.trunc(x)
    return whole + np.trunc((x - whole) * 2)


@implements("taichi.round", "taichi.math.round", "taichi.builtins.round")
def nearest(x: Any, dtype: Any = None) -> Any:
    return of_reals(away_from_zero, x) if dtype is None else dtype(of_reals(away_from_zero, x))


@implements("taichi.abs", "taichi.builtins.abs")
def absolute(x: Any) -> Any:
    return each_entry(lambda each: np.abs(each) if isinstance(each, Floating) else -each if each < 0 else each, x)


@implements("taichi.pow", "taichi.math.pow", "taichi.builtins.pow")
def power(base: Any, exponent: Any) -> Any:
    return base**exponent


@implements("taichi.min", "taichi.math.min", "taichi.builtins.min")
def least(first: Any, *rest: Any) -> Any:
    return folded("min", first, *rest)


@implements("taichi.max", "taichi.math.max", "taichi.builtins.max")
def greatest(first: Any, *rest: Any) -> Any:
    return folded("max", first, *rest)


@implements("matrix.min")
def least_entry(a: Matrix) -> Any:
    return folded("min", *entries(a))


@implements("matrix.max")
def greatest_entry(a: Matrix) -> Any:
    return folded("max", *entries(a))


@implements("matrix.sum", "taichi.builtins.sum")
def total(a: Any) -> Any:
    return folded("add", *(entries(a) if isinstance(a, Matrix) else a))


@implements("matrix.any", "taichi.builtins.any")
def any_entry(a: Any) -> Any:
    return folded("or_", *entries(bool(a)))


@implements("matrix.all", "taichi.builtins.all")
def all_entries(a: Any) -> Any:
    return folded("and_", *entries(bool(a)))


@implements("taichi.select")
def select(condition: Any, a: Any, b: Any) -> Any:
    return each_entry(lambda test, first, second: first if test else second, condition, a, b)


@implements("taichi.cast", "matrix.cast")
def cast(x: Any, dtype: Any) -> Any:
    return dtype(x)


@implements("taichi.zero")
def zero(x: Any) -> Any:
    return each_entry(lambda each: type_of(each)(0), x)


@implements("taichi.one")
def one(x: Any) -> Any:
    return each_entry(lambda each: type_of(each)(1), x)


@implements("field.fill", "record_field.fill")
def fill(field: Any, val: Any) -> None:
    fill_field(field, val)


@implements("taichi.static_assert")
def static_assert(condition: Any, message: Any = "ti.static_assert failed") -> None:
    if not is_constant(condition):
        fail("ti.static_assert needs a constant")
    if not condition:
        fail(message)


@implements("taichi.block_local", "taichi.cache_read_only")
def hint(*fields: Any) -> None:
    """These concern only the caches of a GPU."""


@implements("taichi.builtins.len")
def length(items: Any) -> Any:
    return items.n if isinstance(items, Matrix) else builtins.len(items)


@implements("taichi.builtins.list", "taichi.builtins.tuple")
def as_list(items: Any) -> Any:
    return [each for each in items]


@implements("taichi.builtins.enumerate")
def numbered(items: Any) -> Any:
    return [(index, as_list(items)[index]) for index in range(len(as_list(items)))]


@implements("taichi.builtins.zip")
def zipped(*sequences: Any) -> Any:
    lists = [as_list(each) for each in sequences]
    return [[each[index] for each in lists] for index in range(min(*[len(each) for each in lists]))]


@implements("taichi.builtins.reversed")
def backwards(items: Any) -> Any:
    return as_list(items)[::-1]
