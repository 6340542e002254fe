"""Sets, both Python's own and numba.typed.Set."""

from typing import Any

from intrinsics import (
    Array,
    Dict,
    DictView,
    List,
    Range,
    Set,
    Tuple,
    admit,
    cast,
    container_type,
    implements,
    inferred_container,
    new_container,
    outlined,
    type_of,
    type_of_items,
    write_part,
)
from kernels.hashing import index_of_key, is_vacant, key_at, look_up, search, tag_of

from runtime import (
    container_clear,
    members_add,
    members_grow,
    members_pick,
    members_prepare,
    members_remove,
    members_shrink,
    table_extent,
)


def prepared(members: Any, count: Any) -> Any:
    members_prepare(members.handle, count)
    return members


def expected_count(iterable: Any) -> Any:
    return len(iterable) if isinstance(iterable, Array | Dict | DictView | List | Range | Set | Tuple) else 0


@outlined
def insert_exact(members: Any, item: Any) -> None:
    tag = tag_of(item)
    if search(members, item, tag) < 0:
        write_part(members, members_add(members.handle, tag), 1, item)
        members_grow(members.handle, len(members))


def insert(members: Any, item: Any) -> None:
    insert_exact(members, cast(item, members.item_type))


def collected_set(iterable: Any, is_typed: Any) -> Any:
    result = prepared(new_container(container_type("set", is_typed, type_of_items(iterable))), expected_count(iterable))
    for item in iterable:
        insert(result, item)
    return result


def as_set(iterable: Any) -> Any:
    return iterable if isinstance(iterable, Set) else collected_set(iterable, False)


# ---- Making one


@implements("display.set")
def display(*items: Any) -> Any:
    result = prepared(inferred_container("set", False, *items), len(items))
    for item in items[::-1]:  # in Numba's order, which decides that of a loop
        insert(result, item)
    return result


@implements("builtins.set")
def construct(iterable: Any = None, /) -> Any:
    return prepared(inferred_container("set", False), 0) if iterable is None else collected_set(iterable, False)


@implements("numba.typed.Set", "numba.typed.typedset.Set")
def construct_typed() -> Any:
    return prepared(inferred_container("set", True), 0)


@implements("numba.typed.Set.empty", "numba.typed.typedset.Set.empty")
def empty(key_type: Any) -> Any:
    return prepared(new_container(container_type("set", True, key_type)), 0)


# ---- Items


@implements("set.add")
def add(members: Any, item: Any) -> None:
    admit(members, type_of(item))
    insert(members, item)


def remove_at(members: Any, index: Any) -> None:
    members_remove(members.handle, index)
    members_shrink(members.handle)


@implements("set.discard")
def discard(members: Any, item: Any) -> None:
    index = look_up(members, item)
    if index >= 0:
        remove_at(members, index)


@implements("set.remove")
def remove(members: Any, item: Any) -> None:
    remove_at(members, index_of_key(members, item))


@implements("set.pop")
def pop(members: Any) -> Any:
    if len(members) == 0:
        raise KeyError("pop from an empty set")
    index = members_pick(members.handle)
    item = key_at(members, index)
    remove_at(members, index)
    return item


@implements("set.clear")
def clear(members: Any) -> None:
    container_clear(members.handle)
    members_prepare(members.handle, 0)


@implements("iteration.continues")
def continues(members: Set, position: Any) -> Any:
    return position < table_extent(members.handle)


@implements("iteration.skips")
def skips(members: Set, position: Any) -> Any:
    return is_vacant(members, position)


@implements("iteration.item")
def item_of_turn(members: Set, position: Any) -> Any:
    return key_at(members, position)


# ---- Changing one set by another


@implements("set.update")
def update(members: Any, iterable: Any) -> None:
    admit(members, type_of_items(iterable))
    if isinstance(iterable, Set) and iterable is members:
        return
    members_grow(members.handle, len(members) + expected_count(iterable))
    for item in iterable:
        insert(members, item)
    members_shrink(members.handle)


