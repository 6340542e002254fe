"""`with`, `async with` and `async for`: the order of calls on every way out."""

import sys


class Manager:
    def __init__(self, log, name, suppress=False, fail=None):
        self.log, self.name, self.suppress, self.fail = log, name, suppress, fail

    def __enter__(self):
        if self.fail == "enter":
            raise OSError("enter")
        self.log.append("+" + self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        assert error is None or (error is sys.exc_info()[1] and traceback is error.__traceback__)
        self.log.append(f"-{self.name} {kind and kind.__name__}")
        if self.fail == "exit":
            raise OSError("exit")
        return self.suppress

    async def __aenter__(self):
        await Pause()
        return self.__enter__()

    async def __aexit__(self, *details):
        await Pause()
        return self.__exit__(*details)


class Pause:
    def __await__(self):
        yield


def finish(coroutine):
    try:
        while True:
            coroutine.send(None)
    except StopIteration as stop:
        return stop.value


def ways_out(how, **options):
    """
    >>> ways_out("end")
    ['+a', '+b', 'ab', '-b None', '-a None', 'after']
    >>> ways_out("break")
    ['+a', '+b', 'ab', '-b None', '-a None']
    >>> ways_out("return")
    ['+a', '+b', 'ab', '-b None', '-a None']
    >>> ways_out("raise")
    ['+a', '+b', 'ab', '-b KeyError', '-a KeyError', (KeyError(), None)]
    >>> ways_out("raise", suppress=True)
    ['+a', '+b', 'ab', '-b KeyError', '-a None', 'after']
    >>> ways_out("raise", fail="exit")
    ['+a', '+b', 'ab', '-b KeyError', '-a OSError', (OSError('exit'), KeyError())]
    >>> ways_out("return", fail="exit")
    ['+a', '+b', 'ab', '-b None', '-a OSError', (OSError('exit'), None)]
    >>> ways_out("end", fail="enter")
    ['+a', '-a OSError', (OSError('enter'), None)]
    """
    log = []
    try:
        for _ in "x":
            with Manager(log, "a") as first, Manager(log, "b", **options) as second:
                log.append(first + second)
                if how == "break":
                    break
                if how == "return":
                    return log
                if how == "raise":
                    raise KeyError
            log.append("after")
    except Exception as error:
        log.append((error, error.__context__))
    return log


def failing_target():
    """
    >>> failing_target()
    ['+abc', '-abc ValueError']
    """
    log = []
    with Manager(log, "abc", suppress=True) as (first, second):
        log.append(first + second)
    return log


def not_a_manager(value):
    """
    >>> not_a_manager(1)
    "'int' object does not support the context manager protocol"
    """
    try:
        with value:
            pass
    except TypeError as error:
        return str(error).partition(" (")[0]


def closed_inside(log):
    """
    >>> log = []
    >>> steps = closed_inside(log)
    >>> next(steps), steps.close(), log
    ('a', None, ['+a', '-a GeneratorExit'])
    """
    with Manager(log, "a") as name:
        yield name


async def asynchronous(how, **options):
    """
    >>> finish(asynchronous("return"))
    ['+a', '-a None']
    >>> finish(asynchronous("raise", suppress=True))
    ['+a', '-a KeyError', 'None']
    >>> finish(asynchronous("raise"))
    ['+a', '-a KeyError', 'escaped', 'None']
    """
    log = []
    try:
        async with Manager(log, "a", **options):
            if how == "return":
                return log
            raise KeyError
    except KeyError:
        log.append("escaped")
    log.append(repr(sys.exc_info()[1]))
    return log


async def produce(items):
    for item in items:
        await Pause()
        yield 6 // item


async def consume(items):
    """
    >>> finish(consume([1, 2]))
    [6, 3, 'else']
    >>> finish(consume([1, 6, 2]))
    [6]
    >>> finish(consume([1, 0]))
    [6, 'failed']
    """
    log = []
    try:
        async for item in produce(items):
            if item == 1:
                break
            log.append(item)
        else:
            log.append("else")
    except ZeroDivisionError:
        log.append("failed")
    return log
