"""Tracebacks and `sys.exc_info()`, where their parts are reused or never made."""

import sys
import traceback


def fail(depth):
    if depth:
        fail(depth - 1)
    raise ValueError(depth)


def caught(depth):
    try:
        fail(depth)
    except ValueError as error:
        return error


def frames_are_distinct():
    """
    >>> frames_are_distinct()
    (10, ['caught', 'fail', 'fail', 'fail', 'fail'], [2, 2, 2, 2, 3])
    """
    traceback.clear_frames(caught(3).__traceback__)
    errors = [caught(3), caught(3)]
    frames = [frame for error in errors for frame, _ in traceback.walk_tb(error.__traceback__)]
    entries = [*traceback.walk_tb(errors[1].__traceback__)]
    starts = {"caught": caught.__code__.co_firstlineno, "fail": fail.__code__.co_firstlineno}
    names = [frame.f_code.co_name for frame, _ in entries]
    return len(set(map(id, frames))), names, [line - starts[frame.f_code.co_name] for frame, line in entries]


def handling():
    return repr(sys.exc_info()[1])


def plain_generator():
    while True:
        yield handling()


def handling_generator():
    yield handling()
    try:
        raise KeyError(1)
    except KeyError:
        yield handling()
        yield from plain_generator()


def state_of_generators():
    """A generator has a state of its own only from its first handler on.

    >>> state_of_generators()
    ['ValueError(0)', 'KeyError(1)', 'ValueError(0)', 'None', 'KeyError(1)', 'None', 'KeyError(1)']
    """
    generator = handling_generator()
    try:
        fail(0)
    except ValueError:
        seen = [next(generator), next(generator), handling()]
    seen += [handling(), next(generator), handling()]
    try:
        generator.throw(IndexError())
    except IndexError as error:
        return [*seen, repr(error.__context__)]


class Witness:
    """Stands for a number, a list or a key, and notes the exception that is being handled."""

    def __init__(self):
        self.seen = []

    def note(self, *arguments):
        self.seen.append(handling())
        return self

    __iadd__ = __isub__ = __setitem__ = append = note

    def __hash__(self):
        self.note()
        return 0


def count_failures(failures, count, items, table, key):
    for each in failures:
        try:
            each()
        except (IndexError, KeyError):
            count += 1
        except ZeroDivisionError:
            items.append(key)
        except OutOfRange:
            table[key] -= 2
        except ValueError:
            table[key] = count
            continue
    return count


class OutOfRange(ValueError):
    pass


def out_of_range():
    raise OutOfRange(5)


FAILURES = [lambda: {}[1], lambda: 1 // 0, out_of_range, lambda: int("x"), [].pop]


def quiet_handlers():
    """
    >>> quiet_handlers()
    (2, ['k'], {'k': 1}, {'k': 3.5})
    """
    items, table, other = [], {"k": 0}, {"k": 5.5}
    count_failures([out_of_range], 0, [], other, "k")
    return count_failures(FAILURES, 0, items, table, "k"), items, table, other


def handlers_that_run_code():
    """
    >>> for each in handlers_that_run_code(): print(each)
    ['KeyError', 'IndexError']
    ['ZeroDivisionError']
    ['OutOfRange']
    ['ValueError']
    ['ValueError']
    """
    count, items, item, table, key = witnesses = [Witness() for _ in range(5)]
    count_failures(FAILURES, count, items, {"k": item}, "k")
    count_failures(FAILURES[3:], 0, [], table, "k")
    count_failures(FAILURES[3:], 0, [], {}, key)
    return [[text.split("(")[0] for text in each.seen] for each in witnesses]


def unbound_counter():
    for _ in range(1):
        try:
            out_of_range()
        except ValueError:
            count += 1


def handlers_that_raise():
    """The second exception has the first as its context, and that has its traceback.

    >>> for each in handlers_that_raise(): print(each)
    ('TypeError', 'IndexError', ['count_failures'])
    ('KeyError', 'OutOfRange', ['count_failures', 'out_of_range'])
    ('AttributeError', 'ZeroDivisionError', ['count_failures', '<lambda>'])
    ('UnboundLocalError', 'OutOfRange', ['unbound_counter', 'out_of_range'])
    """
    seen = []
    for each in (
        lambda: count_failures([[].pop], None, [], {}, "k"),
        lambda: count_failures([out_of_range], 0, [], {}, "k"),
        lambda: count_failures(FAILURES, 0, None, {}, "k"),
        unbound_counter,
    ):
        try:
            each()
        except Exception as error:
            seen.append((type(error).__name__, type(error.__context__).__name__, names_in(error.__context__)))
    return seen


def names_in(error):
    return [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]


def kept_exception():
    """One that something else refers to gains its traceback, even from a quiet handler.

    >>> kept_exception()
    ['count_failures', 'again']
    """
    error = KeyError()

    def again():
        raise error

    count_failures([again], 0, [], {}, "k")
    return names_in(error)


def rebound_patterns():
    """
    >>> rebound_patterns()
    [{'k': 0}, {'k': -2}, 'TypeError']
    """
    global OutOfRange
    original, seen = OutOfRange, []
    for OutOfRange in OSError, (OSError, ValueError), 5:
        table = {"k": 0}
        try:
            count_failures(FAILURES[3:4], 0, [], table, "k")
            seen.append(table)
        except TypeError:
            seen.append("TypeError")
    OutOfRange = original
    return seen


def message_of(convert, text):
    try:
        return repr(convert(text))
    except ValueError as error:
        return error.args


def bad_literals():
    r"""
    >>> texts = ["", " ", "n/a", "1.5", "0x1f", "it's", '"', "a\\", "\t1", "a\0", "\xe9", "1_0", "_1", "-Inf", "nan",
    ...          "1e5", "1,5", "\x7f", "x" * 64, "x" * 65, "x" * 300, "infinity", "1j", b"x"]
    >>> [[message_of(convert, text) for text in texts] for convert in (int, float)] == [
    ...     [message_of(convert, text) for text in texts] for convert in bad_literals()]
    True
    """
    return lambda text: int(text), lambda text: float(text)
