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
