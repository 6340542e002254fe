"""The methods of strings."""

from typing import Any

import numpy as np
from intrinsics import Integer, List, Str, Text, Tuple, cast, implements, outlined, str_type
from kernels.lists import collected, new_list, push
from kernels.strings import as_str, code_at, part_of, raw

from runtime import (
    code_is_line_break,
    code_is_space,
    slice_bound,
    text_find,
    text_join,
)


def widened(string: Any) -> Any:
    """So that each constant does not make an instance of its own."""
    return None if string is None else cast(string, str_type())


# ---- Searching


def window(string: Any, start: Any, end: Any) -> Any:
    """Unlike that of a slice, a start past the end stays there, so that not even "" is found."""
    first = 0 if start is None else start if start > len(string) else slice_bound(start, len(string), 1)
    return cast(first, np.int64), len(string) if end is None else slice_bound(end, len(string), 1)


def found_at(string: Any, part: Any, start: Any, end: Any, backwards: Any) -> Any:
    first, stop = window(string, start, end)
    return text_find(raw(string), raw(part), first, stop, backwards)


def certain(position: Any) -> Any:
    if position < 0:
        raise ValueError("substring not found")
    return position


@implements("str.find", "text.find")
def find(string: Any, sub: Str | Text, start: Any = None, end: Any = None) -> Any:
    return found_at(string, sub, start, end, False)


@implements("str.rfind", "text.rfind")
def rfind(string: Any, sub: Str | Text, start: Any = None, end: Any = None) -> Any:
    return found_at(string, sub, start, end, True)


@implements("str.index", "text.index")
def index(string: Any, sub: Str | Text, start: Any = None, end: Any = None) -> Any:
    return certain(find(string, sub, start, end))


@implements("str.rindex", "text.rindex")
def rindex(string: Any, sub: Str | Text, start: Any = None, end: Any = None) -> Any:
    return certain(rfind(string, sub, start, end))


@implements("str.count", "text.count")
def count(string: Any, sub: Str | Text, start: Any = None, end: Any = None) -> Any:
    position, stop = window(string, start, end)
    total = 0
    while True:
        position = text_find(raw(string), raw(sub), position, stop, False)
        if position < 0:
            return total
        total += 1
        position += max(len(sub), 1)


def has_end(string: Any, wanted: Any, start: Any, end: Any, is_last: Any) -> Any:
    first, stop = window(string, start, end)
    for part in wanted if isinstance(wanted, Tuple) else (wanted,):
        position = stop - len(part) if is_last else first
        if first + len(part) <= stop and text_find(raw(string), raw(part), position, position + len(part), False) >= 0:
            return True
    return False


@implements("str.startswith", "text.startswith")
def startswith(string: Any, prefix: Str | Text | Tuple, start: Any = None, end: Any = None) -> Any:
    return has_end(string, prefix, start, end, False)


@implements("str.endswith", "text.endswith")
def endswith(string: Any, suffix: Str | Text | Tuple, start: Any = None, end: Any = None) -> Any:
    return has_end(string, suffix, start, end, True)


# ---- Splitting and joining


def split_once(string: Any, sep: Any, backwards: Any) -> Any:
    if len(sep) == 0:
        raise ValueError("empty separator")
    start = found_at(string, sep, None, None, backwards)
    stop = start + len(sep)
    if start < 0:
        start = stop = 0 if backwards else len(string)
    return part_of(string, 0, start), part_of(string, start, stop), part_of(string, stop, len(string))


@implements("str.partition", "text.partition")
def partition(string: Any, sep: Str | Text) -> Any:
    return split_once(string, sep, False)


@implements("str.rpartition", "text.rpartition")
def rpartition(string: Any, sep: Str | Text) -> Any:
    return split_once(string, sep, True)


@outlined
def split_at(string: Any, sep: Any, most: Any, backwards: Any) -> Any:
    parts = new_list(str_type())
    if len(sep) == 0:
        raise ValueError("empty separator")
    start, stop = 0, len(string)
    while len(parts) != most:
        position = text_find(raw(string), raw(sep), start, stop, backwards)
        if position < 0:
            break
        if backwards:
            push(parts, part_of(string, position + len(sep), stop))
            stop = position
        else:
            push(parts, part_of(string, start, position))
            start = position + len(sep)
    push(parts, part_of(string, start, stop))
    return parts


@outlined
def split_words(string: Any, most: Any, backwards: Any) -> Any:
    parts = new_list(str_type())
    step = -1 if backwards else 1
    position, end = (len(string) - 1, -1) if backwards else (0, len(string))
    while True:
        while position != end and code_is_space(code_at(string, position)):
            position += step
        if position == end:
            return parts
        first = position
        while position != end and (len(parts) == most or not code_is_space(code_at(string, position))):
            position += step
        push(parts, part_of(string, position + 1, first + 1) if backwards else part_of(string, first, position))


