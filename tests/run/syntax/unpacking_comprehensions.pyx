def flatten(rows):
    """
    >>> flatten([[1, 2], (), range(3, 5)])
    ([1, 2, 3, 4], {1, 2, 3, 4}, (1, 2, 3, 4))
    """
    return [*row for row in rows], {*row for row in rows}, tuple(*row for row in rows)


def merge(mappings):
    """
    >>> merge([{"a": 1}, {"a": 2, "b": 3}])
    {'a': 2, 'b': 3}
    >>> merge([[("a", 1)]])
    Traceback (most recent call last):
    TypeError: 'list' object is not a mapping
    """
    return {**each for each in mappings}
