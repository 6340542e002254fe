"""The protocol of `for`, and the builtins that are written on it.

`for x in v` takes `s = iteration.start(v)`, or `v` itself. If `iteration.count(s)` accepts, the loop is counted;
otherwise it goes on while `iteration.continues(s, i)`. Turn `i` is passed over if `iteration.skips(s, i)` accepts and
is true, and otherwise has `x = iteration.item(s, i)`. Threads may share a counted loop if `iteration.parallel(s)`
accepts.
"""

import iteration
from intrinsics import (
    Any,
    Enumerate,
    Integer,
    ParallelIndices,
    Range,
    Reversed,
    Tuple,
    Zip,
    accepts,
    cast,
    implements,
    operation,
    requires,
    static_range,
    structure,
    type_of,
)


def in_sequence(items: Any) -> Any:
    """An iterator whose turns can be matched with those of another, since it passes over none."""
    iterator = iteration.start(items) if accepts("iteration.start", items) else items
    return in_sequence(list(items)) if accepts("iteration.skips", iterator, 0) else iterator


def is_counted(iterator: Any) -> bool:
    return accepts("iteration.count", iterator)


def goes_on(iterator: Any, turn: int) -> bool:
    return turn < iteration.count(iterator) if is_counted(iterator) else iteration.continues(iterator, turn)


@implements("iteration.count")
def length(items: Tuple | Range) -> int:
    return len(items)


@implements("iteration.item")
def tuple_item(items: Tuple, turn: int) -> Any:
    return items[turn]


@implements("iteration.item")
def range_item(items: Range, turn: int) -> int:
    return cast(items.start + turn * items.step, type_of(items.start))


@implements("operator.getitem")
def range_element(items: Range, index: Integer) -> int:
    size = len(items)
    if index < -size or index >= size:
        raise IndexError("range object index out of range")
    return range_item(items, index + size if index < 0 else index)


@implements("operator.contains")
def range_contains(items: Range, value: float) -> bool:
    is_between = items.start <= value < items.stop if items.step > 0 else items.stop < value <= items.start
    return is_between and (value - items.start) % items.step == 0


@implements("builtins.enumerate")
def enumerated(iterable: Any, start: Integer = 0) -> Enumerate:
    return structure("enumerate", inner=in_sequence(iterable), first=start)


@implements("iteration.count")
def enumerate_count(items: Enumerate) -> int:
    requires(is_counted(items.inner))
    return iteration.count(items.inner)


@implements("iteration.continues")
def enumerate_continues(items: Enumerate, turn: int) -> bool:
    return iteration.continues(items.inner, turn)


@implements("iteration.item")
def enumerate_item(items: Enumerate, turn: int) -> Tuple:
    return items.first + turn, iteration.item(items.inner, turn)


@implements("builtins.zip")
def zipped(*iterables: Any) -> Zip:
    return structure("zip", parts=tuple(in_sequence(each) for each in iterables))


@implements("iteration.count")
def zip_count(items: Zip) -> int:
    requires(all(is_counted(each) for each in items.parts))
    return min(iteration.count(each) for each in items.parts) if items.parts else 0


@implements("iteration.continues")
def zip_continues(items: Zip, turn: int) -> bool:
    return all(goes_on(each, turn) for each in items.parts)


@implements("iteration.item")
def zip_item(items: Zip, turn: int) -> Tuple:
    return tuple(iteration.item(each, turn) for each in items.parts)


@implements("builtins.reversed")
def reversed_range(items: Range) -> Range:
    requires(type_of(items.start).kind == "i")
    last = items.start + (len(items) - 1) * items.step
    return range(last, items.start - items.step, -items.step)


@implements("builtins.reversed")
def reversed_sequence(items: Any) -> Reversed:
    requires(accepts("operator.getitem", items, 0) and accepts("builtins.len", items))
    return structure("reversed", inner=items, size=len(items))


@implements("iteration.continues")
def reversed_continues(items: Reversed, turn: int) -> bool:
    return 0 <= items.size - 1 - turn < len(items.inner)


@implements("iteration.item")
def reversed_item(items: Reversed, turn: int) -> Any:
    return items.inner[items.size - 1 - turn]


def product_of(extents: Tuple) -> int:
    product = 1
    for extent in extents:
        product *= extent
    return product


@implements("numba.pndindex")
def parallel_indices(*shape: Integer | Tuple) -> ParallelIndices:
    extents = shape[0] if len(shape) == 1 and isinstance(shape[0], Tuple) else shape
    return structure("parallel_indices", shape=tuple(max(cast(each, int), 0) for each in extents))


@implements("iteration.count", "iteration.parallel")
def parallel_indices_count(indices: ParallelIndices) -> int:
    return product_of(indices.shape)


@implements("iteration.item")
def parallel_indices_item(indices: ParallelIndices, turn: int) -> Tuple:
    index = ()
    for axis in static_range(len(indices.shape) - 1, 0, -1):
        extent = indices.shape[axis]
        index = (operation("cmod", turn, extent), *index)
        turn = operation("cdiv", turn, extent)
    return (turn, *index) if indices.shape else ()


@implements("numba.literal_unroll", "numba.misc.special.literal_unroll")
def unrolled(container: Any) -> Any:
    """Every loop over a tuple of mixed types is unrolled anyway."""
    return container
