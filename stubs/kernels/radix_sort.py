"""The stable order of many real values, found a byte at a time from the least significant."""

from typing import Any

import numpy as np
from intrinsics import allocate, cast, outlined, type_of

SIGN = -1 << 63
INFINITY = 0x7FF << 52


def number_line(line: Any) -> None:
    for i in range(len(line)):
        line[i] = i


def digit(key: Any, place: Any) -> Any:
    return (key >> (8 * place)) & 255


@outlined
def order_of_keys(given: Any) -> Any:
    """The keys count as unsigned, and are overwritten."""
    counts = np.zeros((8, 256), np.int64)
    for key in given:
        for place in range(8):
            counts[place, digit(key, place)] += 1
    keys, spare_keys = given, allocate(given.shape, np.int64)
    order, spare_order = allocate(given.shape, np.int64), allocate(given.shape, np.int64)
    number_line(order)
    for place in range(8):
        starts = counts[place]
        if starts[digit(keys[0], place)] == len(keys):
            continue
        total = 0
        for value in range(256):
            starts[value], total = total, total + starts[value]
        for i in range(len(keys)):
            key = keys[i]
            to = starts[digit(key, place)]
            starts[digit(key, place)] = to + 1
            spare_keys[to] = key
            spare_order[to] = order[i]
        keys, spare_keys, order, spare_order = spare_keys, keys, spare_order, order
    return order


def radix_key(value: Any) -> Any:
    if type_of(value).kind != "f":
        return cast(value, np.int64) ^ (SIGN if type_of(value).kind == "i" else 0)
    # Both zeros have one key, and every NaN the greatest.
    bits = cast(value, np.float64).view(np.int64)
    magnitude = bits & ~SIGN
    return -1 if magnitude > INFINITY else (-magnitude if bits < 0 else magnitude) ^ SIGN


def radix_order(line: Any) -> Any:
    keys = allocate(line.shape, np.int64)
    for i in range(len(line)):
        keys[i] = radix_key(line[i])
    return order_of_keys(keys)
