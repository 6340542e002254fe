# test: flags -2
"""The statements that only language level 2 has."""

import io


def printing():
    """
    >>> printing()
    1 two
    <BLANKLINE>
    '3 4\\n'
    """
    print 1, "two"
    print
    stream = io.StringIO()
    print >>stream, 3,
    print >>stream, 4
    return stream.getvalue()


def executing():
    """
    >>> executing()
    {'b': 2}
    """
    names = {}
    exec "b = a + 1" in {"a": 1}, names
    return names


def raising(kind, value):
    """
    >>> raising(KeyError, (1, 2)), raising(KeyError, 1), raising(LookupError, KeyError(3))
    (KeyError(1, 2), KeyError(1), KeyError(3))
    >>> raising(KeyError(), 1)
    TypeError('instance exception may not have a separate value')
    """
    try:
        raise kind, value
    except Exception, error:
        return error


class Meta(type):
    pass


class Old:
    """
    >>> type(Old).__name__
    'Meta'
    """
    __metaclass__ = Meta
