"""Guesses the types that a kernel will meet besides those that a test gave it."""

from collections.abc import Callable
from typing import Any

from .building import interface

Types = tuple[Any, ...]
FLOAT_CHANGES: tuple[dict[str, str], ...] = (
    {},
    {"float64": "float32", "complex128": "complex64"},
    {"float32": "float64", "complex64": "complex128"},
)
INTEGER_CHANGES: tuple[dict[str, str], ...] = ({}, {"int64": "int32"}, {"int32": "int64"})


def with_arrays(types: Types, change: Callable[[Any], Any]) -> Types:
    families = interface("types")

    def changed(each: Any) -> Any:
        if isinstance(each, families.BaseTuple):
            members = with_arrays(each.types, change)
            return families.NamedTuple(members, each.owner, each.fields) if each.owner else families.Tuple(members)
        return change(each) if isinstance(each, families.Array) else each

    return tuple(map(changed, types))


def other_widths(types: Types, of_scalars: bool) -> list[Types]:
    """All floats become narrow or wide together, and so do all integers: each on its own would be too many."""
    parse = interface("types").parse
    found = []
    for swaps in (floats | integers for floats in FLOAT_CHANGES for integers in INTEGER_CHANGES):

        def swapped(number: Any, swaps: dict[str, str] = swaps) -> Any:
            return parse(swaps[number.name]) if number.name in swaps else number

        arrays = with_arrays(types, lambda array: array.copy(dtype=swapped(array.dtype)))
        found.append(tuple(map(swapped, arrays)) if of_scalars else arrays)
    return found


def strided(types: Types) -> Types:
    return with_arrays(types, lambda array: array.copy(layout="A"))


def read_only(types: Types, positions: list[int]) -> Types:
    changed = with_arrays(types, lambda array: array.copy(readonly=True))
    return tuple(changed[at] if at in positions else each for at, each in enumerate(types))


def probe(types: Types, compiles: Callable[[Types], bool]) -> tuple[bool, list[int]]:
    """Whether the kernel can take strided arrays, and which of its parameters it does not write to."""
    arrays = [at for at, each in enumerate(types) if read_only((each,), [0]) != (each,)]
    already = [at for at in range(len(types)) if at not in arrays]
    if read_only(strided(types), arrays) == types or compiles(read_only(strided(types), arrays)):
        return True, arrays + already
    unwritten = [at for at in arrays if compiles(read_only(types, [at]))]
    return compiles(strided(types)), unwritten + already


def widen(types: Types, takes_strided: bool, unwritten: list[int]) -> list[Types]:
    """An instance for strided, read-only arrays serves all others, and so is the only one for a width not seen."""
    return other_widths(read_only(strided(types) if takes_strided else types, unwritten), of_scalars=False)
