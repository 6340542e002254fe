# test: compiled-only
# test: needs typed_maker.py
import numpy as np
import typed_maker
from numba import njit, types
from numba.typed import Dict, List, Set

ROW = types.float64[::1]
NUMBERS = types.ListType(types.int64)


@njit((types.ListType(types.float64), types.float64))
def push(items, x):
    """
    >>> items = List([1.5, 2])
    >>> same = push(items, 3)
    >>> items.insert(0, 7); same[-1] = 4; del items[1]
    >>> list(items), list(same), len(same), 4 in same, items == same, list(items[::-1])
    ([7.0, 2.0, 4.0], [7.0, 2.0, 4.0], 3, True, True, [4.0, 2.0, 7.0])
    >>> items.sort(); print(same, same.pop(), items)
    [2.0, 4.0] 7.0 [2.0, 4.0]
    >>> items[2]
    Traceback (most recent call last):
    IndexError: list index out of range

    Another module's list is shared too.

    >>> other = typed_maker.halves(2)
    >>> print(push(other, 9), other)
    [0.0, 0.5, 9.0] [0.0, 0.5, 9.0]
    """
    items.append(x)
    return items


@njit((types.DictType(types.unicode_type, ROW),))
def scale_rows(rows):
    """
    >>> rows = Dict.empty(types.unicode_type, ROW)
    >>> rows["a"] = a = np.ones(2)
    >>> scale_rows(rows), a.tolist(), list(rows), rows["new"].tolist(), rows.get("b"), "a" in rows
    (2, [2.0, 2.0], ['a', 'new'], [0.0], None, True)
    >>> del rows["a"]; rows["c"] = a
    >>> rows.popitem()[0], scale_rows(rows)
    ('c', 1)
    >>> rows["a"]  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    KeyError: 'a'
    """
    for row in rows.values():
        row *= 2
    rows["new"] = np.zeros(1)
    return len(rows)


@njit("(int64,)")
def grouped(n):
    """
    >>> groups = grouped(5)
    >>> groups[1].append(-1)
    >>> {key: list(members) for key, members in groups.items()}
    {0: [0, 2, 4], 1: [1, 3, -1]}
    >>> groups[2] = List([6])
    >>> total(groups)
    15
    """
    groups = Dict.empty(types.int64, NUMBERS)
    for i in range(n):
        if i % 2 not in groups:
            groups[i % 2] = List.empty_list(types.int64)
        groups[i % 2].append(i)
    return groups


@njit((types.DictType(types.int64, NUMBERS),))
def total(groups):
    return sum([sum(members) for members in groups.values()])


@njit("(float64,)")
def cast_to_declared(x):
    """
    >>> [str(each) for each in cast_to_declared(2.5)]
    ['[2]', '{2: 2.5}', '[(2.5, 1)]']
    """
    whole = List.empty_list(types.int32)
    whole.append(int(x))
    table = Dict.empty(key_type=types.int64, value_type=types.float32)
    table[whole[0]] = x
    inferred = List()
    inferred.append((x, 1))
    return whole, table, inferred


@njit((types.SetType(types.int64),))
def add_to_set(members):
    """
    >>> members = Set.empty(types.int64)
    >>> members.add(4)
    >>> add_to_set(members); members.discard(4)
    >>> sorted(members), 5 in members
    ([5], True)
    """
    members.add(5)
