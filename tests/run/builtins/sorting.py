"""`sorted` and `sort` against CPython's own, which are reached under other names."""

import functools
import math
import operator
import random

original_sorted = functools.partial(sorted)

NUMBERS = [0, -0.0, 0.0, 1, 1.0, True, False, -1, 2**53, 2.0**53, -math.inf, math.inf, 5e-324, -5e-324]
COLUMNS = [
    lambda rng: rng.random() - 0.5,
    lambda rng: rng.randrange(-3, 3),
    lambda rng: rng.randrange(-(2**59), 2**59),
    lambda rng: rng.choice(NUMBERS),
    lambda rng: rng.choice([2**53 + 1, 2.0**53, 2**53, 2**53 + 2]),
    lambda rng: rng.choice([1.5, 2.5, 0.5, float("nan")]),
    lambda rng: rng.choice([1, -(2**64), 2**64, 2**63]),
    lambda rng: "".join(rng.choices("\0a\xff", k=rng.randrange(4))),
    lambda rng: "p" * rng.choice([6, 7, 8, 13, 14, 300 * (rng.random() < 0.01)]) + rng.choice(["", "\0", "a", "q"]),
    lambda rng: rng.choice(["a", "\xe9", "\u20ac", "\U0001f600"]),
    lambda rng: (rng.randrange(3),) * rng.randrange(3),
]


def same_objects(first, second):
    return len(first) == len(second) and all(map(operator.is_, first, second))


def random_keys():
    """
    >>> random_keys()
    []
    """
    rng, wrong = random.Random(1), []
    for _ in range(300):
        columns = rng.choices(COLUMNS, k=rng.choice([1, 1, 2, 3, 9]))
        keys = [tuple(column(rng) for column in columns) for _ in range(rng.choice([0, 1, 16, 17, 50, 120]))]
        if len(columns) == 1 and rng.random() < 0.8:
            keys = [key for (key,) in keys]
        if rng.random() < 0.3:
            keys = original_sorted(keys, reverse=rng.random() < 0.5)
        rows, reverse, key = [[each] for each in keys], rng.random() < 0.5, operator.itemgetter(0)
        in_place = list(rows)
        in_place.sort(reverse=reverse, key=key)
        if not (
            same_objects(sorted(keys), original_sorted(keys))
            and same_objects(sorted(keys, reverse=reverse), original_sorted(keys, reverse=reverse))
            and same_objects(sorted(rows, key=key, reverse=reverse), original_sorted(rows, key=key, reverse=reverse))
            and same_objects(in_place, original_sorted(rows, key=key, reverse=reverse))
        ):
            wrong.append(keys)
    return wrong


def observed(sort, make_key):
    items, log = [(7 * number) % 20 for number in range(20)], []

    def key(item):
        log.append((item, len(items)))
        return make_key(item, items, log)

    try:
        log.append(sort(items, key))
    except Exception as error:
        log.append(repr(error))
    return items, log


class Backwards(int):
    def __lt__(self, other):
        return int(self) > int(other)


def effects():
    """The same calls, errors and contents, whatever the key does.

    >>> effects()
    [True, True, True, True, True, True]
    """
    return [
        observed(lambda items, key: items.sort(key=key), each) == observed(lambda a, key: list.sort(a, key=key), each)
        and observed(lambda items, key: sorted(items, key=key, reverse=True), each)
        == observed(lambda items, key: original_sorted(items, key=key, reverse=True), each)
        for each in (
            lambda item, items, log: -item,
            lambda item, items, log: 1 // (item - 9),
            lambda item, items, log: items.append(0) or item,
            lambda item, items, log: "text" if item == 9 else item,
            lambda item, items, log: Backwards(item),
            lambda item, items, log: functools.cmp_to_key(lambda a, b: log.append((a, b)) or a - b)(item),
        )
    ]


def other_owners(owner):
    """
    >>> class Own(list):
    ...     def sort(self, **options): return options
    >>> other_owners(Own(range(20)))
    ({}, {'reverse': 1, 'key': None})
    >>> items = list(range(20)); other_owners(items), items[0]
    ((None, None), 19)
    >>> other_owners(None)
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'sort'
    """
    return owner.sort(), owner.sort(reverse=1, key=None)


class Sign:
    def __init__(self, value):
        self.value = value

    def __lt__(self, zero):
        return [zero] * (self.value < zero)


def comparators():
    """
    >>> comparators()
    [True, True, True, True, True, True]
    """

    def run(sort, order):
        items, log = [(7 * number) % 40 for number in range(40)], []
        try:
            sort(items, functools.cmp_to_key(lambda a, b: log.append((a, b)) or order(a, b)))
        except Exception as error:
            log.append(repr(error))
        return items, log

    return [
        run(lambda items, key: items.sort(key=key, reverse=True), each)
        == run(lambda items, key: list.sort(items, key=key, reverse=True), each)
        for each in (
            lambda a, b: a % 5 - b % 5,
            lambda a, b: (b - a) / 2 or math.nan,
            lambda a, b: (a - b) * 2**70,
            lambda a, b: Sign(a - b),
            lambda a, b: None,
            lambda a, b: b // (a - 20),
        )
    ]
