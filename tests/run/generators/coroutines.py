"""Coroutines and asynchronous generators, driven by hand and by asyncio."""

import asyncio
import collections.abc
import contextlib
import inspect
import types
import warnings


class Pause:
    def __await__(self):
        return (yield "paused")


@types.coroutine
def legacy():
    return (yield "legacy")


def drive(awaitable):
    iterator = awaitable.__await__()
    passed = []
    try:
        while True:
            passed.append(iterator.send(len(passed) or None))
    except StopIteration as stop:
        return passed, stop.value


async def twice():
    """
    >>> drive(twice())
    (['paused', 'legacy'], (1, 2))
    >>> coroutine = twice()
    >>> inspect.iscoroutinefunction(twice), inspect.iscoroutine(coroutine), isinstance(coroutine, collections.abc.Coroutine)
    (True, True, True)
    >>> coroutine.send(None), inspect.getcoroutinestate(coroutine)
    ('paused', 'CORO_SUSPENDED')
    >>> drive(awaiting(coroutine))
    Traceback (most recent call last):
    RuntimeError: coroutine is being awaited already
    >>> coroutine.close()
    >>> coroutine.send(None)
    Traceback (most recent call last):
    RuntimeError: cannot reuse already awaited coroutine
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always")
    ...     _ = twice() and None
    >>> print(caught[0].message)
    coroutine 'twice' was never awaited
    """  # noqa: E501
    return await Pause(), await legacy()


async def awaiting(awaitable):
    """
    >>> async def interpreted():
    ...     return await twice()
    >>> drive(awaiting(interpreted()))
    (['paused', 'legacy'], (1, 2))
    >>> drive(awaiting(3))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: ...int...await...
    """
    return await awaitable


async def ticks(count, log):
    """
    >>> log = []
    >>> generator = ticks(3, log)
    >>> inspect.isasyncgenfunction(ticks), isinstance(generator, collections.abc.AsyncGenerator)
    (True, True)
    >>> drive(generator.__anext__()), drive(generator.asend("sent")), log
    (([None], 0), ([None], 1), ['sent'])
    >>> drive(generator.athrow(KeyError("thrown")))
    Traceback (most recent call last):
    KeyError: 'thrown'
    >>> drive(generator.__anext__())
    Traceback (most recent call last):
    StopAsyncIteration
    >>> generator = ticks(3, log)
    >>> step = generator.__anext__()
    >>> step.send(None)
    >>> generator.__anext__().send(None)
    Traceback (most recent call last):
    RuntimeError: anext(): asynchronous generator is already running
    >>> drive(step), drive(generator.aclose()), log
    (([], 0), ([None], None), ['sent', 'closed', 'closed'])
    >>> drive(step)
    Traceback (most recent call last):
    RuntimeError: cannot reuse already awaited __anext__()/asend()
    """
    try:
        for tick in range(count):
            await asyncio.sleep(0)
            if sent := (yield tick):
                log.append(sent)
    finally:
        await asyncio.sleep(0)
        log.append("closed")


@contextlib.asynccontextmanager
async def section(log):
    log.append("enter")
    try:
        yield log
    except asyncio.CancelledError:
        log.append("cancelled")
        raise


async def forever(log):
    async with section(log):
        await asyncio.Event().wait()


async def main(kept):
    """
    The event loop closes the generator that is left suspended.

    >>> asyncio.run(main(kept := []))
    ([0, 1, 2], ['closed', 'enter', 'cancelled', 'closed'])
    """
    log = []
    items = [tick async for tick in ticks(3, log)]
    task = asyncio.create_task(forever(log))
    await asyncio.sleep(0)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    kept.append(ticks(3, log))
    await anext(kept[0])
    return items, log


async def iterate(iterable):
    """
    >>> drive(iterate([]))
    Traceback (most recent call last):
    TypeError: 'async for' requires an object with __aiter__ method, got list
    """
    async for _ in iterable:
        pass
