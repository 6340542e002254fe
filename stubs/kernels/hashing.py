"""Hashes, which equal Python's, and what sets and dicts share."""

from typing import Any

from intrinsics import (
    Complex,
    Dict,
    Floating,
    Integer,
    Set,
    Tuple,
    cast,
    family,
    implements,
    is_unknown,
    outlined,
    read_part,
    type_of,
)

from runtime import (
    container_size,
    hash_double,
    hash_finish,
    hash_mix,
    hash_signed,
    hash_start,
    hash_unsigned,
    table_mask,
    table_next,
    table_slot,
)


@implements("builtins.hash")
def hash_of_integer(value: Integer) -> Any:
    return hash_unsigned(value) if type_of(value).kind == "u" else hash_signed(value)


@implements("builtins.hash")
def hash_of_float(value: Floating) -> Any:
    return hash_double(value)


@implements("builtins.hash")
def hash_of_complex(value: Complex) -> Any:
    both = hash_double(value.real) + 1000003 * hash_double(value.imag)
    return -2 if both == -1 else both


@implements("builtins.hash")
def hash_of_tuple(value: Tuple) -> Any:
    state = hash_start()
    for member in value:
        state = hash_mix(state, hash(member))
    return hash_finish(state, len(value))


@implements("builtins.hash")
def hash_of_none(value: None) -> Any:
    return 0xFCA86420


def tag_of(key: Any) -> Any:
    return hash(key) << 1 | 1


def key_type_of(table: Any) -> Any:
    return table.key_type if family(table) == "dict" else table.item_type


def key_at(table: Any, index: Any) -> Any:
    return read_part(table, index, 1)


def is_vacant(table: Any, index: Any) -> Any:
    return read_part(table, index, 0) & 1 == 0


@outlined
def search(table: Any, key: Any, tag: Any) -> Any:
    """The index of the item with this key, or -1."""
    mask = table_mask(table.handle)
    slot = tag >> 1 & mask
    turn = 0
    while True:
        index = table_slot(table.handle, slot) - 1 if family(table) == "dict" else slot
        if index < 0:
            return -1
        found = read_part(table, index, 0)
        if found == tag and key_at(table, index) == key:
            return index
        if family(table) == "set" and found == 0:
            return -1
        slot = table_next(slot, tag, turn, mask)
        turn += 1


def look_up(table: Any, sought: Any) -> Any:
    if is_unknown(key_type_of(table)):
        return -1
    key = cast(sought, key_type_of(table))
    if isinstance(sought, Floating) and isinstance(key, Integer) and key != sought:
        return -1
    return search(table, key, tag_of(key))


@outlined
def raise_missing(key: Any) -> None:
    raise KeyError(key)


def index_of_key(table: Any, key: Any) -> Any:
    index = look_up(table, key)
    if index < 0:
        raise_missing(key)
    return index


@implements("builtins.len")
def length(table: Set | Dict) -> Any:
    return container_size(table.handle)


@implements("operator.contains")
def contains(table: Set | Dict, key: Any) -> Any:
    return look_up(table, key) >= 0