@implements("set.difference_update")
@outlined
def difference_update(members: Any, iterable: Any) -> None:
    for item in iterable:
        index = look_up(members, item)
        if index >= 0:
            members_remove(members.handle, index)
    members_shrink(members.handle)


@implements("set.intersection_update")
@outlined
def intersection_update(members: Any, iterable: Any) -> None:
    other = as_set(iterable)
    for index in range(table_extent(members.handle)):
        if not is_vacant(members, index) and key_at(members, index) not in other:
            members_remove(members.handle, index)
    members_shrink(members.handle)


@implements("set.symmetric_difference_update")
def symmetric_difference_update(members: Any, iterable: Any) -> None:
    admit(members, type_of_items(iterable))
    for item in as_set(iterable):
        index = look_up(members, item)
        if index >= 0:
            members_remove(members.handle, index)
        else:
            insert(members, item)
    members_shrink(members.handle)


@implements("operator.ior")
def or_in_place(a: Set, b: Set) -> Any:
    a.update(b)
    return a


@implements("operator.iand")
def and_in_place(a: Set, b: Set) -> Any:
    a.intersection_update(b)
    return a


@implements("operator.isub")
def subtract_in_place(a: Set, b: Set) -> Any:
    a.difference_update(b)
    return a


@implements("operator.ixor")
def xor_in_place(a: Set, b: Set) -> Any:
    a.symmetric_difference_update(b)
    return a


# ---- Combining and comparing two


@implements("set.union")
def union(members: Any, iterable: Any) -> Any:
    return or_in_place(members.copy(), as_set(iterable))


@implements("set.intersection")
def intersection(members: Any, iterable: Any) -> Any:
    return and_in_place(members.copy(), as_set(iterable))


@implements("set.difference")
def difference(members: Any, iterable: Any) -> Any:
    return subtract_in_place(members.copy(), as_set(iterable))


@implements("set.symmetric_difference")
def symmetric_difference(members: Any, iterable: Any) -> Any:
    return xor_in_place(members.copy(), as_set(iterable))


@implements("operator.or_")
def either(a: Set, b: Set) -> Any:
    return union(a, b)


@implements("operator.and_")
def both(a: Set, b: Set) -> Any:
    return intersection(a, b)


@implements("operator.sub")
def only_first(a: Set, b: Set) -> Any:
    return difference(a, b)


@implements("operator.xor")
def only_one(a: Set, b: Set) -> Any:
    return symmetric_difference(a, b)


@outlined
def is_each(items: Any, members: Any, is_member: Any) -> Any:
    for item in items:  # noqa: SIM110
        if (item in members) != is_member:
            return False
    return True


@implements("set.isdisjoint")
def isdisjoint(members: Any, iterable: Any) -> Any:
    return is_each(iterable, members, False)


@implements("set.issubset")
def issubset(members: Any, iterable: Any) -> Any:
    return is_each(members, as_set(iterable), True)


@implements("set.issuperset")
def issuperset(members: Any, iterable: Any) -> Any:
    return is_each(iterable, members, True)


@implements("operator.le")
def within(a: Set, b: Set) -> Any:
    return len(a) <= len(b) and issubset(a, b)


@implements("operator.lt")
def strictly_within(a: Set, b: Set) -> Any:
    return len(a) < len(b) and issubset(a, b)


@implements("operator.ge")
def around(a: Set, b: Set) -> Any:
    return within(b, a)


@implements("operator.gt")
def strictly_around(a: Set, b: Set) -> Any:
    return strictly_within(b, a)


@implements("operator.eq")
def equal(a: Set, b: Set) -> Any:
    return len(a) == len(b) and issubset(a, b)


@implements("operator.ne")
def unequal(a: Set, b: Set) -> Any:
    return not equal(a, b)
