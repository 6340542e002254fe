"""Compiled functions have the attributes of Python functions, and the standard library accepts them."""

import copy
import functools
import inspect
import pickle
import pydoc
import weakref


def everything(a, b=2, /, c=3, *rest, d, e=5, **others):
    """Takes every kind of parameter."""
    return a, b, c, rest, d, e, others


def annotated(x: "whole", y: "part" = 0.5) -> "sum":  # noqa: F821
    return x + y


class Holder:
    def method(self, value=1):
        return type(self).__name__, value


def attributes():
    """
    >>> everything.__name__, everything.__qualname__, everything.__module__ == __name__, everything.__doc__
    ('everything', 'everything', True, 'Takes every kind of parameter.')
    >>> everything.__defaults__, everything.__kwdefaults__, everything.__closure__
    ((2, 3), {'e': 5}, None)
    >>> code = everything.__code__
    >>> code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames, code.co_name
    (3, 2, 2, ('a', 'b', 'c', 'd', 'e', 'rest', 'others'), 'everything')
    >>> everything.__globals__["Holder"] is Holder
    True
    >>> annotated.__annotations__
    {'x': 'whole', 'y': 'part', 'return': 'sum'}
    >>> function = attributes()
    >>> function.__qualname__, function.__closure__[0].cell_contents, function.__annotations__
    ('attributes.<locals>.inner', 7, {})
    >>> function.tag = "kept"
    >>> function.__dict__
    {'tag': 'kept'}
    >>> function.__name__ = 3
    Traceback (most recent call last):
    TypeError: __name__ must be set to a string object
    >>> function.__defaults__ = [1]
    Traceback (most recent call last):
    TypeError: __defaults__ must be set to a tuple object
    >>> reference = weakref.ref(function)
    >>> del function
    >>> reference()
    """
    captured = 7

    def inner():
        return captured

    return inner


def changed_defaults():
    """
    >>> function = changed_defaults()
    >>> function.__defaults__ = (10, 20)
    >>> function.__kwdefaults__["c"] = 30
    >>> function()
    (10, 20, 30)
    >>> function.__defaults__ = function.__kwdefaults__ = None
    >>> function(1, 2)
    Traceback (most recent call last):
    TypeError: changed_defaults.<locals>.inner() missing 1 required keyword-only argument: 'c'
    """

    def inner(a, b=2, *, c=3):
        return a, b, c

    return inner


def defaults_replaced_during_the_call():
    """
    >>> defaults_replaced_during_the_call()
    ([1, 2], [3, 4])
    """

    def inner(first=[1, 2], *, second=[3, 4]):  # noqa: B006
        inner.__defaults__ = None
        inner.__kwdefaults__.clear()
        churn = [[n, n] for n in range(50)]
        return (first, second) if churn else None

    return inner()


def wrapped(function):
    """
    >>> outer = wrapped(annotated)
    >>> outer(1), outer.__name__, str(inspect.signature(outer))
    (1.5, 'annotated', "(x: 'whole', y: 'part' = 0.5) -> 'sum'")
    >>> str(inspect.signature(everything)), str(inspect.signature(Holder().method))
    ('(a, b=2, /, c=3, *rest, d, e=5, **others)', '(value=1)')
    >>> "everything(a, b=2, /, c=3, *rest, d, e=5, **others)" in pydoc.plain(pydoc.render_doc(everything))
    True
    >>> pickle.loads(pickle.dumps(everything)) is everything, copy.deepcopy(Holder.method) is Holder.method
    (True, True)
    >>> class Borrower:
    ...     method = Holder.method
    >>> Borrower().method(2), Borrower().method.__func__ is Holder.method
    (('Borrower', 2), True)
    """

    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


def three(a, b, c):
    """
    >>> three(c=3, a=1, b=2), three(1, **{"".join("b"): 2, type("Text", (str,), {})("c"): 3})
    ((1, 2, 3), (1, 2, 3))
    >>> three()
    Traceback (most recent call last):
    TypeError: three() missing 3 required positional arguments: 'a', 'b', and 'c'
    >>> three(b=1)
    Traceback (most recent call last):
    TypeError: three() missing 2 required positional arguments: 'a' and 'c'
    >>> three(1, 2, 3, 4)
    Traceback (most recent call last):
    TypeError: three() takes 3 positional arguments but 4 were given
    >>> three(1, 2, 3, a=4)
    Traceback (most recent call last):
    TypeError: three() got multiple values for argument 'a'
    >>> three(1, 2, 3, unknown=4)
    Traceback (most recent call last):
    TypeError: three() got an unexpected keyword argument 'unknown'
    """
    return a, b, c


def limited(a, b=1, /, *, key=None):
    """
    >>> limited(1, 2, 3, key=4)
    Traceback (most recent call last):
    TypeError: limited() takes from 1 to 2 positional arguments but 3 positional arguments (and 1 keyword-only argument) were given
    >>> limited(a=1, b=2)
    Traceback (most recent call last):
    TypeError: limited() got some positional-only arguments passed as keyword arguments: 'a, b'
    >>> everything(1, 2, 3, 4, 5, d=6, a=7)
    (1, 2, 3, (4, 5), 6, 5, {'a': 7})
    """  # noqa: E501


def endless(depth):
    """
    >>> import threading
    >>> def attempt():
    ...     try:
    ...         endless(0)
    ...     except RecursionError:
    ...         print("stopped")
    >>> attempt()
    stopped
    >>> thread = threading.Thread(target=attempt)
    >>> thread.start(); thread.join()
    stopped
    """
    return endless(depth + 1)
