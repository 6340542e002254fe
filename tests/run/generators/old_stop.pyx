# test: flags -2
"""At language level 2, StopIteration ends a generator."""


def pairs(items):
    """
    >>> list(pairs(iter(range(5))))
    [(0, 1), (2, 3)]
    """
    while True:
        yield next(items), next(items)
