"""Large displays of literals are built from a description, anew each time.

>>> ROW = eval(ROW_TEXT)
>>> repr(rows()) == repr([ROW, ROW]), repr(table()) == repr({"a": ROW, (0, 1): {2: ROW}, 1: 3})
(True, True)
>>> first, second = rows()
>>> first is second, first[14][0] is second[14][0], rows()[0] is first
(False, False, False)
>>> type(pair()).__name__, pair() == (ROW, ROW), pair()[0] is pair()[0]
('tuple', True, False)
>>> members() == set(range(36))
True
>>> repr(imaginary()[-1]), len(imaginary())
('(-0-1j)', 35)
>>> unhashable()  # doctest: +ELLIPSIS
Traceback (most recent call last):
TypeError: ...unhashable type: 'list'...
"""

ROW_TEXT = """[1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}]"""


def rows():
    return [
        [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}],
        [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}],
    ]


def table():
    return {
        "a": [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}],
        (0, 1): {2: [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}]},
        1: 2,
        1.0: 3,
    }


def pair():
    return (
        [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}],
        [1, -2, 3.5, -0.0, 2j, 'é', b'b', None, True, ..., 0x100000000000000000000, 0o1000000000000000000000000000000, (), (0, 1), ([],), {}, {1, 2}],
    )


def members():
    return {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35}


def imaginary():
    return [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1j]


def unhashable():
    return {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, []}
