"""Comparing and searching tuples. Each loop here is unrolled."""

from intrinsics import Any, Tuple, accepts, call, called_name, implements, static_range


def are_equal(a: Any, b: Any) -> bool:
    return accepts("operator.eq", a, b) and bool(a == b)


def equal_from(a: Tuple, b: Tuple, start: int) -> bool:
    return start == len(a) or (are_equal(a[start], b[start]) and equal_from(a, b, start + 1))


@implements("operator.eq")
def equal(a: Tuple, b: Tuple) -> bool:
    return len(a) == len(b) and equal_from(a, b, 0)


@implements("operator.ne")
def unequal(a: Tuple, b: Tuple) -> bool:
    return not equal(a, b)


@implements("operator.lt", "operator.le", "operator.gt", "operator.ge")
def ordered(a: Tuple, b: Tuple) -> bool:
    if len(a) == 0 or len(b) == 0:
        return call(called_name(), len(a), len(b))
    return ordered(a[1:], b[1:]) if a[0] == b[0] else call(called_name(), a[0], b[0])


@implements("operator.contains")
def contains(items: Tuple, value: Any) -> bool:
    found = False
    for each in items:
        found = found or are_equal(each, value)
    return found


@implements("tuple.index")
def index(items: Tuple, value: Any) -> int:
    for position in static_range(len(items)):
        if are_equal(items[position], value):
            return position
    raise ValueError("tuple.index(x): x not in tuple")


@implements("tuple.count")
def count(items: Tuple, value: Any) -> int:
    return sum(are_equal(each, value) for each in items)
