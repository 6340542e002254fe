"""Generator expressions that run as loops in their consumers."""

import math
import traceback


def outcome(function):
    try:
        return function()
    except Exception as error:
        names = [[frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)][1:]]
        if error.__cause__:
            names.append([frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__cause__.__traceback__)])
        return type(error).__name__, *names


def chosen(items):
    """
    >>> chosen([2, 1.0, 3, 1, 3.0])
    (1.0, 3, 3, 3, 1.0, 3, 10.5, 9.0, {2: 4, 1.0: 1, 3: 9.0})
    >>> chosen([math.nan, 4])[:3]
    (nan, nan, 4)
    """
    return (
        min(x for x in items),
        max(x for x in items),
        next(x for x in items if x > 2),
        next((x for x in items if x > 2), None),
        min((x for x in items), default=0),
        max((x for x in items), default=0),
        sum((x for x in items), 0.5),
        sum((x for x in items), start=-1),
        dict((x, x * x) for x in items),
    )


def with_nothing(items):
    """
    >>> with_nothing([])
    (None, 'none', -1, 0.5, ('ValueError', ['<lambda>']), ('StopIteration', ['<lambda>']))
    """
    return (
        next((x for x in items), None),
        min((x for x in items), default="none"),
        max((x for x in items), default=-1),
        sum((x for x in items), 0.5),
        outcome(lambda: max(x for x in items)),
        outcome(lambda: next(x for x in items)),
    )


def stop():
    raise StopIteration


class Stopping:
    def __radd__(self, other):
        stop()


def failures():
    """
    >>> for each in failures(): print(each)
    ('ZeroDivisionError', ['<lambda>', '<genexpr>'])
    ('ZeroDivisionError', ['<lambda>', '<genexpr>', '<genexpr>'])
    ('ZeroDivisionError', ['<lambda>'])
    ('TypeError', ['<lambda>'])
    ('TypeError', ['<lambda>'])
    ('TypeError', ['<lambda>'])
    ('RuntimeError', ['<lambda>'], ['<genexpr>', 'stop'])
    ('RuntimeError', ['<lambda>'], ['<genexpr>'])
    ('StopIteration', ['<lambda>', 'stop'])
    ('StopIteration', ['<lambda>', '__radd__', 'stop'])
    """
    items, zero = [1, 0], 0
    return [
        outcome(lambda: sum(1 // x for x in items)),
        outcome(lambda: max(any(y // x for y in items) for x in items)),
        outcome(lambda: list(x for x in [1 // zero])),
        outcome(lambda: all(x for x in zero)),
        outcome(lambda: min(x or "text" for x in items)),
        outcome(lambda: set([x] for x in items)),
        outcome(lambda: next((x for x in items if stop()), None)),
        outcome(lambda: tuple(next(iter(())) for x in items)),
        outcome(lambda: any(x for x in stop())),
        outcome(lambda: sum(Stopping() for x in items)),
    ]


def stops_early():
    """Nothing more is read, and the variable does not outlive the expression.

    >>> stops_early()
    (1, [2], ['freed', 'after'])
    """
    log = []
    source = iter(range(3))
    first = next(x for x in source if x)
    noisy = type("Noisy", (), {"__del__": lambda self: log.append("freed")})
    any(x for x in [noisy()])
    log.append("after")
    return first, list(source), log
