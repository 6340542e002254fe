"""Sending, throwing, closing and delegating, and what a generator leaves behind."""

import collections.abc
import gc
import inspect
import sys
import weakref


def echo(log):
    """
    >>> generator = echo([])
    >>> isinstance(generator, collections.abc.Generator), inspect.isgenerator(generator), inspect.isgeneratorfunction(echo)
    (True, True, True)
    >>> generator.__name__, inspect.getgeneratorstate(generator)
    ('echo', 'GEN_CREATED')
    >>> generator.send(1)
    Traceback (most recent call last):
    TypeError: can't send non-None value to a just-started generator
    >>> next(generator), generator.send("a"), generator.throw(KeyError("k")), inspect.getgeneratorstate(generator)
    (None, 'a', 'caught', 'GEN_SUSPENDED')
    >>> try:
    ...     generator.send("stop")
    ... except StopIteration as stop:
    ...     stop.value
    (1, 2)
    >>> list(generator), inspect.getgeneratorstate(generator)
    ([], 'GEN_CLOSED')
    >>> generator.throw(ValueError("late"))
    Traceback (most recent call last):
    ValueError: late
    >>> generator.throw(3)
    Traceback (most recent call last):
    TypeError: exceptions must be classes or instances deriving from BaseException, not int

    Dropping a suspended generator runs its `finally`; an unstarted one runs nothing.

    >>> log = []
    >>> generator = echo(log)
    >>> generator = echo(log)
    >>> next(generator)
    >>> del generator
    >>> log
    ['finally']
    """  # noqa: E501
    value = None
    try:
        while value != "stop":
            try:
                value = yield value
            except KeyError:
                value = "caught"
    finally:
        log.append("finally")
    return 1, 2


def delegating(inner):
    """
    >>> log = []
    >>> generator = delegating(echo(log))
    >>> next(generator), generator.send(4), generator.throw(KeyError), generator.gi_yieldfrom.__name__
    (None, 4, 'caught', 'echo')
    >>> generator.send("stop"), log
    (('result', (1, 2)), ['finally'])
    >>> generator = delegating(echo(log))
    >>> next(generator), generator.throw(ValueError), log
    (None, 'escaped', ['finally', 'finally'])
    >>> generator = delegating(echo(log))
    >>> next(generator), generator.close(), len(log)
    (None, None, 3)
    >>> list(delegating([1, 2])), list(delegating(()))
    ([1, 2, ('result', None)], [('result', None)])
    >>> generator = delegating([1, 2])
    >>> next(generator), generator.throw(ValueError)
    (1, 'escaped')
    """
    try:
        result = yield from inner
    except ValueError:
        yield "escaped"
    else:
        yield "result", result


def stubborn():
    """
    >>> generator = stubborn()
    >>> next(generator)
    >>> generator.close()
    Traceback (most recent call last):
    RuntimeError: generator ignored GeneratorExit
    >>> try:
    ...     next(generator)
    ... except RuntimeError as error:
    ...     print(error, type(error.__cause__).__name__)
    generator raised StopIteration StopIteration
    """
    try:
        yield
    except GeneratorExit:
        yield
    raise StopIteration


def reentrant(holder):
    """
    >>> holder = []
    >>> holder.append(reentrant(holder))
    >>> next(holder[0])
    Traceback (most recent call last):
    ValueError: generator already executing
    """
    yield next(holder[0])


def handling():
    """
    >>> generator = handling()
    >>> next(generator), sys.exc_info()[0]
    (KeyError('own'), None)
    >>> try:
    ...     raise OSError("outer")
    ... except OSError:
    ...     next(generator), next(generator)
    (KeyError('own'), OSError('outer'))
    >>> generator = handling()
    >>> _ = next(generator)
    >>> try:
    ...     generator.throw(ValueError())
    ... except ValueError as error:
    ...     error.__context__
    KeyError('own')
    """
    try:
        raise KeyError("own")
    except KeyError:
        yield sys.exc_info()[1]
        yield sys.exc_info()[1]
    yield sys.exc_info()[1]


def cycle_is_collected():
    """
    >>> cycle_is_collected()
    True
    """

    def holder():
        itself = yield
        yield itself is None

    generator = holder()
    next(generator)
    generator.send(generator)
    reference = weakref.ref(generator)
    del generator
    gc.collect()
    return reference() is None


def pipeline(length):
    """
    >>> list(pipeline(20))
    [0, 1, 2]
    >>> long = pipeline(30000)
    >>> del long
    """
    source = iter(range(3))
    for _ in range(length):
        source = (item for item in source)
    return source