def pieces(string: Any, sep: Any, most: Any, backwards: Any) -> Any:
    if sep is None:
        return split_words(widened(string), np.int64(most), backwards)
    return split_at(widened(string), widened(sep), np.int64(most), backwards)


@implements("str.split", "text.split")
def split(string: Any, sep: Str | Text | None = None, maxsplit: Integer = -1) -> Any:
    return pieces(string, sep, maxsplit, False)


@implements("str.rsplit", "text.rsplit")
def rsplit(string: Any, sep: Str | Text | None = None, maxsplit: Integer = -1) -> Any:
    parts = pieces(string, sep, maxsplit, True)
    parts.reverse()
    return parts


@implements("str.splitlines", "text.splitlines")
def splitlines(string: Any, keepends: Integer = False) -> Any:
    lines = new_list(str_type())
    start = 0
    while start < len(string):
        stop = start
        while stop < len(string) and not code_is_line_break(code_at(string, stop)):
            stop += 1
        following = min(stop + (2 if startswith(string, "\r\n", stop) else 1), len(string))
        push(lines, part_of(string, start, following if keepends else stop))
        start = following
    return lines


@implements("str.join", "text.join")
def join(string: Any, iterable: Any) -> Any:
    is_ready = isinstance(iterable, List) and iterable.item_type == str_type()
    parts = iterable if is_ready else collected(iterable, str_type(), False)
    return as_str(text_join(raw(string), parts.handle))


@outlined
def replaced(string: Any, old: Any, new: Any, most: Any) -> Any:
    if len(old) > 0:
        return join(new, split_at(string, old, most, False))
    gaps = len(string) + 1 if most < 0 else min(most, len(string) + 1)
    parts = new_list(str_type())
    for position in range(-1, gaps - 1):
        push(parts, part_of(string, max(position, 0), position + 1))
    push(parts, part_of(string, max(gaps - 1, 0), len(string)))
    return join(new, parts)


@implements("str.replace", "text.replace")
def replace(string: Any, old: Str | Text, new: Str | Text, count: Integer = -1) -> Any:
    return replaced(widened(string), widened(old), widened(new), np.int64(count))


# ---- Ends


def is_stripped(string: Any, position: Any, chars: Any) -> Any:
    if chars is None:
        return code_is_space(code_at(string, position))
    return part_of(string, position, position + 1) in chars


@outlined
def stripped(string: Any, chars: Any, at_start: Any, at_end: Any) -> Any:
    start, stop = 0, len(string)
    while at_start and start < stop and is_stripped(string, start, chars):
        start += 1
    while at_end and start < stop and is_stripped(string, stop - 1, chars):
        stop -= 1
    return part_of(string, start, stop)


@implements("str.strip", "text.strip")
def strip(string: Any, chars: Str | Text | None = None) -> Any:
    return stripped(widened(string), widened(chars), True, True)


@implements("str.lstrip", "text.lstrip")
def lstrip(string: Any, chars: Str | Text | None = None) -> Any:
    return stripped(widened(string), widened(chars), True, False)


@implements("str.rstrip", "text.rstrip")
def rstrip(string: Any, chars: Str | Text | None = None) -> Any:
    return stripped(widened(string), widened(chars), False, True)


def padded(string: Any, before: Any, width: Any, fillchar: Any) -> Any:
    if len(fillchar) != 1:
        raise ValueError("The fill character must be exactly one character long")
    return fillchar * before + string + fillchar * (np.int64(width) - len(string) - max(before, 0))


@implements("str.ljust", "text.ljust")
def ljust(string: Any, width: Integer, fillchar: Str | Text = " ") -> Any:
    return padded(string, 0, width, fillchar)


@implements("str.rjust", "text.rjust")
def rjust(string: Any, width: Integer, fillchar: Str | Text = " ") -> Any:
    return padded(string, np.int64(width) - len(string), width, fillchar)


@implements("str.center", "text.center")
def center(string: Any, width: Integer, fillchar: Str | Text = " ") -> Any:
    margin = max(np.int64(width) - len(string), 0)
    return padded(string, margin // 2 + (margin & np.int64(width) & 1), width, fillchar)


@implements("str.zfill", "text.zfill")
def zfill(string: Any, width: Integer) -> Any:
    sign = np.int64(startswith(string, ("+", "-")))
    return part_of(string, 0, sign) + rjust(part_of(string, sign, len(string)), np.int64(width) - sign, "0")


@implements("str.expandtabs", "text.expandtabs")
def expandtabs(string: Any, tabsize: Integer = 8) -> Any:
    parts = new_list(str_type())
    column = 0
    for character in string:
        part = character
        if character == "\t":
            part = " " * (tabsize - column % tabsize if tabsize > 0 else 0)
        push(parts, part)
        column = 0 if character in "\r\n" else column + len(part)
    return join("", parts)
