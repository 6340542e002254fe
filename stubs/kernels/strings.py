"""Strings whose value is known only at run time. A constant, of the family "text", becomes one where it has to."""

from typing import Any

import numpy as np
from intrinsics import (
    Boolean,
    Floating,
    Integer,
    Slice,
    Str,
    Text,
    implements,
    requires,
    str_of_text,
    str_type,
    type_of,
    with_handle,
    zero,
)
from kernels.lists import is_outside, slice_range, wrapped

from runtime import (
    text_code,
    text_compare,
    text_concatenate,
    text_equal,
    text_find,
    text_from_code,
    text_from_double,
    text_from_integer,
    text_hash,
    text_length,
    text_repeat,
    text_slice,
    text_transform,
)


def raw(string: Any) -> Any:
    """What the runtime takes."""
    return str_of_text(string).text if isinstance(string, Text) else string.text


def as_str(text: Any) -> Any:
    return with_handle(str_type(), text)


def part_of(string: Any, start: Any, stop: Any) -> Any:
    return as_str(text_slice(raw(string), start, 1, stop - start))


def code_at(string: Any, index: Any) -> Any:
    return text_code(raw(string), index)


@implements("conversion.convert")
def from_constant(value: Text, target: Any) -> Any:
    requires(target == str_type())
    return str_of_text(value)


@implements("conversion.unify")
def unified(a: Any, b: Any) -> Any:
    requires(isinstance(zero(a), Str | Text) and isinstance(zero(b), Str | Text))
    return str_type()


@implements("builtins.str")
def to_str(value: Str | Text | Integer | Floating | None = "") -> Any:
    if isinstance(value, Boolean):
        return "True" if value else "False"
    if isinstance(value, Integer):
        return as_str(text_from_integer(np.uint64(value), type_of(value).kind == "i"))
    if isinstance(value, Floating):
        return as_str(text_from_double(value))
    return "None" if value is None else value


@implements("builtins.repr")
def to_repr(value: Str | Text | Integer | Floating | None) -> Any:
    return as_str(text_transform(raw(value), "__repr__")) if isinstance(value, Str | Text) else to_str(value)


@implements("builtins.chr")
def character(code: Integer) -> Any:
    return as_str(text_from_code(code))


@implements("builtins.ord")
def ordinal(string: Str | Text) -> Any:
    if len(string) != 1:
        raise TypeError(f"ord() expected a character, but string of length {len(string)} found")
    return np.int64(code_at(string, 0))


@implements("builtins.len")
def length(string: Str | Text) -> Any:
    return text_length(raw(string))


@implements("builtins.hash")
def hash_of(string: Str | Text) -> Any:
    return text_hash(raw(string))


@implements("operator.getitem")
def get(string: Str | Text, index: Integer) -> Any:
    position = wrapped(index, len(string))
    if is_outside(position, len(string)):
        raise IndexError("string index out of range")
    return part_of(string, position, position + 1)


@implements("operator.getitem")
def get_slice(string: Str | Text, chosen: Slice) -> Any:
    start, step, count = slice_range(chosen, len(string))
    return as_str(text_slice(raw(string), start, step, count))


@implements("iteration.start")
def start_constant(string: Text) -> Any:
    return str_of_text(string)


@implements("iteration.count")
def turns(string: Str) -> Any:
    return len(string)


@implements("iteration.item")
def item_of_turn(string: Str, position: Any) -> Any:
    return part_of(string, position, position + 1)


@implements("operator.add")
def concatenate(a: Str | Text, b: Str | Text) -> Any:
    return as_str(text_concatenate(raw(a), raw(b)))


@implements("operator.mul")
def repeated(string: Str | Text, times: Integer) -> Any:
    return as_str(text_repeat(raw(string), times))


@implements("operator.mul")
def repeated_reflected(times: Integer, string: Str | Text) -> Any:
    return repeated(string, times)


@implements("operator.contains")
def contains(string: Str | Text, part: Str | Text) -> Any:
    return text_find(raw(string), raw(part), 0, len(string), False) >= 0


@implements("operator.eq")
def equal(a: Str | Text, b: Str | Text) -> Any:
    return text_equal(raw(a), raw(b))


@implements("operator.ne")
def unequal(a: Str | Text, b: Str | Text) -> Any:
    return not equal(a, b)


@implements("operator.lt")
def less(a: Str | Text, b: Str | Text) -> Any:
    return text_compare(raw(a), raw(b)) < 0


@implements("operator.le")
def less_or_equal(a: Str | Text, b: Str | Text) -> Any:
    return text_compare(raw(a), raw(b)) <= 0


@implements("operator.gt")
def greater(a: Str | Text, b: Str | Text) -> Any:
    return less(b, a)


@implements("operator.ge")
def greater_or_equal(a: Str | Text, b: Str | Text) -> Any:
    return less_or_equal(b, a)
