"""Whether a value of one type can be given to code that was compiled for another, and how far apart the two are."""

from __future__ import annotations

from typing import Any

import numpy as np

from .types import Array, BaseTuple, Function, Literal, Optional, Reference, Scalar, Type, Wrapped, none, pyobject
from .values import constant_type, resolve

# Distances add up, and any number of one kind is less than one of the next.
WIDER, PROMOTED, SAFE, UNSAFE, NEVER = 1, 10**3, 10**6, 10**9, 10**15
# Code without one of these options gives a result that the option allows.
LIBERTIES = ("fastmath", "parallel", "boundscheck")


def distance(declared: Type, actual: Type, converts: bool = False) -> int:
    """Numbers change their type only with `converts`, as they do for a signature."""
    if declared.name == actual.name:
        return 0
    if isinstance(declared, Optional):
        return WIDER if actual == none else WIDER + distance(declared.type, actual, converts)
    if isinstance(actual, Literal):
        return WIDER + distance(declared, actual.literal_type, converts)
    if isinstance(declared, Array) and isinstance(actual, Array):
        return array_distance(declared, actual, converts)
    if isinstance(declared, Scalar) and isinstance(actual, Scalar):
        return number_distance(declared.dtype, actual.dtype) if converts else NEVER
    if isinstance(declared, BaseTuple) and isinstance(actual, BaseTuple):
        return total_distance(declared.types, actual.types, converts) if declared.owner == actual.owner else NEVER
    if isinstance(declared, Function) and isinstance(actual, Function):
        return function_distance(declared, actual)
    if isinstance(declared, Wrapped) and isinstance(actual, Wrapped):
        return distance(declared.function, actual.function) if declared.setting == actual.setting else NEVER
    if isinstance(declared, Reference):
        try:
            return 0 if constant_type(resolve(declared.path)) == actual else NEVER
        except (ImportError, AttributeError):
            return NEVER
    return UNSAFE if declared == pyobject and converts else NEVER


def total_distance(declared: Any, actual: Any, converts: bool = False) -> int:
    if len(declared) != len(actual):
        return NEVER
    return sum([distance(one, other, converts) for one, other in zip(declared, actual, strict=True)])


def array_distance(declared: Array, actual: Array, converts: bool) -> int:
    if declared.dtype != actual.dtype or declared.ndim != actual.ndim or declared.layout not in ("A", actual.layout):
        return NEVER
    if declared.mutable > actual.mutable:
        return UNSAFE if converts else NEVER  # the entry raises TypeError unless it is proved not to write
    return WIDER * (2 * (declared.layout != actual.layout) + (declared.mutable != actual.mutable))


def number_distance(declared: Any, actual: Any) -> int:
    if actual.kind == "c" and declared.kind != "c":
        return NEVER
    if not np.can_cast(actual, declared):
        return UNSAFE
    return PROMOTED if declared.kind == actual.kind else SAFE


def function_distance(declared: Function, actual: Function) -> int:
    if declared.source != actual.source:
        return NEVER
    total = 0
    for name in {*declared.options, *actual.options}:
        if declared.options.get(name) != actual.options.get(name):
            total += PROMOTED if name in LIBERTIES and name not in declared.options else NEVER
    for name, each in declared.captured.items():
        total += distance(each, actual.captured[name]) if name in actual.captured else NEVER
    return total


def every_part(types: Any) -> list[Type]:
    """These types, and all that they are made of."""
    return [part for each in types for part in (each, *every_part(each.parts))]
